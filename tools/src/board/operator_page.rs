//! The operator's page. It is plain forms, which `operator.js` sends without leaving the page.

use std::collections::BTreeMap;

use anyhow::Result;
use axum::response::Html;
use hohohunt_event::brand::Round;
use hohohunt_event::score::{Rules, YARD_EDITION};
use maud::{Markup, html};

use super::connections::network_addresses;
use super::round_row::round_row;
use super::search::{self, UndatedRounds};
use super::store::{PastRanking, Ranking, Store, local_time};
use super::web::{Board, page};
use super::{qr, stations};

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
    let cards = found.iter().map(|entry| board.store.card_of(&entry.score.id)).collect::<Result<Vec<_>>>()?;
    let contacts = board.store.count_contacts()?;
    let stations = stations::list(board);
    let rules = stations::rules_panel(board)?;
    let day = board.store.today()?.day.number;
    let past = board.store.past_rankings(day)?;
    let today = board.store.today()?;
    let shown = today.shown(&board.brand);
    let odd = board.headsets.awake().filter(|headset| shown.is_some_and(|shown| shown.rules != headset.rules));
    let body = html! {
        main #controls {
            header {
                h1 { (board.brand.title) }
                a .button href="/" target="_blank" { "TV" }
                a #report .button href="/operator/report" { "Report" }
                a #export .button href="/operator/rounds.csv" { "Export CSV" }
                form #lock method="post" action="/operator/leave" { button { "Lock" } }
            }
            p #status { "Day " (day) ". Rounds today: " (today.rounds()) ". In all: " (rounds) "." }
            (stations)
            p #no-stations .note { "No headset has been in touch yet." }
            p #stale .warning role="alert" hidden { "The board is not answering, so these states are old. The headsets play on." }
            (rules)
            @if let Some((day, _)) = &today.recalled {
                form #recalled .line .panel .warning method="post" action="/operator/show-today" {
                    span { "The TV shows day " (day) "." } button .primary { "Back to today" }
                }
            }
            @for headset in odd {
                p .warning { (headset.label) " is ranked apart from the TV's list: " (describe(headset.rules)) "." }
            }
            @if !today.rankings.is_empty() {
                ul #rankings { @for ranking in &today.rankings { (ranking_row(ranking, shown.filter(|_| today.recalled.is_none()))) } }
            }
            @if !batches.is_empty() { (without_day(&batches, day)) }
            @if !past.is_empty() { (earlier_days(&past)) }
            @if contacts > 0 || board.brand.consent.is_some() { (contacts_panel(contacts)) }
            (day_controls(day))
            details #plays .panel .stays-open { summary { "Plays per hour" } (hours) }
            details #connecting .panel .stays-open { summary { "Connect a phone, a TV or a headset" } (connecting) }
            section #rounds {
                h2 { "Rounds" }
                form #search action="/operator" {
                    input name="search" type="search" value=(search) placeholder="Ticket, name or code" aria-label="Ticket, name or proof code";
                    button .primary { "Find" }
                }
                p #found .note role="status" { (summary(search, matches)) }
                ul { @for (entry, card) in found.iter().zip(&cards) { (round_row(entry, card.as_ref(), today)) } }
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
        Some(rules) => {
            let yard = if rules.yard < YARD_EDITION { ", older yard" } else { "" };
            format!("{}, {:?}{yard}", describe_round(rules.round()), rules.device).to_lowercase()
        }
        None => "unknown rules, older yard".into(),
    }
}

pub fn describe_round(Round { seconds, difficulty }: Round) -> String {
    format!("{seconds} s, {difficulty:?}").to_lowercase()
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

fn earlier_days(rankings: &[PastRanking]) -> Markup {
    html! {
        details #earlier .panel .stays-open {
            summary { "Earlier days" }
            @for PastRanking { day, rules, rounds } in rankings {
                form .line method="post" action="/operator/show" {
                    span { b { "Day " (day) } ": " (describe(*rules)) ". " (count_of_rounds(*rounds)) }
                    input type="hidden" name="day" value=(day);
                    button name="rules" value=(serde_json::json!(rules)) { "Show on the TV" }
                }
            }
        }
    }
}

fn contacts_panel(count: usize) -> Markup {
    html! {
        details #contacts .panel .stays-open {
            summary { "Contacts: " (count) }
            .line {
                span { "To erase one, search the rounds for its name or address." }
                a .button href="/operator/contacts.csv" { "Export contacts" }
            }
            form .line method="post" action="/operator/erase-contacts" {
                span { "Every contact goes for good, and the rounds stay. Type ERASE to confirm." }
                input name="sure" size="6" required autocomplete="off" aria-label="Type ERASE";
                button .danger { "Erase all" }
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

pub fn day_menu(today: u32, selected: u32) -> Markup {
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
                span { "Every round, card and contact goes for good. Type WIPE to confirm." }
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
    let tv_key = board.store.tv_key()?;
    Ok(html! {
        @if addresses.is_empty() {
            p { "Only this computer can reach the board. Join a network, and start it with " code { "--listen 0.0.0.0" } "." }
        }
        @for address in &addresses {
            @let link = format!("https://{address}/operator");
            .line {
                img .qr src=(qr::data_url(&link)?) alt=(link);
                p {
                    "Phone: " code { (link) } br; br;
                    "A TV's own browser: " code { "http://" (address) "/?key=" (tv_key) } br; br;
                    "Headsets: " code { "--board http://" (address) " --token " (token) }
                }
            }
        }
        p { "Guests' codes lead to " code #guest-url { (board.guest_url()) } ", so their phones must be able to reach it." }
        p { "A phone warns that it does not know the board's certificate. Go on only if its SHA-256 fingerprint is:" }
        p { code #fingerprint { (board.fingerprint) } }
    })
}
