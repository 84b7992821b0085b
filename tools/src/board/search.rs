//! Finding rounds for the operator.

use anyhow::Result;

use super::store::{Store, StoredRound, local_time};

/// The rounds with no day that one run of a game played on one date, by its own clock.
pub struct UndatedRounds {
    /// It names the batch to the operator, and in a form.
    pub label: String,
    pub entries: Vec<StoredRound>,
}

/// Returns up to `limit` rounds, and how many match in all. An exact ticket comes first, then an exact name,
/// and then the newest.
pub fn rounds(store: &Store, search: &str, limit: usize) -> Result<(Vec<StoredRound>, usize)> {
    let wanted = fold(search);
    if wanted.is_empty() {
        return Ok((store.newest(Some(limit))?, store.count()?));
    }
    let mut found = store.newest(None)?;
    found.retain(|entry| fold(&entry.score.ticket).contains(&wanted) || fold(&entry.score.name).contains(&wanted));
    found.sort_by_cached_key(|entry| (fold(&entry.score.ticket) != wanted, fold(&entry.score.name) != wanted));
    let matches = found.len();
    found.truncate(limit);
    Ok((found, matches))
}

/// Groups the rounds that have no day, with those that came last first.
pub fn without_day(store: &Store) -> Result<Vec<UndatedRounds>> {
    let mut batches = Vec::<UndatedRounds>::new();
    for entry in store.without_day()? {
        let letters = entry.score.ticket.split('-').next().unwrap_or_default();
        let label = format!("{letters} {}", local_time(entry.time, "%a %-d %b %Y"));
        match batches.iter_mut().rfind(|batch| batch.label == label) {
            Some(batch) => batch.entries.push(entry),
            None => batches.push(UndatedRounds { label, entries: vec![entry] }),
        }
    }
    Ok(batches)
}

/// Drops case, accents, spaces and dashes.
fn fold(text: &str) -> String {
    deunicode::deunicode(text).to_lowercase().replace([' ', '-'], "")
}
