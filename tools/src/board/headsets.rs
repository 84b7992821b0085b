//! What headsets send: finished rounds, and what is going on now.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::Response;
use axum::routing::post;
use axum::{Json, Router};
use game_hohohunt::event::{Batch, LIVE_ROUTE, Live, ROUNDS_ROUTE, Running, YARD_POINTS};
use game_hohohunt::score::{MOST_NAME_LETTERS, Standings, now};

use super::gate::is_same_secret;
use super::web::{Answer, Refusal, Shared};
use super::yard;

/// A headset that sleeps, or loses the network, leaves the TV after this long.
const SILENCE: Duration = Duration::from_secs(3);
const MOST_HEADSETS: usize = 32;

#[derive(Default)]
pub struct Headsets(BTreeMap<String, Heard>);

struct Heard {
    at: Instant,
    /// With its yard as a data URL.
    round: Option<(Running, String)>,
}

impl Headsets {
    /// Each that is awake, with its round if it has one.
    pub fn awake(&self) -> impl Iterator<Item = (&str, Option<&(Running, String)>)> {
        let awake = self.0.iter().filter(|(_, heard)| heard.at.elapsed() < SILENCE);
        awake.map(|(headset, heard)| (headset.as_str(), heard.round.as_ref()))
    }
}

pub fn routes(board: &Shared) -> Router<Shared> {
    let routes = Router::new().route(ROUNDS_ROUTE, post(take_rounds)).route(LIVE_ROUTE, post(take_live));
    routes.route_layer(middleware::from_fn_with_state(board.clone(), require_token))
}

async fn require_token(State(board): State<Shared>, request: Request, next: Next) -> Answer<Response> {
    let given =
        request.headers().get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.strip_prefix("Bearer "));
    // An operator may have typed it.
    if !is_same_secret(&given.unwrap_or_default().to_ascii_uppercase(), &board.lock().store.token) {
        return Err(Refusal(StatusCode::UNAUTHORIZED, "this needs the event's token".into()));
    }
    Ok(next.run(request).await)
}

async fn take_rounds(State(board): State<Shared>, Json(batch): Json<Batch>) -> Answer<Json<usize>> {
    let refuse = |cause| Refusal(StatusCode::UNPROCESSABLE_ENTITY, format!("a round is refused: {cause}"));
    batch.rounds.iter().try_for_each(|played| played.check()).map_err(refuse)?;
    board.lock().store.add(&batch.rounds, now().checked_signed_diff(batch.now).unwrap_or(0))?;
    Ok(Json(batch.rounds.len()))
}

async fn take_live(State(board): State<Shared>, Json(live): Json<Live>) -> Answer<Json<Standings>> {
    let is_sound = |round: &Running| {
        round.depths.len() == YARD_POINTS.pow(2)
            && round.buried.len() <= 100
            && round.name.chars().count() <= MOST_NAME_LETTERS
    };
    if live.headset.len() > 16 || !live.round.iter().all(is_sound) {
        return Err(Refusal(StatusCode::UNPROCESSABLE_ENTITY, "this is not what a headset sends".into()));
    }
    let board = &mut *board.lock();
    let pictured = |round: Running| yard::data_url(&round, &board.brand).map(|picture| (round, picture));
    let (heard, headsets) =
        (Heard { at: Instant::now(), round: live.round.map(pictured).transpose()? }, &mut board.headsets.0);
    headsets.retain(|headset, heard| heard.at.elapsed() < SILENCE && *headset != live.headset);
    if headsets.len() < MOST_HEADSETS {
        headsets.insert(live.headset, heard);
    }
    Ok(Json(Standings::of(board.store.ranking()?.iter(), live.finished.as_deref())))
}
