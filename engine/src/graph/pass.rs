//! Passes as recorded, waiting to be planned. They refer to resources by place in their `uses`.

use std::ops::Range;
use std::ptr;
use std::sync::Arc;

use firn_shaders::interface::{Binder, BindingKind, ResourceId, Shader, StageKind};
use glam::{UVec2, UVec3, Vec4};
use smallvec::SmallVec;

use super::Frame;
use super::readback::Delivery;
use super::resources::ResourceEntry;
use crate::error::{Result, require};
use crate::gpu::{self, CopyRegion, Pipeline, TargetLayout};
use crate::math::Rect;
use crate::plan::{Pass, ResourceShape, Usage, Usages};

/// The most that the shader generator allows.
const PUSH_BYTES: usize = 128;
const MAX_KEPT_BYTES: usize = 8 << 20;

#[derive(Default)]
pub struct Recorded {
    pub passes: Vec<Pass>,
    /// One for each pass.
    pub work: Vec<(&'static str, Work)>,
    /// Bytes for the GPU, sent together in one staging buffer.
    pub staged: Vec<u8>,
    pub deliveries: Vec<Delivery>,
    /// The arguments of every call, end to end.
    pub arguments: Vec<Argument>,
    /// Neighbouring calls of one pipeline share an entry.
    pub pipelines: Vec<(Arc<Pipeline>, Option<TargetLayout>)>,
    uniforms: Vec<Range<u64>>,
}

/// Uploads, zeroing and readbacks act on their pass's only use.
pub enum Work {
    Zero,
    Upload {
        /// This is `None` for the frame's own staged bytes.
        from: Option<Arc<gpu::DeviceBuffer>>,
        regions: CopyRegions,
    },
    FillImage(Range<u64>),
    /// It copies from its first use to its second.
    Copy(CopyRegion),
    ReadBuffer {
        region: CopyRegion,
        to: Arc<gpu::DeviceBuffer>,
    },
    ReadImage {
        corner: UVec2,
        size: UVec2,
        to: Arc<gpu::DeviceBuffer>,
        offset: u64,
    },
    Compute {
        call: Call,
        groups: Groups,
    },
    /// Its first uses are its attachments, each with its clear value.
    Raster {
        target: TargetLayout,
        /// The viewport, from the top left corner, and the part of it that is drawn.
        size: UVec2,
        area: Rect,
        clears: Vec<Option<Vec4>>,
        draws: Vec<RecordedDraw>,
    },
    Present,
}

/// How many groups a compute pass runs, or where the GPU finds that.
pub enum Groups {
    Direct(UVec3),
    Indirect(Argument),
}

pub type CopyRegions = SmallVec<[CopyRegion; 1]>;
/// The stretches of vertices or indices that are drawn with one binding. Each is a draw of its own on the GPU.
pub type CornerRuns = SmallVec<[Range<u32>; 1]>;

pub struct Call {
    /// Its place among the recorded pipelines.
    pub pipeline: usize,
    /// Its stretch of the recorded arguments.
    pub arguments: Range<usize>,
    pub push: [u8; PUSH_BYTES],
}

#[derive(Clone)]
pub enum Argument {
    Use(usize),
    Staged(Range<u64>),
}

pub struct RecordedDraw {
    pub call: Call,
    pub indices: Option<Argument>,
    pub indirect: Option<Argument>,
    pub corners: CornerRuns,
    pub instances: u32,
    /// The scissor, if it differs from that of the draw before.
    pub scissor: Option<Rect>,
}

impl RecordedDraw {
    /// Returns how many triangles it draws, or 0 if only the GPU knows.
    pub fn direct_triangles(&self) -> u64 {
        let each: u64 = self.corners.iter().map(|run| run.len() as u64 / 3).sum();
        if self.indirect.is_none() { each * u64::from(self.instances) } else { 0 }
    }
}

impl Recorded {
    #[inline]
    pub fn push(&mut self, name: &'static str, pass: Pass, work: Work) {
        self.passes.push(pass);
        self.work.push((name, work));
    }

    /// Stages bytes, and returns their range. It is never empty, since Vulkan cannot bind that.
    pub fn stage(&mut self, bytes: &[u8]) -> Range<u64> {
        self.stage_parts(std::iter::once(if bytes.is_empty() { &[0; 4] } else { bytes }))
    }

    /// Stages a uniform block. Most draws are given the block that the last was, and can then share its descriptors.
    fn stage_uniform(&mut self, bytes: &[u8]) -> Range<u64> {
        let is_same = |range: &&Range<u64>| self.staged[range.start as usize..range.end as usize] == *bytes;
        self.uniforms.iter().rev().take(2).find(is_same).cloned().unwrap_or_else(|| {
            let range = self.stage(bytes);
            self.uniforms.push(range.clone());
            range
        })
    }

