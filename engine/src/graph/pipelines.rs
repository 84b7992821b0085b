//! The pipelines built so far.

use std::ptr;
use std::sync::Arc;

use firn_shaders::interface::Program;
use rustc_hash::FxHashMap;

use super::{ComputeShader, Frame, RasterShader, Target};
use crate::error::Result;
use crate::gpu::{Pipeline, TargetLayout};

/// A program is known by its address, since two crates may use one name.
pub type ProgramKey = usize;

#[derive(Default)]
pub struct Pipelines {
    pub built: FxHashMap<(ProgramKey, Option<TargetLayout>), Arc<Pipeline>>,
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

    pub(super) fn pipeline(
        &mut self,
        program: &'static Program,
        target: Option<TargetLayout>,
    ) -> Result<Arc<Pipeline>> {
        if let Some(pipeline) = self.pipelines.built.get(&(key(program), target)) {
            return Ok(pipeline.clone());
        }
        let half = self.gpu().half_precision;
        let spirv: Vec<&[u8]> = match self.pipelines.reloaded.get(&key(program)) {
            Some(stages) => stages.iter().map(Vec::as_slice).collect(),
            None => program.stages.iter().map(|stage| stage.half.filter(|_| half).unwrap_or(stage.full)).collect(),
        };
        let pipeline = Pipeline::new(&self.device, program, &spirv, target)?;
        self.counters.pipelines_built += 1;
        self.pipelines.built.insert((key(program), target), pipeline.clone());
        Ok(pipeline)
    }
}
