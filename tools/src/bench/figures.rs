//! A benchmark's results, as a table or as JSON.

use std::time::Duration;

use serde::Serialize;
use statrs::statistics::{Data, Median};

use super::WARM_UP_ROUNDS;
use super::stopwatch::Cost;

#[derive(Serialize)]
pub struct Section {
    pub title: String,
    pub figures: Vec<Figure>,
}

#[derive(Serialize)]
pub struct Figure {
    /// This is its name for scripts, which stays the same.
    pub key: String,
    pub label: String,
    pub ms: f64,
    /// A ratio to another figure, with the words that follow it.
    pub ratio: Option<(f64, &'static str)>,
}

impl Figure {
    pub fn new(key: &str, label: impl Into<String>, ms: f64) -> Self {
        Self { key: key.into(), label: label.into(), ms, ratio: None }
    }

    /// Adds how many times as long as another figure it is.
    pub fn against(self, other_ms: f64) -> Self {
        Self { ratio: Some((self.ms / other_ms, "as long")), ..self }
    }
}

impl Section {
    pub fn print(&self) {
        println!("\n{}\n", self.title);
        for Figure { label, ms, ratio, .. } in &self.figures {
            let note = ratio.map(|(ratio, words)| format!("  {ratio:.2}× {words}")).unwrap_or_default();
            println!("{label:<60}{ms:>10.4} ms{note}");
        }
    }
}

/// Every timed round's costs for one kind of work.
#[derive(Default)]
pub struct Costs(pub Vec<Cost>);

impl Costs {
    pub fn median_ms(&self, part: impl Fn(Cost) -> Duration) -> f64 {
        let timed = self.0.iter().skip(WARM_UP_ROUNDS as usize).map(|&cost| part(cost).as_secs_f64() * 1e3);
        Data::new(timed.collect::<Vec<_>>()).median()
    }

    pub fn all_in(&self, key: &str, label: impl Into<String>) -> Figure {
        Figure::new(key, label, self.median_ms(Cost::all_in))
    }

    /// Returns the figures that an all-in one is made of.
    pub fn parts(&self, key: &str) -> [Figure; 3] {
        [
            Figure::new(&format!("{key}_gpu"), "  The GPU's passes", self.median_ms(|cost| cost.gpu)),
            Figure::new(&format!("{key}_readback"), "  Reading back for queries", self.median_ms(|cost| cost.readback)),
            Figure::new(&format!("{key}_cpu"), "  The frame thread", self.median_ms(|cost| cost.cpu)),
        ]
    }
}
