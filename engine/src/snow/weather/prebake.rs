//! Baking a bounded field's lees and wakes ahead of the step that needs them.
//!
//! Such a field takes each step at once, and would bake for a new wind on the frame thread. But the wind has usually
//! turned long before the step ends, so a worker can start then. A bake that is late or wrong is thrown away, and so
//! the snow comes out the same however fast the worker is.

use super::forcing::Step;
use super::wind_bake::WindBake;
use crate::error::Result;
use crate::graph::Frame;
use crate::jobs::{Jobs, Priority};
use crate::snow::pages::Pages;
use crate::snow::scene::WindMaps;
use crate::snow::state::Pools;

#[derive(Default)]
pub struct Prebake {
    /// It has a worker of its own, since a long bake would hold up the frame's readbacks.
    baker: Option<Jobs>,
    bake: Option<WindBake>,
    /// The bake has missed its step. It is kept until it ends, so that bakes never queue up.
    is_late: bool,
}

impl Prebake {
    pub fn is_baking(&self) -> bool {
        self.bake.as_ref().is_some_and(|bake| !bake.is_done())
    }

    /// Starts on the maps of the wind that the next step is expected to have, unless they are there or on their way.
    pub fn expect(&mut self, pages: &Pages, wind: Option<WindMaps>) {
        self.bake.take_if(|bake| bake.is_done() && (self.is_late || Some(bake.wind) != wind || !bake.is_fresh(pages)));
        // Stale shares are baked before the step, which would outdate a bake that began now.
        if let (None, Some(wind), [page]) = (&self.bake, wind, pages.all())
            && !page.overhead.has_wind(wind)
            && !page.overhead.has_stale()
        {
            let baker = self.baker.get_or_insert_with(|| Jobs::new(1));
            self.bake = Some(WindBake::start(baker, Priority::Background, page, wind));
            self.is_late = false;
        }
    }

    /// Gives the field the maps for the step that it is about to take, if they are ready.
    pub fn deliver(&mut self, frame: &mut Frame, pools: &mut Pools, pages: &mut Pages, step: &Step) -> Result<()> {
        let is_in_time = !std::mem::replace(&mut self.is_late, true);
        let fits = |bake: &WindBake| Some(bake.wind) == step.wind_maps() && bake.is_fresh(pages);
        let ready = self.bake.take_if(|bake| is_in_time && bake.is_done() && fits(bake));
        ready.map_or(Ok(()), |bake| bake.finish(frame, pools, pages))
    }
}

#[cfg(test)]
mod tests {
    use glam::{Vec2, Vec3};

    use crate::geometry::{Model, Paint};
    use crate::graph::tests::validated;
    use crate::snow::{Fixture, Role, Snow, SnowSettings};
    use crate::weather::Weather;

    fn wall(x: f32) -> Fixture {
        let mut model = Model::default();
        model.add_box(Vec3::new(x, 0.0, 2.0), Vec3::new(x + 0.2, 1.0, 4.0), Paint::hex(0));
        Fixture::new(&model, Role::Solid).bare()
    }

    #[test]
    fn maps_that_are_baked_ahead_are_used_only_if_right_and_leave_the_same_snow() {
        let mut frame = validated(1);
        let mut settings = SnowSettings::new(Vec2::splat(6.0), 0.1);
        settings.depth_m = 0.1;
        let [mut ahead, mut at_once] = [(); 2].map(|()| Snow::new(&mut frame, &settings, vec![wall(2.0)]).unwrap());
        let [east, south, west] = [Vec2::X, Vec2::Y, Vec2::NEG_X].map(|way| way * 14.0);
        let breeze = Vec2::NEG_Y * 2.0;
        // Each step has the wind of its two halves, where the wall goes between them, and whether the bake is right.
        let steps = [
            ([east, east], None, true),
            ([south, west], None, false),
            ([west, west], None, true),
            ([east, east], Some(3.0), false),
            ([breeze, breeze], None, true),
            ([south, south], None, true),
        ];
        for (index, (winds, wall_x, is_right)) in steps.into_iter().enumerate() {
            let [first, second] = winds.map(|wind| Weather { wind, ..Weather::new(-8.0, 3.0) });
            ahead.weather(&first, 150.0).unwrap();
            for _ in 0..2 {
                ahead.tick_blocking(&mut frame, 0.01).unwrap();
            }
            while ahead.is_baking_ahead() {
                std::thread::yield_now();
            }
            assert!(ahead.weathering.prebake.bake.is_some(), "step {index}");
            at_once.weather(&first, 150.0).unwrap();
            for snow in [&mut ahead, &mut at_once] {
                if let Some(x) = wall_x {
                    snow.replace_fixture(&mut frame, 0, wall(x)).unwrap();
                }
                snow.weather(&second, 150.0).unwrap();
                snow.tick_blocking(&mut frame, 0.01).unwrap();
            }
            assert_eq!(ahead.weathering.prebake.bake.is_none(), is_right, "step {index}");
            // A bake that has missed its step must not serve the next, even for the same wind.
            for snow in [&mut ahead, &mut at_once] {
                snow.weather(&first, 300.0).unwrap();
                snow.settle(&mut frame).unwrap();
            }
            assert!(ahead.depth_map() == at_once.depth_map(), "step {index}");
        }
        assert!(at_once.weathering.prebake.baker.is_none());
        assert!(ahead.ledger().blown_in_kg > 1.0);
    }
}
