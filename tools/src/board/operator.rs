//! What the operator can do, behind the PIN.

use std::net::SocketAddr;
use std::time::Instant;

use axum::extract::{ConnectInfo, Request, State};
use axum::http::{HeaderMap, Method, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Form, Router};
use game_hohohunt::score::MOST_NAME_LETTERS;
use serde::Deserialize;

use super::gate::Denial;
use super::web::{Answer, Refusal, Shared};
use super::{desk, export};

const HOME: &str = "/operator";
const COOKIE: &str = "firn_operator";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields {
    pin: String,
    id: String,
    name: String,
    search: String,
    /// The word that guards a wipe.
    sure: String,
}

pub fn routes(board: &Shared) -> Router<Shared> {
    Router::new()
        .route(HOME, get(show))
        .route("/operator/rounds.csv", get(download))
        .route("/operator/rename", post(rename))
        .route("/operator/delete", post(delete))
        .route("/operator/new-day", post(begin_day))
        .route("/operator/wipe", post(wipe))
        .route("/operator/leave", post(leave))
        .route_layer(middleware::from_fn_with_state(board.clone(), require_pass))
        .route("/operator/enter", post(enter))
        .route_layer(middleware::from_fn(require_own_page))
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

async fn require_pass(State(board): State<Shared>, request: Request, next: Next) -> Response {
    if !board.lock().gate.admits(pass_in(request.headers())) {
        return (StatusCode::UNAUTHORIZED, desk::locked("")).into_response();
    }
    next.run(request).await
}

fn pass_in(headers: &HeaderMap) -> &str {
    let cookies = headers.get(header::COOKIE).and_then(|cookies| cookies.to_str().ok()).unwrap_or_default();
    cookies.split(';').find_map(|cookie| cookie.trim().strip_prefix(COOKIE)?.strip_prefix('=')).unwrap_or_default()
}

async fn enter(
    State(board): State<Shared>,
    ConnectInfo(from): ConnectInfo<SocketAddr>,
    Form(fields): Form<Fields>,
) -> Response {
    let board = &mut *board.lock();
    let (status, notice) =
        match board.gate.enter(&fields.pin, &board.store.pin, from.ip().to_canonical().is_loopback(), Instant::now()) {
            Ok(pass) => {
                let cookie = format!("{COOKIE}={pass}; Path={HOME}; HttpOnly; SameSite=Strict");
                return ([(header::SET_COOKIE, cookie)], Redirect::to(HOME)).into_response();
            }
            Err(Denial::Wrong { tries_left }) => {
                (StatusCode::UNAUTHORIZED, format!("Wrong PIN. Tries left: {tries_left}."))
            }
            Err(Denial::Locked { seconds }) => {
                (StatusCode::TOO_MANY_REQUESTS, format!("Too many tries. Wait {seconds} s."))
            }
        };
    (status, desk::locked(&notice)).into_response()
}

async fn leave(State(board): State<Shared>, headers: HeaderMap) -> Redirect {
    board.lock().gate.leave(pass_in(&headers));
    Redirect::to(HOME)
}

async fn show(State(board): State<Shared>, Form(fields): Form<Fields>) -> Answer<Html<String>> {
    Ok(desk::open(&board.lock(), &fields.search)?)
}

async fn download(State(board): State<Shared>) -> Answer<impl IntoResponse> {
    let about = [
        (header::CONTENT_TYPE, "text/csv; charset=utf-8"),
        (header::CONTENT_DISPOSITION, "attachment; filename=rounds.csv"),
    ];
    Ok((about, export::csv(board.lock().store.since_day(0)?)?))
}

async fn rename(State(board): State<Shared>, Form(Fields { id, name, .. }): Form<Fields>) -> Answer<Redirect> {
    let name = name.trim();
    let fits = (1..=MOST_NAME_LETTERS).contains(&name.chars().count()) && !name.contains(char::is_control);
    require(fits, &format!("A name is one line of 1 to {MOST_NAME_LETTERS} letters."))?;
    done(board.lock().store.rename(&id, name))
}

async fn delete(State(board): State<Shared>, Form(fields): Form<Fields>) -> Answer<Redirect> {
    done(board.lock().store.delete(&fields.id))
}

async fn begin_day(State(board): State<Shared>) -> Answer<Redirect> {
    done(board.lock().store.begin_day())
}

async fn wipe(State(board): State<Shared>, Form(fields): Form<Fields>) -> Answer<Redirect> {
    require(fields.sure.trim().eq_ignore_ascii_case("wipe"), "Nothing was wiped: type WIPE first.")?;
    done(board.lock().store.wipe())
}

fn require(holds: bool, otherwise: &str) -> Answer<()> {
    holds.then_some(()).ok_or_else(|| Refusal(StatusCode::UNPROCESSABLE_ENTITY, otherwise.into()))
}

fn done(change: anyhow::Result<()>) -> Answer<Redirect> {
    Ok(change.map(|()| Redirect::to(HOME))?)
}
