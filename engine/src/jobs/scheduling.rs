//! How the system schedules a worker.
#![allow(unsafe_code, reason = "the standard library cannot set a thread's policy")]

/// Keeps this thread from interrupting another when it wakes. Linux often wakes a worker on the frame thread's own
/// core, and would stop the frame for the whole of the job.
#[cfg(target_os = "linux")]
pub fn never_preempt() {
    let priority = libc::sched_param { sched_priority: 0 };
    // SAFETY: it changes only this thread's policy. If that is refused, the thread goes on as it was.
    unsafe { libc::pthread_setschedparam(libc::pthread_self(), libc::SCHED_BATCH, &priority) };
}

#[cfg(not(target_os = "linux"))]
pub fn never_preempt() {}
