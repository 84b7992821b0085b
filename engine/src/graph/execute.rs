//! From planned steps to Vulkan commands.

use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;

use super::Frame;
use super::pass::{Argument, Call, Groups, Recorded, RecordedDraw, Work};
use super::resources::Memory;
use crate::error::Result;
use crate::gpu::{self, Bound, BufferSpan, Commands, DrawCall, TargetAttachment, Transition};
use crate::plan::{Access, Plan, ResourceSlot, Step};
use crate::profile::Counters;

/// A pass's uses, each with the memory that it has been given.
struct PlacedPass<'a> {
    accesses: &'a [Access],
    memory: &'a [&'a Memory],
    arguments: &'a [Argument],
    pipelines: &'a [(Arc<gpu::Pipeline>, Option<gpu::TargetLayout>)],
    staging: &'a Arc<gpu::DeviceBuffer>,
}

/// Neighbouring passes of one name. They are timed together, since a timestamp costs as much as a small pass.
pub struct PassRun {
    pub name: &'static str,
    pub count: u32,
}

impl Frame {
    /// Records the steps, with a timestamp after each of the runs that it returns.
    pub(super) fn execute(&mut self, plan: &Plan, commands: &mut Commands) -> Result<Vec<PassRun>> {
        for step in &plan.steps {
            for (index, &Access { slot, .. }) in plan.accesses_of(step).iter().enumerate() {
                if matches!(slot, ResourceSlot::Pooled { .. }) {
                    self.fill_slot(self.recorded.passes[step.pass].uses[index].resource.id, slot)?;
                }
            }
        }
        let mut memory = Vec::with_capacity(plan.accesses.len());
        for access in &plan.accesses {
            memory.push(self.resources.memory(access.slot)?);
        }
        let Recorded { staged, arguments, pipelines, work, .. } = &self.recorded;
        let fill = |room: &mut [u8]| room[..staged.len()].copy_from_slice(staged);
        let staging = &self.uploads.take(&self.device, staged.len() as u64, &mut self.counters, fill)?;
        self.counters.bytes_uploaded += staged.len() as u64;

        let placed = |step: &Step| PlacedPass {
            accesses: plan.accesses_of(step),
            memory: &memory[step.accesses.clone()],
            arguments,
            pipelines,
            staging,
        };
        let name = |step: &Step| work[step.pass].0;
        let runs: Vec<_> = plan.steps.chunk_by(|a, b| name(a) == name(b)).collect();
        commands.begin(runs.len() as u32)?;
        let mut transitions = Vec::new();
        for &run in &runs {
            let mut left = run;
            while let Some(group) = left.split_off(..plan.independent_count(left)).filter(|group| !group.is_empty()) {
                transitions.clear();
                for step in group {
                    transitions.extend(placed(step).transitions());
                }
                #[cfg(test)]
                self.faults.disturb_barriers(&mut transitions);
                if !transitions.is_empty() {
                    commands.barriers(&transitions);
                    self.counters.barriers += 1;
                }
                for step in group {
                    placed(step).record(&work[step.pass].1, commands, &mut self.counters)?;
                }
            }
            commands.mark_time();
        }
        if !self.recorded.deliveries.is_empty() {
            commands.publish_copies();
        }
        Ok(runs.into_iter().map(|run| PassRun { name: name(&run[0]), count: run.len() as u32 }).collect())
    }
}

