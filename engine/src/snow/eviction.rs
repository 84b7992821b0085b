//! Pages that have left the table, and whose last results are still on their way back.

use std::collections::VecDeque;

use glam::IVec2;

use crate::error::Result;
use crate::graph::Frame;
use crate::snow::ledger::Totals;
use crate::snow::mirror::Mirror;
use crate::snow::pages::{Disturbance, Pages};
use crate::snow::store::{PageState, PendingPage};

pub struct Eviction {
    pub tick: u64,
    pub key: IVec2,
    pub slot: usize,
    /// This is `None` if the page's snow is not to be kept.
    pub snow: Option<PendingPage>,
}

#[derive(Default)]
pub struct Evictions {
    /// These are in the order that they left in.
    pub draining: VecDeque<Eviction>,
    /// The snow of the pages that have drained, until the world takes it.
    pub drained: Vec<(IVec2, PageState)>,
}

impl Evictions {
    /// Returns what the mirror has of each disturbed page that is resident or draining.
    pub fn with_resident(&self, pages: &Pages, mirror: &Mirror) -> Vec<(IVec2, PageState)> {
        let resident = pages.all().iter().filter(|page| page.disturbance > Disturbance::None);
        let draining = self.draining.iter().filter(|eviction| eviction.snow.is_some());
        let slots = resident.map(|page| (page.key, page.slot)).chain(draining.map(|left| (left.key, left.slot)));
        let state = |key, slot| PageState::mirrored(pages, mirror, slot, pages.table.paging.page_grid(key));
        slots.map(|(key, slot)| (key, state(key, slot))).collect()
    }

    /// Frees the slots of the pages that left before `end_tick`, as far as their snow has arrived. Every
    /// snapshot from before they left must have been taken in. Returns whether none is late.
    pub fn take_in(
        &mut self,
        frame: &mut Frame,
        pages: &mut Pages,
        mirror: &mut Mirror,
        totals: &mut Totals,
        end_tick: u64,
    ) -> Result<bool> {
        let is_ready =
            |next: &mut Eviction| next.tick < end_tick && next.snow.as_ref().is_none_or(PendingPage::has_arrived);
        while let Some(Eviction { key, slot, snow, .. }) = self.draining.pop_front_if(is_ready) {
            let mass = mirror.remove(&pages.table, slot);
            pages.table.free(slot);
            totals.caps.arrived -= pages.cap_masses.clear(slot);
            totals.paged_out += mass;
            match snow {
                Some(snow) => self.drained.push((key, snow.wait(frame)?)),
                None => totals.forget(mass),
            }
        }
        Ok(self.draining.front().is_none_or(|next| next.tick >= end_tick))
    }
}
