//! What a player makes in a city: things that they place, snow that they shape, snowmen and thrown snowballs.
//!
//! All of it can be undone and saved, and the snow's ledger books it. In each tick, before the world's own, a game calls
//! [`Sandbox::tick`] with the player's pointer. It draws with [`Sandbox::add_to`].

mod brush;
mod drawing;
mod own_model;
mod pointing;
mod snowmen;
mod things;
mod throws;
mod undo;

pub use brush::Brush;
pub use drawing::SandboxModels;
use firn_engine::app::History;
use firn_engine::graph::Frame;
use firn_engine::snow::Carrier;
use firn_engine::world::World;
use firn_engine::{Error, Result};
use glam::{Vec2, Vec3, Vec3Swizzles};
pub use own_model::OwnModel;
use serde::{Deserialize, Serialize};
pub use snowmen::{Snowman, Snowmen};
pub use things::{Item, Placed};

use crate::life::{LifeTick, StreetLife};
use pointing::{Cursor, Drag};
use snowmen::CORE_M;
use things::Things;
use throws::Throws;
use undo::Step;

/// The distance from a player's middle to the surface of the ball that they push.
const ARMS_M: f32 = 0.45;

/// What the pointer does.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Tool {
    /// It shapes the snow while it is held down.
    Brush(Brush),
    /// It starts a snowball or takes hold of one, and rolls it. One that is let go on another is stacked.
    Roll,
    /// Each click gives a snowman its next garment.
    Dress,
    /// The player throws a snowball at it.
    Throw,
    /// A click places a thing. A drag draws out a fence or a wall, and turns anything else.
    Place(Item),
    /// It drags a placed thing, a parked car or a snowman, or turns it.
    Move,
    /// A click takes one of those away.
    Remove,
}

/// A player's pointer in one tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pointer {
    /// The ends of the line under it, from [`PixelCamera::ray`](firn_engine::render::pixel::PixelCamera::ray).
    pub ray: [Vec3; 2],
    /// Its button is held.
    pub is_down: bool,
    /// The steps by which a thing is to turn, or a brush is to grow.
    pub notches: f32,
}

/// What one tick works on.
pub struct SandboxTick<'a> {
    /// It reads back the snow that an undo will need.
    pub frame: &'a mut Frame,
    /// The streets keep the cars, and are told what stands in their way.
    pub streets: &'a mut StreetLife,
    /// The world, the weather and the tick's length.
    pub life: LifeTick<'a>,
}

/// Something that has happened, for the game to sound or to say.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// Something was put down, taken away, stacked or dressed here.
    Handled(Vec3),
    /// A snowball burst here.
    Splat(Vec3),
    /// What the player asked for cannot be done, for this reason.
    Refused(&'static str),
}

/// A player's tools, and all that they have made with them.
pub struct Sandbox {
    /// The tool in hand, if there is one.
    pub tool: Option<Tool>,
    /// The snowballs and the snowmen.
    pub snowmen: Snowmen,
    things: Things,
    throws: Throws,
    history: History<Step>,
    /// The time since anything was last done in the open step.
    idle_seconds: f32,
    brush_radius_m: f32,
    /// The way that the next thing will face.
    facing: Vec2,
    was_down: bool,
    drag: Option<Drag>,
    cursor: Option<Cursor>,
    events: Vec<Event>,
}

/// What a save holds of a [`Sandbox`], but for its [models](Sandbox::models). The steps to undo are not kept.
#[derive(Default, Serialize, Deserialize)]
pub struct SavedSandbox {
    things: Things,
    snowmen: Vec<Snowman>,
    throws: Throws,
}

impl Default for Sandbox {
    fn default() -> Self {
        Self {
            tool: None,
            snowmen: Snowmen::default(),
            things: Things::default(),
            throws: Throws::default(),
            history: History::new(undo::MAX_STEPS),
            idle_seconds: 0.0,
            brush_radius_m: 0.9,
            facing: Vec2::Y,
            was_down: false,
            drag: None,
            cursor: None,
            events: Vec::new(),
        }
    }
}

impl SavedSandbox {
    /// Adds a lone snowball, for a game whose older saves list those themselves.
    pub fn add_snowball(&mut self, carrier: Carrier, at: Vec2) {
        self.snowmen.push(Snowman::of_ball((carrier, CORE_M), at, 0.0));
    }
}

