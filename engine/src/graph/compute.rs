//! Compute passes.

use glam::{UVec2, UVec3};

use super::pass::Work;
use super::{ComputeShader, Frame};
use crate::error::require;
use crate::plan::Pass;

/// Every device takes this many groups along an axis.
const MAX_GROUPS: u32 = 65_535;

/// How many threads a compute pass runs. A pass with none is skipped.
#[derive(Clone, Copy, Debug)]
pub struct Dispatch(Extent);

#[derive(Clone, Copy, Debug)]
enum Extent {
    Groups(usize),
    Threads(UVec2),
}

impl Dispatch {
    /// Dispatches one group for each of `count` items. Past 65,535 they fold into rows, the last of which may run over:
    /// a shader's item is `gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x`.
    pub fn groups(count: usize) -> Self {
        Self(Extent::Groups(count))
    }

    /// Dispatches enough whole groups to give a thread to each point of `size`.
    pub fn covering(size: UVec2) -> Self {
        Self(Extent::Threads(size))
    }

    fn group_counts(self, [width, height, _]: [u32; 3]) -> UVec3 {
        match self.0 {
            Extent::Threads(size) => UVec3::new(size.x.div_ceil(width), size.y.div_ceil(height), 1),
            Extent::Groups(count) => {
                let count = u32::try_from(count).unwrap_or(u32::MAX);
                let rows = count.div_ceil(MAX_GROUPS).max(1);
                UVec3::new(count.div_ceil(rows), rows, 1)
            }
        }
    }
}

impl Frame {
    /// Adds a pass that runs `shader`, and takes its name.
    pub fn compute<S: ComputeShader>(&mut self, dispatch: Dispatch, shader: S) {
        let program = S::program();
        let groups = dispatch.group_counts(program.group_size);
        self.attempt(|frame| {
            require!(groups.max_element() <= MAX_GROUPS, "{} is given too many groups: {groups}", program.name);
            if groups.min_element() > 0 {
                let mut pass = Pass::default();
                let call = frame.call(&mut pass, shader, None)?;
                frame.recorded.push(program.name, pass, Work::Compute { call, groups });
            }
            Ok(())
        });
    }
}
