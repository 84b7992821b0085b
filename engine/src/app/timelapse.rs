//! `--timelapse`: a storm and its thaw, as a GIF.

use std::io::BufWriter;
use std::path::{Path, PathBuf};

use firn_engine::app::{Game, Moment, Tick};
use firn_engine::files::{Draft, Output};
use firn_engine::graph::Frame;
use firn_engine::{Error, Result};
use glam::vec2;
use indicatif::ProgressBar;

use crate::game::Fiefdom;
use crate::life::Orders;
use crate::presets::Air;
use crate::sky::HOUR;

pub const PICTURES: u64 = 144;
/// Between pictures: of the weather, and of the people and cars.
const WEATHER_SECONDS: f64 = HOUR / 3.0;
const ACTION_SECONDS: f32 = 0.5;
const HUNDREDTHS_SHOWN: u16 = 8;
/// The weather from each hour on, unless a preset or a file was asked for.
const STORY: [(f64, Air); 4] = [
    (0.0, Air::falling(-4.0, 2.2, vec2(1.5, 0.5))),
    (9.0, Air::clear(-5.0)),
    (18.0, Air::clear(6.0)),
    (40.0, Air::clear(16.0)),
];

/// Each of its ticks is one picture.
pub struct TimeLapse {
    game: Fiefdom,
    tells_story: bool,
    path: PathBuf,
    progress: ProgressBar,
    /// `None` once it is finished.
    gif: Option<gif::Encoder<BufWriter<Draft>>>,
}

impl TimeLapse {
    pub fn output(path: &Path) -> Output<'_> {
        Output { path, kind: "a GIF", signature: b"GIF8" }
    }

    pub fn new(frame: &Frame, mut game: Fiefdom, path: &Path, tells_story: bool, pictures: u64) -> Result<Self> {
        let size = frame.screen_size().as_u16vec2();
        let mut gif =
            gif::Encoder::new(BufWriter::new(Draft::of(path)?), size.x, size.y, &[]).map_err(Error::in_file(path))?;
        gif.set_repeat(gif::Repeat::Infinite).map_err(Error::in_file(path))?;
        game.choices.is_hidden = true;
        Ok(Self { game, tells_story, path: path.to_owned(), progress: ProgressBar::new(pictures), gif: Some(gif) })
    }
}

impl Game for TimeLapse {
    const NAME: &str = Fiefdom::NAME;

    fn tick(&mut self, frame: &mut Frame, tick: &Tick) -> Result<()> {
        let (game, hours) = (&mut self.game, tick.number as f64 * WEATHER_SECONDS / HOUR);
        if self.tells_story {
            game.sky.held = STORY.iter().rfind(|(from, _)| hours >= *from).map(|&(_, air)| air);
        }
        game.sky.pass(&mut game.world, WEATHER_SECONDS)?;
        game.advance(frame, &Orders::default(), tick.seconds, ACTION_SECONDS / tick.seconds)?;
        // For a map's credit.
        game.lay_out_panel(frame, &tick.input, tick.seconds)?;
        game.feedback();
        game.world.settle(frame, game.focus())?;
        game.draw(frame, &Moment::new(frame, 0.0, 1.0))?;
        let picture = frame.screenshot();
        let picture = frame.wait_for(picture)?;
        let (size, mut pixels) = (picture.size().as_u16vec2(), picture.pixels().concat());
        let shown =
            gif::Frame { delay: HUNDREDTHS_SHOWN, ..gif::Frame::from_rgba_speed(size.x, size.y, &mut pixels, 10) };
        self.gif.iter_mut().try_for_each(|gif| gif.write_frame(&shown)).map_err(Error::in_file(&self.path))?;
        self.progress.inc(1);
        Ok(())
    }

    fn draw(&mut self, frame: &mut Frame, moment: &Moment) -> Result<()> {
        self.game.draw(frame, moment)
    }

    fn end(&mut self, _: &mut Frame) -> Result<()> {
        // A run that was cut short must not replace a whole one.
        let is_whole = Some(self.progress.position()) == self.progress.length();
        self.progress.finish_and_clear();
        let Some(gif) = self.gif.take().filter(|_| is_whole) else { return Ok(()) };
        let written =
            gif.into_inner().map_err(Error::in_file(&self.path))?.into_inner().map_err(Error::in_file(&self.path))?;
        written.keep().map_err(Error::in_file(&self.path))
    }
}
