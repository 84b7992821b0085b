//! What a press, a drag and a release of the pointer do with each tool.

use firn_engine::Result;
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::snowmen::GARMENTS;
use super::things::{MAX_LENGTH_M, SECTION_M};
use super::throws::Throws;
use super::undo::Step;
use super::{Brush, Event, Item, Placed, Pointer, Sandbox, SandboxTick, Tool, spot_at_height};
use crate::plan::above;

const TURN_RADIANS: f32 = std::f32::consts::PI / 12.0;
const BRUSH_RADII_M: [f32; 2] = [0.3, 3.0];
const BRUSH_GROWTH: f32 = 1.15;
const USUAL_LENGTH_M: f32 = 6.0;
/// A shorter drag is a click.
const MIN_DRAG_M: f32 = 1.0;

/// What the pointer has had hold of since its button went down.
#[derive(Clone, Copy)]
pub struct Drag {
    tool: Tool,
    /// It stays at the height where it began, or it would creep up a growing heap.
    start: Vec3,
    last: Vec2,
    /// What it is moving.
    target: Option<Target>,
}

#[derive(Clone, Copy)]
enum Target {
    Thing(u64, Placed),
    Snowman(usize, Vec2),
}

/// What shows the player where the tool will act.
#[derive(Clone, Copy)]
pub enum Cursor {
    Ring {
        middle: Vec2,
        radius_m: f32,
    },
    Point(Vec3),
    /// A thing that is there already.
    Outline(Placed),
    /// A thing that is about to be put down, and whether it can be.
    Ghost(Placed, bool),
}

/// One tick of the pointer.
#[derive(Clone, Copy)]
struct Aim {
    tool: Tool,
    pointer: Pointer,
    /// The point of the snow that it is on.
    point: Vec3,
    is_pressed: bool,
}

impl Sandbox {
    pub(super) fn point(&mut self, tick: &mut SandboxTick, pointer: Option<Pointer>, feet: Vec3) -> Result<()> {
        let is_down = pointer.is_some_and(|pointer| pointer.is_down);
        let is_pressed = !std::mem::replace(&mut self.was_down, is_down) && is_down;
        let is_sound = |pointer: &Pointer| {
            let [from, to] = pointer.ray;
            (from + to).is_finite() && from.y > to.y && pointer.notches.is_finite()
        };
        let pointer = pointer.filter(is_sound);
        self.cursor = None;
        if self.drag.take_if(|drag| pointer.is_none() || Some(drag.tool) != self.tool).is_some() {
            self.snowmen.let_go(None);
        }
        let Some((tool, pointer)) = self.tool.zip(pointer) else { return Ok(()) };
        if is_pressed {
            self.snowmen.let_go(None);
        }
        let snow = &mut tick.life.world.snow;
        let level = |height_m| above(spot_at_height(pointer.ray, height_m), height_m);
        let point = match self.drag {
            Some(drag) => level(drag.start.y),
            None => snow.cast_ray(pointer.ray[0], pointer.ray[1]).map_or(level(0.0), |hit| hit.position),
        };
        snow.pin(point.xz(), self.brush_radius_m + 1.0);
        let aim = Aim { tool, pointer, point, is_pressed };
        match tool {
            Tool::Brush(brush) => self.brush(tick, aim, brush)?,
            Tool::Roll => self.roll(tick, aim)?,
            Tool::Dress => self.dress(tick, aim),
            Tool::Throw => self.throw(tick, aim, feet)?,
            Tool::Place(item) => self.place(tick, aim, item)?,
            Tool::Move => self.move_target(tick, aim)?,
            Tool::Remove => self.remove(tick, aim)?,
        }
        self.drag = self.drag.filter(|_| is_down).map(|drag| Drag { last: point.xz(), ..drag });
        Ok(())
    }

    /// Returns whether [`Pointer::notches`] would now turn something or size a brush. If not, a game may zoom with the wheel.
    pub fn takes_notches(&self) -> bool {
        match self.tool {
            Some(Tool::Brush(_) | Tool::Place(_)) => true,
            Some(Tool::Move) => self.cursor.is_some(),
            _ => false,
        }
    }

    fn begin_drag(&mut self, aim: Aim, target: Option<Target>) {
        self.drag = Some(Drag { tool: aim.tool, start: aim.point, last: aim.point.xz(), target });
    }

