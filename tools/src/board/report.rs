//! The client's report: the whole event on one printable page, in the brand's language.

use std::collections::BTreeMap;

use axum::response::Html;
use hohohunt_event::brand::{Brand, Difficulty, Text, Texts};
use hohohunt_event::score::{PlayDevice, Rules, YARD_EDITION};
use maud::{Markup, html};

use super::store::{StoredRound, local_time};
use super::web::{logos, page};

const WINNERS: usize = 3;
/// The hours' chart is at least this many hours wide.
const MIN_HOURS: u32 = 6;
/// The rest of a row's height is for the bar's figure.
const TALLEST_BAR_PERCENT: f32 = 72.0;

/// Some rounds, with the best first.
type Rounds<'a> = [&'a StoredRound];

/// Lays out the report. The bot's rounds and those with no day are left out.
pub fn page_of(brand: &Brand, mut entries: Vec<StoredRound>) -> Html<String> {
    entries.retain(|entry| entry.score.rules.is_none_or(|rules| rules.device != PlayDevice::Bot));
    entries.sort_by(StoredRound::rank);
    let (all, undated): (Vec<_>, Vec<_>) = entries.iter().partition(|entry| entry.day.is_some());
    let mut days = BTreeMap::<u32, Vec<_>>::new();
    for &entry in &all {
        days.entry(entry.day.unwrap_or_default()).or_default().push(entry);
    }
    let texts = &brand.texts;
    let say = |text| texts.say(text, &[]);
    let day_name = |day: &u32| texts.say(Text::EventDay, &[("day", day)]);
    let headings = [Text::ReportPlays, Text::ReportFinished, Text::ReportGifts, Text::ReportSnow].map(say);
    let body = html! {
        header {
            div { h1 { (brand.title) } p { (say(Text::ReportTitle)) @if !all.is_empty() { " · " (dates(&all)) } } }
            (logos(brand))
        }
        main {
            dl #totals {
                @for (heading, figure) in headings.iter().zip(figures(texts, &all)) { div { dt { (heading) } dd { (figure) } } }
            }
            @if !all.is_empty() {
                section #days {
                    h2 { (say(Text::ReportByDay)) }
                    table {
                        thead { tr { td {} @for heading in &headings { th { (heading) } } } }
                        @for (day, rounds) in &days {
                            tr {
                                th { (day_name(day)) " " small { (dates(rounds)) } }
                                @for figure in figures(texts, rounds) { td { (figure) } }
                            }
                        }
                    }
                }
                section #by-hour { h2 { (say(Text::ReportByHour)) } (hours(&days, day_name)) }
                section #winners {
                    h2 { (say(Text::ReportWinners)) }
                    div {
                        (winners(texts, &say(Text::ReportOverall), &all))
                        @if days.len() > 1 { @for (day, rounds) in &days { (winners(texts, &day_name(day), rounds)) } }
                    }
                }
            }
            @if !undated.is_empty() { p #undated { (texts.say(Text::ReportUndated, &[("count", &undated.len())])) } }
            button #print { (say(Text::ReportPrint)) }
        }
        script type="module" src="/report.js" {}
    };
    page(&format!("{} · {}", brand.title, say(Text::ReportTitle)), texts.language, "report", body)
}

/// Returns the plays, the finish rate, the gifts and the snow. The rate leaves out rounds whose rules are unknown.
fn figures(texts: &Texts, rounds: &Rounds) -> [String; 4] {
    let scores = || rounds.iter().map(|entry| &entry.score);
    let outcomes: Vec<_> = scores().filter_map(|score| score.is_win()).collect();
    let wins = outcomes.iter().filter(|&&is_win| is_win).count();
    let rate = match outcomes.len() {
        0 => "–".into(),
        known => format!("{:.0}\u{a0}%", (wins as f64 * 100.0 / known as f64).round()),
    };
    let litres = scores().fold(0.0, |sum, score| sum + score.effort.litres);
    let kilograms = scores().fold(0.0, |sum, score| sum + score.effort.kilograms);
    let volume = texts.numbers.write(litres / 1000.0, 1);
    let mass = if kilograms < 1000.0 {
        format!("{kilograms:.0}\u{a0}kg")
    } else {
        format!("{}\u{a0}t", texts.numbers.write(kilograms / 1000.0, 1))
    };
    let gifts: usize = scores().map(|score| score.gifts).sum();
    [rounds.len().to_string(), rate, gifts.to_string(), format!("{volume}\u{a0}m³ ({mass})")]
}

