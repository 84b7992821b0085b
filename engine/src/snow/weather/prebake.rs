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

    #[cfg(test)]
    pub fn has_bake(&self) -> bool {
        self.bake.is_some()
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
