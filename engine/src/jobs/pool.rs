//! The queues, the workers that empty them, and how those sleep.

use std::cell::OnceCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst, fence};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::{array, iter, ptr};

use crossbeam::deque::{Injector, Steal, Stealer, Worker};
use crossbeam::utils::Backoff;

use super::{Priority, scheduling};

/// Each time that it is queued, one of its two methods is called.
pub trait Runnable: Send + Sync {
    fn run(&self);

    fn cancel(&self) {}
}

type Task = Arc<dyn Runnable>;
type ByPriority<T> = [T; 2];

pub struct WorkerPool {
    shared: ByPriority<Injector<Task>>,
    stealers: Vec<ByPriority<Stealer<Task>>>,
    closed: AtomicBool,
    sleepers: AtomicUsize,
    /// The number of workers that are awake with nothing to do. While there is one, a new task needs to wake nobody.
    searchers: AtomicUsize,
    bed: Mutex<()>,
    alarm: Condvar,
}

struct Local {
    pool: Arc<WorkerPool>,
    queues: ByPriority<Worker<Task>>,
}

thread_local!(static LOCAL: OnceCell<Local> = const { OnceCell::new() });

impl WorkerPool {
    pub fn start(workers: usize) -> (Arc<Self>, Vec<JoinHandle<()>>) {
        let queues: Vec<ByPriority<_>> = (0..workers).map(|_| array::from_fn(|_| Worker::new_lifo())).collect();
        let pool = Arc::new(Self {
            shared: Default::default(),
            stealers: queues.iter().map(|queues| queues.each_ref().map(Worker::stealer)).collect(),
            closed: AtomicBool::new(false),
            sleepers: AtomicUsize::new(0),
            searchers: AtomicUsize::new(0),
            bed: Mutex::new(()),
            alarm: Condvar::new(),
        });
        let start = |(index, queues)| {
            let pool = pool.clone();
            let work = move || {
                scheduling::never_preempt();
                LOCAL.with(|local| local.get_or_init(|| Local { pool: pool.clone(), queues }).pool.work());
            };
            thread::Builder::new().name(format!("firn-{index}")).spawn(work).expect("the system has no threads left")
        };
        let threads = queues.into_iter().enumerate().map(start).collect();
        (pool, threads)
    }

    pub fn workers(&self) -> usize {
        self.stealers.len()
    }

    pub fn push(&self, priority: Priority, task: Task) {
        self.push_all(priority, iter::once(task));
    }

    pub fn push_all(&self, priority: Priority, tasks: impl ExactSizeIterator<Item = Task>) {
        if self.workers() == 0 {
            return tasks.for_each(|task| task.run());
        }
        let count = tasks.len();
        self.with_local_queues(|local| match local {
            Some(queues) => tasks.for_each(|task| queues[priority as usize].push(task)),
            None => tasks.for_each(|task| self.shared[priority as usize].push(task)),
        });
        // Pairs with the fence in `sleep_unless`: either it sees these tasks or this sees the sleeper.
        fence(SeqCst);
        if self.closed.load(SeqCst) {
            self.cancel_queued();
        } else if count > 1 && count >= self.workers() / 2 {
            // Left to wake each other one by one, the last would start late.
            self.wake_all();
        } else {
            self.wake_searcher();
        }
    }

    fn wake_searcher(&self) {
        if self.searchers.load(SeqCst) == 0 && self.sleepers.load(SeqCst) > 0 {
            drop(lock(&self.bed));
            self.alarm.notify_one();
        }
    }

    pub fn close(&self) {
        self.closed.store(true, SeqCst);
        self.cancel_queued();
        self.wake_all();
    }

    pub fn wake_all(&self) {
        drop(lock(&self.bed));
        self.alarm.notify_all();
    }

    pub fn is_own_thread(&self) -> bool {
        self.with_local_queues(|local| local.is_some())
    }

    /// Runs tasks, or sleeps, until `done`. Whoever makes that true must call [`Self::wake_all`].
    pub fn help_until(&self, done: impl Fn() -> bool) {
        while !done() {
            if let Some(task) = self.next_task().or_else(|| self.search(&done)) {
                // Jobs catch their own panics, but dropping an unclaimed result can raise another.
                catch_unwind(AssertUnwindSafe(move || task.run())).ok();
            }
        }
    }

    /// Looks for a while, and then sleeps.
    fn search(&self, done: impl Fn() -> bool) -> Option<Task> {
        let backoff = Backoff::new();
        let mut task = None;
        self.searchers.fetch_add(1, SeqCst);
        while task.is_none() && !done() {
            if backoff.is_completed() {
                self.searchers.fetch_sub(1, SeqCst);
                self.sleep_unless(&done);
                self.searchers.fetch_add(1, SeqCst);
                backoff.reset();
            }
            backoff.snooze();
            task = self.next_task();
        }
        self.searchers.fetch_sub(1, SeqCst);
        // Tasks that were pushed meanwhile woke nobody.
        fence(SeqCst);
        if !self.is_idle() {
            self.wake_searcher();
        }
        task
    }

    fn is_idle(&self) -> bool {
        self.shared.iter().all(Injector::is_empty) && self.stealers.iter().flatten().all(Stealer::is_empty)
    }

    #[cfg(test)]
    pub fn sleepers(&self) -> usize {
        self.sleepers.load(SeqCst)
    }

    fn work(&self) {
        self.help_until(|| self.closed.load(SeqCst));
        self.cancel_queued();
    }

    fn sleep_unless(&self, done: impl Fn() -> bool) {
        let bed = lock(&self.bed);
        self.sleepers.fetch_add(1, SeqCst);
        fence(SeqCst);
        if self.is_idle() && !done() {
            drop(self.alarm.wait(bed));
        }
        self.sleepers.fetch_sub(1, SeqCst);
    }

    fn next_task(&self) -> Option<Task> {
        self.with_local_queues(|local| {
            (0..self.shared.len()).find_map(|priority| {
                let local = local.map(|queues| &queues[priority]);
                local.and_then(Worker::pop).or_else(|| self.steal(priority, local))
            })
        })
    }

    fn steal(&self, priority: usize, into: Option<&Worker<Task>>) -> Option<Task> {
        let shared = &self.shared[priority];
        let attempt = || {
            into.map_or_else(|| shared.steal(), |local| shared.steal_batch_and_pop(local))
                .or_else(|| self.stealers.iter().map(|queues| queues[priority].steal()).collect())
        };
        iter::repeat_with(attempt).find(|stolen| !stolen.is_retry()).and_then(Steal::success)
    }

    fn cancel_queued(&self) {
        while let Some(task) = self.next_task() {
            task.cancel();
        }
    }

    fn with_local_queues<R>(&self, action: impl FnOnce(Option<&ByPriority<Worker<Task>>>) -> R) -> R {
        LOCAL.with(|local| action(local.get().filter(|local| ptr::eq(&*local.pool, self)).map(|local| &local.queues)))
    }
}

/// Locks a mutex. No lock here is held across a job's own code, so a poisoned one still guards whole data.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
