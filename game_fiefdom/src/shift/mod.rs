//! The storm shift: keeping a few streets open through a storm, for a score.

mod best;
mod card;

use std::path::PathBuf;

use firn_city::district::{District, Way};
use firn_engine::Result;
use firn_engine::graph::Frame;
use glam::{Vec2, vec2};

use crate::camera::Camera;
use crate::game::{Fiefdom, LoadedCity};
use crate::presets::{Air, Outlook, Spell};
use crate::sky::HOUR;

/// The district's streets are at least this long in all.
const STREETS_M: f32 = 330.0;
/// The plough starts in the lane that is nearest to this spot, from the junction.
const PLOUGH_OFFSET_M: Vec2 = vec2(-12.0, -1.0);
/// The fall in each hour, in mm of water.
const FORECAST_MM: [f32; 6] = [0.0, 4.0, 7.0, 7.0, 5.0, 2.0];
const AIR_C: f32 = -4.0;
const WIND: Vec2 = vec2(2.6, 1.0);
const STARTING_HOUR: f64 = 8.5;
const STARTING_CM: f64 = 9.0;
/// The square metres that a shift's salt covers.
pub const SALT_M2: usize = 700;
/// The streets are measured once in this much weather.
const MEASURING_SECONDS: f64 = 30.0;
/// The score for lanes that are all open all the time, and the cost of a door or a crossing that is blocked all the time.
const FULL_SCORE: f32 = 1000.0;
const PENALTIES: [(Way, f32); 2] = [(Way::Door, 20.0), (Way::Crossing, 30.0)];

pub struct Shift {
    pub district: District,
    /// The weather that has passed, and how much of it has been counted.
    seconds: f64,
    measured_seconds: f64,
    /// The district's name among the best results, and its best before this shift.
    name: String,
    pub best: Option<u32>,
    /// The spot that the district was chosen around.
    middle: Vec2,
    /// The save of the city that the player left for this.
    left: Option<PathBuf>,
}

impl Shift {
    pub fn is_over(&self) -> bool {
        self.seconds >= FORECAST_MM.len() as f64 * HOUR
    }

    /// Returns the points so far for open lanes, and those lost to banks.
    pub fn points(&self) -> [u32; 2] {
        let share = (self.measured_seconds / HOUR) as f32 / FORECAST_MM.len() as f32;
        let lanes = || self.district.of_way(Way::Lane).map(|lane| lane.mean_openness);
        let earned = lanes().sum::<f32>() / lanes().count() as f32 * FULL_SCORE;
        let lost =
            |(way, penalty)| self.district.of_way(way).map(|way| (1.0 - way.mean_openness) * penalty).sum::<f32>();
        [earned, PENALTIES.map(lost).iter().sum()].map(|points| (points * share.min(1.0)).round() as u32)
    }

    pub fn score(&self) -> u32 {
        let [earned, lost] = self.points();
        earned.saturating_sub(lost)
    }
}

fn air_at(seconds: f64) -> Air {
    Air::falling(AIR_C, FORECAST_MM.get((seconds / HOUR) as usize).copied().unwrap_or(0.0), WIND)
}

impl Fiefdom {
    /// Saves the city, lays the shift's snow as a preset would, and puts the player in a plough.
    pub(crate) fn begin_shift(&mut self, frame: &mut Frame, tick: u64) -> Result<()> {
        // It is around a junction, so that shifts that start near each other can be compared.
        let junctions = self.city.plan().junctions.iter().filter(|junction| junction.streets.len() > 2);
        let spot = self.shift.as_ref().map_or(self.life.player.spot(), |shift| shift.middle);
        let middle = junctions.map(|junction| junction.at).min_by(|a, b| a.distance(spot).total_cmp(&b.distance(spot)));
        let middle = middle.unwrap_or(spot);
        // It leans to one side, so that its streets close round a block.
        let Some(district) = District::around(&self.city, middle - 18.0, STREETS_M) else {
            self.tell(Ok("This city has no street to plough".into()));
            return Ok(());
        };
        let spells = vec![Spell { laid_cm: STARTING_CM, hours: 0.5, air: air_at(0.0) }];
        let outlook = Outlook { hour: STARTING_HOUR, ground_c: AIR_C, spells, is_ploughed: false };
        let earlier = self.shift.as_ref().map(|shift| shift.left.clone());
        self.unspoilt_until = 0;
        if !self.choose_preset(frame, outlook, tick)? {
            return Ok(());
        }
        let name = format!("{} at {:.0}, {:.0}", self.city.plan().name, middle.x, middle.y);
        let best = self.folder_to_save_in().and_then(|data| best::read(&data, &name));
        let lanes = district.of_way(Way::Lane).map(|lane| lane.line);
        let nearest = lanes.min_by_key(|[from, _]| (from.distance(middle + PLOUGH_OFFSET_M) * 10.0) as u32);
        let [from, to] = nearest.unwrap_or([middle, middle + Vec2::X]);
        self.camera = Camera::default();
        self.camera.zoom(-1);
        self.travel(frame, from, to - from)?;
        self.life.board_plough(&mut self.world, from, (to - from).normalize_or(Vec2::X));
        self.life.salt_left = Some(SALT_M2);
        self.life.sandbox.tool = None;
        self.panel.is_open = false;
        self.panel.even_melt = false;
        let left = earlier.unwrap_or(self.set_aside_as.clone());
        self.shift = Some(Shift { district, seconds: 0.0, measured_seconds: 0.0, name, best, middle, left });
        self.tell(Ok("A storm is an hour away. Keep the lanes open, and straighten the blade at crossings".into()));
        Ok(())
    }

    /// Returns the save of the player's own city, during a shift. The shift's city is not saved unless they ask,
    /// so that save stays the one to continue from.
    pub(crate) fn city_left_for_shift(&self) -> Option<PathBuf> {
        self.shift.as_ref()?.left.clone()
    }

    /// Ends the shift, and brings back the city that was left for it.
    pub(crate) fn end_shift(&mut self, frame: &mut Frame) -> Result<String> {
        let Some(path) = self.city_left_for_shift() else {
            self.shift = None;
            return Ok("The shift is over".into());
        };
        let state = LoadedCity::read(frame, &self.environment, &path, &self.setup, Some(self))?;
        self.move_to(frame, state, Some(path))?;
        Ok("Your city is as you left it".into())
    }

    /// Lets the shift's weather pass, and keeps its score.
    pub(crate) fn advance_shift(&mut self, weather_seconds: f64) {
        let data = self.folder_to_save_in();
        self.life.streets.population.sticks_in_snow = self.shift.is_some() || self.panel.snow_stops_traffic;
        let Some(shift) = &mut self.shift else {
            self.life.salt_left = None;
            return;
        };
        if shift.is_over() {
            return;
        }
        if let Some(bank) = self.life.player.last_bank {
            shift.district.note_bank(bank);
        }
        shift.seconds += weather_seconds;
        self.sky.held = Some(air_at(shift.seconds));
        let unmeasured = shift.seconds - shift.measured_seconds;
        if unmeasured >= MEASURING_SECONDS || shift.is_over() {
            shift.district.measure(&self.world, unmeasured as f32);
            shift.measured_seconds = shift.seconds;
        }
        if let Some(data) = data.filter(|_| shift.is_over() && Some(shift.score()) > shift.best)
            && let Err(error) = best::write(&data, &shift.name, shift.score())
        {
            self.tell(Err(error));
        }
    }
}
