//! What the operator can do, behind the PIN.
//!
//! Each action answers with the page, and a message that says what came of it.

use std::time::Instant;

use anyhow::Result;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, Method, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::{MethodRouter, get, post};
use axum::{Extension, Form, Router};
use cookie::{Cookie, SameSite};
use hohohunt_event::brand::{Difficulty, NumberStyle};
use hohohunt_event::messages::Command;
use serde::Deserialize;

use super::connections::RemotePeer;
use super::gate::Denial;
use super::operator_page::{self, Message};
use super::store::Store;
use super::web::{Answer, Board, Refusal, Shared};
use super::{export, names, report, search, stations};

const HOME: &str = "/operator";
const COOKIE: &str = "firn_operator";
const GONE: &str = "That round has been deleted.";

/// The fields of all the operator's forms.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Fields {
    pin: String,
    /// A round's id, or the letters of a game's tickets.
    pub id: String,
    pub name: String,
    pub command: Option<Command>,
    pub seconds: String,
    pub difficulty: Option<Difficulty>,
    pub again: bool,
    pub free_play: bool,
    pub quit: bool,
    search: String,
    /// The label of some rounds that have no day.
    batch: String,
    day: u32,
    /// The ranking's rules, as JSON.
    rules: String,
    /// The word that guards a wipe or an erasure.
    sure: String,
}

type OperatorAction = fn(&mut Board, &Fields) -> Result<Message>;

pub fn routes(board: &Shared) -> Router<Shared> {
    Router::new()
        .route(HOME, get(show))
        .route("/operator/rounds.csv", download("rounds.csv", export::rounds))
        .route("/operator/contacts.csv", download("contacts.csv", export::contacts))
        .route("/operator/report", get(show_report))
        .route("/operator/stations", get(show_stations))
        .route("/operator/order", action(stations::order))
        .route("/operator/label", action(stations::relabel))
        .route("/operator/rules", action(stations::change_rules))
        .route("/operator/allow", action(stations::allow))
        .route("/operator/renew-card", action(renew_card))
        .route("/operator/erase-contact", action(erase_contact))
        .route("/operator/erase-contacts", action(erase_contacts))
        .route("/operator/show-today", action(show_today))
        .route("/operator/rename", action(rename))
        .route("/operator/delete", action(delete))
        .route("/operator/move", action(move_to_day))
        .route("/operator/show", action(show_on_tv))
        .route("/operator/new-day", action(begin_day))
        .route("/operator/undo-day", action(undo_day))
        .route("/operator/wipe", action(wipe))
        .route("/operator/leave", post(leave))
        .route_layer(middleware::from_fn_with_state(board.clone(), require_pass))
        .route("/operator/enter", post(enter).get(Redirect::to(HOME)))
        .route("/operator/", get(Redirect::to(HOME)))
        .route_layer(middleware::from_fn(require_own_page))
        .route_layer(middleware::from_fn(require_privacy))
}

/// Another device is sent to HTTPS before it is asked for the PIN.
async fn require_privacy(Extension(peer): Extension<RemotePeer>, request: Request, next: Next) -> Answer<Response> {
    if peer.is_local || peer.is_encrypted {
        return Ok(next.run(request).await);
    }
    let host = request.headers().get(header::HOST).and_then(|host| host.to_str().ok());
    match host.filter(|_| request.method() == Method::GET) {
        Some(host) => {
            let port = if host.ends_with(']') || !host.contains(':') { ":80" } else { "" };
            Ok(Redirect::to(&format!("https://{host}{port}{HOME}")).into_response())
        }
        None => Err(Refusal(StatusCode::FORBIDDEN, "from another device, the operator page needs https://".into())),
    }
}

/// A form on another site must not act for the operator, or use up the tries.
async fn require_own_page(request: Request, next: Next) -> Answer<Response> {
    let [origin, host] = [header::ORIGIN, header::HOST].map(|name| request.headers().get(name)?.to_str().ok());
    let is_foreign = origin.is_some_and(|origin| origin.split_once("://").map(|split| split.1) != host);
    if is_foreign && request.method() == Method::POST {
        return Err(Refusal(StatusCode::FORBIDDEN, "this came from another site".into()));
    }
    Ok(next.run(request).await)
}

