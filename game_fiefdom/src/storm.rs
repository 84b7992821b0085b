//! What `--timelapse` films: a storm and its thaw.

use firn_engine::Result;
use firn_engine::app::{Game, Moment, Tick};
use firn_engine::graph::Frame;
use glam::vec2;

use crate::game::Fiefdom;
use crate::life::Orders;
use crate::presets::Air;
use crate::sky::HOUR;

pub const PICTURES: u64 = 144;
/// The weather time between pictures.
pub const WEATHER_SECONDS: f64 = HOUR / 3.0;
/// The time that people and cars live through between pictures.
pub const ACTION_SECONDS: f32 = 0.5;
/// The weather from each hour on, unless a preset or a file was asked for.
const STORY: [(f64, Air); 4] = [
    (0.0, Air::falling(-4.0, 2.2, vec2(1.5, 0.5))),
    (9.0, Air::clear(-5.0)),
    (18.0, Air::clear(6.0)),
    (40.0, Air::clear(16.0)),
];

/// Returns the story's weather at the picture with this number.
pub fn air_at(picture: u64) -> Option<Air> {
    let hours = picture as f64 * WEATHER_SECONDS / HOUR;
    STORY.iter().rfind(|(from, _)| hours >= *from).map(|&(_, air)| air)
}

/// The game with no player, in which each tick is the time between two pictures.
pub struct Storm {
    game: Fiefdom,
    tells_story: bool,
}

impl Storm {
    pub fn new(mut game: Fiefdom, tells_story: bool) -> Self {
        game.panel.is_hidden = true;
        Self { game, tells_story }
    }
}

impl Game for Storm {
    const NAME: &str = Fiefdom::NAME;

    fn tick(&mut self, frame: &mut Frame, tick: &Tick) -> Result<()> {
        let game = &mut self.game;
        if self.tells_story {
            game.sky.held = air_at(tick.number);
        }
        game.sky.pass(&mut game.world, WEATHER_SECONDS)?;
        game.life.weather(&mut game.world, &game.sky.weather()?, WEATHER_SECONDS)?;
        game.advance(frame, &Orders::default(), tick.seconds, ACTION_SECONDS / tick.seconds)?;
        // Even a hidden panel shows a map's credit.
        game.lay_out_panel(frame, &tick.input, tick.seconds)?;
        game.feedback();
        game.world.settle(frame, game.focus())
    }

    fn draw(&mut self, frame: &mut Frame, moment: &Moment) -> Result<()> {
        self.game.draw(frame, moment)
    }
}
