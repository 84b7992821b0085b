//! The part of the plan that is near the focus.

use std::sync::Arc;

use fastrand::Rng;
use glam::Vec2;

use super::Population;
use super::clocks::{Dial, dials_of};
use crate::City;
use crate::plan::{Item, Lane};

/// The list of items is made again once the focus has moved this far.
const REFRESH_M: f32 = 6.0;

pub struct Nearby {
    pub city: Arc<City>,
    pub focus: Vec2,
    /// The plan's items around `listed_at`, in order.
    pub items: Vec<Item>,
    /// The clocks on the buildings among them.
    pub dials: Vec<Dial>,
    listed_at: Vec2,
    /// The focus has just come from out of sight, so newcomers may appear in view.
    pub has_jumped: bool,
}

impl Nearby {
    pub fn new(city: Arc<City>) -> Self {
        Self {
            focus: city.plan.start,
            city,
            items: Vec::new(),
            dials: Vec::new(),
            listed_at: Vec2::INFINITY,
            has_jumped: false,
        }
    }

    pub fn follow(&mut self, focus: Vec2, population: &Population) {
        self.focus = focus;
        self.has_jumped = self.listed_at.distance(focus) > population.view_m;
        if self.listed_at.distance(focus) > REFRESH_M {
            self.listed_at = focus;
            self.items = self.city.index.around(focus, population.reach_m.max(population.view_m));
            self.dials.clear();
            for item in &self.items {
                if let &Item::Building(index) = item {
                    self.dials.extend(dials_of(&self.city.plan.buildings[index]));
                }
            }
        }
    }

    /// Tries once to pick a lane, and a share of the way along it, for a newcomer. Busier lanes are
    /// likelier. The spot is within reach, and at the edge of the view unless the focus has just jumped.
    pub fn pick_lane(&self, rng: &mut Rng, reach_m: f32, view_m: f32) -> Option<(Lane, f32)> {
        let plan = &self.city.plan;
        let [first, end] =
            [Item::Street(0), Item::Lawn(0)].map(|item| self.items.partition_point(|other| *other < item));
        let street = rng.choice(&self.items[first..end])?.street()?;
        let lane = Lane { street, from: plan.streets[street].ends[rng.usize(..2)] };
        let share = rng.f32();
        let [from, to] = plan.run_of(lane);
        let min_m = if self.has_jumped { 3.0 } else { reach_m.min(view_m) - 8.0 };
        let is_in_range = (min_m..reach_m).contains(&from.lerp(to, share).distance(self.focus));
        (is_in_range && rng.f32() < plan.streets[street].traffic + 0.2).then_some((lane, share))
    }
}
