use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Barrier, Mutex, mpsc};
use std::thread;

use super::Priority::{Background, Frame};
use super::{Job, Jobs};

/// Keeps a worker busy until the returned sender is dropped.
fn occupy(jobs: &Jobs) -> (Job<()>, mpsc::Sender<()>) {
    let (started, has_started) = mpsc::channel();
    let (release, released) = mpsc::channel();
    let job = jobs.spawn(Frame, move || {
        started.send(()).unwrap();
        released.recv().unwrap_err();
    });
    has_started.recv().unwrap();
    (job, release)
}

#[test]
fn results_and_continuations_arrive_with_any_number_of_workers() {
    for workers in [0, 1, 4] {
        let jobs = Jobs::new(workers);
        let all: Vec<_> = (0..2000u64).map(|n| jobs.spawn(Background, move || n).then(Frame, |n| n * 2)).collect();
        assert_eq!(all.into_iter().map(|job| job.wait().unwrap()).sum::<u64>(), 1999 * 2000);
    }
}

#[test]
fn waiting_races_with_finishing_and_loses_nothing() {
    let jobs = Jobs::new(2);
    for n in 0..20_000 {
        assert_eq!(jobs.spawn(Frame, move || n).wait().unwrap(), n);
    }
}

#[test]
fn no_workers_means_on_the_spot() {
    let job = Jobs::new(0).spawn(Background, || thread::current().id());
    assert!(job.is_done());
    assert_eq!(job.wait().unwrap(), thread::current().id());
}

#[test]
fn frame_jobs_overtake_background_jobs() {
    let jobs = Jobs::new(1);
    let (_, release) = occupy(&jobs);
    let order = Arc::new(Mutex::new(Vec::new()));
    let queued = [Background, Frame, Background, Frame].map(|priority| {
        let order = order.clone();
        jobs.spawn(priority, move || order.lock().unwrap().push(priority))
    });
    drop(release);
    for job in queued {
        job.wait().unwrap();
    }
    assert_eq!(*order.lock().unwrap(), [Frame, Frame, Background, Background]);
}

#[test]
fn an_idle_worker_steals_from_a_busy_one() {
    let jobs = Jobs::new(2);
    let inner = jobs.clone();
    let parent = jobs.spawn(Frame, move || {
        // The child lands on this worker's own deque, and this worker blocks until it has run.
        let meeting = Arc::new(Barrier::new(2));
        let other = meeting.clone();
        let child = inner.spawn(Frame, move || (other.wait(), thread::current().id()).1);
        meeting.wait();
        (thread::current().id(), child.wait().unwrap())
    });
    let (parent, child) = parent.wait().unwrap();
    assert_ne!(parent, child);
}

#[test]
fn a_lone_worker_can_wait_for_its_own_children() {
    let jobs = Jobs::new(1);
    let inner = jobs.clone();
    assert_eq!(jobs.spawn(Frame, move || inner.spawn(Background, || 5).wait().unwrap()).wait().unwrap(), 5);
}

#[test]
fn loops_borrow_nest_and_keep_order() {
    for workers in [0, 3] {
        let jobs = Jobs::new(workers);
        let weights: Vec<usize> = (0..101).collect();
        let sums = jobs.map(37, |row| jobs.map(weights.len(), |column| weights[column] * row).iter().sum::<usize>());
        assert_eq!(sums, (0..37).map(|row| 5050 * row).collect::<Vec<_>>());
        assert!(jobs.map(0, |index| index).is_empty());
    }
}

#[test]
fn a_loop_runs_on_several_threads_at_once() {
    let meeting = Barrier::new(3);
    let leaders = Jobs::new(2).map(3, |_| meeting.wait().is_leader());
    assert_eq!(leaders.iter().filter(|&&leader| leader).count(), 1);
}

#[test]
fn a_panic_reaches_its_owner_and_the_pool_lives() {
    for workers in [0, 1] {
        let jobs = Jobs::new(workers);
        let failed = jobs.spawn(Frame, || -> u32 { panic!("thin ice {}", 7) }).then(Frame, |n| n + 1);
        assert_eq!(failed.wait().unwrap_err().to_string(), "a job panicked: thin ice 7");
        let in_loop = catch_unwind(AssertUnwindSafe(|| jobs.map(50, |index| assert!(index != 31, "crevasse"))));
        assert_eq!(in_loop.unwrap_err().downcast_ref(), Some(&"crevasse"));
        assert_eq!(jobs.spawn(Frame, || 1).wait().unwrap(), 1);
    }
}

#[test]
fn idle_workers_sleep_and_wake() {
    let jobs = Jobs::new(3);
    for round in 0..3 {
        while jobs.0.pool.sleepers() < 3 {
            thread::yield_now();
        }
        assert_eq!(jobs.spawn(Background, move || round).wait().unwrap(), round);
    }
}

#[test]
fn shutdown_finishes_running_jobs_and_cancels_queued_ones() {
    let jobs = Jobs::new(1);
    let (running, release) = occupy(&jobs);
    let queued = jobs.spawn(Frame, || ());
    let closing = thread::spawn(move || drop(jobs));
    assert!(queued.wait().unwrap_err().to_string().contains("cancelled"));
    drop(release);
    closing.join().unwrap();
    assert!(running.is_done());
    assert!(running.then(Frame, |()| ()).wait().unwrap_err().to_string().contains("cancelled"));
}

#[test]
fn a_job_may_drop_the_last_handle() {
    let jobs = Jobs::new(2);
    let last = jobs.clone();
    let (go, wait_for_go) = mpsc::channel();
    let (started, has_started) = mpsc::channel();
    let job = jobs.spawn(Frame, move || {
        started.send(()).unwrap();
        wait_for_go.recv().map(|()| drop(last)).is_ok()
    });
    has_started.recv().unwrap();
    drop(jobs);
    go.send(()).unwrap();
    assert!(job.wait().unwrap());
}

#[cfg(target_os = "linux")]
#[test]
fn a_worker_is_scheduled_as_a_batch_thread_and_its_owner_is_not() {
    const POLICY_FIELD: usize = 38;
    let policy = || {
        let status = std::fs::read_to_string("/proc/thread-self/stat").unwrap();
        status.rsplit(") ").next().unwrap().split(' ').nth(POLICY_FIELD).unwrap().parse::<i32>().unwrap()
    };
    let before = policy();
    assert_eq!(Jobs::new(1).spawn(Frame, policy).wait().unwrap(), libc::SCHED_BATCH);
    assert_eq!(policy(), before);
}