impl Sandbox {
    /// Works the tool with the pointer, and moves what is in the air. `feet` are the player's, who throws.
    /// Returns what has happened since the last call.
    pub fn tick(&mut self, tick: &mut SandboxTick, pointer: Option<Pointer>, feet: Vec3) -> Result<Vec<Event>> {
        self.close_idle_step(tick.frame, &tick.life.world.snow, tick.life.seconds);
        self.point(tick, pointer, feet)?;
        if self.throws.is_any_flying() {
            let step = self.history.open(|| Step::new(Tool::Throw, feet.xz()));
            self.events.extend(self.throws.fly(tick, step)?.into_iter().map(Event::Splat));
        }
        self.throws.fade(tick.life.seconds);
        self.snowmen.measure(tick.life.world);
        tick.streets.barriers.clear();
        tick.streets.barriers.extend(self.things.barriers().chain(self.snowmen.iter().map(|snowman| [snowman.at; 2])));
        Ok(std::mem::take(&mut self.events))
    }

    /// Lets someone on foot push a snowball ahead of them. Call it in each tick. With `toggles` they take hold of the ball in
    /// reach or start one, or else let go, which stacks it on any that it touches.
    pub fn push_ball(&mut self, tick: &mut SandboxTick, spot: Vec2, facing: Vec2, toggles: bool) -> Result<()> {
        if self.drag.is_some() {
            return Ok(());
        }
        if toggles && !self.snowmen.is_held() {
            self.take_ball(tick, self.snowmen.index_in_reach(spot), spot + facing * (ARMS_M + CORE_M))?;
        } else if toggles {
            self.release_ball(None);
        }
        let Some(ball) = self.snowmen.held() else { return Ok(()) };
        if ball.at.distance(spot) > ball.radius_m() + ARMS_M + 1.6 {
            self.snowmen.let_go(None);
            return Ok(());
        }
        let toward = spot + facing * (ARMS_M + ball.radius_m());
        self.snowmen.roll(tick, self.history.open(|| Step::new(Tool::Roll, spot)), toward)
    }

    /// Returns whether the ball that is being rolled would be stacked if it were let go.
    pub fn can_stack(&self) -> bool {
        self.snowmen.base_for_held(None).is_some()
    }

    /// Lists the things that have been placed. Cars are among [`StreetLife::cars_left_about`].
    pub fn things(&self) -> impl Iterator<Item = &Placed> {
        self.things.all()
    }

    /// Makes a model ready to be placed, and returns the item that does so.
    pub fn add_model(&mut self, model: OwnModel) -> Item {
        Item::Model(self.things.add_model(model))
    }

    /// Lists the models that have been added. They seldom change, so a save keeps them apart.
    pub fn models(&self) -> &[OwnModel] {
        &self.things.models
    }

    /// Returns what a save must hold.
    pub fn saved(&self) -> SavedSandbox {
        SavedSandbox { things: self.things.clone(), snowmen: self.snowmen.all.clone(), throws: self.throws.clone() }
    }

    /// Brings a saved one back, into a restored world that has not been settled yet. It refuses one that is damaged.
    pub fn restored(frame: &mut Frame, world: &mut World, saved: SavedSandbox, models: Vec<OwnModel>) -> Result<Self> {
        let SavedSandbox { mut things, snowmen, throws } = saved;
        if !(snowmen.iter().all(Snowman::is_whole) && throws.is_whole()) {
            return Err(Error::Invalid("a snowball is damaged".into()));
        }
        things.restore(frame, world, models)?;
        let mut sandbox = Self { things, throws, ..Self::default() };
        sandbox.snowmen.replace(snowmen);
        Ok(sandbox)
    }

    /// Takes hold of a snowman's top ball, or else starts a ball at a spot. Returns whether one is now held.
    fn take_ball(&mut self, tick: &mut SandboxTick, snowman: Option<usize>, at: Vec2) -> Result<bool> {
        if snowman.is_none() && tick.life.world.snow.depth_at(at).is_none_or(|depth_m| depth_m < 0.01) {
            self.events.push(Event::Refused("There is no snow there to roll"));
            return Ok(false);
        }
        self.begin_snowman_step(tick.frame, &tick.life.world.snow, Tool::Roll, at);
        match snowman {
            Some(index) => self.snowmen.grab(index),
            None => self.snowmen.start(tick, self.history.open(|| Step::new(Tool::Roll, at)), at)?,
        }
        Ok(true)
    }

    fn release_ball(&mut self, ray: Option<[Vec3; 2]>) {
        let base = self.snowmen.base_for_held(ray);
        let stacked = base.map(|base| Event::Handled(crate::plan::above(self.snowmen.all[base].at, 1.0)));
        let refusal = self.snowmen.let_go(base);
        self.events.extend(refusal.map(Event::Refused).or(stacked));
    }
}

/// Returns where a ray passes a height.
fn spot_at_height([from, to]: [Vec3; 2], height_m: f32) -> Vec2 {
    from.lerp(to, (from.y - height_m) / (from.y - to.y)).xz()
}
