//! The operator's page. It is plain forms, with no script.

use std::collections::BTreeMap;

use axum::response::Html;
use game_hohohunt::score::{MOST_NAME_LETTERS, Score};
use maud::{Markup, html};

use super::store::Entry;
use super::web::{Board, page};

const MOST_ROWS: usize = 300;
const MOST_HOURS: usize = 24;

pub fn locked(notice: &str) -> Html<String> {
    let body = html! {
        form #enter method="post" action="/operator/enter" {
            h1 { "Operator" }
            label { "The PIN that " code { "firn board" } " printed" input name="pin" type="password" inputmode="numeric" autofocus required; }
            button { "Unlock" }
            p role="alert" { (notice) }
        }
    };
    page("Operator", "en", "desk", body)
}

pub fn open(Board { store, brand, headsets, .. }: &Board, search: &str) -> anyhow::Result<Html<String>> {
    let (entries, day) = (store.since_day(0)?, store.day()?);
    let awake: Vec<_> = headsets.awake().map(|(headset, _)| headset).collect();
    let wanted = search.trim().to_lowercase();
    let is_wanted =
        |Score { name, ticket, .. }: &Score| [name, ticket].iter().any(|text| text.to_lowercase().contains(&wanted));
    let found: Vec<_> = entries.iter().filter(|entry| is_wanted(&entry.played.round)).collect();
    let body = html! {
        header {
            h1 { (brand.title) }
            a href="/" target="_blank" { "Open the TV page" }
            form method="post" action="/operator/leave" { button { "Lock" } }
        }
        p #status {
            "Day " (day) ". Rounds today: " (entries.iter().filter(|entry| entry.day == day).count()) ". In all: " (entries.len())
            ". Headsets in touch: " @if awake.is_empty() { "none" } @else { (awake.join(", ")) } "."
        }
        nav {
            a #export .button href="/operator/rounds.csv" { "Export CSV" }
            details #new-day {
                summary { "Start a new day" }
                form method="post" action="/operator/new-day" { "The TV starts afresh. Earlier rounds are kept. " button { "Start day " (day + 1) } }
            }
            details #wipe {
                summary { "Wipe the data" }
                form method="post" action="/operator/wipe" {
                    label { "Every round goes for good. Type WIPE " input name="sure" required pattern="[Ww][Ii][Pp][Ee]"; }
                    button .danger { "Wipe" }
                }
            }
        }
        h2 { "Plays per hour" }
        (hours(&entries))
        h2 { "Rounds" }
        form #search { input name="search" value=(search) placeholder="Ticket or name" aria-label="Ticket or name"; button { "Find" } }
        table #rounds {
            thead { tr { @for title in ["Time", "Day", "Ticket", "Gifts", "Seconds", "Name", ""] { th { (title) } } } }
            tbody { @for entry in found.iter().take(MOST_ROWS) { (row(entry)) } }
        }
        @if found.len() > MOST_ROWS { p { "These are the newest " (MOST_ROWS) " of " (found.len()) ". Search for any other." } }
    };
    Ok(page("Operator", "en", "desk", body))
}

fn hours(entries: &[Entry]) -> Markup {
    let mut plays = BTreeMap::<_, usize>::new();
    entries.iter().for_each(|entry| *plays.entry(entry.local_time("%Y-%m-%d %H:00")).or_default() += 1);
    let most = plays.values().max().copied().unwrap_or(1);
    html! {
        table #hours {
            @for (hour, count) in plays.iter().skip(plays.len().saturating_sub(MOST_HOURS)) {
                tr { th { (hour) } td { (count) } td { progress max=(most) value=(count) {} } }
            }
        }
    }
}

fn row(entry: &Entry) -> Markup {
    let Score { id, ticket, name, gifts, seconds, .. } = &entry.played.round;
    html! {
        tr {
            td { (entry.local_time("%a %H:%M")) }
            td { (entry.day) }
            td { (ticket) }
            td { (gifts) }
            td { (format!("{seconds:.1}")) }
            td {
                form .rename method="post" action="/operator/rename" {
                    input type="hidden" name="id" value=(id);
                    input name="name" value=(name) required maxlength=(MOST_NAME_LETTERS) aria-label="Name";
                    button { "Rename" }
                }
            }
            td {
                details .delete {
                    summary { "Delete" }
                    form method="post" action="/operator/delete" { button .danger name="id" value=(id) { "Delete for good" } }
                }
            }
        }
    }
}
