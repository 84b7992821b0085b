//! Drawing the snowmen, the snowballs and the pointer's cursor. The world draws the placed things.

use firn_engine::Result;
use firn_engine::geometry::{Finish, Model, Paint};
use firn_engine::graph::Frame;
use firn_engine::math::Pose;
use firn_engine::render::pixel::{GpuPixelModel, Mover, PixelScene};
use firn_engine::world::World;
use glam::{Affine3A, Quat, Vec2, Vec3, vec3};

use super::pointing::Cursor;
use super::things::SECTION_M;
use super::{Item, Placed, Sandbox, Snowman};
use crate::life::{Car, StreetLife, StreetModels};
use crate::plan::above;

const COAL: u32 = 0x1c1a22;
const DOT_SPACING_M: f32 = 0.25;

/// The models that a [`Sandbox`] is drawn with. One set serves any city.
pub struct SandboxModels {
    ball: GpuPixelModel,
    splat: GpuPixelModel,
    /// The face, the arms, the scarf and the hat, each for a ball of radius 1.
    garments: Vec<GpuPixelModel>,
    /// A dot of the cursor where the tool can act, and one where it cannot.
    dots: [GpuPixelModel; 2],
    /// The kind of thing that is being placed or moved.
    ghost: Option<(Item, GpuPixelModel)>,
}

impl SandboxModels {
    /// Builds and uploads them.
    pub fn new(frame: &mut Frame) -> Result<Self> {
        let mut upload = |model: Model| GpuPixelModel::new(frame, &(&model).into());
        let lump = |radii: Vec3, roughness: f32, paint: Paint| {
            let mut model = Model::default();
            model.add_ball(Vec3::ZERO, radii, 12, roughness, paint);
            model
        };
        let snow = Paint::hex(0).finished(Finish::Coat);
        let dot = |rgb| lump(Vec3::splat(0.06), 0.0, Paint::hex(rgb).glowing(1.0));
        Ok(Self {
            ball: upload(lump(Vec3::ONE, 0.1, snow))?,
            splat: upload(lump(vec3(1.0, 1.0, 0.25), 0.5, snow))?,
            garments: garments().into_iter().map(&mut upload).collect::<Result<_>>()?,
            dots: [upload(dot(0x18c8a0))?, upload(dot(0xff3c30))?],
            ghost: None,
        })
    }

    /// Builds the picture of the thing that the pointer holds. Call it in each frame, before [`Sandbox::add_to`].
    pub fn prepare(&mut self, frame: &mut Frame, sandbox: &Sandbox) -> Result<()> {
        let Some(Cursor::Ghost(Placed { item, .. }, _)) = sandbox.cursor else {
            self.ghost = None;
            return Ok(());
        };
        if self.ghost.as_ref().is_none_or(|(known, _)| *known != item) {
            let picture = sandbox.things.shape(item, SECTION_M).map(|shape| shape.placed(Affine3A::IDENTITY).picture);
            self.ghost =
                picture.map(|picture| GpuPixelModel::new(frame, &picture)).transpose()?.map(|model| (item, model));
        }
        Ok(())
    }
}

impl Sandbox {
    /// Adds the snowmen, the snowballs in the air, their marks, and the steam of vents.
    pub fn add_to<'a>(&self, scene: &mut PixelScene<'a>, models: &'a SandboxModels, world: &World) {
        for snowman in self.snowmen.iter() {
            add_snowman(scene, models, snowman);
        }
        for position in self.throws.positions() {
            scene
                .mover(&models.ball, of_snow(position, Quat::IDENTITY, 0.13))
                .round_shadow(position, Vec3::splat(0.13));
        }
        for splat in &self.throws.splats {
            let radius_m = (splat.seconds_left * 0.02).min(0.22);
            scene.mover(
                &models.splat,
                of_snow(splat.position, Quat::from_rotation_arc(Vec3::Z, splat.normal), radius_m),
            );
        }
        for vent in
            self.things().filter(|placed| placed.item == Item::Vent && world.snow.ground_at(placed.at).is_some())
        {
            scene.steam(above(vent.at, vent.ground_m + 0.1));
        }
    }

    /// Adds the marks that show where the tool will act.
    pub fn add_cursor_to<'a>(
        &self,
        scene: &mut PixelScene<'a>,
        (models, street_models): (&'a SandboxModels, &'a StreetModels),
        world: &World,
        streets: &StreetLife,
    ) {
        let on_snow = |spot: Vec2| above(spot, world.snow.height_at(spot).unwrap_or(0.0) + 0.05);
        let dots: Vec<_> = match self.cursor {
            None => return,
            Some(Cursor::Point(point)) => [Vec3::X, Vec3::Y, Vec3::Z]
                .into_iter()
                .flat_map(|axis| [point - axis * 0.25, point + axis * 0.25])
                .collect(),
            Some(Cursor::Ring { middle, radius_m }) => {
                let count = (radius_m * std::f32::consts::TAU / DOT_SPACING_M).ceil();
                let way = |index: u32| Vec2::from_angle(index as f32 / count * std::f32::consts::TAU);
                (0..count as u32).map(|index| on_snow(middle + way(index) * radius_m)).collect()
            }
            Some(Cursor::Outline(placed) | Cursor::Ghost(placed, _)) => {
                let mut outline = self.things.outline(&placed);
                outline.half_size += 0.15;
                outline.rim(DOT_SPACING_M).map(on_snow).collect()
            }
        };
        let is_refused = matches!(self.cursor, Some(Cursor::Ghost(_, false)));
        for position in dots {
            scene.mover(&models.dots[usize::from(is_refused)], showing_through(position, Quat::IDENTITY));
        }
        let Some(Cursor::Ghost(placed, _)) = self.cursor else { return };
        if let Item::Car(make) = placed.item {
            Car::new(0, make, placed.at, placed.facing, streets.city().palette()).add_to(
                scene,
                street_models,
                1.0,
                true,
            );
        } else if let Some((_, model)) = &models.ghost {
            let sections = if placed.item.is_long() { (placed.length_m / SECTION_M).round() } else { 1.0 };
            for section in 0..sections as u32 {
                let at = placed.at + placed.facing.perp() * SECTION_M * (section as f32 - (sections - 1.0) / 2.0);
                scene.mover(model, showing_through(above(at, placed.ground_m), yawed(placed.facing)));
            }
        }
    }
}

