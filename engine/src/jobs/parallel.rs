//! Parallel loops whose bodies borrow from the caller.
#![allow(unsafe_code, reason = "lending a borrow to threads that outlive it has no safe spelling")]

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use super::pool::lock;
use super::{Jobs, Priority};

/// This is enough to even out unequal items, and few enough that claiming them costs nothing.
const BATCHES_PER_THREAD: usize = 24;

type Body<'a> = dyn Fn(usize) + Sync + 'a;

struct Loop {
    body: LentBody,
    batches: usize,
    next: AtomicUsize,
    progress: Mutex<Progress>,
    finished: Condvar,
}

#[derive(Default)]
struct Progress {
    batches_done: usize,
    panic: Option<Box<dyn Any + Send>>,
}

struct LentBody(*const Body<'static>);

// SAFETY: it stands for a shared reference to a `Sync` closure.
unsafe impl Send for LentBody {}
// SAFETY: as above.
unsafe impl Sync for LentBody {}

impl Jobs {
    /// Calls `body` for each index below `count`, on the workers and this thread, and returns
    /// the results in order. If `body` panics, the panic continues here once the loop has ended.
    pub fn map<R: Send>(&self, count: usize, body: impl Fn(usize) -> R + Sync) -> Vec<R> {
        let batch_len = count.div_ceil((self.0.pool.workers() + 1) * BATCHES_PER_THREAD).max(1);
        let results: Vec<Mutex<Vec<R>>> = (0..count.div_ceil(batch_len)).map(|_| Mutex::default()).collect();
        self.run_batches(results.len(), &|batch| {
            let done = (batch * batch_len..count.min((batch + 1) * batch_len)).map(&body).collect();
            *lock(&results[batch]) = done;
        });
        let mut all = Vec::with_capacity(count);
        for batch in results.iter() {
            all.append(&mut lock(batch));
        }
        all
    }

    fn run_batches(&self, batches: usize, body: &Body<'_>) {
        // SAFETY: this changes only a lifetime. `Loop::work` says why the pointer is never used late.
        let body = LentBody(unsafe { std::mem::transmute::<*const Body<'_>, *const Body<'static>>(body) });
        let shared =
            Arc::new(Loop { body, batches, next: 0.into(), progress: Mutex::default(), finished: Condvar::new() });
        for _ in 0..self.0.pool.workers().min(batches.saturating_sub(1)) {
            let shared = shared.clone();
            self.0.pool.push(Priority::Frame, Box::new(move || shared.work()));
        }
        shared.work();
        let ended = shared.finished.wait_while(lock(&shared.progress), |progress| progress.batches_done < batches);
        let panic = ended.unwrap_or_else(PoisonError::into_inner).panic.take();
        if let Some(panic) = panic {
            resume_unwind(panic);
        }
    }
}

impl Loop {
    fn work(&self) {
        loop {
            let batch = self.next.fetch_add(1, Ordering::Relaxed);
            if batch >= self.batches {
                return;
            }
            // SAFETY: `run_batches` holds the borrow until every batch is counted done, and this one is not yet.
            let outcome = catch_unwind(AssertUnwindSafe(|| unsafe { (*self.body.0)(batch) }));
            let mut progress = lock(&self.progress);
            // A second panic is leaked, because dropping it could unwind past the caller's wait.
            std::mem::forget(outcome.err().and_then(|panic| progress.panic.replace(panic)));
            progress.batches_done += 1;
            if progress.batches_done == self.batches {
                self.finished.notify_one();
            }
        }
    }
}
