//! The operator's page. It is plain forms, which `operator.js` sends without leaving the page.

use std::collections::BTreeMap;

use anyhow::Result;
use axum::response::Html;
use base64::prelude::{BASE64_STANDARD, Engine};
use hohohunt_event::score::{Rules, Score};
use maud::{Markup, html};
use qrcode::QrCode;
use qrcode::render::svg;

use super::connections::network_addresses;
use super::search::{self, UndatedRounds};
use super::store::{Ranking, Store, StoredRound, Today, local_time};
use super::web::{Board, page};

const MAX_ROWS: usize = 100;
const MAX_BATCHES: usize = 50;
const MAX_HOURS: usize = 24;

/// What came of an action.
pub enum Message {
    Done(String),
    Refused(String),
}

pub fn locked(notice: &str) -> Html<String> {
    let body = html! {
        form #enter .card method="post" action="/operator/enter" {
            h1 { "Operator" }
            label { "PIN" input name="pin" type="password" inputmode="numeric" autofocus required; }
            button .primary { "Unlock" }
            p #message .refused role="alert" { (notice) }
            p .note { "The board printed it at its first start. " code { "firn board --new-pin" } " makes another." }
        }
    };
    page("Operator", "en", "operator", body)
}

pub fn open(board: &mut Board, search: &str, message: Option<Message>) -> Result<Html<String>> {
    let (found, matches) = search::rounds(&board.store, search, MAX_ROWS)?;
    let batches = search::without_day(&board.store)?;
    let hours = hours(&board.store)?;
    let connecting = connecting(board)?;
    let rounds = board.store.count()?;
    let today = board.store.today()?;
    let day = today.day.number;
    let shown = today.shown(&board.brand);
    let awake: Vec<_> = board.headsets.awake().map(|(letters, _)| &**letters).collect();
    let odd = board.headsets.awake().filter(|(_, headset)| shown.is_some_and(|shown| shown.rules != headset.rules));
    let body = html! {
        main #controls {
            header {
                h1 { (board.brand.title) }
                a .button href="/" target="_blank" { "TV page" }
                a #export .button href="/operator/rounds.csv" { "Export CSV" }
                form #lock method="post" action="/operator/leave" { button { "Lock" } }
            }
            p #status {
                "Day " (day) ". Rounds today: " (today.rounds()) ". In all: " (rounds)
                ". Headsets in touch: " @if awake.is_empty() { "none" } @else { (awake.join(", ")) } "."
            }
            @for (letters, headset) in odd {
                p .warning { (letters) " is ranked apart from the TV's list: " (describe(headset.rules)) "." }
            }
            @if !today.rankings.is_empty() {
                ul #rankings { @for ranking in &today.rankings { (ranking_row(ranking, shown)) } }
            }
            @if !batches.is_empty() { (without_day(&batches, day)) }
            (day_controls(day))
            details #plays .panel .stays-open { summary { "Plays per hour" } (hours) }
            details #connecting .panel .stays-open { summary { "Connect a phone or a headset" } (connecting) }
            section #rounds {
                h2 { "Rounds" }
                form #search action="/operator" {
                    input name="search" type="search" value=(search) placeholder="Ticket or name" aria-label="Ticket or name";
                    button .primary { "Find" }
                }
                p #found .note role="status" { (summary(search, matches)) }
                ul { @for entry in &found { (round_row(entry, today)) } }
            }
        }
        @match message {
            Some(Message::Refused(cause)) => p #message .toast .refused role="alert" { "Nothing was changed. " (cause) },
            Some(Message::Done(text)) => p #message .toast role="status" { (text) },
            None => p #message .toast role="status" {},
        }
        script type="module" src="/operator.js" {}
    };
    Ok(page("Operator", "en", "operator", body))
}

/// Describes rules as in "75 s, easy, headset".
pub fn describe(rules: Option<Rules>) -> String {
    match rules {
        Some(Rules { seconds, difficulty, device }) => {
            format!("{seconds} s, {difficulty:?}, {device:?}").to_lowercase()
        }
        None => "unknown rules, from an older game".into(),
    }
}

fn summary(search: &str, matches: usize) -> String {
    let search = search.trim();
    match (search, matches) {
        ("", 0) => "Nobody has played yet.".into(),
        ("", ..=MAX_ROWS) => "The newest are first.".into(),
        ("", _) => format!("These are the newest {MAX_ROWS} of {matches}. Search for any other."),
        (_, 0) => format!("No ticket or name matches “{search}”."),
        (_, ..=MAX_ROWS) => format!("Found {} for “{search}”.", count_of_rounds(matches)),
        (_, _) => format!("Found {matches} rounds for “{search}”. These are the first {MAX_ROWS}."),
    }
}

fn count_of_rounds(count: usize) -> String {
    format!("{count} round{}", if count == 1 { "" } else { "s" })
}

fn ranking_row(ranking: &Ranking, shown: Option<&Ranking>) -> Markup {
    let leader = &ranking.entries[0].score;
    html! {
        li {
            p {
                b { (describe(ranking.rules)) } br;
                (count_of_rounds(ranking.entries.len())) ", led by " bdi { (leader.name) } " (" (leader.ticket) ")"
            }
            @if shown.is_some_and(|shown| shown.rules == ranking.rules) {
                span .badge { "On the TV" }
            } @else {
                form method="post" action="/operator/show" {
                    button name="rules" value=(serde_json::json!(ranking.rules)) { "Show on the TV" }
                }
            }
        }
    }
}