fn dates(rounds: &Rounds) -> String {
    let times = || rounds.iter().map(|entry| entry.time);
    let [first, last] = [times().min(), times().max()].map(|time| local_time(time.unwrap_or_default(), "%Y-%m-%d"));
    if first == last { first } else { format!("{first} – {last}") }
}

/// Draws a row of bars for each day. All rows have the same hours and the same scale.
fn hours(days: &BTreeMap<u32, Vec<&StoredRound>>, day_name: impl Fn(&u32) -> String) -> Markup {
    let mut plays = BTreeMap::<(u32, u32), usize>::new();
    for (&day, rounds) in days {
        for entry in rounds {
            *plays.entry((day, local_time(entry.time, "%H").parse().unwrap_or_default())).or_default() += 1;
        }
    }
    let busiest = plays.values().max().copied().unwrap_or(1);
    let first = plays.keys().map(|key| key.1).min().unwrap_or(0).min(24 - MIN_HOURS);
    let last = plays.keys().map(|key| key.1).max().unwrap_or(0).max(first + MIN_HOURS - 1);
    html! {
        @for day in days.keys() {
            figure {
                figcaption { (day_name(day)) }
                div {
                    @for hour in first..=last { (bar(hour, plays.get(&(*day, hour)).copied().unwrap_or(0), busiest)) }
                }
            }
        }
    }
}

fn bar(hour: u32, plays: usize, busiest: usize) -> Markup {
    let height = TALLEST_BAR_PERCENT * plays as f32 / busiest as f32;
    let top = format!("{}%", 100.0 - height);
    html! {
        div {
            svg {
                rect x="12%" y=(top) width="76%" height={ (height) "%" } {}
                text x="50%" y=(top) dy="-0.3em" { @if plays > 0 { (plays) } }
            }
            small { (format!("{hour:02}")) }
        }
    }
}

/// Lists the best few under each set of rules, with the most played first.
fn winners(texts: &Texts, heading: &str, rounds: &Rounds) -> Markup {
    let mut rankings = Vec::<Vec<&StoredRound>>::new();
    for &entry in rounds {
        match rankings.iter_mut().find(|ranking| ranking[0].score.rules == entry.score.rules) {
            Some(ranking) => ranking.push(entry),
            None => rankings.push(vec![entry]),
        }
    }
    rankings.sort_by_key(|ranking| std::cmp::Reverse(ranking.len()));
    html! {
        @for ranking in &rankings {
            table {
                caption { b { (heading) } " " small { (describe(texts, ranking[0].score.rules)) } }
                @for (rank, StoredRound { score, .. }) in (1..=WINNERS).zip(ranking) {
                    tr {
                        td { (rank) }
                        th { bdi { (score.name) } " " small { (score.ticket) } }
                        td { (score.gifts) "★" }
                        td { (texts.numbers.write(score.seconds, 1)) "\u{a0}s" }
                    }
                }
            }
        }
    }
}

fn describe(texts: &Texts, rules: Option<Rules>) -> String {
    let say = |text| texts.say(text, &[]);
    let Some(Rules { seconds, difficulty, device, yard }) = rules else { return say(Text::OlderYard) };
    let difficulty = match difficulty {
        Difficulty::Easy => Text::Easy,
        Difficulty::Normal => Text::Normal,
        Difficulty::Hard => Text::Hard,
    };
    let device = if device == PlayDevice::Headset { Text::Headset } else { Text::Desktop };
    let words = [difficulty, device].into_iter().chain((yard < YARD_EDITION).then_some(Text::OlderYard));
    format!("{seconds} s · {}", words.map(say).collect::<Vec<_>>().join(" · "))
}