    /// Empties it for the next frame. Room for staged bytes is kept, since fresh pages are slow to touch.
    pub fn clear(&mut self) {
        self.passes.clear();
        self.work.clear();
        self.deliveries.clear();
        self.arguments.clear();
        self.pipelines.clear();
        self.uniforms.clear();
        self.staged.clear();
        self.staged.shrink_to(MAX_KEPT_BYTES);
    }

    pub fn stage_parts<'a>(&mut self, parts: impl Iterator<Item = &'a [u8]>) -> Range<u64> {
        // No device asks for more than this of a bound offset.
        const ALIGNMENT: usize = 256;
        let start = self.staged.len().next_multiple_of(ALIGNMENT);
        self.staged.resize(start, 0);
        for part in parts {
            self.staged.extend_from_slice(part);
        }
        start as u64..self.staged.len() as u64
    }
}

/// A shader's arguments as it hands them over.
struct Given<'a> {
    recorded: &'a mut Recorded,
    values: SmallVec<[Value; 16]>,
    push: [u8; PUSH_BYTES],
}

enum Value {
    Resource(ResourceId),
    Uniform(Range<u64>),
}

impl Binder for Given<'_> {
    #[inline]
    fn resource(&mut self, id: ResourceId) {
        self.values.push(Value::Resource(id));
    }

    fn uniform(&mut self, bytes: &[u8]) {
        self.values.push(Value::Uniform(self.recorded.stage_uniform(bytes)));
    }

    fn push(&mut self, offset: usize, bytes: &[u8]) {
        self.push[offset..][..bytes.len()].copy_from_slice(bytes);
    }
}

impl Frame {
    /// Binds a shader's arguments, and notes in `pass` how it uses each.
    pub(super) fn call<S: Shader>(&mut self, pass: &mut Pass, shader: S, target: Option<TargetLayout>) -> Result<Call> {
        let program = S::program();
        let is_same = |(last, its_target): &(Arc<Pipeline>, _)| ptr::eq(last.program, program) && *its_target == target;
        if !self.recorded.pipelines.last().is_some_and(is_same) {
            let pipeline = self.pipeline(program, target)?;
            self.recorded.pipelines.push((pipeline, target));
        }
        let pipeline = self.recorded.pipelines.len() - 1;
        let mut given = Given { recorded: &mut self.recorded, values: SmallVec::new(), push: [0; PUSH_BYTES] };
        shader.bind(&mut given);
        let Given { ref values, push, .. } = given;
        let first = self.recorded.arguments.len();
        if values.len() > pass.uses.capacity() {
            pass.uses.grow(values.len());
        }
        for (binding, value) in program.bindings.iter().zip(values) {
            let argument = match *value {
                Value::Uniform(ref range) => Argument::Staged(range.clone()),
                Value::Resource(id) => {
                    let usages = binding.stages.iter().map(|&stage| usage(binding.kind, stage).into());
                    self.argument(pass, id, usages.fold(Usages::default(), |all, one| all | one))?
                }
            };
            if let Argument::Use(index) = argument
                && let ResourceShape::Image(shape) = pass.uses[index].resource.shape
            {
                require!(shape.layers == 1, "{} is given an image with several views", program.name);
            }
            self.recorded.arguments.push(argument);
        }
        Ok(Call { pipeline, arguments: first..self.recorded.arguments.len(), push })
    }

    pub(super) fn argument(&self, pass: &mut Pass, id: ResourceId, usages: Usages) -> Result<Argument> {
        match self.resources.entry(id)? {
            ResourceEntry::Staged(range) if !usages.writes() => Ok(Argument::Staged(range.clone())),
            entry => Ok(Argument::Use(pass.add(entry.planned(id)?, usages, false))),
        }
    }

    /// Records a pass that touches one resource.
    pub(super) fn push_on(
        &mut self,
        name: &'static str,
        id: ResourceId,
        usage: Usage,
        overwrites: bool,
        work: Work,
    ) -> Result<()> {
        // Reading is all that such a pass does in the graph, so its effect must lie outside.
        let mut pass = Pass { exported: !usage.writes(), ..Pass::default() };
        pass.add(self.resources.planned(id)?, usage.into(), overwrites);
        self.recorded.push(name, pass, work);
        Ok(())
    }
}

fn usage(kind: BindingKind, stage: StageKind) -> Usage {
    match (kind, stage) {
        (BindingKind::WriteBuffer | BindingKind::WriteImage, _) => Usage::ComputeWrite,
        (BindingKind::Sampler, StageKind::Compute) => Usage::ComputeSample,
        (BindingKind::Sampler, StageKind::Vertex) => Usage::VertexSample,
        (BindingKind::Sampler, StageKind::Fragment) => Usage::FragmentSample,
        (_, StageKind::Compute) => Usage::ComputeRead,
        (_, StageKind::Vertex) => Usage::VertexRead,
        (_, StageKind::Fragment) => Usage::FragmentRead,
    }
}
