//! The board's own clock, by which days begin.

use std::time::{Duration, Instant, SystemTime};

/// It follows the computer's clock, but runs straight on when that is put back.
pub struct BoardClock {
    reading: Duration,
    read_at: Instant,
}

/// One instant, in seconds since 1970.
#[derive(Clone, Copy)]
pub struct Now {
    /// The time by the board's clock.
    pub moment: u64,
    /// By the computer's, which is never ahead of the board's.
    pub time: u64,
}

impl BoardClock {
    pub fn resuming_from(moment: u64) -> Self {
        Self { reading: Duration::from_secs(moment), read_at: Instant::now() }
    }

    pub fn now(&mut self) -> Now {
        let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let since = self.read_at.elapsed();
        self.reading = time.max(self.reading + since);
        self.read_at += since;
        Now { moment: self.reading.as_secs(), time: time.as_secs() }
    }
}
