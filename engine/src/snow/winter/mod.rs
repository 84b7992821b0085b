//! The weather's work on the snow. The maps step every five minutes of weather time, at fixed
//! times, so the result does not depend on how a game slices that time up.

mod catch_up;
mod clock;
mod forcing;
mod log;
mod merging;
mod passes;
mod saved_log;
mod survey;

pub use clock::{Clock, Spell, Storm};
use firn_shaders::passes::Turnover;
pub use forcing::Step;
use glam::Vec2;
pub use log::{Cursor, Log, MassBound};
pub use passes::Winter;
pub use saved_log::{StoredLog, StoredStep};
pub use survey::Survey;

use super::{Explanation, Snow};
use crate::error::{Result, require};
use crate::graph::{Buffer, Frame};
use crate::render::Flurry;
use crate::weather::Weather;

/// So that a tile's turnover fits its integers.
const MOST_STEPS_IN_A_TICK: usize = 200;

/// What the draws need to know of the weather.
#[derive(Clone, Copy, Default)]
pub struct Shown {
    /// The share of the last step that the picture has yet to ease in.
    pub step_left: f32,
    pub seconds: f32,
    pub thawing: bool,
    // Until one of these has happened, its draws are left out.
    pub wet: bool,
    pub frosted: bool,
    pub plastered: bool,
    pub icy: bool,
}

impl Snow {
    /// Holds `weather` for `seconds` of weather time, up to 12 hours in a tick. Snow falls, drifts,
    /// settles and melts, on the ground and on every fixture, after the tick's edits.
    ///
    /// The maps step once in five minutes of weather, and the picture and the queries ease each
    /// step in over the next five. The ground starts as warm as the first air that it is given.
    pub fn weather(&mut self, weather: &Weather, seconds: f64) -> Result<()> {
        let spell = Spell::checked(weather, seconds, self.even_melt)?;
        self.check_room_for_steps(self.clock.steps_in(seconds))?;
        self.clock.hold(spell);
        Ok(())
    }

    /// Lays fresh snow at once, each spot and cap by its share, however warm the ground. It is for
    /// setting a scene, and costs a step of the maps. 1 kg/m² is 1 cm of snow.
    pub fn fall(&mut self, kg_per_m2: f64) -> Result<()> {
        self.check_room_for_steps(1)?;
        self.clock.lay(kg_per_m2)
    }

    /// Sets the temperature of all bare ground and every fixture. Under lying snow it holds at 0 °C.
    pub fn set_ground_temperature(&mut self, celsius: f32) -> Result<()> {
        self.check_room_for_steps(1)?;
        self.clock.set_ground(celsius)
    }

    /// Steps the maps once in this many seconds of weather, from 60 to 1,800. A longer step makes a
    /// time-lapse cheaper. It is not saved. Default: 300.
    pub fn set_weather_step(&mut self, seconds: u32) -> Result<()> {
        require!(
            (60..=clock::LONGEST_STEP_SECONDS).contains(&seconds),
            "a step of {seconds} s must be 60 to {} s",
            clock::LONGEST_STEP_SECONDS
        );
        self.clock.flush();
        self.clock.step_seconds = Some(seconds);
        Ok(())
    }

    /// Makes sunlit and shaded snow melt alike from now on, for comparison. Default: off.
    pub fn set_even_melt(&mut self, even: bool) {
        self.even_melt = even;
    }

    /// Why a spot gets the snow that it does, in the latest wind. `None` outside the field.
    pub fn explain(&self, at: Vec2) -> Option<Explanation> {
        let windiness = self.windiness();
        let explained = || self.overhead.explain(&self.lattice.grounds, self.grid.nearest_cell(at), windiness);
        self.grid.covers(at).then(explained)
    }

    /// What is falling through the air, for [`Scene::flakes`](crate::render::Scene::flakes).
    pub fn flurry(&self) -> &Flurry {
        &self.flurry
    }

    pub(super) fn windiness(&self) -> f32 {
        self.clock.latest.as_ref().map_or(0.0, forcing::windiness)
    }

    pub(super) fn shown(&self) -> Shown {
        Shown {
            step_left: self.clock.step_left(self.clock.easing_since),
            seconds: self.flurry.seconds(),
            thawing: self.clock.latest.is_some_and(|weather| weather.air_c > 0.0),
            ..self.winter.happened
        }
    }

    /// Records the steps that are due, and adds up what they move in `turnovers`.
    pub(super) fn step_weather(&mut self, frame: &mut Frame, turnovers: &mut Buffer<Turnover>) {
        for (earlier, step) in std::mem::take(&mut self.clock.due).iter().enumerate() {
            if let Some(heading) = step.heading.filter(|&heading| Some(heading) != self.overhead.heading) {
                self.turn_wind(frame, heading);
            }
            step.to_sun.into_iter().for_each(|to_sun| self.winter.cast_shade(frame, &self.overhead, to_sun));
            let limit = self.lattice.limit_um;
            self.winter.step(frame, step, limit, (&mut self.passes, &mut self.caps), (turnovers, earlier as u32));
        }
    }

    pub(super) fn turn_wind(&mut self, frame: &mut Frame, heading: Vec2) {
        let baked = self.overhead.turn_wind(frame.jobs(), &self.lattice.grounds, heading);
        self.winter.upload_overhead(frame, &self.overhead, &baked);
    }

    fn check_room_for_steps(&self, more: usize) -> Result<()> {
        require!(
            self.clock.due.len() + more <= MOST_STEPS_IN_A_TICK,
            "that is too much weather for one tick: call `tick` first"
        );
        Ok(())
    }
}
