//! A job's result, on its way from the worker to its owner or to a continuation.

use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

use crossbeam::channel;

use super::Priority;
use super::pool::{Runnable, WorkerPool, lock};
use crate::error::{Error, Result};
use crate::profile::{Awaited, job_zone};

/// Work that was spawned. If it panics or is cancelled, its result is [`Error::Job`].
pub struct Job<T> {
    pool: Arc<WorkerPool>,
    state: Arc<JobState<T, dyn Send + Sync>>,
}

/// All that a job and its worker share. It is one allocation, which the job's owner usually frees.
pub(super) struct JobState<T, W: ?Sized> {
    slot: Mutex<ResultSlot<T>>,
    awaited: Awaited,
    work: W,
}

/// The work and when it was queued, from then until it starts.
type QueuedWork<F> = Mutex<Option<(F, Awaited)>>;

enum ResultSlot<T> {
    Running,
    Awaited(Box<dyn FnOnce(Result<T>) + Send>),
    Done(Result<T>),
}

impl<T: Send + 'static> Job<T> {
    pub(super) fn new<F: Send + 'static>(
        pool: &Arc<WorkerPool>,
        priority: Priority,
        work: Option<F>,
    ) -> (Self, Arc<JobState<T, QueuedWork<F>>>) {
        let awaited = Awaited::from_now(if priority == Priority::Frame { "frame job" } else { "background job" });
        let work = Mutex::new(work.map(|work| (work, awaited)));
        let state = Arc::new(JobState { slot: Mutex::new(ResultSlot::Running), awaited, work });
        (Self { pool: pool.clone(), state: state.clone() }, state)
    }

    /// Returns whether [`Self::wait`] would return at once.
    pub fn is_done(&self) -> bool {
        matches!(*lock(&self.state.slot), ResultSlot::Done(_))
    }

    /// Blocks until the job has ended. A worker that waits runs other jobs meanwhile.
    pub fn wait(self) -> Result<T> {
        let awaited = self.state.awaited;
        let result = self.block();
        awaited.used();
        result
    }

    fn block(self) -> Result<T> {
        if let ResultSlot::Done(result) = mem::replace(&mut *lock(&self.state.slot), ResultSlot::Running) {
            return result;
        }
        let (sender, receiver) = channel::bounded(1);
        let helping = self.pool.is_own_thread().then(|| self.pool.clone());
        let to_wake = helping.clone();
        self.when_done(move |result| {
            sender.send(result).ok();
            to_wake.inspect(|pool| pool.wake_all());
        });
        helping.inspect(|pool| pool.help_until(|| !receiver.is_empty()));
        receiver.recv().unwrap_or_else(|_| Err(cancelled()))
    }

    /// Runs `next` on this job's result, as a job of its own. A failure skips it and is passed on.
    pub fn then<U: Send + 'static>(self, priority: Priority, next: impl FnOnce(T) -> U + Send + 'static) -> Job<U> {
        let (job, state) = Job::new(&self.pool, priority, None);
        let pool = self.pool.clone();
        self.when_done(move |result| match result {
            Ok(value) => {
                *lock(&state.work) = Some((move || next(value), Awaited::from_now(state.awaited.name)));
                pool.push(priority, state);
            }
            Err(error) => state.settle(Err(error)),
        });
        job
    }

    fn when_done(self, receive: impl FnOnce(Result<T>) + Send + 'static) {
        let mut slot = lock(&self.state.slot);
        match mem::replace(&mut *slot, ResultSlot::Running) {
            ResultSlot::Done(result) => {
                drop(slot);
                receive(result);
            }
            _ => *slot = ResultSlot::Awaited(Box::new(receive)),
        }
    }
}

impl<T: Send, F: FnOnce() -> T + Send> Runnable for JobState<T, QueuedWork<F>> {
    fn run(&self) {
        let Some((work, queued)) = lock(&self.work).take() else { return };
        let _zone = job_zone(queued);
        self.settle(catch_unwind(AssertUnwindSafe(work)).map_err(|panic| Error::of_panic(&*panic)));
    }

    fn cancel(&self) {
        let work = lock(&self.work).take();
        drop(work);
        self.settle(Err(cancelled()));
    }
}

impl<T, W> JobState<T, W> {
    fn settle(&self, result: Result<T>) {
        let mut slot = lock(&self.slot);
        match mem::replace(&mut *slot, ResultSlot::Running) {
            ResultSlot::Awaited(receive) => {
                drop(slot);
                receive(result);
            }
            _ => *slot = ResultSlot::Done(result),
        }
    }
}

fn cancelled() -> Error {
    Error::Job("was cancelled because its pool shut down".into())
}
