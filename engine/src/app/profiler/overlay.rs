//! The latest frames' costs, over the game's own picture.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use firn_shaders::passes::{CARD_HEIGHT, CARD_WIDTH, Overlay as DrawOverlay};
use glam::{Mat4, Vec2, Vec3};

use super::capture::Cost;
use super::card::Card;
use crate::error::Result;
use crate::graph::{Buffer, Draw, Frame, Target};
use crate::jobs::{Job, Priority};
use crate::math::Eye;
use crate::render::View;

const REPAINT: Duration = Duration::from_millis(250);
const PIXELS: Vec2 = Vec2::new(CARD_WIDTH as f32, CARD_HEIGHT as f32);
/// In a headset, the top left corner lies here from between the eyes, and a pixel is this wide.
const CORNER_M: Vec3 = Vec3::new(-0.3, -0.05, -1.0);
const PIXEL_M: f32 = 0.0015;
/// On a screen, the card grows by a whole step with each this many rows of pixels.
const SCREEN_ROWS: u32 = 1000;

pub struct ProfilerOverlay {
    pixels: Buffer<u32>,
    painting: Option<Job<Vec<u32>>>,
    painted: Option<Instant>,
}

impl ProfilerOverlay {
    pub fn new(frame: &mut Frame) -> Result<Self> {
        Ok(Self { pixels: frame.buffer("overlay", PIXELS.element_product() as usize)?, painting: None, painted: None })
    }

    pub fn draw(&mut self, frame: &mut Frame, costs: &VecDeque<Cost>, budget_ms: f32, eyes: &[Eye]) -> Result<()> {
        let is_first = self.painted.is_none();
        if self.painting.is_none() && self.painted.is_none_or(|painted| painted.elapsed() >= REPAINT) {
            let card = Card::of(costs, budget_ms);
            self.painting = Some(frame.jobs().spawn(Priority::Background, move || card.paint()));
            self.painted = Some(Instant::now());
        }
        if let Some(painting) = self.painting.take_if(|painting| is_first || painting.is_done()) {
            frame.upload(&mut self.pixels, 0, &painting.wait()?);
        }
        let [left_from_card, right_from_card] = match *eyes {
            [left, right] => {
                let corner = left.pose.lerp(right.pose, 0.5).world_from_local() * Mat4::from_translation(CORNER_M);
                let world_from_card = corner * Mat4::from_scale((PIXELS * Vec2::new(1.0, -1.0) * PIXEL_M).extend(1.0));
                [left, right].map(|eye| View::of_eye(eye).clip_from_world() * world_from_card)
            }
            _ => {
                let screen = frame.screen_size();
                let size = (PIXELS * (screen.y / SCREEN_ROWS).max(1) as f32 / screen.as_vec2() * 2.0).extend(1.0);
                [Mat4::from_translation(Vec3::new(-1.0, -1.0, 0.0)) * Mat4::from_scale(size); 2]
            }
        };
        let overlay = DrawOverlay { pixels: &self.pixels, left_from_card, right_from_card };
        frame.raster("overlay", Target::screen()).draw(Draw::vertices(6), overlay);
        Ok(())
    }
}
