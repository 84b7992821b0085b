//! The snow on fixtures, a cap at a time.

use glam::IVec2;
use rustc_hash::FxHashMap;
use twox_hash::XxHash3_128;

use super::SnowChanges;
use crate::error::Result;
use crate::graph::{Arrival, Frame, Readback};
use crate::snow::{CapMeshes, SnowMesh, SnowView, read_cap_meshes};

/// Names a fixture's cap for as long as it has one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct CapKey {
    /// A world's chunk. In a bounded field it is zero.
    pub page: IVec2,
    /// The fixture's index there.
    pub fixture: usize,
}

/// What lies on one fixture, but for what is plastered on its walls.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SnowCap {
    /// Which fixture it is.
    pub key: CapKey,
    /// The snow on its upward faces.
    pub snow: SnowMesh,
    /// The icicles on its eaves.
    pub icicles: SnowMesh,
}

/// Each page's caps, by its key.
#[derive(Default)]
pub struct CapFeed(FxHashMap<IVec2, PageCaps>);

#[derive(Default)]
struct PageCaps {
    /// The hash of each fixture's cap as it was handed over.
    given: FxHashMap<usize, u128>,
    /// The page's slot, its revision and its caps' change stamp, when they were last asked for.
    seen: Option<(usize, u64, u64)>,
    asked: Option<Readback<Vec<CapMeshes>>>,
}

impl CapFeed {
    pub fn doubt_all(&mut self) {
        for page in self.0.values_mut() {
            page.seen = None;
            page.asked = None;
        }
    }

    pub fn is_up_to_date(&self) -> bool {
        self.0.values().all(|page| page.asked.is_none())
    }

    pub fn update(&mut self, frame: &mut Frame, view: SnowView, changes: &mut SnowChanges) -> Result<()> {
        for (key, mut left) in self.0.extract_if(|&key, _| view.pages.iter().all(|page| page.key != key)) {
            left.take_in(key, Vec::new(), changes);
        }
        for page in view.pages {
            let caps = self.0.entry(page.key).or_default();
            match caps.asked.as_mut().map(Readback::poll) {
                Some(Arrival::Pending) => continue,
                Some(Arrival::Ready(meshes)) => caps.take_in(page.key, meshes, changes),
                Some(Arrival::Lost) => caps.seen = None,
                None => {}
            }
            caps.asked = None;
            let now = Some((page.slot, page.revision, view.stamps.of_caps(page.slot)));
            if caps.seen != now {
                caps.asked = Some(read_cap_meshes(frame, &page.caps)?);
                caps.seen = now;
            }
        }
        Ok(())
    }
}

impl PageCaps {
    fn take_in(&mut self, page: IVec2, meshes: Vec<CapMeshes>, changes: &mut SnowChanges) {
        let mut earlier = std::mem::take(&mut self.given);
        for (fixture, CapMeshes { snow, icicles }) in meshes.into_iter().enumerate() {
            if snow.triangles.is_empty() && icicles.triangles.is_empty() {
                continue;
            }
            let hash_of = |mesh: &SnowMesh| XxHash3_128::oneshot(bytemuck::cast_slice(&mesh.positions));
            let hash = hash_of(&snow) ^ hash_of(&icicles);
            self.given.insert(fixture, hash);
            if earlier.remove(&fixture) != Some(hash) {
                changes.caps.push(SnowCap { key: CapKey { page, fixture }, snow, icicles });
            }
        }
        changes.removed_caps.extend(earlier.into_keys().map(|fixture| CapKey { page, fixture }));
    }
}
