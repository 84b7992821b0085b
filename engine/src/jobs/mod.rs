//! A work-stealing pool of threads, with two priorities, continuations and parallel loops.
//!
//! ```
//! use firn_engine::jobs::{Jobs, Priority};
//!
//! let jobs = Jobs::new(2);
//! let answer = jobs.spawn(Priority::Background, || 6).then(Priority::Frame, |six| six * 7);
//! let depths = [1, 2, 3];
//! assert_eq!(jobs.map(depths.len(), |index| depths[index] * 10), [10, 20, 30]);
//! assert_eq!(answer.wait().unwrap(), 42);
//! ```

mod job;
mod parallel;
mod pool;
mod scheduling;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::thread::{self, JoinHandle};

pub use job::Job;
use pool::WorkerPool;
pub(crate) use pool::lock;

/// Workers take every waiting `Frame` job before any `Background` one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Priority {
    /// It is wanted within a frame or two.
    Frame,
    /// It is wanted some time, as loading is.
    Background,
}

/// A handle to the pool; clones share it.
///
/// Dropping the last clone lets running jobs finish and cancels those that have not started.
#[derive(Clone)]
pub struct Jobs(Arc<Workers>);

struct Workers {
    pool: Arc<WorkerPool>,
    threads: Vec<JoinHandle<()>>,
}

impl Jobs {
    /// Starts a pool. With no workers, each job runs on the spot, on the thread that spawns it.
    pub fn new(workers: usize) -> Self {
        let (pool, threads) = WorkerPool::start(workers);
        Self(Arc::new(Workers { pool, threads }))
    }

    /// Queues `work`. Dropping the returned handle does not cancel it.
    pub fn spawn<T: Send + 'static>(&self, priority: Priority, work: impl FnOnce() -> T + Send + 'static) -> Job<T> {
        let (job, state) = Job::new(&self.0.pool, priority, Some(work));
        self.0.pool.push(priority, state);
        job
    }
}

/// One worker for each core that the frame thread leaves, and at least one.
impl Default for Jobs {
    fn default() -> Self {
        Self::new(thread::available_parallelism().map_or(1, |cores| (cores.get() - 1).max(1)))
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.pool.close();
        // A job may hold the last handle, and its thread cannot wait for itself.
        for thread in self.threads.drain(..).filter(|thread| thread.thread().id() != thread::current().id()) {
            thread.join().ok();
        }
    }
}
