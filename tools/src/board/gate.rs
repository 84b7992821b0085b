//! Checking the operator's PIN, and holding off whoever guesses at it.

use std::time::{Duration, Instant};

const TRIES: u32 = 5;
const LOCKED: Duration = Duration::from_secs(60);
const MAX_DOUBLINGS: u32 = 6;

#[derive(Default)]
pub struct Gate {
    /// The network's, and this computer's. A prankster in the hall cannot lock the laptop out.
    tries: [Tries; 2],
}

#[derive(Default)]
struct Tries {
    wrong: u32,
    locked_until: Option<Instant>,
}

#[derive(Debug, PartialEq)]
pub enum Denial {
    Wrong { tries_left: u32 },
    Locked { seconds: u64 },
}

impl Gate {
    /// Checks a PIN. Each lock lasts twice as long as the last, up to about an hour.
    pub fn enter(&mut self, given: &str, pin: &str, is_local: bool, now: Instant) -> Result<(), Denial> {
        let tries = &mut self.tries[usize::from(is_local)];
        if let Some(until) = tries.locked_until.filter(|&until| now < until) {
            return Err(Denial::Locked { seconds: (until - now).as_secs() + 1 });
        }
        if is_same_secret(given.trim(), pin) {
            *tries = Tries::default();
            return Ok(());
        }
        tries.wrong += 1;
        if !tries.wrong.is_multiple_of(TRIES) {
            return Err(Denial::Wrong { tries_left: TRIES - tries.wrong % TRIES });
        }
        let locked = LOCKED * (1 << (tries.wrong / TRIES - 1).min(MAX_DOUBLINGS));
        tries.locked_until = Some(now + locked);
        Err(Denial::Locked { seconds: locked.as_secs() })
    }
}

/// Compares two secrets. Its time does not tell how much of a guess was right.
pub fn is_same_secret(given: &str, secret: &str) -> bool {
    constant_time_eq::constant_time_eq(given.as_bytes(), secret.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn five_wrong_pins_lock_out_even_the_right_one_for_ever_longer_but_not_the_laptop() {
        let mut gate = Gate::default();
        let mut now = Instant::now();
        for seconds in [60, 120, 240] {
            let denials: Vec<_> = (0..5).map(|_| gate.enter("0", "123456", false, now).unwrap_err()).collect();
            assert_eq!([&denials[3], &denials[4]], [&Denial::Wrong { tries_left: 1 }, &Denial::Locked { seconds }]);
            assert!(gate.enter("123456", "123456", false, now + Duration::from_secs(seconds - 1)).is_err());
            assert!(gate.enter("123456", "123456", true, now).is_ok());
            now += Duration::from_secs(seconds);
        }
        assert_eq!(gate.enter(" 123456", "123456", false, now), Ok(()));
    }
}
