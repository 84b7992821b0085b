//! The pipelines built so far.

use std::ptr;
use std::sync::Arc;

use firn_shaders::interface::{Program, StageKind, TexelFormat};
use rustc_hash::FxHashMap;

use super::{ComputeShader, Frame, RasterShader, Target};
use crate::error::Result;
use crate::gpu::{Executable, Features, Pipeline, TargetLayout};
use crate::jobs::Priority;

/// A program is known by its address, since two crates may use one name.
pub type ProgramKey = usize;
pub type BuiltPipelines = FxHashMap<(ProgramKey, Option<TargetLayout>), Arc<Pipeline>>;

#[derive(Default)]
pub struct Pipelines {
    pub built: BuiltPipelines,
    /// SPIR-V that replaces a program's own.
    pub reloaded: FxHashMap<ProgramKey, Vec<Vec<u8>>>,
    #[cfg(feature = "hot-reload")]
    pub watcher: super::reload::Watcher,
}

pub fn key(program: &'static Program) -> ProgramKey {
    ptr::from_ref(program).addr()
}

impl Frame {
    /// Builds a compute shader's pipeline now, at load, so that its first pass does not hitch.
    pub fn load<S: ComputeShader>(&mut self) -> Result<()> {
        self.pipeline(S::program(), None).map(drop)
    }

    /// Builds a raster shader's pipeline now, for every target with the format, depth, samples
    /// and views of this one.
    pub fn load_for<S: RasterShader>(&mut self, target: &Target) -> Result<()> {
        let (layout, _) = self.describe(target)?;
        self.pipeline(S::program(), Some(layout)).map(drop)
    }

    /// Returns the driver's statistics for `firn shaders`. A raster program is built for a headset's main pass, or for
    /// its depth maps if it has no fragment stage or its name ends in `_depth`.
    #[doc(hidden)]
    pub fn statistics(&mut self, program: &'static Program) -> Result<Vec<Executable>> {
        let depth = TargetLayout { colour: None, depth: true, samples: 1, views: 1, foveated: false };
        let target = match program.stages {
            [stage] => (stage.kind != StageKind::Compute).then_some(depth),
            _ if program.name.ends_with("_depth") => Some(depth),
            _ => Some(TargetLayout { colour: Some(TexelFormat::Srgba8), samples: 4, views: 2, ..depth }),
        };
        let pipeline = self.pipeline(program, target)?;
        self.device.statistics(&pipeline)
    }

    /// Stores those built so far, on a worker, so that the next start is quicker.
    pub(crate) fn keep_pipelines(&self) {
        let device = self.device.clone();
        self.jobs.spawn(Priority::Background, move || {
            device.save_pipeline_cache().unwrap_or_else(|cause| tracing::warn!("pipelines not kept: {cause}"))
        });
    }

    pub(super) fn pipeline(
        &mut self,
        program: &'static Program,
        target: Option<TargetLayout>,
    ) -> Result<Arc<Pipeline>> {
        if let Some(pipeline) = self.pipelines.built.get(&(key(program), target)) {
            return Ok(pipeline.clone());
        }
        let Features { half_precision, optimised_shaders, .. } = self.device.features;
        let spirv: Vec<&[u8]> = match self.pipelines.reloaded.get(&key(program)) {
            Some(stages) => stages.iter().map(Vec::as_slice).collect(),
            None => program.stages.iter().map(|stage| stage.spirv(half_precision, optimised_shaders)).collect(),
        };
        let pipeline = Pipeline::new(&self.device, program, &spirv, target)?;
        self.counters.pipelines_built += 1;
        self.pipelines.built.insert((key(program), target), pipeline.clone());
        Ok(pipeline)
    }
}
