//! The frame planner: from passes in call order to barriers, layouts, loads and stores, culled
//! passes and pooled transients. It touches no device, so it is property-tested.

mod history;
#[cfg(test)]
mod tests;
mod usage;

use std::ops::Range;

use firn_shaders::interface::{ResourceId, TexelFormat};
use glam::UVec2;
pub use history::{Barrier, ResourceHistory};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
pub use usage::{Layout, Usage, Usages};

/// No more steps than this share a barrier, which bounds the search for a conflict among them.
const MAX_SHARING_STEPS: usize = 32;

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
    pub uses: SmallVec<[Use; 4]>,
    /// It has an effect outside the graph, as a readback has, so it is never culled.
    pub exported: bool,
}

impl Pass {
    /// Adds a use, or widens the resource's existing one. Returns its place in `uses`.
    #[inline]
    pub fn add(&mut self, resource: Resource, usages: Usages, overwrites: bool) -> usize {
        let Some(index) = self.uses.iter().position(|used| used.resource.id == resource.id) else {
            self.uses.push(Use { resource, usages, overwrites });
            return self.uses.len() - 1;
        };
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

/// The passes that run, which are its steps, and how each uses its resources.
pub struct Plan {
    pub steps: Vec<Step>,
    /// These are every step's, end to end.
    pub accesses: Vec<Access>,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub pass: usize,
    /// Its stretch of the plan's accesses, which are in the order of the pass's `uses`.
    pub accesses: Range<usize>,
}

impl Plan {
    /// Plans one frame. `history` carries what earlier frames did, and takes in this one.
    pub fn new(passes: &[Pass], history: &mut ResourceHistory) -> Self {
        let (kept, mut stores) = cull(passes);
        let mut pool = Pool::for_passes(kept.iter().map(|&pass| (pass, &passes[pass])));
        let mut plan = Self { steps: Vec::with_capacity(kept.len()), accesses: Vec::with_capacity(stores.len()) };
        for pass in kept {
            let uses = &passes[pass].uses;
            let first = plan.accesses.len();
            for used in uses {
                let (slot, fresh) = pool.place(used.resource);
                let load = !(used.overwrites || fresh);
                let layout = match used.resource.shape {
                    ResourceShape::Buffer { .. } => Layout::General,
                    ResourceShape::Image(_) => used.usages.layout(),
                };
                let barrier = history.enter(slot, used, layout, load);
                plan.accesses.push(Access { slot, layout, barrier, load, store: stores.pop() == Some(true) });
            }
            pool.release_after(pass, uses);
            plan.steps.push(Step { pass, accesses: first..plan.accesses.len() });
        }
        plan
    }

    pub fn accesses_of(&self, step: &Step) -> &[Access] {
        &self.accesses[step.accesses.clone()]
    }

    /// Returns how many of some neighbouring steps, from the first on, wait for none of the others. All their barriers
    /// can come before the first, and the GPU can then run them side by side.
    pub fn independent_count(&self, steps: &[Step]) -> usize {
        let waits = |step: &Step| {
            let earlier = &self.accesses[steps[0].accesses.start..step.accesses.start];
            let mut guarded = self.accesses_of(step).iter().filter(|access| access.barrier.is_some());
            guarded.any(|access| earlier.iter().any(|other| other.slot == access.slot))
        };
        steps.iter().take(MAX_SHARING_STEPS).take_while(|step| !waits(step)).count()
    }
}

/// Returns the passes whose output is wanted. With them comes whether the resource of each of their uses is wanted
/// afterwards, last use first.
fn cull(passes: &[Pass]) -> (Vec<usize>, Vec<bool>) {
    // A lasting resource is wanted, and a transient is not, unless it is in here.
    let mut exceptions = FxHashSet::<ResourceId>::default();
    let mut kept = Vec::with_capacity(passes.len());
    let mut stores = Vec::with_capacity(passes.iter().map(|pass| pass.uses.len()).sum());
    for (index, pass) in passes.iter().enumerate().rev() {
        let is_wanted = |used: &Use| exceptions.contains(&used.resource.id) == used.resource.transient;
        if !(pass.exported || pass.uses.iter().any(|used| used.usages.writes() && is_wanted(used))) {
            continue;
        }
        kept.push(index);
        stores.extend(pass.uses.iter().rev().map(is_wanted));
        for &Use { resource, overwrites, .. } in &pass.uses {
            if overwrites != resource.transient {
                exceptions.insert(resource.id);
            } else if !exceptions.is_empty() {
                exceptions.remove(&resource.id);
            }
        }
    }
    kept.reverse();
    (kept, stores)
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
