//! Sending frames to the GPU, and taking back the ones that it has finished.

use std::mem;
use std::time::Instant;

use super::Frame;
use super::execute::PassRun;
use super::pass::Work;
use super::readback::Delivery;
use crate::error::{Error, Result};
use crate::gpu::{Commands, Semaphores};
use crate::jobs::Priority;
use crate::plan::{Plan, Usage};
use crate::profile::{PassTime, Timed, Wait, waiting, zone};

/// A CPU that gets further ahead than this waits, or queued frames would pile up without limit.
const MAX_IN_FLIGHT: usize = 4;
/// With no profiler to collect them, the oldest give way.
const MAX_TIMED: usize = 64;

pub struct Submission {
    commands: Commands,
    sent: Instant,
    runs: Vec<PassRun>,
    deliveries: Vec<Delivery>,
}

impl Frame {
    /// Plans the recorded passes, sends them to the GPU and starts the next frame. It returns
    /// without waiting for them, unless the GPU is already four frames behind.
    ///
    /// After a mistake in recording, the other passes have run and the frame can go on. After a
    /// failure of the device, every later submit fails too.
    pub fn submit(&mut self) -> Result<()> {
        self.continue_gradual_readbacks();
        let lent = self.take_lent_screen();
        if let Some((image, semaphores)) = &lent {
            // OpenXR takes its image back as a colour target.
            let usage = if semaphores.is_some() { Usage::Present } else { Usage::ColourTarget };
            self.push_on("present", image.id(), usage, false, Work::Present)?;
        }
        let sent = self.send(lent.and_then(|(_, semaphores)| semaphores));
        self.broken |= sent.is_err();
        self.recorded.clear();
        self.resources.end_frame(&mut self.history);
        #[cfg(feature = "hot-reload")]
        self.watch_shaders();
        sent?;
        self.poll()?;
        self.mistake.take().map_or_else(|| self.device.instance.check(), Err)
    }

    /// Hands the readbacks of finished frames to the workers. It never blocks.
    pub fn poll(&mut self) -> Result<()> {
        while self.in_flight.front_mut().map_or(Ok(false), |oldest| oldest.commands.is_done())? {
            self.retire_oldest()?;
        }
        #[cfg(test)]
        self.deliver(Vec::new());
        Ok(())
    }

    /// Returns whether every frame that was submitted had finished when this was last [polled](Self::poll).
    pub fn is_idle(&self) -> bool {
        self.in_flight.is_empty()
    }

    /// Submits, then blocks until the GPU is idle and every readback has been delivered.
    pub fn finish(&mut self) -> Result<()> {
        self.submit()?;
        self.let_gpu_catch_up(0)?;
        // A closure that panicked is its own readback's loss, and no one else's.
        for delivery in self.deliveries.drain(..) {
            drop(delivery.wait());
        }
        self.device.instance.check()
    }

    /// Blocks until at most `frames` are unfinished.
    pub(crate) fn let_gpu_catch_up(&mut self, frames: usize) -> Result<()> {
        while self.in_flight.len() > frames {
            self.retire_oldest()?;
        }
        Ok(())
    }

    fn send(&mut self, semaphores: Option<Semaphores>) -> Result<()> {
        if self.broken {
            return Err(Error::Vulkan("an earlier frame failed, so the device must be opened anew".into()));
        }
        if self.recorded.passes.is_empty() && self.recorded.deliveries.is_empty() {
            return Ok(());
        }
        self.let_gpu_catch_up(MAX_IN_FLIGHT - 1)?;
        let _zone = zone("submit");
        let plan = Plan::new(&self.recorded.passes, &mut self.history);
        self.counters.passes += plan.steps.len() as u64;
        self.counters.culled_passes += (self.recorded.passes.len() - plan.steps.len()) as u64;

        let mut commands = self.spare_commands.pop().map_or_else(|| Commands::new(&self.device), Ok)?;
        let runs = self.execute(&plan, &mut commands)?;
        #[cfg(test)]
        self.faults.submission()?;
        let sent = Instant::now();
        commands.submit(semaphores)?;

        self.in_flight.push_back(Submission {
            commands,
            sent,
            runs,
            deliveries: mem::take(&mut self.recorded.deliveries),
        });
        let idle: Vec<_> = self.uploads.end_frame().chain(self.downloads.end_frame()).collect();
        if !idle.is_empty() {
            self.deliveries.push(self.jobs.spawn(Priority::Background, move || drop(idle)));
        }
        Ok(())
    }

    fn retire_oldest(&mut self) -> Result<()> {
        let Some(Submission { mut commands, sent, runs, deliveries }) = self.in_flight.pop_front() else {
            return Ok(());
        };
        // Software Vulkan blocks even to give the times of a finished frame.
        let times = waiting(Wait::Gpu, || commands.wait().and_then(|()| commands.times()));
        self.broken |= times.is_err();
        let times = times?;
        self.pass_times.clear();
        for (PassRun { name, count }, time) in runs.into_iter().zip(times) {
            self.pass_times.extend(std::iter::repeat_n(PassTime { name, time: time / count }, count as usize));
        }
        self.timed.drain(..self.timed.len().saturating_sub(MAX_TIMED));
        self.timed.push_back(Timed { sent, passes: self.pass_times.clone() });
        self.spare_commands.push(commands);
        self.deliver(deliveries);
        Ok(())
    }

    fn deliver(&mut self, deliveries: Vec<Delivery>) {
        #[cfg(test)]
        let deliveries = self.faults.disturb(deliveries);
        self.deliveries.retain(|delivery| !delivery.is_done());
        self.deliveries.extend(deliveries.into_iter().map(|delivery| self.jobs.spawn(Priority::Frame, delivery)));
    }
}