fn without_day(batches: &[UndatedRounds], today: u32) -> Markup {
    html! {
        details #without-day .panel .warning .stays-open {
            summary { (count_of_rounds(batches.iter().map(|batch| batch.entries.len()).sum())) " with no day" }
            p {
                "These were played before this board began, or the clocks disagree about when. They are not ranked "
                "until you give them a day. Each line has its tickets' letters, and the date by that headset's clock."
            }
            @for UndatedRounds { label, entries } in batches.iter().take(MAX_BATCHES) {
                form .line method="post" action="/operator/move" {
                    span { (label) ": " (count_of_rounds(entries.len())) }
                    (day_menu(today, today))
                    button name="batch" value=(label) { "Move" }
                }
            }
            @if batches.len() > MAX_BATCHES { p { "Search for any that are not listed." } }
        }
    }
}

fn day_menu(today: u32, selected: u32) -> Markup {
    html! {
        select name="day" aria-label="Day" {
            @for day in (1..=today).rev() { option value=(day) selected[day == selected] { "Day " (day) } }
        }
    }
}

fn day_controls(day: u32) -> Markup {
    html! {
        details #new-day .panel {
            summary { "Start a new day" }
            form .line method="post" action="/operator/new-day" {
                span { "The TV starts afresh. Earlier rounds are kept." }
                button .primary name="day" value=(day + 1) { "Start day " (day + 1) }
            }
        }
        @if day > 1 {
            details #undo-day .panel {
                summary { "Undo the start of day " (day) }
                form .line method="post" action="/operator/undo-day" {
                    span { "Day " (day - 1) " goes on, and today's rounds join it." }
                    button .primary name="day" value=(day) { "Go back to day " (day - 1) }
                }
            }
        }
        details #wipe .panel {
            summary { "Wipe the data" }
            form .line method="post" action="/operator/wipe" {
                span { "Every round goes for good. Type WIPE to confirm." }
                input name="sure" size="6" required autocomplete="off" aria-label="Type WIPE";
                button .danger { "Wipe" }
            }
        }
    }
}

fn hours(store: &Store) -> Result<Markup> {
    let mut plays = BTreeMap::<_, usize>::new();
    for (time, count) in store.plays_per_quarter_hour()? {
        *plays.entry(local_time(time, "%Y-%m-%d %H:00")).or_default() += count;
    }
    let busiest = plays.values().max().copied().unwrap_or(1);
    Ok(html! {
        table #hours {
            @for (hour, count) in plays.iter().skip(plays.len().saturating_sub(MAX_HOURS)) {
                tr { th { (hour) } td { (count) } td { progress max=(busiest) value=(count) {} } }
            }
        }
    })
}

fn connecting(board: &Board) -> Result<Markup> {
    let addresses = network_addresses(board.listening);
    let token = board.store.token()?;
    Ok(html! {
        @if addresses.is_empty() {
            p { "Only this computer can reach the board. Join a network, and start it with " code { "--listen 0.0.0.0" } "." }
        }
        @for address in &addresses {
            @let link = format!("https://{address}/operator");
            @let picture = QrCode::new(&link)?.render::<svg::Color>().build();
            .line {
                img .qr src={ "data:image/svg+xml;base64," (BASE64_STANDARD.encode(picture)) } alt=(link);
                p { "Phone: " code { (link) } br; br; "Headsets: " code { "--board http://" (address) " --token " (token) } }
            }
        }
        p { "A phone warns that it does not know the board's certificate. Go on only if its SHA-256 fingerprint is:" }
        p { code #fingerprint { (board.fingerprint) } }
    })
}

fn round_row(entry: &StoredRound, today: &Today) -> Markup {
    let Score { id, ticket, name, gifts, seconds, rules, .. } = &entry.score;
    html! {
        li {
            p {
                b .ticket { (ticket) } " " (gifts) "★ in " (format!("{seconds:.1}\u{a0}s"))
                @if let Some((place, _)) = today.find(id) { ", rank " (place + 1) }
                small {
                    @if let Some(day) = entry.day { "Day " (day) } @else { "No day" }
                    " · " (local_time(entry.time, "%a %H:%M")) " · " (describe(*rules))
                }
            }
            form .rename method="post" action="/operator/rename" {
                input type="hidden" name="id" value=(id);
                input name="name" value=(name) required autocomplete="off" aria-label="Name";
                button { "Rename" }
            }
            .actions {
                @if today.day.number > 1 || entry.day.is_none() {
                    details .move {
                        summary .button { "Move" }
                        form method="post" action="/operator/move" {
                            (day_menu(today.day.number, entry.day.unwrap_or(today.day.number)))
                            button .primary name="id" value=(id) { "Move" }
                        }
                    }
                }
                details .delete {
                    summary .button { "Delete" }
                    form method="post" action="/operator/delete" { button .danger name="id" value=(id) { "Delete for good" } }
                }
            }
        }
    }
}
