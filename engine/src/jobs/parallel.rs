//! Parallel loops whose bodies borrow from the caller.
#![allow(unsafe_code, reason = "lending a borrow to threads that outlive it has no safe spelling")]

use std::any::Any;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use crossbeam::utils::{Backoff, CachePadded};

use super::pool::{Runnable, lock};
use super::{Jobs, Priority};

/// A thread claims this fraction of its share of what is left. Batches so shrink, and all threads end together.
const BATCHES_PER_SHARE: usize = 6;
/// None is less than this fraction of a thread's share of the whole.
const MAX_BATCHES_PER_THREAD: usize = 256;

type Body<'a> = dyn Fn(Range<usize>) + Sync + 'a;

struct Loop {
    body: LentBody,
    count: usize,
    threads: usize,
    next: CachePadded<AtomicUsize>,
    done: CachePadded<AtomicUsize>,
    panic: Mutex<Option<Box<dyn Any + Send>>>,
    finished: Condvar,
}

struct LentBody(*const Body<'static>);

// SAFETY: it stands for a shared reference to a `Sync` closure.
unsafe impl Send for LentBody {}
// SAFETY: as above.
unsafe impl Sync for LentBody {}

/// Room for a loop's results.
struct Slots<R>(*mut R);

// SAFETY: each slot is written by one thread, and the results may move between threads.
unsafe impl<R: Send> Sync for Slots<R> {}

impl<R> Slots<R> {
    fn at(&self, index: usize) -> *mut R {
        self.0.wrapping_add(index)
    }
}

impl Jobs {
    /// Calls `body` for each index below `count`, on the workers and this thread, and returns
    /// the results in order. If `body` panics, the panic continues here once the loop has ended.
    pub fn map<R: Send>(&self, count: usize, body: impl Fn(usize) -> R + Sync) -> Vec<R> {
        let mut results: Vec<R> = Vec::with_capacity(count);
        let slots = Slots(results.as_mut_ptr());
        self.run_batches(count, &|batch| {
            for index in batch {
                // SAFETY: there is room for `count`, and each index is in exactly one batch.
                unsafe { slots.at(index).write(body(index)) };
            }
        });
        // SAFETY: no batch panicked, so every slot has been written. After a panic the results are leaked.
        unsafe { results.set_len(count) };
        results
    }

    fn run_batches(&self, count: usize, body: &Body<'_>) {
        let helpers = self.0.pool.workers().min(count.saturating_sub(1));
        if helpers == 0 {
            return body(0..count);
        }
        // SAFETY: this changes only a lifetime. `Loop::run` says why the pointer is never used late.
        let body = LentBody(unsafe { std::mem::transmute::<*const Body<'_>, *const Body<'static>>(body) });
        let shared = Arc::new(Loop {
            body,
            count,
            threads: helpers + 1,
            next: Default::default(),
            done: Default::default(),
            panic: Mutex::default(),
            finished: Condvar::new(),
        });
        self.0.pool.push_all(Priority::Frame, (0..helpers).map(|_| shared.clone() as _));
        shared.run();
        // The last batches are short, so they will often have ended before this thread could fall asleep.
        let backoff = Backoff::new();
        while !shared.is_done() && !backoff.is_completed() {
            backoff.snooze();
        }
        let ended = shared.finished.wait_while(lock(&shared.panic), |_| !shared.is_done());
        let panic = ended.unwrap_or_else(PoisonError::into_inner).take();
        if let Some(panic) = panic {
            resume_unwind(panic);
        }
    }
}

impl Loop {
    fn is_done(&self) -> bool {
        self.done.load(Ordering::Acquire) == self.count
    }

    fn claim(&self) -> Option<Range<usize>> {
        let least = self.count.div_ceil(self.threads * MAX_BATCHES_PER_THREAD);
        let left = self.count.saturating_sub(self.next.load(Ordering::Relaxed));
        let len = (left / (self.threads * BATCHES_PER_SHARE)).max(least);
        let start = self.next.fetch_add(len, Ordering::Relaxed);
        (start < self.count).then(|| start..self.count.min(start + len))
    }
}

impl Runnable for Loop {
    fn run(&self) {
        let mut done = 0;
        while let Some(batch) = self.claim() {
            done += batch.len();
            // SAFETY: `run_batches` holds the borrow until every index is counted done, and these are not yet.
            if let Err(panic) = catch_unwind(AssertUnwindSafe(|| unsafe { (*self.body.0)(batch) })) {
                // A second panic is leaked, because dropping it could unwind past the caller's wait.
                std::mem::forget(lock(&self.panic).replace(panic));
            }
        }
        if done > 0 && self.done.fetch_add(done, Ordering::AcqRel) + done == self.count {
            // The caller is then either asleep, or yet to look.
            drop(lock(&self.panic));
            self.finished.notify_one();
        }
    }
}