    fn brush(&mut self, tick: &mut SandboxTick, aim: Aim, brush: Brush) -> Result<()> {
        let at = aim.point.xz();
        // A single key must reach every size, so several notches at once go round from the largest to the smallest.
        let goes_round = aim.pointer.notches >= 3.0 && self.brush_radius_m == BRUSH_RADII_M[1];
        let grown_m = if goes_round { 0.0 } else { self.brush_radius_m * BRUSH_GROWTH.powf(aim.pointer.notches) };
        let radius_m = grown_m.clamp(BRUSH_RADII_M[0], BRUSH_RADII_M[1]);
        self.brush_radius_m = radius_m;
        self.cursor = Some(Cursor::Ring { middle: at, radius_m });
        let snow = &mut tick.life.world.snow;
        if snow.ground_at(at).is_none() {
            return Ok(());
        }
        if aim.is_pressed {
            self.begin_step(tick.frame, snow, aim.tool, at);
            self.begin_drag(aim, None);
        }
        let Some(drag) = self.drag.filter(|_| aim.pointer.is_down) else { return Ok(()) };
        let from = at.move_towards(drag.last, radius_m * 4.0);
        let step = self.history.open(|| Step::new(aim.tool, at));
        step.snow.include(tick.frame, snow, from.midpoint(at), radius_m + from.distance(at) / 2.0 + 0.3);
        if matches!(brush, Brush::Heap | Brush::Dig) {
            tick.life.powder.spray(aim.point, Vec3::Y * 2.0, radius_m, 1, Vec3::ZERO);
        }
        brush.apply(snow, [from, at], radius_m, tick.life.seconds)
    }

    fn roll(&mut self, tick: &mut SandboxTick, aim: Aim) -> Result<()> {
        let at = aim.point.xz();
        let picked = self.snowmen.pick(aim.pointer.ray);
        if aim.is_pressed && self.take_ball(tick, picked, at)? {
            self.begin_drag(aim, None);
        }
        let shown = if self.drag.is_some() { self.snowmen.base_for_held(Some(aim.pointer.ray)) } else { picked };
        self.cursor = Some(shown.map_or(Cursor::Ring { middle: at, radius_m: 0.3 }, |index| self.ring_around(index)));
        match self.drag {
            Some(_) if aim.pointer.is_down => {
                self.snowmen.roll(tick, self.history.open(|| Step::new(aim.tool, at)), at)?
            }
            Some(_) => self.release_ball(Some(aim.pointer.ray)),
            None => {}
        }
        Ok(())
    }

    fn dress(&mut self, tick: &mut SandboxTick, aim: Aim) {
        let Some(index) = self.snowmen.pick(aim.pointer.ray) else {
            return self.events.extend(aim.is_pressed.then_some(Event::Refused("Click a snowball or a snowman")));
        };
        self.cursor = Some(self.ring_around(index));
        if aim.is_pressed {
            self.begin_snowman_step(tick.frame, &tick.life.world.snow, aim.tool, aim.point.xz());
            let snowman = &mut self.snowmen.all[index];
            snowman.garments = (snowman.garments.min(GARMENTS) + 1) % (GARMENTS + 1);
            if snowman.garments == 1 {
                // It looks a little past the player, so that its nose shows.
                let toward_eye = (aim.pointer.ray[0] - aim.pointer.ray[1]).xz().normalize_or(Vec2::Y);
                snowman.facing = Vec2::from_angle(0.4).rotate(toward_eye);
            }
            self.events.push(Event::Handled(aim.point));
        }
    }

    fn throw(&mut self, tick: &mut SandboxTick, aim: Aim, feet: Vec3) -> Result<()> {
        let world = &*tick.life.world;
        let target = world.cast_ray(aim.pointer.ray[0], aim.pointer.ray[1]).map_or(aim.point, |hit| hit.position);
        self.cursor = Some(Cursor::Point(target));
        if !aim.is_pressed {
            return Ok(());
        }
        let Some(from) = Throws::snow_in_reach(&world.snow, feet.xz()) else {
            self.events.push(Event::Refused("There is no snow at your feet"));
            return Ok(());
        };
        self.begin_step(tick.frame, &world.snow, aim.tool, from);
        self.throws.throw(tick, self.history.open(|| Step::new(aim.tool, from)), from, [feet, target])
    }

    fn place(&mut self, tick: &mut SandboxTick, aim: Aim, item: Item) -> Result<()> {
        if matches!(item, Item::Model(index) if index >= self.things.models.len()) {
            return Ok(());
        }
        if aim.is_pressed {
            self.begin_drag(aim, None);
        }
        self.facing = turned(self.facing, aim.pointer.notches);
        let at = self.drag.map_or(aim.point, |drag| drag.start).xz();
        let mut placed = Placed { item, at, ground_m: 0.0, facing: self.facing, length_m: USUAL_LENGTH_M };
        let (way, dragged_m) = (aim.point.xz() - at).normalize_and_length();
        if dragged_m > MIN_DRAG_M && item.is_long() {
            placed.length_m = ((dragged_m / SECTION_M).round() * SECTION_M).clamp(SECTION_M, MAX_LENGTH_M);
            placed.at += way * placed.length_m / 2.0;
            placed.facing = way.perp();
        } else if dragged_m > MIN_DRAG_M {
            placed.facing = way;
        }
        self.offer(tick, aim.tool, None, placed, self.drag.is_some() && !aim.pointer.is_down)
    }

