//! The picture.

mod logo;
mod neighbourhood;
pub mod notice;
mod signs;
mod things;
mod yard;

use firn_engine::Result;
use firn_engine::app::Moment;
use firn_engine::bodies::Shovel;
use firn_engine::graph::Frame;
use firn_engine::math::Pose;
use firn_engine::render::{GpuModel, Lighting, Powder, Renderer, Scene};
use firn_engine::snow::Snow;
use firn_engine::weather::Flurry;
use firn_engine::weather::Weather;
use glam::{Quat, Vec2, Vec3, Vec3Swizzles, vec3};
use hohohunt_event::brand::Brand;

use crate::play::gift::{GIFT_M, GiftStage};
use crate::play::hunt;
use crate::play::{Mode, Play, PlayEvent};
use crate::score_keeper::ScoreKeeper;
use crate::steering::aim;
use crate::tuning::{self, VIEW_HEIGHT_RADIANS};
use logo::Logo;
use notice::Notice;
use things::Things;

const FOCUS: Vec3 = vec3(0.0, 0.4, -0.8);
const SHADOWED_M: f32 = 4.2;
const FLURRY: Weather = Weather::new(-5.0, 6.0);
const GLITTER: Vec3 = vec3(5.0, 3.0, 0.6);

pub struct Look {
    renderer: Renderer,
    lighting: Lighting,
    scenery: GpuModel,
    /// All around the yard, and on everything there.
    surroundings: Snow,
    things: Things,
    logo: Option<Logo>,
    shovel: GpuModel,
    powder: Powder,
    flurry: Flurry,
    in_headset: bool,
    /// The head and the blade, at the last two ticks.
    poses: [[Pose; 2]; 2],
}

impl Look {
    pub fn new(frame: &mut Frame, play: &Play, brand: &Brand, in_headset: bool) -> Result<Self> {
        let (scenery, surroundings) = neighbourhood::build(frame, brand)?;
        Ok(Self {
            renderer: Renderer::new(frame, &tuning::rendering(frame.gpu().software), &[&play.snow, &surroundings])?,
            lighting: tuning::night(),
            scenery,
            surroundings,
            things: Things::new(frame, brand)?,
            logo: brand.logo.as_ref().map(|picture| Logo::new(frame, picture)).transpose()?,
            shovel: GpuModel::new(frame, &things::shovel(play.shovel.shaft_m(), brand.colours.shovel))?,
            powder: Powder::default(),
            flurry: Flurry::default(),
            in_headset,
            poses: [[play.head; 2], [play.shovel.blade(); 2]],
        })
    }

    /// Prepares the picture for a yard that has just been laid out.
    pub fn begin(&mut self, frame: &mut Frame, play: &Play, brand: &Brand) -> Result<()> {
        self.shovel = GpuModel::new(frame, &things::shovel(play.shovel.shaft_m(), brand.colours.shovel))?;
        self.powder = Powder::default();
        Ok(())
    }

    pub fn tick(&mut self, play: &Play, seconds: f32) {
        self.poses = [[self.poses[0][1], play.head], [self.poses[1][1], play.shovel.drawn_blade(&play.snow)]];
        self.flurry.advance(&FLURRY, seconds);
        self.powder.tick(seconds);
        let mut spray = |at, velocity, spread, count| self.powder.spray(at, velocity, spread, count, Vec3::ZERO);
        let stroke = play.stroke;
        let edge = play.shovel.edge();
        spray(edge + Vec3::Y * 0.15, Vec3::Y * 0.8, 0.7, (stroke.cutting * seconds * 120.0) as usize);
        spray(edge, stroke.thrown.unwrap_or_default(), 0.6, (stroke.shed.m3 * 6000.0) as usize);
        for lump in play.snow.landed().iter() {
            spray(lump.position + Vec3::Y * 0.1, Vec3::Y * 1.3, 1.0, (lump.m3 * 3500.0) as usize);
        }
        for event in &play.events {
            match *event {
                PlayEvent::Crashed(at) => self.powder.spray(at, vec3(-1.5, 3.0, 1.5), 3.0, 400, Vec3::ZERO),
                PlayEvent::Thudded(at) => self.powder.spray(at, Vec3::Y * 1.6, 1.0, 35, Vec3::ZERO),
                PlayEvent::Freed(at, _) | PlayEvent::Stowed(at) => {
                    self.powder.spray(at + Vec3::Y * 0.2, Vec3::Y * 3.0, 1.8, 60, GLITTER)
                }
                PlayEvent::Finished(true) => self.powder.spray(vec3(0.0, 1.2, -2.0), Vec3::Y * 4.0, 3.0, 400, GLITTER),
                _ => {}
            }
        }
    }

    pub fn draw_welcome(&mut self, frame: &mut Frame, moment: &Moment, head: Pose, brand: &Brand) -> Result<()> {
        let mut scene = Scene::new(&self.lighting, FOCUS, SHADOWED_M);
        signs::welcome(&mut scene, brand, head);
        self.renderer.draw(frame, &scene, &moment.views(head, VIEW_HEIGHT_RADIANS))
    }

