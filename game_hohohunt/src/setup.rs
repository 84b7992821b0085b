//! What a replay must hold besides its seed. The player's height is in its head poses.

use chrono::Datelike;
use firn_engine::{Error, Result};
use hohohunt_event::messages::Allowed;
use hohohunt_event::records::ADVENT_DAYS;
use hohohunt_event::score::Rules;
use serde::{Deserialize, Serialize};

use crate::play::ModeKind;

/// No brand's round is longer.
const MAX_ROUND_SECONDS: f32 = 600.0;

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RoundSetup {
    /// Every new player starts in this mode.
    pub mode: ModeKind,
    /// The first that is played, from 1.
    pub advent_day: u32,
    /// The calendar starts again after this day. With none, all its days are open.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_day: Option<u32>,
    pub rules: Rules,
    /// What visitors may do, if each gets one round.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub queue: Option<Allowed>,
}

/// Returns the last day of the calendar that is open on a date. Outside December, there is none.
pub fn calendar_day(date: impl Datelike) -> Option<u32> {
    (date.month() == 12).then(|| date.day().min(ADVENT_DAYS))
}

impl RoundSetup {
    pub fn parse(json: &str) -> Result<Self> {
        let invalid = |cause: String| Error::Invalid(format!("the replay's setup: {cause}"));
        let setup: Self = serde_json::from_str(json).map_err(|cause| invalid(cause.to_string()))?;
        if ![Some(setup.advent_day), setup.last_day].iter().flatten().all(|day| (1..=ADVENT_DAYS).contains(day)) {
            return Err(invalid(format!("its advent day must be 1 to {ADVENT_DAYS}")));
        }
        if !(1.0..=MAX_ROUND_SECONDS).contains(&setup.rules.seconds) {
            return Err(invalid(format!("its round must last 1 to {MAX_ROUND_SECONDS} s")));
        }
        Ok(setup)
    }
}
