//! A benchmark's results, as a table or as JSON.

use serde::Serialize;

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

    pub fn with_ratio(self, ratio: f64, words: &'static str) -> Self {
        Self { ratio: Some((ratio, words)), ..self }
    }
}

impl Section {
    pub fn print(&self) {
        println!("\n{}\n", self.title);
        for Figure { label, ms, ratio, .. } in &self.figures {
            let note = ratio.map(|(ratio, words)| format!("  {ratio:.2}× {words}")).unwrap_or_default();
            println!("{label:<52}{ms:>10.4} ms{note}");
        }
    }
}