fn add_snowman<'a>(scene: &mut PixelScene<'a>, models: &'a SandboxModels, snowman: &Snowman) {
    let spheres: Vec<_> = snowman.spheres().collect();
    for &(middle, radius_m) in &spheres {
        scene.mover(&models.ball, of_snow(middle, snowman.turn, radius_m)).round_shadow(middle, Vec3::splat(radius_m));
    }
    let head = spheres[spheres.len() - 1];
    let chest = spheres[spheres.len().saturating_sub(2)];
    let drooping = yawed(snowman.facing) * Quat::from_rotation_z(snowman.slump() * 0.7);
    let worn = models.garments.iter().zip([head, chest, head, head]).take(snowman.garments.into());
    for (garment, (middle, radius_m)) in worn {
        scene.mover(garment, of_snow(middle, drooping, radius_m));
    }
}

fn yawed(facing: Vec2) -> Quat {
    Quat::from_rotation_y(facing.x.atan2(facing.y))
}

fn of_snow(position: Vec3, orientation: Quat, radius_m: f32) -> Mover {
    let mut mover = Mover::new(Pose { position, orientation });
    mover.scale = radius_m;
    mover.coat_m = 0.05;
    mover
}

fn showing_through(position: Vec3, orientation: Quat) -> Mover {
    let mut mover = Mover::new(Pose { position, orientation });
    mover.shows_through = true;
    mover
}

/// Builds a face, arms with buttons, a scarf and a hat. All are larger than life, since a head is ten pixels wide.
fn garments() -> [Model; 4] {
    let [mut face, mut arms, mut scarf, mut hat] = std::array::from_fn(|_| Model::default());
    let coal = Paint::hex(COAL);
    let twig = Paint::hex(0x5a3c28);
    let wool = Paint::hex(0xd8342c);
    for side in [-1.0, 1.0] {
        face.add_ball(vec3(side * 0.38, 0.42, 0.85), Vec3::splat(0.17), 6, 0.0, coal);
        let elbow = vec3(side * 1.75, 0.75, 0.0);
        arms.add_rod((vec3(side * 0.8, 0.3, 0.0), 0.11), (elbow, 0.1), 4, twig);
        for tip in [vec3(side * 2.25, 0.8, 0.0), vec3(side * 1.9, 1.3, 0.0)] {
            arms.add_rod((elbow, 0.1), (tip, 0.08), 4, twig);
        }
        arms.add_ball(vec3(0.0, 0.2 + side * 0.25, 0.97 - side * 0.05), Vec3::splat(0.13), 6, 0.0, coal);
    }
    face.add_rod((vec3(0.0, 0.12, 0.9), 0.22), (vec3(0.0, 0.1, 1.9), 0.06), 6, Paint::hex(0xf07820));
    scarf.add_rod((Vec3::Y * -0.8, 1.1), (Vec3::Y * -0.45, 1.05), 10, wool);
    scarf.add_rod((vec3(0.6, -0.6, 0.85), 0.24), (vec3(0.85, -1.7, 1.25), 0.24), 4, wool);
    hat.add_rod((Vec3::Y * 0.82, 1.1), (Vec3::Y * 0.98, 1.1), 10, coal);
    hat.add_rod((Vec3::Y * 0.98, 0.7), (Vec3::Y * 1.25, 0.7), 10, wool);
    hat.add_rod((Vec3::Y * 1.25, 0.68), (Vec3::Y * 2.0, 0.72), 10, coal);
    [face, arms, scarf, hat]
}
