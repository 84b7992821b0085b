//! The sandbox's state, and its tick and its frame.

use std::path::Path;

use firn_engine::Result;
use firn_engine::app::{Game, Moment, Tick};
use firn_engine::geometry::Collider;
use firn_engine::graph::Frame;
use firn_engine::input::{Input, Key};
use firn_engine::math::Pose;
use firn_engine::render::{GpuModel, Lamp, Renderer, Scene};
use firn_engine::snow::Snow;
use glam::{Vec2, vec2};

use crate::camera::{Camera, HEIGHT_RADIANS};
use crate::figure::Figure;
use crate::sky::Sky;
use crate::street::ROAMING;
use crate::walker::{Stroller, Walker};
use crate::{history, notes, props, street, tuning};

/// Coat and wool.
const PLAYER_CLOTHES: [u32; 2] = [0x2f6f8f, 0xe5452f];
const STROLLERS: [([u32; 2], &[Vec2]); 2] = [
    ([0x6b4a36, 0xe9c46a], &[vec2(-9.0, 1.7), vec2(1.2, 1.8), vec2(1.5, -19.0), vec2(1.7, 2.0), vec2(-20.0, 2.0)]),
    ([0x4b3a5e, 0x7fc8a9], &[vec2(14.3, -3.0), vec2(14.4, 1.8), vec2(27.0, 1.9), vec2(14.2, 1.6), vec2(14.3, -20.0)]),
];

pub struct Fiefdom {
    snow: Snow,
    sky: Sky,
    obstacles: Collider,
    player: (Walker, Figure),
    strollers: Vec<(Stroller, Figure)>,
    camera: Camera,
    quit: bool,
    shows_notes: bool,
    street: GpuModel,
    lamps: Vec<Lamp>,
    renderer: Renderer,
}

impl Fiefdom {
    pub fn new(frame: &mut Frame, seed: u64, sky: Sky, props: Option<&Path>) -> Result<Self> {
        let mut street = street::corner(seed, props.is_none());
        props.into_iter().try_for_each(|folder| props::place(&mut street, folder))?;
        let mut snow = Snow::new(frame, &tuning::snow(), street.fixtures())?;
        history::play(frame, &mut snow, &sky.outlook()?, &sky.weather()?)?;
        let strollers =
            STROLLERS.iter().map(|&(clothes, route)| Ok((Stroller::new(&snow, route), Figure::new(frame, clothes)?)));
        Ok(Self {
            strollers: strollers.collect::<Result<_>>()?,
            obstacles: Collider::new(&street.obstacles),
            player: (Walker::new(&snow, history::PLAYER_START), Figure::new(frame, PLAYER_CLOTHES)?),
            camera: Camera::new(),
            quit: false,
            shows_notes: true,
            street: GpuModel::new(frame, &street.model())?,
            lamps: street.lights(),
            renderer: Renderer::new(frame, &tuning::rendering(frame.gpu().software), &[&snow])?,
            snow,
            sky,
        })
    }

    /// The velocity that the keys ask for, less whatever would leave the corner.
    fn player_wish(&self, input: &Input) -> Vec2 {
        let right = input.axis(&[Key::A, Key::Left], &[Key::D, Key::Right]);
        let down = input.axis(&[Key::W, Key::Up], &[Key::S, Key::Down]);
        let speed = if input.held(Key::Shift) { tuning::RUNNING_SPEED } else { tuning::WALKING_SPEED };
        let (wish, spot) =
            (self.camera.over_ground(vec2(right, down).normalize_or_zero()) * speed, self.player.0.spot());
        wish.clamp((ROAMING[0] - spot) * speed, (ROAMING[1] - spot) * speed)
    }
}

impl Game for Fiefdom {
    const NAME: &str = "fiefdom";
    const TITLE: &str = "Fiefdom";

    fn ready(&mut self, frame: &mut Frame) -> Result<bool> {
        self.snow.ready(frame)
    }

    fn tick(&mut self, frame: &mut Frame, &Tick { ref input, seconds, .. }: &Tick) -> Result<()> {
        self.quit = input.pressed(Key::Escape);
        self.shows_notes ^= input.pressed(Key::I);
        self.camera.tick(input, seconds);
        let wish = self.player_wish(input);
        self.player.0.tick(&mut self.snow, &self.obstacles, wish, seconds)?;
        for (stroller, _) in &mut self.strollers {
            stroller.tick(&mut self.snow, &self.obstacles, seconds)?;
        }
        let weather_seconds = self.sky.tick(input, seconds);
        self.snow.set_even_melt(self.sky.even_melt);
        self.snow.weather(&self.sky.weather()?, weather_seconds)?;
        self.snow.tick(frame, seconds)
    }

    fn draw(&mut self, frame: &mut Frame, moment: &Moment) -> Result<()> {
        let (player, figure) = (self.player.0.stance(moment.blend), &self.player.1);
        let (eye, weather) = (self.camera.pose(player.feet, moment.blend), self.sky.weather()?);
        let lighting = tuning::lighting(&weather, &self.lamps);

        let mut scene = Scene::new(&lighting, player.feet, tuning::SCENE_RADIUS_M);
        figure.add_to(&mut scene, player);
        for (stroller, figure) in &self.strollers {
            figure.add_to(&mut scene, stroller.walker.stance(moment.blend));
        }
        scene.model(&self.street, &[Pose::default()]).surface(&self.snow).flakes(self.snow.flurry(), moment.blend);
        if self.shows_notes {
            notes::write(&mut scene, eye, HEIGHT_RADIANS, &weather, &self.snow, self.player.0.spot());
        }
        self.renderer.draw(frame, &scene, &moment.views(eye, HEIGHT_RADIANS))
    }

    fn is_over(&self) -> bool {
        self.quit
    }
}
