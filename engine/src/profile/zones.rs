//! Stretches of time on any thread.

use std::cell::Cell;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use crossbeam::queue::ArrayQueue;

/// With nobody to collect them, the oldest give way.
const MAX_UNCOLLECTED: usize = 4096;

static ENDED: LazyLock<ArrayQueue<ZoneSpan>> = LazyLock::new(|| ArrayQueue::new(MAX_UNCOLLECTED));
static USED: LazyLock<ArrayQueue<Awaited>> = LazyLock::new(|| ArrayQueue::new(MAX_UNCOLLECTED));
static UNNAMED_THREADS: AtomicU32 = AtomicU32::new(1);

thread_local! {
    static THREAD: Arc<str> = thread::current().name().map_or_else(
        || format!("thread {}", UNNAMED_THREADS.fetch_add(1, Ordering::Relaxed)).into(),
        Arc::from,
    );
    static WAITED: Cell<Waited> = Cell::default();
    static IS_WAITING: Cell<bool> = Cell::default();
}

pub struct ZoneSpan {
    pub name: &'static str,
    pub thread: Arc<str>,
    pub start: Instant,
    pub length: Duration,
    /// How long a job waited for a worker.
    pub queued: Option<Duration>,
}

/// A timed stretch of work, which [`zone`] begins. It ends when it is dropped.
#[must_use = "a zone ends when it is dropped"]
pub struct Zone {
    name: &'static str,
    start: Instant,
    spawned: Option<Instant>,
    on_one_thread: PhantomData<*const ()>,
}

/// Names a stretch of this thread's time in the game's captures.
///
/// ```
/// let _zone = firn_engine::profile::zone("find paths");
/// ```
pub fn zone(name: &'static str) -> Zone {
    Zone { name, start: Instant::now(), spawned: None, on_one_thread: PhantomData }
}

/// A flood of jobs must not crowd out the frame's own zones, or fight over the queue, so most of one get none.
pub fn job_zone(Awaited { name, start: spawned, .. }: Awaited) -> Option<Zone> {
    let zone = || Zone { name, start: Instant::now(), spawned: Some(spawned), on_one_thread: PhantomData };
    (ENDED.len() < MAX_UNCOLLECTED / 2).then(zone)
}

impl Drop for Zone {
    fn drop(&mut self) {
        let name = self.name;
        let start = self.start;
        let length = self.start.elapsed();
        let queued = self.spawned.map(|spawned| start - spawned);
        // It fails only while the thread is ending.
        THREAD
            .try_with(|thread| ENDED.force_push(ZoneSpan { name, thread: thread.clone(), start, length, queued }))
            .ok();
    }
}

/// A job or a readback, from being asked for to being used.
#[derive(Clone, Copy, Debug)]
pub struct Awaited {
    pub name: &'static str,
    pub start: Instant,
    pub length: Duration,
}

impl Awaited {
    pub fn from_now(name: &'static str) -> Self {
        Self { name, start: Instant::now(), length: Duration::ZERO }
    }

    pub fn used(self) {
        if !USED.is_full() {
            USED.push(Self { length: self.start.elapsed(), ..self }).ok();
        }
    }
}

pub fn collect_results() -> Vec<Awaited> {
    (0..USED.len()).map_while(|_| USED.pop()).collect()
}

pub fn collect_spans() -> Vec<ZoneSpan> {
    (0..ENDED.len()).map_while(|_| ENDED.pop()).collect()
}

#[derive(Clone, Copy)]
pub enum Wait {
    Gpu,
    Display,
    /// With no display, it has run ahead of them. That counts as waiting for the GPU.
    Workers,
}

#[derive(Clone, Copy, Default)]
pub struct Waited {
    pub gpu: Duration,
    pub display: Duration,
    /// Drivers spin as they wait, which is not the game's work.
    pub spinning: Duration,
}

/// Times a wait. A wait within another belongs to the outer one.
pub fn waiting<T>(on: Wait, block: impl FnOnce() -> T) -> T {
    if IS_WAITING.replace(true) {
        return block();
    }
    let zone = zone(["wait for the GPU", "wait for the display", "wait for workers"][on as usize]);
    let cpu_before = cpu_time();
    let result = block();
    let mut waited = WAITED.get();
    waited.spinning += cpu_time().saturating_sub(cpu_before);
    *if matches!(on, Wait::Display) { &mut waited.display } else { &mut waited.gpu } += zone.start.elapsed();
    WAITED.set(waited);
    IS_WAITING.set(false);
    result
}

/// This thread's, since it last asked.
pub fn collect_waits() -> Waited {
    WAITED.take()
}

/// Returns how long this thread has spent on a core.
pub fn cpu_time() -> Duration {
    ThreadTime::try_now().map(|time| time.as_duration()).unwrap_or_default()
}
