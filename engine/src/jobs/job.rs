//! A job's result, on its way from the worker to its owner or to a continuation.

use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

use crossbeam::channel;

use super::Priority;
use super::pool::{WorkerPool, lock};
use crate::error::{Error, Result};
use crate::profile::{Awaited, job_zone};

/// Work that was spawned. If it panics or is cancelled, its result is [`Error::Job`].
pub struct Job<T> {
    pool: Arc<WorkerPool>,
    slot: Arc<Mutex<ResultSlot<T>>>,
    pub(super) awaited: Awaited,
}

enum ResultSlot<T> {
    Running,
    Awaited(Box<dyn FnOnce(Result<T>) + Send>),
    Done(Result<T>),
}

/// The worker's end. Dropping it unkept cancels the job.
pub(super) struct Promise<T>(Option<Arc<Mutex<ResultSlot<T>>>>);

impl<T: Send + 'static> Job<T> {
    pub(super) fn promised(pool: &Arc<WorkerPool>, priority: Priority) -> (Self, Promise<T>) {
        let awaited = Awaited::from_now(if priority == Priority::Frame { "frame job" } else { "background job" });
        let slot = Arc::new(Mutex::new(ResultSlot::Running));
        (Self { pool: pool.clone(), slot: slot.clone(), awaited }, Promise(Some(slot)))
    }

    /// Returns whether [`Self::wait`] would return at once.
    pub fn is_done(&self) -> bool {
        matches!(*lock(&self.slot), ResultSlot::Done(_))
    }

    /// Blocks until the job has ended. A worker that waits runs other jobs meanwhile.
    pub fn wait(self) -> Result<T> {
        let awaited = self.awaited;
        let result = self.block();
        awaited.used();
        result
    }

    fn block(self) -> Result<T> {
        if let ResultSlot::Done(result) = mem::replace(&mut *lock(&self.slot), ResultSlot::Running) {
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
        let (job, mut promise) = Job::promised(&self.pool, priority);
        let pool = self.pool.clone();
        let awaited = job.awaited;
        self.when_done(move |result| match result {
            Ok(value) => pool.push(priority, Box::new(promise.task(Awaited::from_now(awaited.name), || next(value)))),
            Err(error) => promise.settle(Err(error)),
        });
        job
    }

    fn when_done(self, receive: impl FnOnce(Result<T>) + Send + 'static) {
        let mut slot = lock(&self.slot);
        match mem::replace(&mut *slot, ResultSlot::Running) {
            ResultSlot::Done(result) => {
                drop(slot);
                receive(result);
            }
            _ => *slot = ResultSlot::Awaited(Box::new(receive)),
        }
    }
}

impl<T> Promise<T> {
    pub fn task(self, queued: Awaited, work: impl FnOnce() -> T) -> impl FnOnce() {
        move || {
            let _zone = job_zone(queued);
            self.keep_with(work);
        }
    }

    fn keep_with(mut self, work: impl FnOnce() -> T) {
        self.settle(catch_unwind(AssertUnwindSafe(work)).map_err(|panic| Error::of_panic(&*panic)));
    }

    fn settle(&mut self, result: Result<T>) {
        let Some(shared) = self.0.take() else { return };
        let mut slot = lock(&shared);
        match mem::replace(&mut *slot, ResultSlot::Running) {
            ResultSlot::Awaited(receive) => {
                drop(slot);
                receive(result);
            }
            _ => *slot = ResultSlot::Done(result),
        }
    }
}

impl<T> Drop for Promise<T> {
    fn drop(&mut self) {
        if self.0.is_some() {
            self.settle(Err(cancelled()));
        }
    }
}

fn cancelled() -> Error {
    Error::Job("was cancelled because its pool shut down".into())
}
