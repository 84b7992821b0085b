//! Compute passes.

use firn_shaders::interface::ResourceId;
use glam::{UVec2, UVec3};

use super::pass::{Groups, Work};
use super::{Buffer, ComputeShader, Frame};
use crate::error::require;
use crate::plan::{Pass, Usage};

/// Every device takes this many groups along an axis.
const MAX_GROUPS: u32 = 65_535;
const COMMAND_WORDS: usize = 3;

/// How many threads a compute pass runs. A pass with none is skipped.
#[derive(Clone, Copy, Debug)]
pub struct Dispatch(Extent);

#[derive(Clone, Copy, Debug)]
enum Extent {
    Groups(usize),
    Threads(UVec2),
    Indirect { command: ResourceId, words: usize },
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

    /// Takes the counts of groups from the GPU: the three words of Vulkan's `VkDispatchIndirectCommand`.
    /// None may be above 65,535.
    pub fn indirect(command: &Buffer<u32>) -> Self {
        Self(Extent::Indirect { command: command.id(), words: command.len() })
    }
}

impl Frame {
    /// Adds a pass that runs `shader`, and takes its name.
    pub fn compute<S: ComputeShader>(&mut self, dispatch: Dispatch, shader: S) {
        let program = S::program();
        let name = program.name;
        let [width, height, _] = program.group_size;
        self.attempt(|frame| {
            let mut pass = Pass::default();
            let groups = match dispatch.0 {
                Extent::Groups(count) => Groups::Direct(folded(count)),
                Extent::Threads(size) => Groups::Direct(UVec3::new(size.x.div_ceil(width), size.y.div_ceil(height), 1)),
                Extent::Indirect { command, words } => {
                    require!(words >= COMMAND_WORDS, "{name}'s command needs {COMMAND_WORDS} words");
                    Groups::Indirect(frame.argument(&mut pass, command, Usage::Indirect.into())?)
                }
            };
            if let Groups::Direct(counts) = groups {
                require!(counts.max_element() <= MAX_GROUPS, "{name} is given too many groups: {counts}");
                if counts.min_element() == 0 {
                    return Ok(());
                }
            }
            let call = frame.call(&mut pass, shader, None)?;
            frame.recorded.push(name, pass, Work::Compute { call, groups });
            Ok(())
        });
    }
}

/// Returns as few rows of groups as will hold this many.
fn folded(count: usize) -> UVec3 {
    let count = u32::try_from(count).unwrap_or(u32::MAX);
    let rows = count.div_ceil(MAX_GROUPS).max(1);
    UVec3::new(count.div_ceil(rows), rows, 1)
}
