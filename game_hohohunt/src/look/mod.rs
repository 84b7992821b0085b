//! The picture.

mod daylight;
mod effects;
mod logo;
mod neighbourhood;
pub mod notice;
mod placing;
pub mod signs;
mod things;
mod tutor;

use firn_engine::Result;
use firn_engine::app::Moment;
use firn_engine::graph::Frame;
use firn_engine::input::KeyboardLayout;
use firn_engine::math::Pose;
use firn_engine::render::{GpuModel, Inspection, Lighting, Renderer, Scene};
use firn_engine::snow::Snow;
use firn_engine::weather::Flurry;
use glam::{Vec3, vec3};
use hohohunt_event::ScoreKeeper;
use hohohunt_event::brand::{Brand, Colour};

use crate::art::shovel::shovel;
use crate::play::{Mode, Play};
use crate::steering::aim;
use crate::tuning::{self, VIEW_HEIGHT_RADIANS};
use effects::Effects;
use logo::Logo;
use notice::Notice;
use things::Things;
use tutor::Tutor;

const FOCUS: Vec3 = vec3(0.0, 0.8, -2.6);
const SHADOWED_M: f32 = 6.2;

pub struct Look {
    pub inspection: Option<Inspection>,
    pub round: RoundLook,
    /// The hints name the player's own keys.
    pub layout: KeyboardLayout,
    renderer: Renderer,
    scenery: Vec<neighbourhood::Scenery>,
    /// All around the yard, and on everything there.
    surroundings: Snow,
    things: Things,
    logo: Option<Logo>,
    second_logo: Option<Logo>,
    flurry: Flurry,
    in_headset: bool,
    /// The head and the blade, at the last two ticks.
    poses: [[Pose; 2]; 2],
}

/// What is made afresh for each yard that is laid out.
pub struct RoundLook {
    pub effects: Effects,
    pub tutor: Tutor,
    lighting: Lighting,
    sky: GpuModel,
    shovel: GpuModel,
}

impl RoundLook {
    pub fn new(frame: &mut Frame, play: &Play, shovel_colour: Colour) -> Result<Self> {
        let (lighting, sky) = daylight::at(play.outlook.hour, play.outlook.cloud);
        Ok(Self {
            effects: Effects::new(frame)?,
            tutor: Tutor::new(play),
            sky: GpuModel::new(frame, &sky.model(&lighting))?,
            shovel: GpuModel::new(frame, &shovel(play.shovel.shaft_m(), shovel_colour))?,
            lighting,
        })
    }
}

impl Look {
    pub fn new(frame: &mut Frame, play: &Play, brand: &Brand, in_headset: bool) -> Result<Self> {
        let (scenery, surroundings) = neighbourhood::build(frame, brand)?;
        let settings = tuning::rendering(frame.gpu().software, brand);
        let mut renderer = Renderer::new(frame, &settings, &[&play.snow, &surroundings])?;
        if let Some((font, _)) = &brand.font {
            renderer.set_font(frame, font)?;
        }
        Ok(Self {
            inspection: None,
            round: RoundLook::new(frame, play, brand.colours.shovel)?,
            renderer,
            scenery,
            surroundings,
            things: Things::new(frame, brand, in_headset)?,
            logo: brand.logo.as_ref().map(|picture| Logo::new(frame, picture)).transpose()?,
            second_logo: brand.second_logo.as_ref().map(|picture| Logo::new(frame, picture)).transpose()?,
            flurry: Flurry::default(),
            in_headset,
            layout: KeyboardLayout::default(),
            poses: [[play.head; 2], [play.shovel.blade(); 2]],
        })
    }

    pub fn tick(&mut self, play: &Play, seconds: f32) {
        self.poses = [[self.poses[0][1], play.head], [self.poses[1][1], play.shovel.drawn_blade(&play.snow)]];
        self.flurry.advance(&play.outlook.weather, seconds);
        self.round.effects.tick(play, seconds);
        self.round.tutor.tick(play, &mut self.round.effects.powder, seconds);
    }

    pub fn draw_message(
        &mut self,
        frame: &mut Frame,
        moment: &Moment,
        head: Pose,
        brand: &Brand,
        lines: [String; 3],
    ) -> Result<()> {
        let mut dark = Lighting::default();
        dark.haze_colour = vec3(0.008, 0.016, 0.055);
        let mut scene = Scene::new(&dark, FOCUS, SHADOWED_M);
        signs::message(&mut scene, brand, head, lines);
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
        let RoundLook { effects, tutor, lighting, sky, shovel } = &self.round;
        let mut lighting = lighting.clone();
        lighting.lamps.extend(effects.lamp());
        let mut scene = Scene::new(&lighting, FOCUS, SHADOWED_M);
        let things = &self.things;
        scene.surface(&play.snow).surface(&self.surroundings).model(shovel, &[blade]).backdrop(sky);
        scene.snow_model(&things.block, placing::load(play.shovel.fullness(&play.snow), effects.cracking, blade));
        placing::add_hands(&mut scene, things, play, blade, self.in_headset);
        placing::add_sleigh(&mut scene, things, play);
        for (model, poses) in &self.scenery {
            scene.model(model, poses);
        }

        let mut seen_gifts = Vec::new();
        match &play.mode {
            Mode::Hunt(hunt) => seen_gifts = placing::add_gifts(&mut scene, things, play, hunt),
            Mode::Free(snowballs) => {
                let balls = snowballs.balls.iter().map(|ball| (ball.body.pose, Vec3::splat(ball.body.radius_m)));
                scene.snow_model(&things.ball, balls);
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
        tutor.add_to(&mut scene, things, play);
        effects.add_to(&mut scene);
        if let Some(logo) = &self.logo {
            let boxes = if brand.gift.is_some() { &[] } else { &seen_gifts[..] };
            logo.place(&mut scene, blade, boxes, play.finished_seconds.is_some());
        }
        if let Some(logo) = &self.second_logo {
            logo.place_on_second_banner(&mut scene);
        }
        signs::write(&mut scene, Notice::of(play, brand, scores, self.in_headset, self.layout), brand, scores);
        if !self.in_headset && play.stroke.cutting == 0.0 {
            signs::mark(&mut scene, aim(play, head), head);
        }
        scene.inspect(self.inspection).flakes(&self.flurry, moment.blend);
        self.renderer.draw(frame, &scene, &moment.views(head, VIEW_HEIGHT_RADIANS))
    }
}