async fn require_pass(State(board): State<Shared>, request: Request, next: Next) -> Answer<Response> {
    if !board.lock().store.has_pass(&pass_in(request.headers()))? {
        let is_action = request.method() == Method::POST;
        let notice =
            if is_action { "Nothing was changed, since the page is locked. Unlock it and try again." } else { "" };
        return Ok((StatusCode::UNAUTHORIZED, operator_page::locked(notice)).into_response());
    }
    Ok(next.run(request).await)
}

fn pass_in(headers: &HeaderMap) -> String {
    let cookies = headers.get(header::COOKIE).and_then(|cookies| cookies.to_str().ok()).unwrap_or_default();
    let pass = Cookie::split_parse(cookies).flatten().find(|cookie| cookie.name() == COOKIE);
    pass.map(|cookie| cookie.value().to_owned()).unwrap_or_default()
}

async fn enter(
    State(board): State<Shared>,
    Extension(peer): Extension<RemotePeer>,
    Form(fields): Form<Fields>,
) -> Answer<Response> {
    let board = &mut *board.lock();
    let (status, notice) = match board.gate.enter(&fields.pin, &board.store.pin()?, peer.is_local, Instant::now()) {
        Ok(()) => {
            let cookie = Cookie::build((COOKIE, board.store.add_pass()?)).path(HOME).http_only(true);
            let cookie = cookie.same_site(SameSite::Strict).secure(peer.is_encrypted);
            return Ok(([(header::SET_COOKIE, cookie.to_string())], Redirect::to(HOME)).into_response());
        }
        Err(Denial::Wrong { tries_left }) => {
            (StatusCode::UNAUTHORIZED, format!("Wrong PIN. Tries left: {tries_left}."))
        }
        Err(Denial::Locked { seconds }) => {
            (StatusCode::TOO_MANY_REQUESTS, format!("Too many tries. Wait {seconds} s."))
        }
    };
    Ok((status, operator_page::locked(&notice)).into_response())
}

async fn leave(State(board): State<Shared>, headers: HeaderMap) -> Answer<Redirect> {
    board.lock().store.remove_pass(&pass_in(&headers))?;
    Ok(Redirect::to(HOME))
}

async fn show(State(board): State<Shared>, Form(fields): Form<Fields>) -> Answer<impl IntoResponse> {
    Ok(operator_page::open(&mut board.lock(), &fields.search, None)?)
}

async fn show_stations(State(board): State<Shared>) -> Html<String> {
    Html(stations::list(&board.lock()).into_string())
}

async fn show_report(State(board): State<Shared>) -> Answer<Html<String>> {
    let board = board.lock();
    Ok(report::page_of(&board.brand, board.store.newest(None)?))
}

fn download(name: &'static str, write: fn(&Store, NumberStyle) -> Result<Vec<u8>>) -> MethodRouter<Shared> {
    get(async move |State(board): State<Shared>| {
        let about = [
            (header::CONTENT_TYPE, "text/csv; charset=utf-8".to_owned()),
            (header::CONTENT_DISPOSITION, format!("attachment; filename={name}")),
        ];
        let board = board.lock();
        Answer::Ok((about, write(&board.store, board.brand.texts.numbers)?))
    })
}

fn action(act: OperatorAction) -> MethodRouter<Shared> {
    post(async move |State(board): State<Shared>, Form(fields): Form<Fields>| {
        let board = &mut *board.lock();
        let message = act(board, &fields)?;
        let status =
            if matches!(message, Message::Done(_)) { StatusCode::OK } else { StatusCode::UNPROCESSABLE_ENTITY };
        Answer::Ok((status, operator_page::open(board, &fields.search, Some(message))?))
    })
}

fn rename(Board { store, .. }: &mut Board, fields: &Fields) -> Result<Message> {
    let Some(entry) = store.find(&fields.id)? else { return Ok(Message::Refused(GONE.into())) };
    let name = match names::accept(&fields.name) {
        Ok(name) => name,
        Err(cause) => return Ok(Message::Refused(cause)),
    };
    store.rename(&fields.id, &name)?;
    let drawn = names::for_headset(&name);
    let note = if drawn == name { String::new() } else { format!(" Headsets show it as “{drawn}”.") };
    Ok(Message::Done(format!("{} is now “{name}”.{note}", entry.score.ticket)))
}

fn delete(Board { store, .. }: &mut Board, fields: &Fields) -> Result<Message> {
    let Some(entry) = store.find(&fields.id)? else { return Ok(Message::Refused(GONE.into())) };
    store.delete(&fields.id)?;
    Ok(Message::Done(format!("Deleted {}, “{}”.", entry.score.ticket, entry.score.name)))
}

