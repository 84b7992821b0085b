//! One page's lees and wakes, as a worker bakes them for a new wind.

use glam::IVec2;

use crate::error::Result;
use crate::graph::Frame;
use crate::jobs::{Job, Jobs, Priority};
use crate::snow::pages::{Page, Pages};
use crate::snow::scene::{ChangedTiles, Overhead, WindMaps};
use crate::snow::state::Pools;

/// The page must be given no other wind's maps before this is finished, since it bakes only the difference.
pub struct WindBake {
    pub key: IVec2,
    pub wind: WindMaps,
    /// The page's revision when the bake began.
    revision: u64,
    job: Job<(Overhead, ChangedTiles)>,
}

impl WindBake {
    pub fn start(jobs: &Jobs, priority: Priority, page: &Page, wind: WindMaps) -> Self {
        let mut overhead = page.overhead.clone();
        let helpers = jobs.clone();
        let bake = move || {
            let changed = overhead.turn_wind(&helpers, wind);
            (overhead, changed)
        };
        Self { key: page.key, wind, revision: page.revision, job: jobs.spawn(priority, bake) }
    }

    pub fn is_done(&self) -> bool {
        self.job.is_done()
    }

    /// Returns whether the page's fixtures are as they were when the bake began.
    pub fn is_fresh(&self, pages: &Pages) -> bool {
        pages.get(self.key).is_some_and(|page| page.revision == self.revision)
    }

    /// Gives the page its new maps, and waits for them if it must.
    pub fn finish(self, frame: &mut Frame, pools: &mut Pools, pages: &mut Pages) -> Result<()> {
        let (overhead, changed) = self.job.wait()?;
        if let Some(page) = pages.get_mut(self.key).filter(|page| page.revision == self.revision) {
            page.overhead = overhead;
            pages.upload(frame, pools, self.key, changed)
        } else {
            // Its fixtures have changed meanwhile. If one keeps moving, no worker's bake would ever be fresh.
            pages.turn_wind(frame, pools, self.key, self.wind)
        }
    }
}
