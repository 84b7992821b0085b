//! Finding rounds for the operator.

use std::collections::HashSet;

use anyhow::Result;

use super::store::{Store, StoredRound, local_time};

/// The rounds with no day that one run of a game played on one date, by its own clock.
pub struct UndatedRounds {
    /// It names the batch to the operator, and in a form.
    pub label: String,
    pub entries: Vec<StoredRound>,
}

/// Returns up to `limit` rounds, and how many match in all. A card's proof code comes first, then an exact
/// ticket, then an exact name, and then the newest. A visitor's contact is searched too, so that it can be erased.
pub fn rounds(store: &Store, search: &str, limit: usize) -> Result<(Vec<StoredRound>, usize)> {
    let wanted = fold(search);
    if wanted.is_empty() {
        return Ok((store.newest(Some(limit))?, store.count()?));
    }
    let proven: Vec<_> = store.find_by_proof(&wanted)?.into_iter().map(|entry| entry.score.id).collect();
    let has = |text: &str| fold(text).contains(&wanted);
    let contacts = store.contacts()?.into_iter().filter(|(_, contact)| has(&contact.name) || has(&contact.address));
    let by_contact: HashSet<_> = contacts.map(|(round, _)| round).collect();
    let mut found = store.newest(None)?;
    found.retain(|StoredRound { score, .. }| {
        has(&score.ticket) || has(&score.name) || proven.contains(&score.id) || by_contact.contains(&score.id)
    });
    found.sort_by_cached_key(|StoredRound { score, .. }| {
        (!proven.contains(&score.id), fold(&score.ticket) != wanted, fold(&score.name) != wanted)
    });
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