    fn move_target(&mut self, tick: &mut SandboxTick, aim: Aim) -> Result<()> {
        let hovered = if self.drag.is_none() { self.hover(tick, aim) } else { None };
        let Pointer { notches, is_down, .. } = aim.pointer;
        if let Some(target) = hovered.filter(|_| aim.is_pressed || notches != 0.0) {
            if let Target::Snowman(..) = target {
                self.begin_snowman_step(tick.frame, &tick.life.world.snow, aim.tool, aim.point.xz());
            }
            self.begin_drag(aim, Some(target));
        }
        let Some(Drag { start, target: Some(target), .. }) = &mut self.drag else { return Ok(()) };
        let way = (aim.point - *start).xz();
        match target {
            Target::Thing(id, before) => {
                // The turns so far are kept in the sandbox's own facing.
                self.facing = turned(if hovered.is_some() { before.facing } else { self.facing }, notches);
                let after = Placed { at: before.at + way, facing: self.facing, ..*before };
                let has_changed = way.length() > 0.05 || after.facing != before.facing;
                let moved = Some((*id, *before));
                self.offer(tick, aim.tool, moved, after, !is_down && has_changed)?;
            }
            // A thaw may have taken the snowman away meanwhile.
            Target::Snowman(index, from) => {
                let at = *from + way;
                let is_open =
                    tick.life.world.snow.ground_at(at).is_some() && tick.streets.city().building_at(at).is_none();
                if let Some(snowman) = self.snowmen.all.get_mut(*index).filter(|_| is_open) {
                    snowman.at = at;
                    snowman.facing = turned(snowman.facing, notches);
                    self.cursor = Some(Cursor::Ring { middle: at, radius_m: snowman.radius_m() + 0.25 });
                }
            }
        }
        Ok(())
    }

    fn remove(&mut self, tick: &mut SandboxTick, aim: Aim) -> Result<()> {
        let at = aim.point.xz();
        match self.hover(tick, aim).filter(|_| aim.is_pressed) {
            Some(Target::Thing(id, before)) => {
                self.begin_step(tick.frame, &tick.life.world.snow, aim.tool, before.at).thing =
                    Some((id, Some(before)));
                self.things.set(tick.frame, (tick.life.world, tick.streets), id, None)?;
            }
            Some(Target::Snowman(index, _)) => {
                self.begin_snowman_step(tick.frame, &tick.life.world.snow, aim.tool, at);
                self.snowmen.collapse(tick, self.history.open(|| Step::new(aim.tool, at)), index)?;
            }
            None => return Ok(()),
        }
        self.events.push(Event::Handled(aim.point));
        Ok(())
    }

    /// Returns what the pointer is on, and marks that.
    fn hover(&mut self, tick: &SandboxTick, aim: Aim) -> Option<Target> {
        if let Some(index) = self.snowmen.pick(aim.pointer.ray) {
            self.cursor = Some(self.ring_around(index));
            return Some(Target::Snowman(index, self.snowmen.all[index].at));
        }
        let picked = self.things.pick(tick.life.world, tick.streets, aim.pointer.ray);
        if picked.is_none() && aim.is_pressed {
            self.events.push(Event::Refused("Point at a parked car, a snowman or something that you have placed"));
        }
        self.cursor = picked.map(|(_, placed)| Cursor::Outline(placed));
        picked.map(|(id, placed)| Target::Thing(id, placed))
    }

    /// Shows where a thing would stand, and if it `is_put_down`, stands it there. `moved` is its number and its old place.
    fn offer(
        &mut self,
        tick: &mut SandboxTick,
        tool: Tool,
        moved: Option<(u64, Placed)>,
        placed: Placed,
        is_put_down: bool,
    ) -> Result<()> {
        let world = &mut *tick.life.world;
        let placed = Placed { ground_m: world.snow.ground_at(placed.at).unwrap_or(0.0), ..placed };
        let objection = self.things.objection(world, tick.streets, moved.map(|(id, _)| id), &placed);
        self.cursor = Some(Cursor::Ghost(placed, objection.is_none()));
        if !is_put_down {
            return Ok(());
        }
        self.events.push(objection.map_or(Event::Handled(above(placed.at, placed.ground_m)), Event::Refused));
        if objection.is_some() {
            return Ok(());
        }
        let id = moved.map_or_else(|| self.things.new_id(placed.item), |(id, _)| id);
        let step = self.begin_step(tick.frame, &world.snow, tool, placed.at);
        step.thing = Some((id, moved.map(|(_, before)| before)));
        if placed.item == Item::Vent {
            step.snow.include(tick.frame, &world.snow, placed.at, 1.4);
            let depth_m = world.snow.depth_at(placed.at).unwrap_or(0.0);
            world.snow.melt(placed.at, 1.4, (depth_m * 5.0).clamp(0.01, 10.0))?;
        }
        tick.life.powder.spray(above(placed.at, placed.ground_m + 0.2), Vec3::Y * 1.5, 1.6, 30, Vec3::ZERO);
        self.things.set(tick.frame, (world, tick.streets), id, Some(placed))
    }

    fn ring_around(&self, snowman: usize) -> Cursor {
        let snowman = &self.snowmen.all[snowman];
        Cursor::Ring { middle: snowman.at, radius_m: snowman.radius_m() + 0.25 }
    }
}

fn turned(facing: Vec2, notches: f32) -> Vec2 {
    if notches == 0.0 { facing } else { Vec2::from_angle(notches * TURN_RADIANS).rotate(facing).normalize() }
}