    pub fn draw(
        &mut self,
        frame: &mut Frame,
        moment: &Moment,
        play: &Play,
        brand: &Brand,
        scores: &ScoreKeeper,
    ) -> Result<()> {
        let [head, blade] =
            self.poses.map(|[before, now]| if play.paused { now } else { before.lerp(now, moment.blend) });
        let mut scene = Scene::new(&self.lighting, FOCUS, SHADOWED_M);
        let things = &self.things;
        scene.surface(&play.snow).surface(&self.surroundings).model(&self.shovel, &[blade]);
        scene.model(&things.mitten, &mittens(play, blade)).model(&self.scenery, &[Pose::default()]);

        let mut lumps = lumps(play, blade);
        let mut seen_gifts = Vec::new();
        match &play.mode {
            Mode::Hunt(hunt) => {
                for (wrapping, model) in things.gifts.iter().enumerate() {
                    let gifts = hunt.gifts.iter().skip(wrapping).step_by(things.gifts.len());
                    let seen = gifts.filter(|gift| gift.stage != GiftStage::Spilling || hunt.has_crashed());
                    let poses: Vec<_> = seen.map(|gift| gift.body.pose).collect();
                    scene.model(model, &poses);
                    seen_gifts.extend(poses);
                }
                let poking_out = |gift: Vec3| {
                    (on_snow(play, gift.xz()).position.y > gift.y + GIFT_M.y / 2.0).then(|| on_snow(play, gift.xz()))
                };
                scene.model(&things.ribbon, &hunt.buried().filter_map(poking_out).collect::<Vec<_>>());
            }
            Mode::Free(snowballs) => {
                lumps.extend(snowballs.balls.iter().map(|ball| (ball.body.pose, Vec3::splat(ball.body.radius_m))));
                let facing_player = |at: Vec3| Pose::looking_at(at, Vec3::Y * at.y);
                scene.scaled_model(
                    &things.face,
                    snowballs.heads().map(|head| (facing_player(head.pose.position), Vec3::splat(head.radius_m))),
                );
            }
            Mode::Advent(day) => {
                let [min, max] = day.patch();
                let corners = [min, max, min.with_x(max.x), max.with_x(min.x)];
                scene.model(
                    &things.stake,
                    &corners.map(|corner| Pose { position: vec3(corner.x, 0.0, corner.y), ..Pose::default() }),
                );
            }
        }
        let sleigh = if let Mode::Hunt(hunt) = &play.mode { hunt.sleigh() } else { hunt::wreck() };
        scene.model(&things.sleigh, &[sleigh]).scaled_model(&things.lump, lumps);
        if let Some(logo) = &self.logo {
            logo.place(&mut scene, blade, &seen_gifts, play.finished_seconds.is_some());
        }
        signs::write(&mut scene, Notice::of(play, brand, scores, self.in_headset), brand, scores);
        if !self.in_headset && play.stroke.cutting == 0.0 {
            signs::mark(&mut scene, aim(play, head), head);
        }
        scene.powder(&self.powder).flakes(&self.flurry, moment.blend);
        self.renderer.draw(frame, &scene, &moment.views(head, VIEW_HEIGHT_RADIANS))
    }
}

/// Returns the mittens' poses. A hand that holds the shovel is drawn on its shaft.
fn mittens(play: &Play, blade: Pose) -> Vec<Pose> {
    let along_shaft = blade.orientation * Quat::from_rotation_x(-Shovel::LIFT_RADIANS);
    let mitten = |side: usize| {
        let hand = play.hands[side]?;
        let back_m = (hand.position - blade.position).dot(along_shaft * Vec3::Z).clamp(0.15, play.shovel.shaft_m());
        let held = Pose { position: blade.position + along_shaft * Vec3::Z * back_m, orientation: along_shaft };
        Some(if play.shovel.hands().contains(&Some(side)) { held } else { hand })
    };
    (0..2).filter_map(mitten).collect()
}

/// Returns the heap on the blade, and the clods in the air.
fn lumps(play: &Play, blade: Pose) -> Vec<(Pose, Vec3)> {
    // Where each lump of the heap lies, its radii, and how full the blade must be for it to show.
    const HEAP: [(Vec3, Vec3, f32); 5] = [
        (vec3(0.0, 0.0, -0.17), vec3(0.215, 0.13, 0.165), 0.0),
        (vec3(-0.09, 0.06, -0.13), vec3(0.11, 0.1, 0.1), 0.3),
        (vec3(0.1, 0.06, -0.2), vec3(0.1, 0.085, 0.11), 0.5),
        (vec3(0.0, 0.11, -0.15), vec3(0.1, 0.085, 0.1), 0.7),
        (vec3(-0.1, 0.05, -0.26), vec3(0.07, 0.06, 0.06), 0.85),
    ];
    let fullness = play.shovel.fullness(&play.snow);
    let heap = HEAP.into_iter().filter(|lump| fullness > lump.2).map(|(at, radii, from)| {
        let radii = radii * ((fullness - from) / (1.0 - from)).cbrt();
        (
            Pose { position: blade.point(at.with_y((at.y * fullness).max(radii.y * 0.75))), ..blade },
            radii * vec3(1.0, 0.78, 1.0),
        )
    });
    let clods = play.snow.lumps().enumerate().map(|(index, lump)| {
        let orientation = Quat::from_scaled_axis(lump.position * 3.0 + lump.m3 * 1e4 + (index % 4) as f32);
        (Pose { position: lump.position, orientation }, vec3(1.15, 0.75, 0.95) * (lump.m3 / 5.5).cbrt().max(0.002))
    });
    heap.chain(clods).collect()
}

fn on_snow(play: &Play, spot: Vec2) -> Pose {
    Pose {
        position: vec3(spot.x, play.snow.height_at(spot).unwrap_or(0.0), spot.y),
        orientation: Quat::from_rotation_y(spot.x * 3.0),
    }
}
