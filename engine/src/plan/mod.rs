//! The frame planner: from passes in call order to barriers, layouts, loads and stores, culled
//! passes and pooled transients. It touches no device, so it is property-tested.

mod history;
#[cfg(test)]
mod tests;
mod usage;

use firn_shaders::interface::{ResourceId, TexelFormat};
use glam::UVec2;
pub use history::{Barrier, ResourceHistory};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
pub use usage::{Layout, Usage, Usages};

/// A value for each of a pass's uses. Most passes have few, which then need no allocation.
pub type PerUse<T> = SmallVec<[T; 4]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageShape {
    pub size: UVec2,
    pub format: TexelFormat,
    /// One for each view.
    pub layers: u32,
    pub mips: u32,
    pub samples: u32,
    /// Drawing to it follows a fragment density map.
    pub foveated: bool,
}

impl ImageShape {
    pub fn plain(size: UVec2, format: TexelFormat) -> Self {
        Self { size, format, layers: 1, mips: 1, samples: 1, foveated: false }
    }
}

/// Transients of one shape can share memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ResourceShape {
    Buffer { bytes: u64 },
    Image(ImageShape),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Resource {
    pub id: ResourceId,
    pub shape: ResourceShape,
    /// Its contents are of no use once the frame ends.
    pub transient: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Use {
    pub resource: Resource,
    pub usages: Usages,
    /// The pass replaces all of it without looking.
    pub overwrites: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Pass {
    /// There is at most one for each resource.
    pub uses: PerUse<Use>,
    /// It has an effect outside the graph, as a readback has, so it is never culled.
    pub exported: bool,
}

impl Pass {
    /// Adds a use, or widens the resource's existing one. Returns its place in `uses`.
    pub fn add(&mut self, resource: Resource, usages: Usages, overwrites: bool) -> usize {
        let known = self.uses.iter().position(|used| used.resource.id == resource.id);
        let index = known.unwrap_or_else(|| {
            self.uses.push(Use { resource, usages, overwrites });
            self.uses.len() - 1
        });
        self.uses[index].usages |= usages;
        self.uses[index].overwrites &= overwrites;
        index
    }
}

/// The memory behind a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ResourceSlot {
    Own(ResourceId),
    Pooled { shape: ResourceShape, index: usize },
}

/// How to carry out one [`Use`].
#[derive(Clone, Copy, Debug)]
pub struct Access {
    pub slot: ResourceSlot,
    pub layout: Layout,
    pub barrier: Option<Barrier>,
    /// Whether a raster target's earlier contents matter.
    pub load: bool,
    /// Whether anything will look at what it holds afterwards.
    pub store: bool,
}

/// A pass that runs.
#[derive(Clone, Debug)]
pub struct PlannedPass {
    pub pass: usize,
    /// They are in the order of the pass's `uses`.
    pub accesses: PerUse<Access>,
}

/// Whether each resource that a pass uses is wanted afterwards.
type Stores = SmallVec<[bool; 16]>;

/// Plans one frame. `history` carries what earlier frames did, and takes in this one.
pub fn plan(passes: &[Pass], history: &mut ResourceHistory) -> Vec<PlannedPass> {
    let kept = cull(passes);
    let mut pool = Pool::for_passes(kept.iter().map(|(pass, _)| (*pass, &passes[*pass])));
    let plan_step = |(pass, stores): (usize, Stores)| {
        let uses = &passes[pass].uses;
        let access = |(used, store): (&Use, bool)| {
            let (slot, fresh) = pool.place(used.resource);
            let load = !(used.overwrites || fresh);
            let layout = match used.resource.shape {
                ResourceShape::Buffer { .. } => Layout::General,
                ResourceShape::Image(_) => used.usages.layout(),
            };
            Access { slot, layout, barrier: history.enter(slot, used, layout, load), load, store }
        };
        let accesses = uses.iter().zip(stores).map(access).collect();
        pool.release_after(pass, uses);
        PlannedPass { pass, accesses }
    };
    kept.into_iter().map(plan_step).collect()
}

/// Returns the passes whose output is wanted, each with whether its resources are wanted afterwards.
fn cull(passes: &[Pass]) -> Vec<(usize, Stores)> {
    let mut wanted = FxHashMap::<ResourceId, bool>::default();
    let mut kept = Vec::with_capacity(passes.len());
    for (index, pass) in passes.iter().enumerate().rev() {
        let is_wanted = |used: &Use| wanted.get(&used.resource.id).copied().unwrap_or(!used.resource.transient);
        if pass.exported || pass.uses.iter().any(|used| used.usages.writes() && is_wanted(used)) {
            kept.push((index, pass.uses.iter().map(is_wanted).collect()));
            wanted.extend(pass.uses.iter().map(|used| (used.resource.id, !used.overwrites)));
        }
    }
    kept.reverse();
    kept
}

/// Lends each transient the first slot of its shape that is free from its first pass to its last.
struct Pool {
    last_pass: FxHashMap<ResourceId, usize>,
    lent: FxHashMap<ResourceId, ResourceSlot>,
}

impl Pool {
    fn for_passes<'a>(passes: impl Iterator<Item = (usize, &'a Pass)>) -> Self {
        let uses = passes.flat_map(|(index, pass)| pass.uses.iter().map(move |used| (used.resource, index)));
        let last_pass = uses.filter(|(resource, _)| resource.transient).map(|(resource, index)| (resource.id, index));
        Self { last_pass: last_pass.collect(), lent: FxHashMap::default() }
    }

    /// Returns the resource's slot, and whether it has only now been lent.
    fn place(&mut self, resource: Resource) -> (ResourceSlot, bool) {
        if !resource.transient {
            return (ResourceSlot::Own(resource.id), false);
        }
        if let Some(&slot) = self.lent.get(&resource.id) {
            return (slot, false);
        }
        let mut index = 0;
        while self.lent.values().any(|&slot| slot == ResourceSlot::Pooled { shape: resource.shape, index }) {
            index += 1;
        }
        let slot = ResourceSlot::Pooled { shape: resource.shape, index };
        self.lent.insert(resource.id, slot);
        (slot, true)
    }

    fn release_after(&mut self, pass: usize, uses: &[Use]) {
        let transients = uses.iter().filter(|used| used.resource.transient);
        for used in transients.filter(|used| self.last_pass.get(&used.resource.id) == Some(&pass)) {
            self.lent.remove(&used.resource.id);
        }
    }
}