impl<'a> PlacedPass<'a> {
    fn transitions(self) -> impl Iterator<Item = Transition<'a>> {
        let uses = self.accesses.iter().zip(self.memory);
        uses.filter_map(|(access, memory)| match memory {
            Memory::Buffer(_) => Some((access.barrier?, None)),
            Memory::Image(image) => Some((access.barrier?, Some((image, access.layout)))),
        })
    }

    fn record(&self, work: &Work, commands: &mut Commands, counters: &mut Counters) -> Result<()> {
        match (work, self.memory[0]) {
            (Work::Zero, Memory::Buffer(buffer)) => commands.zero_buffer(buffer),
            (Work::Zero, Memory::Image(image)) => commands.zero_image(image),
            (Work::Upload { from, regions }, _) => {
                commands.copy(from.as_ref().unwrap_or(self.staging), self.buffer(0), regions)
            }
            (Work::FillImage(from), _) => commands.fill_image(span(self.staging, from), self.image(0)),
            (Work::Copy(region), _) => commands.copy(self.buffer(0), self.buffer(1), &[*region]),
            (Work::ReadBuffer { region, to }, _) => commands.copy(self.buffer(0), to, &[*region]),
            (Work::ReadImage { corner, size, to, offset }, _) => {
                commands.read_image(self.image(0), *corner, *size, to, *offset)
            }
            (Work::Compute { call, groups }, _) => {
                self.bind(call, 0, commands)?;
                match groups {
                    Groups::Direct(counts) => commands.dispatch(*counts),
                    Groups::Indirect(command) => commands.dispatch_indirect(self.span(command)),
                }
                counters.dispatches += 1;
            }
            (Work::Raster { target, size, area, clears, draws }, _) => {
                let attachments = clears.iter().zip(self.accesses).enumerate().map(|(index, (&clear, access))| {
                    TargetAttachment { image: self.image(index), clear, load: access.load, store: access.store }
                });
                let attachments: Vec<_> = attachments.collect();
                for round in 0..commands.rounds(*target) {
                    let is_new = commands.begin_raster(*target, round, (*size, *area), &attachments)?;
                    counters.framebuffers_made += u64::from(is_new);
                    draws.iter().try_for_each(|draw| self.draw(draw, round, commands))?;
                    commands.end_raster();
                }
                for draw in draws {
                    counters.triangles += draw.direct_triangles();
                    counters.draws += draw.corners.len() as u64;
                }
            }
            // Its barrier is all that there is to it.
            (Work::Present, _) => {}
        }
        Ok(())
    }

    fn draw(&self, draw: &RecordedDraw, round: usize, commands: &mut Commands) -> Result<()> {
        self.bind(&draw.call, round, commands)?;
        if let Some(area) = draw.scissor {
            commands.scissor(area);
        }
        let [indices, indirect] = [&draw.indices, &draw.indirect].map(|buffer| Some(self.span(buffer.as_ref()?)));
        commands.draw(DrawCall { indices, indirect, corners: &draw.corners, instances: draw.instances });
        Ok(())
    }

    fn bind(&self, call: &Call, round: usize, commands: &mut Commands) -> Result<()> {
        let bound = self.arguments[call.arguments.clone()].iter().map(|argument| match argument {
            &Argument::Use(index) if matches!(self.memory[index], Memory::Image(_)) => {
                Bound::Image(self.image(index), self.accesses[index].layout)
            }
            buffer => Bound::Buffer(self.span(buffer)),
        });
        let (pipeline, _) = &self.pipelines[call.pipeline];
        let push = &call.push[..pipeline.program.push_bytes as usize];
        commands.bind(pipeline, round, &bound.collect::<SmallVec<[_; 16]>>(), push)
    }

    fn span(&self, argument: &Argument) -> BufferSpan<'_> {
        match argument {
            Argument::Use(index) => self.buffer(*index).whole(),
            Argument::Staged(range) => span(self.staging, range),
        }
    }

    fn buffer(&self, index: usize) -> &Arc<gpu::DeviceBuffer> {
        let Memory::Buffer(buffer) = self.memory[index] else { unreachable!("handles are typed") };
        buffer
    }

    fn image(&self, index: usize) -> &Arc<gpu::DeviceImage> {
        let Memory::Image(image) = self.memory[index] else { unreachable!("handles are typed") };
        image
    }
}

fn span<'a>(buffer: &'a Arc<gpu::DeviceBuffer>, bytes: &Range<u64>) -> BufferSpan<'a> {
    BufferSpan { buffer, offset: bytes.start, bytes: bytes.end - bytes.start }
}
