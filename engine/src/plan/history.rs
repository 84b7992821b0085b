//! What has been done to each piece of memory, and so what its next use must wait for.

use rustc_hash::FxHashMap;

use super::{Layout, ResourceShape, ResourceSlot, Usage, Usages, Use};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Barrier {
    pub after: Usages,
    pub before: Usages,
    /// `Undefined` if the contents may be thrown away.
    pub from: Layout,
}

/// It outlives a frame, because frames overlap on the GPU.
#[derive(Clone, Debug, Default)]
pub struct ResourceHistory(FxHashMap<ResourceSlot, AccessState>);

#[derive(Clone, Copy, Debug, Default)]
struct AccessState {
    layout: Layout,
    /// The last write, or the use that last changed the layout.
    writer: Usages,
    /// The reads since then. Each has already waited for the writer.
    readers: Usages,
}

impl ResourceHistory {
    pub fn forget(&mut self, slot: ResourceSlot) {
        self.0.remove(&slot);
    }

    /// Takes over the history of another frame's resources, but not that of its pool.
    pub fn adopt(&mut self, other: Self) {
        self.0.extend(other.0.into_iter().filter(|(slot, _)| matches!(slot, ResourceSlot::Own(_))));
    }

    /// Notes that a swapchain image has arrived. It is blank, and behind a semaphore that colour output waits on.
    pub fn acquire(&mut self, slot: ResourceSlot) {
        self.0.insert(slot, AccessState { writer: Usage::ColourTarget.into(), ..AccessState::default() });
    }

    #[inline]
    pub(super) fn enter(
        &mut self,
        slot: ResourceSlot,
        used: &Use,
        layout: Layout,
        keep_contents: bool,
    ) -> Option<Barrier> {
        let state = self.0.entry(slot).or_default();
        let usages = used.usages;
        let rearranges = matches!(used.resource.shape, ResourceShape::Image(_)) && state.layout != layout;
        let from = if keep_contents { state.layout } else { Layout::Undefined };

        let after = if usages.writes() || rearranges {
            let earlier = state.writer | state.readers;
            let readers = if usages.writes() { Usages::default() } else { usages };
            *state = AccessState { layout, writer: usages, readers };
            earlier
        } else {
            let has_waited = state.readers.contains(usages);
            state.readers |= usages;
            if has_waited { Usages::default() } else { state.writer }
        };
        // An image that is only read keeps its layout, even when its contents do not matter.
        let from = if usages.writes() || rearranges { from } else { layout };
        (rearranges || !after.is_empty()).then_some(Barrier { after, before: usages, from })
    }
}
