//! The recorded frame as its plan has it, for `firn graph`.

use serde::{Deserialize, Serialize};

use super::Frame;
use super::pass::{Groups, Work};
use super::resources::{Memory, ResourceEntry, bytes_of};
use crate::error::Result;
use crate::plan::{Access, Plan, ResourceShape, ResourceSlot, Usages, Use};

#[derive(Serialize, Deserialize)]
#[allow(missing_docs, reason = "it is not public interface")]
pub struct Sketch {
    pub passes: Vec<SketchedPass>,
    pub staged_bytes: usize,
    /// All that is held from the driver, whether this frame uses it or not.
    pub reserved_bytes: u64,
}

#[derive(Serialize, Deserialize)]
#[allow(missing_docs, reason = "it is not public interface")]
pub struct SketchedPass {
    pub name: String,
    pub work: String,
    /// It is empty if it was culled.
    pub uses: Vec<SketchedUse>,
}

#[derive(Serialize, Deserialize)]
#[allow(missing_docs, reason = "it is not public interface")]
pub struct SketchedUse {
    pub resource: String,
    /// The same for transients that share it.
    pub memory: String,
    pub bytes: u64,
    pub is_transient: bool,
    pub writes: bool,
    pub barrier: Option<String>,
}

impl Frame {
    /// Returns what [`Self::submit`] would do now.
    pub(crate) fn sketch(&self) -> Result<Sketch> {
        let recorded = &self.recorded;
        let mut passes = Vec::new();
        passes.extend(recorded.work.iter().map(|(name, work)| SketchedPass {
            name: (*name).into(),
            work: amount(work),
            uses: Vec::new(),
        }));
        let plan = Plan::new(&recorded.passes, &mut self.history.clone());
        for step in &plan.steps {
            let uses = recorded.passes[step.pass].uses.iter().zip(plan.accesses_of(step));
            passes[step.pass].uses = uses.map(|(used, access)| self.sketch_use(used, access)).collect::<Result<_>>()?;
        }
        Ok(Sketch { passes, staged_bytes: recorded.staged.len(), reserved_bytes: self.memory_bytes() })
    }

    fn sketch_use(&self, Use { resource, usages, .. }: &Use, access: &Access) -> Result<SketchedUse> {
        let name = match self.resources.entry(resource.id)? {
            ResourceEntry::Own(Memory::Buffer(buffer)) => &buffer.name,
            ResourceEntry::Own(Memory::Image(image)) => &image.name,
            ResourceEntry::Transient(name, _) => *name,
            ResourceEntry::Staged(_) => "staged data",
        };
        let bytes = bytes_of(resource.shape);
        let listed = |usages: Usages| format!("{:?}", usages.iter().collect::<Vec<_>>());
        let barrier = access.barrier.map(|barrier| {
            let turn = (matches!(resource.shape, ResourceShape::Image(_)))
                .then(|| format!(", from {:?} to {:?}", barrier.from, access.layout));
            format!("{} waits for {}{}", listed(barrier.before), listed(barrier.after), turn.unwrap_or_default())
        });
        let memory = format!("{:?}", access.slot);
        let is_transient = matches!(access.slot, ResourceSlot::Pooled { .. });
        Ok(SketchedUse { resource: name.into(), memory, bytes, is_transient, writes: usages.writes(), barrier })
    }
}

fn amount(work: &Work) -> String {
    match work {
        Work::Compute { groups: Groups::Direct(counts), .. } => format!("{} groups", counts.element_product()),
        Work::Compute { groups: Groups::Indirect(_), .. } => "groups that the GPU counts".into(),
        Work::Raster { draws, .. } => format!("{} draws", draws.iter().map(|draw| draw.corners.len()).sum::<usize>()),
        _ => String::new(),
    }
}
