//! Filming a game as a GIF.

use std::io::BufWriter;
use std::path::{Path, PathBuf};

use indicatif::ProgressBar;

use super::{Game, Moment, Options, Tick};
use crate::error::{Error, Result};
use crate::feedback::Feedback;
use crate::files::{Draft, Output, check_outputs};
use crate::graph::Frame;
use crate::input::Controls;

const HUNDREDTHS_SHOWN: u16 = 8;
/// The effort spent on each picture's palette, from 1, the best, to 30, the quickest.
const PALETTE_SPEED: i32 = 10;

/// Wraps a game, and writes a picture of each of its ticks to a GIF that loops, at 12.5 pictures a second.
///
/// The game decides how much happens in a tick. A run that is cut short leaves an earlier file as it was.
///
/// ```no_run
/// use std::path::Path;
/// use std::process::ExitCode;
///
/// use firn_engine::app::{self, Game, Options, TimeLapse};
///
/// fn film(game: impl Game, mut options: Options) -> ExitCode {
///     options.headless = true;
///     options.frames = Some(100);
///     app::run(&options, |frame, _| TimeLapse::new(frame, &options, Path::new("winter.gif"), |_| Ok(game)))
/// }
/// ```
pub struct TimeLapse<G> {
    game: G,
    path: PathBuf,
    progress: ProgressBar,
    /// It is `None` once it is finished.
    gif: Option<gif::Encoder<BufWriter<Draft>>>,
}

impl<G: Game> TimeLapse<G> {
    /// Begins a GIF of as many pictures as the options have frames. They must be headless and give that number.
    /// A path that holds one of their inputs, or a file that is no GIF, is refused before the game is made.
    pub fn new(
        frame: &mut Frame,
        options: &Options,
        path: &Path,
        make: impl FnOnce(&mut Frame) -> Result<G>,
    ) -> Result<Self> {
        let pictures = options.frames.filter(|_| options.headless);
        let pictures = pictures.ok_or(Error::Invalid("a time-lapse needs --headless and --frames".into()))?;
        let inputs: Vec<_> = options.inputs.iter().map(PathBuf::as_path).collect();
        check_outputs(&[Output { path, kind: "a GIF", signature: b"GIF8" }], &inputs)?;
        let game = make(frame)?;
        let size = frame.screen_size().as_u16vec2();
        let mut gif =
            gif::Encoder::new(BufWriter::new(Draft::of(path)?), size.x, size.y, &[]).map_err(Error::in_file(path))?;
        gif.set_repeat(gif::Repeat::Infinite).map_err(Error::in_file(path))?;
        Ok(Self { game, path: path.to_owned(), progress: ProgressBar::new(pictures), gif: Some(gif) })
    }

    fn add_picture(&mut self, frame: &mut Frame) -> Result<()> {
        let picture = frame.screenshot();
        let picture = frame.wait_for(picture)?;
        let size = picture.size().as_u16vec2();
        let mut shown = gif::Frame::from_rgba_speed(size.x, size.y, &mut picture.pixels().concat(), PALETTE_SPEED);
        shown.delay = HUNDREDTHS_SHOWN;
        if let Some(gif) = &mut self.gif {
            gif.write_frame(&shown).map_err(Error::in_file(&self.path))?;
        }
        self.progress.inc(1);
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        let is_whole = Some(self.progress.position()) == self.progress.length() || self.game.is_over();
        self.progress.finish_and_clear();
        let Some(gif) = self.gif.take().filter(|_| is_whole) else { return Ok(()) };
        let buffered = gif.into_inner().map_err(Error::in_file(&self.path))?;
        let draft = buffered.into_inner().map_err(Error::in_file(&self.path))?;
        draft.keep().map_err(Error::in_file(&self.path))
    }
}

impl<G: Game> Game for TimeLapse<G> {
    const NAME: &str = G::NAME;
    const TICKS_PER_SECOND: u32 = G::TICKS_PER_SECOND;

    fn setup(&self) -> Option<String> {
        self.game.setup()
    }

    fn steer(&mut self, controls: &mut Controls, seconds: f32) {
        self.game.steer(controls, seconds);
    }

    fn ready(&mut self, frame: &mut Frame) -> Result<bool> {
        self.game.ready(frame)
    }

    fn tick(&mut self, frame: &mut Frame, tick: &Tick) -> Result<()> {
        self.game.tick(frame, tick)?;
        let seconds = (tick.number + 1) as f64 * f64::from(tick.seconds);
        self.game.draw(frame, &Moment::new(frame, seconds, 1.0))?;
        self.add_picture(frame)
    }

    fn feedback(&mut self) -> Feedback {
        self.game.feedback()
    }

    fn draw(&mut self, frame: &mut Frame, moment: &Moment) -> Result<()> {
        self.game.draw(frame, moment)
    }

    fn is_over(&self) -> bool {
        self.game.is_over()
    }

    fn end(&mut self, frame: &mut Frame) -> Result<()> {
        let ended = self.game.end(frame);
        self.finish().and(ended)
    }
}
