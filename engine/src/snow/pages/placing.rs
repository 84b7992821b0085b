//! Adding, moving and removing fixtures, with the snow on them.

use std::cell::Cell;

use bytemuck::Zeroable;
use firn_shaders::passes::{CapSnow, ON_WALL, PER_DEGREE, Skin};
use glam::IVec2;

use super::moves::version_for;
use super::{FixtureId, Pages};
use crate::error::Result;
use crate::graph::Frame;
use crate::snow::caps::{FittedCap, amount_on};
use crate::snow::grid::amount::CapAmount;
use crate::snow::scene::Fixture;
use crate::snow::state::Pools;

/// A change to one fixture.
#[derive(Clone, Copy)]
pub struct Placing<'a> {
    pub id: FixtureId,
    /// This is `None` if it is to be removed.
    pub fixture: Option<&'a Fixture>,
    /// A new cap is as warm as this.
    pub air_c: f32,
    /// A new cap starts with an even layer of this.
    pub snow: CapAmount,
}

/// The snow of a cap that is gone. It is in no account until the caller books it.
pub struct LooseCap {
    pub fixture: Fixture,
    pub amount: CapAmount,
    pub snows: Vec<CapSnow>,
}

/// What became of the snow in a [`Placing`].
#[derive(Default)]
pub struct Placed {
    pub loose: Option<LooseCap>,
    /// The mass of the placing's own snow that now lies on the new cap.
    pub laid_mass: u128,
    /// If it has taken its cap along, this is how it stood before.
    pub moved_from: Option<Fixture>,
}

impl Pages {
    /// Adds, moves or removes a fixture in every page that it reaches, now and whenever one arrives.
    pub fn place(&mut self, frame: &mut Frame, pools: &mut Pools, placing: Placing) -> Result<Placed> {
        if let Some(fixture) = placing.fixture {
            fixture.check(self.table.paging.grid, &self.terrain)?;
        }
        let keys: Vec<_> = self.resident.iter().map(|page| page.key).collect();
        let placed = self.place_in(frame, pools, &keys, placing)?;
        self.moves.record(placing.id, placing.fixture.cloned());
        Ok(placed)
    }

    /// Returns the page and the index of a fixture's cap, if it has one.
    pub fn cap_of(&self, id: FixtureId) -> Option<(IVec2, usize)> {
        self.resident.iter().find_map(|page| {
            let (index, _) = page.fixture(id)?;
            (!page.caps.fitted[index].points.is_empty()).then_some((page.key, index))
        })
    }

    /// It waits for the GPU if a cap leaves its page.
    pub(super) fn place_in(
        &mut self,
        frame: &mut Frame,
        pools: &mut Pools,
        keys: &[IVec2],
        placing: Placing,
    ) -> Result<Placed> {
        let Placing { id, fixture, air_c, snow } = placing;
        let owner = self.cap_of(id).filter(|(key, _)| keys.contains(key));
        let mut keys = keys.to_vec();
        // The cap is lifted off before any other page could take it on.
        keys.sort_by_key(|&key| owner.is_none_or(|(owner, _)| owner != key));
        let mut outcome = Placed::default();
        let terrain = self.terrain.clone();
        for key in keys {
            let version = fixture.and_then(|fixture| version_for(self.table.paging, &terrain, key, fixture));
            let Some(page) = self.get_mut(key) else { continue };
            let after = version.map(|fixture| page.placing(&terrain, fixture));
            if after.is_none() && page.fixture(id).is_none() {
                continue;
            }
            let carries = |before: &Fixture| {
                after.as_ref().is_some_and(|after| !after.low && after.fixture.shares_cap_with(before))
            };
            let mut lifted_mass = 0;
            if let Some((index, before)) = page.fixture(id).filter(|_| owner.is_some_and(|(owner, _)| owner == key)) {
                if carries(&before.fixture) {
                    outcome.moved_from = Some(before.fixture.clone());
                    let changed = page.set_fixture(frame, id, after, None)?;
                    self.upload(frame, pools, key, changed)?;
                    continue;
                }
                let snows = page.caps.read(frame, index)?;
                let amount = amount_on(&page.caps.fitted[index].areas_mm2, &snows);
                lifted_mass = amount.mass;
                outcome.loose = Some(LooseCap { fixture: before.fixture.clone(), amount, snows });
            }

            let carried = outcome.loose.take_if(|loose| carries(&loose.fixture));
            let new_mass = Cell::new(0);
            let new_snow = |cap: &FittedCap| {
                let snows = carried.as_ref().map_or_else(|| even_layer(cap, snow, air_c), |loose| loose.snows.clone());
                new_mass.set(amount_on(&cap.areas_mm2, &snows).mass);
                snows
            };
            let changed = page.set_fixture(frame, id, after, Some(&new_snow))?;
            let slot = page.slot;
            self.cap_masses.change(slot, new_mass.get() as i128 - lifted_mass as i128);
            match carried {
                Some(loose) => outcome.moved_from = Some(loose.fixture),
                None => outcome.laid_mass += new_mass.get(),
            }
            self.upload(frame, pools, key, changed)?;
        }
        Ok(outcome)
    }
}

/// Spreads snow over a cap's tops, which are as warm as the air.
fn even_layer(cap: &FittedCap, snow: CapAmount, air_c: f32) -> Vec<CapSnow> {
    let skin = Skin { cold: u32::from((air_c * PER_DEGREE as f32) as i16 as u16), ..Skin::zeroed() };
    let top_count = cap.points.partition_point(|point| point.traits & ON_WALL == 0);
    let (mass, depth) = snow.spread_over(cap.areas_mm2[..top_count].iter().copied().map(u128::from).sum());
    let mut snows = vec![CapSnow { skin, ..CapSnow::zeroed() }; cap.points.len()];
    for top in &mut snows[..top_count] {
        top.cell.mass = mass;
        top.cell.depth = depth;
    }
    snows
}
