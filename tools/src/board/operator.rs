//! What the operator can do, behind the PIN.
//!
//! Each action answers with the page, and a message that says what came of it.

use std::time::Instant;

use anyhow::Result;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, Method, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{MethodRouter, get, post};
use axum::{Extension, Form, Router};
use cookie::{Cookie, SameSite};
use serde::Deserialize;

use super::connections::RemotePeer;
use super::gate::Denial;
use super::operator_page::{self, Message};
use super::store::Store;
use super::web::{Answer, Refusal, Shared};
use super::{export, names, search};

const HOME: &str = "/operator";
const COOKIE: &str = "firn_operator";
const GONE: &str = "That round has been deleted.";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields {
    pin: String,
    id: String,
    name: String,
    search: String,
    /// The label of some rounds that have no day.
    batch: String,
    day: u32,
    /// The ranking's rules, as JSON.
    rules: String,
    /// The word that guards a wipe.
    sure: String,
}

type OperatorAction = fn(&mut Store, &Fields) -> Result<Message>;

pub fn routes(board: &Shared) -> Router<Shared> {
    Router::new()
        .route(HOME, get(show))
        .route("/operator/rounds.csv", get(download))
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

async fn download(State(board): State<Shared>) -> Answer<impl IntoResponse> {
    let about = [
        (header::CONTENT_TYPE, "text/csv; charset=utf-8"),
        (header::CONTENT_DISPOSITION, "attachment; filename=rounds.csv"),
    ];
    Ok((about, export::csv(board.lock().store.newest(None)?)?))
}

fn action(act: OperatorAction) -> MethodRouter<Shared> {
    post(async move |State(board): State<Shared>, Form(fields): Form<Fields>| {
        let board = &mut *board.lock();
        let message = act(&mut board.store, &fields)?;
        let status =
            if matches!(message, Message::Done(_)) { StatusCode::OK } else { StatusCode::UNPROCESSABLE_ENTITY };
        Answer::Ok((status, operator_page::open(board, &fields.search, Some(message))?))
    })
}

fn rename(store: &mut Store, fields: &Fields) -> Result<Message> {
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

fn delete(store: &mut Store, fields: &Fields) -> Result<Message> {
    let Some(entry) = store.find(&fields.id)? else { return Ok(Message::Refused(GONE.into())) };
    store.delete(&fields.id)?;
    Ok(Message::Done(format!("Deleted {}, “{}”.", entry.score.ticket, entry.score.name)))
}

fn move_to_day(store: &mut Store, Fields { id, batch, day, .. }: &Fields) -> Result<Message> {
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

fn show_on_tv(store: &mut Store, fields: &Fields) -> Result<Message> {
    let today = store.today()?;
    let Some(rules) = serde_json::from_str(&fields.rules).ok().filter(|&rules| today.ranking(rules).is_some()) else {
        return Ok(Message::Refused("No round has been played under those rules today.".into()));
    };
    store.show_on_tv(rules)?;
    Ok(Message::Done(format!("The TV now shows: {}.", operator_page::describe(rules))))
}

/// Begins a new day. The form names the day, so that a second click or a stale page cannot start another.
fn begin_day(store: &mut Store, &Fields { day, .. }: &Fields) -> Result<Message> {
    let today = store.today()?.day.number;
    if day != today + 1 {
        return Ok(Message::Refused(format!("It is already day {today}.")));
    }
    store.begin_day(day)?;
    Ok(Message::Done(format!("Day {day} has begun.")))
}

fn undo_day(store: &mut Store, &Fields { day, .. }: &Fields) -> Result<Message> {
    let today = store.today()?.day.number;
    if day != today || today == 1 {
        return Ok(Message::Refused(format!("It is already day {today}.")));
    }
    store.undo_day(day)?;
    Ok(Message::Done(format!("It is day {} again.", day - 1)))
}

fn wipe(store: &mut Store, fields: &Fields) -> Result<Message> {
    if !fields.sure.trim().eq_ignore_ascii_case("wipe") {
        return Ok(Message::Refused("Type WIPE first.".into()));
    }
    store.wipe()?;
    Ok(Message::Done("Every round has been wiped.".into()))
}