fn move_to_day(Board { store, .. }: &mut Board, Fields { id, batch, day, .. }: &Fields) -> Result<Message> {
    if !(1..=store.today()?.day.number).contains(day) {
        return Ok(Message::Refused("There is no such day.".into()));
    }
    let entries = match store.find(id)? {
        Some(entry) => vec![entry],
        None => search::without_day(store)?
            .into_iter()
            .filter(|one| one.label == *batch)
            .flat_map(|one| one.entries)
            .collect(),
    };
    let moved = match &entries[..] {
        [] => return Ok(Message::Refused("Those rounds have been moved or deleted.".into())),
        [entry] => entry.score.ticket.clone(),
        several => format!("{} rounds", several.len()),
    };
    store.move_to_day(&entries, *day)?;
    Ok(Message::Done(format!("Moved {moved} to day {day}.")))
}

/// Puts a ranking on the TV. It is today's unless the form names a day.
fn show_on_tv(Board { store, .. }: &mut Board, fields: &Fields) -> Result<Message> {
    let today = store.today()?.day.number;
    let day = Some(fields.day).filter(|day| (1..today).contains(day));
    let played: Vec<_> = match day {
        Some(day) => store.past_rankings(today)?.iter().filter(|past| past.day == day).map(|past| past.rules).collect(),
        None => store.today()?.rankings.iter().map(|ranking| ranking.rules).collect(),
    };
    let Some(rules) = serde_json::from_str(&fields.rules).ok().filter(|rules| played.contains(rules)) else {
        return Ok(Message::Refused("No round was played under those rules that day.".into()));
    };
    store.show_on_tv(day, rules)?;
    let day = day.map(|day| format!("day {day}, ")).unwrap_or_default();
    Ok(Message::Done(format!("The TV now shows: {day}{}.", operator_page::describe(rules))))
}

fn show_today(Board { store, .. }: &mut Board, _: &Fields) -> Result<Message> {
    store.show_today()?;
    Ok(Message::Done("The TV shows today again.".into()))
}

fn renew_card(Board { store, .. }: &mut Board, fields: &Fields) -> Result<Message> {
    let Some(entry) = store.find(&fields.id)? else { return Ok(Message::Refused(GONE.into())) };
    store.renew_card(&fields.id)?;
    Ok(Message::Done(format!("{} has a new card. The old one proves nothing now.", entry.score.ticket)))
}

fn erase_contact(Board { store, .. }: &mut Board, fields: &Fields) -> Result<Message> {
    Ok(match store.erase_contacts(Some(&fields.id))? {
        0 => Message::Refused("That round has no contact.".into()),
        _ => Message::Done("The contact has been erased.".into()),
    })
}

fn erase_contacts(Board { store, .. }: &mut Board, fields: &Fields) -> Result<Message> {
    if !fields.sure.trim().eq_ignore_ascii_case("erase") {
        return Ok(Message::Refused("Type ERASE first.".into()));
    }
    store.erase_contacts(None)?;
    Ok(Message::Done("Every contact has been erased.".into()))
}

/// Begins a new day. The form names the day, so that a second click or a stale page cannot start another.
fn begin_day(Board { store, .. }: &mut Board, &Fields { day, .. }: &Fields) -> Result<Message> {
    let today = store.today()?.day.number;
    if day != today + 1 {
        return Ok(Message::Refused(format!("It is already day {today}.")));
    }
    store.begin_day(day)?;
    Ok(Message::Done(format!("Day {day} has begun.")))
}

fn undo_day(Board { store, .. }: &mut Board, &Fields { day, .. }: &Fields) -> Result<Message> {
    let today = store.today()?.day.number;
    if day != today || today == 1 {
        return Ok(Message::Refused(format!("It is already day {today}.")));
    }
    store.undo_day(day)?;
    Ok(Message::Done(format!("It is day {} again.", day - 1)))
}

fn wipe(Board { store, .. }: &mut Board, fields: &Fields) -> Result<Message> {
    if !fields.sure.trim().eq_ignore_ascii_case("wipe") {
        return Ok(Message::Refused("Type WIPE first.".into()));
    }
    store.wipe()?;
    Ok(Message::Done("Every round has been wiped.".into()))
}
