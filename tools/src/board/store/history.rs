//! The rankings of days that are over.

use anyhow::Result;
use hohohunt_event::score::Rules;

use super::{Store, StoredRound};

pub struct PastRanking {
    pub day: u32,
    pub rules: Option<Rules>,
    pub rounds: usize,
}

impl Store {
    /// Lists the rankings of the days before `today`, the latest and longest first.
    pub fn past_rankings(&self, today: u32) -> Result<Vec<PastRanking>> {
        let mut query = self.database.prepare_cached(
            "SELECT day, rules, count(*) FROM rounds WHERE day > 0 AND day < ? GROUP BY 1, 2 ORDER BY 1 DESC, 3 DESC",
        )?;
        let mut rankings = Vec::<PastRanking>::new();
        for row in query.query_map([today], |row| <(u32, String, usize)>::try_from(row))? {
            let (day, rules, rounds) = row?;
            let rules = serde_json::from_str(&rules)?;
            // Older boards wrote the same rules in other words.
            match rankings.iter_mut().find(|known| known.day == day && known.rules == rules) {
                Some(known) => known.rounds += rounds,
                None => rankings.push(PastRanking { day, rules, rounds }),
            }
        }
        Ok(rankings)
    }

    /// Returns a round's rank from 1, and how many it is ranked among. A round with no day has none.
    pub fn rank_of(&mut self, entry: &StoredRound) -> Result<Option<(usize, usize)>> {
        let Some(day) = entry.day else { return Ok(None) };
        let today = self.today()?;
        if day == today.day.number {
            let ranking = today.ranking(entry.score.rules);
            return Ok(ranking.map(|ranking| (ranking.place_of(entry) + 1, ranking.entries.len())));
        }
        let mut rivals = self.select("WHERE day = ?", [day])?;
        rivals.retain(|rival| rival.score.rules == entry.score.rules);
        Ok(Some((rivals.iter().filter(|rival| rival.rank(entry).is_lt()).count() + 1, rivals.len())))
    }
}
