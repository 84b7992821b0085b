//! Making things for the GPU on another thread, while frames go on.

use std::thread::{self, JoinHandle};

use super::Frame;
use super::pipelines::BuiltPipelines;
use super::resources::Resources;
use crate::error::{Error, Result};
use crate::plan::ResourceHistory;
use crate::profile::Counters;

/// What [`Frame::load_in_background`] is making. Dropping it waits for the work to end.
pub struct Loading<T>(Option<JoinHandle<Result<Loaded<T>>>>);

/// A result, with all that its frame knew about the resources that it holds.
struct Loaded<T> {
    value: T,
    resources: Resources,
    history: ResourceHistory,
    pipelines: BuiltPipelines,
    counters: Counters,
}

impl Frame {
    /// Runs `make` on a thread and a frame of its own, where it may block as long as it likes. It can use only the
    /// resources that it makes, and they become this frame's in [`Loading::take`].
    pub fn load_in_background<T: Send + 'static>(
        &self,
        make: impl FnOnce(&mut Frame) -> Result<T> + Send + 'static,
    ) -> Result<Loading<T>> {
        let mut frame = self.companion();
        // A worker would not do: the only one might be held up here, with the game's readbacks waiting behind it.
        let thread = thread::Builder::new().name("loading".into()).spawn(move || {
            let value = make(&mut frame)?;
            frame.finish()?;
            let Frame { resources, history, pipelines, counters, .. } = frame;
            Ok(Loaded { value, resources, history, pipelines: pipelines.built, counters })
        });
        Ok(Loading(Some(thread.map_err(|cause| Error::Job(format!("could not start: {cause}")))?)))
    }

    /// Returns a second frame on the same device. It shares the pipelines built so far, and no resources.
    pub(crate) fn companion(&self) -> Self {
        let mut frame = Self::on(self.device.clone(), &self.jobs);
        frame.pipelines.built = self.pipelines.built.clone();
        if let Ok(shape) = self.screen_shape() {
            frame.expect_screen(shape);
        }
        frame
    }
}

impl<T> Loading<T> {
    /// Returns whether [`Self::take`] would return at once.
    pub fn is_done(&self) -> bool {
        self.0.as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// Blocks until the result is made, and hands its resources to `frame`, which must be the one that began it.
    pub fn take(mut self, frame: &mut Frame) -> Result<T> {
        let Some(thread) = self.0.take() else { unreachable!("only this and `drop` take it") };
        let loaded = thread.join().map_err(|panic| Error::of_panic(&*panic))??;
        frame.resources.adopt(loaded.resources);
        frame.history.adopt(loaded.history);
        for (key, pipeline) in loaded.pipelines {
            if !frame.pipelines.reloaded.contains_key(&key.0) {
                frame.pipelines.built.entry(key).or_insert(pipeline);
            }
        }
        frame.counters += loaded.counters;
        Ok(loaded.value)
    }
}

impl<T> Drop for Loading<T> {
    fn drop(&mut self) {
        // A thread that is still inside the driver when the program ends can crash it.
        drop(self.0.take().map(JoinHandle::join));
    }
}
