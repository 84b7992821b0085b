//! Gathering what is seen into few draws.

use std::ops::Range;

/// Returns the runs that hold the wanted stretches. The stretches lie end to end, and each is a length and whether it
/// is wanted. A gap of up to `max_bridged` is included, being cheaper than another draw.
pub(crate) fn runs(stretches: impl Iterator<Item = (u32, bool)>, max_bridged: u32) -> Vec<Range<u32>> {
    let mut runs = Vec::<Range<u32>>::new();
    let mut end = 0;
    for (len, is_wanted) in stretches {
        end += len;
        match runs.last_mut() {
            _ if !is_wanted || len == 0 => {}
            Some(run) if end - len - run.end <= max_bridged => run.end = end,
            _ => runs.push(end - len..end),
        }
    }
    runs
}
