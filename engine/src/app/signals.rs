//! Ctrl-C, a request to terminate and a closed terminal, held back until the game has saved.
#![allow(unsafe_code, reason = "only the system says whether a signal is ignored, or that a console is closing")]

use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

use crate::error::{Error, Result};

#[cfg(unix)]
const ENDING_SIGNALS: &[c_int] = &[SIGINT, SIGTERM, signal_hook::consts::SIGHUP];
#[cfg(not(unix))]
const ENDING_SIGNALS: &[c_int] = &[SIGINT, SIGTERM];

/// While it lives, a signal that would end the program is only noted.
pub struct Signals {
    /// The number of the last one that came, or 0.
    caught: Arc<AtomicUsize>,
    is_dropped: Arc<AtomicBool>,
}

impl Signals {
    pub fn catch() -> Result<Self> {
        let signals = Self { caught: Arc::default(), is_dropped: Arc::default() };
        // Android ends an activity through its life cycle, and may start another in the same process.
        if cfg!(target_os = "android") {
            return Ok(signals);
        }
        for &signal in ENDING_SIGNALS.iter().filter(|&&signal| !is_ignored(signal)) {
            flag::register_conditional_default(signal, signals.is_dropped.clone())
                .and_then(|_| flag::register_usize(signal, signals.caught.clone(), signal as usize))
                .map_err(|cause| Error::Invalid(format!("cannot catch signal {signal}: {cause}")))?;
        }
        #[cfg(windows)]
        catch_closing_console();
        Ok(signals)
    }

    pub fn has_one_come(&self) -> bool {
        self.caught.load(Ordering::Relaxed) != 0
    }

    /// If a signal has come, ends the program by it, so that a shell sees that it was interrupted.
    pub fn obey(&self) {
        if self.has_one_come() {
            low_level::emulate_default_handler(self.caught.load(Ordering::Relaxed) as c_int).ok();
        }
    }
}

impl Drop for Signals {
    fn drop(&mut self) {
        self.is_dropped.store(true, Ordering::Relaxed);
    }
}

/// Returns whether a signal is ignored. `nohup` starts a program with a signal ignored, and it must stay so.
#[cfg(unix)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeroes is a valid `sigaction`, and with no new action the call only reads the present one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
fn is_ignored(_: c_int) -> bool {
    false
}

/// Makes the closing of the program's console a request to terminate. Windows ends the program as soon as the handler
/// returns, so it never does, which gives the game five seconds to save.
#[cfg(windows)]
fn catch_closing_console() {
    use windows_sys::Win32::Foundation::{BOOL, FALSE, TRUE};
    use windows_sys::Win32::System::Console::{CTRL_CLOSE_EVENT, SetConsoleCtrlHandler};

    extern "system" fn handle(event: u32) -> BOOL {
        if event != CTRL_CLOSE_EVENT || low_level::raise(SIGTERM).is_err() {
            return FALSE;
        }
        loop {
            std::thread::park();
        }
    }
    // SAFETY: the handler is a plain function, which Windows runs on a thread of its own.
    unsafe { SetConsoleCtrlHandler(Some(handle), TRUE) };
}
