//! From planned steps to Vulkan commands.

use std::ops::Range;
use std::sync::Arc;

use super::Frame;
use super::pass::{Argument, Call, RecordedDraw, Work};
use super::resources::Memory;
use crate::error::Result;
use crate::gpu::{self, Bound, BufferSpan, Commands, DrawCall, TargetAttachment, Transition};
use crate::plan::{Access, PlannedPass};
use crate::profile::Counters;

/// A pass's uses, each with the memory that it has been given.
struct PlacedPass<'a> {
    accesses: &'a [Access],
    memory: Vec<Memory>,
    staging: &'a Arc<gpu::DeviceBuffer>,
}

impl Frame {
    pub(super) fn execute(&mut self, steps: &[PlannedPass], commands: &mut Commands) -> Result<()> {
        let staged = &self.recorded.staged;
        let staging = self.uploads.take(&self.device, staged.len() as u64, staged, &mut self.counters)?;
        self.counters.bytes_uploaded += staged.len() as u64;

        commands.begin(steps.len() as u32)?;
        for PlannedPass { pass, accesses } in steps {
            let memory = (0..accesses.len())
                .map(|index| self.memory(self.recorded.passes[*pass].uses[index].resource.id, accesses[index].slot));
            let placed = PlacedPass { accesses, memory: memory.collect::<Result<_>>()?, staging: &staging };
            let transitions = placed.transitions();
            #[cfg(test)]
            let transitions = self.faults.barriers(transitions);
            if !transitions.is_empty() {
                commands.barriers(&transitions);
                self.counters.barriers += 1;
            }
            placed.record(&self.recorded.work[*pass].1, commands, &mut self.counters)?;
            commands.mark_time();
        }
        if !self.recorded.deliveries.is_empty() {
            commands.publish_copies();
        }
        Ok(())
    }
}

impl PlacedPass<'_> {
    fn transitions(&self) -> Vec<Transition<'_>> {
        let uses = self.accesses.iter().zip(&self.memory);
        uses.filter_map(|(access, memory)| match memory {
            Memory::Buffer(_) => Some((access.barrier?, None)),
            Memory::Image(image) => Some((access.barrier?, Some((image, access.layout)))),
        })
        .collect()
    }

    fn record(&self, work: &Work, commands: &mut Commands, counters: &mut Counters) -> Result<()> {
        match (work, &self.memory[0]) {
            (Work::Zero, Memory::Buffer(buffer)) => commands.zero_buffer(buffer),
            (Work::Zero, Memory::Image(image)) => commands.zero_image(image),
            (Work::Upload { from, offset }, Memory::Buffer(buffer)) => {
                commands.copy(span(self.staging, from), buffer, *offset)
            }
            (Work::Upload { from, .. }, Memory::Image(image)) => commands.fill_image(span(self.staging, from), image),
            (Work::ReadBuffer { from, to }, _) => commands.copy(span(self.buffer(0), from), to, 0),
            (Work::ReadImage { corner, size, to }, _) => commands.read_image(self.image(0), *corner, *size, to),
            (Work::Compute { call, groups }, _) => {
                self.bind(call, 0, commands)?;
                commands.dispatch(*groups);
                counters.dispatches += 1;
            }
            (Work::Raster { target, size, clears, draws }, _) => {
                let attachments = clears.iter().zip(self.accesses).enumerate().map(|(index, (&clear, access))| {
                    TargetAttachment { image: self.image(index), clear, load: access.load, store: access.store }
                });
                let attachments: Vec<_> = attachments.collect();
                for round in 0..commands.rounds(*target) {
                    let is_new = commands.begin_raster(*target, round, *size, &attachments)?;
                    counters.framebuffers_made += u64::from(is_new);
                    draws.iter().try_for_each(|draw| self.draw(draw, round, commands))?;
                    commands.end_raster();
                }
                let direct = draws.iter().filter(|draw| draw.indirect.is_none());
                counters.triangles +=
                    direct.map(|draw| draw.corners.len() as u64 / 3 * u64::from(draw.instances)).sum::<u64>();
                counters.draws += draws.len() as u64;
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
        commands.draw(DrawCall { indices, indirect, corners: draw.corners.clone(), instances: draw.instances });
        Ok(())
    }

    fn bind(&self, call: &Call, round: usize, commands: &mut Commands) -> Result<()> {
        let bound = call.arguments.iter().map(|argument| match argument {
            &Argument::Use(index) if matches!(self.memory[index], Memory::Image(_)) => {
                Bound::Image(self.image(index), self.accesses[index].layout)
            }
            buffer => Bound::Buffer(self.span(buffer)),
        });
        commands.bind(
            &call.pipeline,
            round,
            &bound.collect::<Vec<_>>(),
            &call.push[..call.pipeline.program.push_bytes as usize],
        )
    }

    fn span(&self, argument: &Argument) -> BufferSpan<'_> {
        match argument {
            Argument::Use(index) => self.buffer(*index).whole(),
            Argument::Staged(range) => span(self.staging, range),
        }
    }

    fn buffer(&self, index: usize) -> &Arc<gpu::DeviceBuffer> {
        let Memory::Buffer(buffer) = &self.memory[index] else { unreachable!("handles are typed") };
        buffer
    }

    fn image(&self, index: usize) -> &Arc<gpu::DeviceImage> {
        let Memory::Image(image) = &self.memory[index] else { unreachable!("handles are typed") };
        image
    }
}

fn span<'a>(buffer: &'a Arc<gpu::DeviceBuffer>, bytes: &Range<u64>) -> BufferSpan<'a> {
    BufferSpan { buffer, offset: bytes.start, bytes: bytes.end - bytes.start }
}
