//! Keeping threads from using the validation layer at the same time.
//!
//! The layer finds each device's state in one table for the whole process, with no lock. Opening or
//! closing a device changes that table, and another thread that is in any Vulkan call then crashes.

use std::sync::{Condvar, Mutex, PoisonError};
use std::thread::{self, ThreadId};

/// One entry for each turn that is being held. They are all of one thread.
static HOLDERS: Mutex<Vec<ThreadId>> = Mutex::new(Vec::new());
static RELEASED: Condvar = Condvar::new();

/// While it lives, other threads wait to open a validated device. Its own thread may open any number.
pub struct ValidationTurn(());

impl ValidationTurn {
    /// Blocks until no other thread holds a turn.
    pub fn take() -> Self {
        let this_thread = thread::current().id();
        let holders = HOLDERS.lock().unwrap_or_else(PoisonError::into_inner);
        let holders = RELEASED.wait_while(holders, |holders| holders.iter().any(|&holder| holder != this_thread));
        holders.unwrap_or_else(PoisonError::into_inner).push(this_thread);
        Self(())
    }
}

impl Drop for ValidationTurn {
    fn drop(&mut self) {
        HOLDERS.lock().unwrap_or_else(PoisonError::into_inner).pop();
        RELEASED.notify_all();
    }
}
