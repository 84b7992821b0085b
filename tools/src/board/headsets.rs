//! What headsets send: finished rounds, and what is going on now.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::Response;
use axum::routing::post;
use axum::{Json, Router};
use hohohunt_event::messages::{LIVE_ROUTE, Live, News, ROUNDS_ROUTE, RoundBatch, RunningRound, YARD_POINTS};
use hohohunt_event::score::{MAX_NAME_LETTERS, Rules, Score, Standings};

use super::gate::is_same_secret;
use super::store::Today;
use super::web::{Answer, Refusal, Shared};
use super::{names, yard};

/// A headset that sleeps, or loses the network, leaves the TV after this long.
const SILENCE: Duration = Duration::from_secs(3);
const MAX_HEADSETS: usize = 32;

#[derive(Default)]
pub struct Headsets(BTreeMap<String, HeadsetStatus>);

pub struct HeadsetStatus {
    heard_at: Instant,
    pub rules: Option<Rules>,
    /// The round under way, with its yard as a data URL.
    pub round: Option<(RunningRound, String)>,
}

impl Headsets {
    /// Lists each headset that is awake, with the letters of its tickets.
    pub fn awake(&self) -> impl Iterator<Item = (&String, &HeadsetStatus)> {
        self.0.iter().filter(|(_, headset)| headset.heard_at.elapsed() < SILENCE)
    }

    fn hear(&mut self, letters: String, headset: HeadsetStatus) {
        self.0.retain(|known, headset| headset.heard_at.elapsed() < SILENCE && *known != letters);
        if self.0.len() < MAX_HEADSETS {
            self.0.insert(letters, headset);
        }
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
    if !is_same_secret(&given.unwrap_or_default().to_ascii_uppercase(), &board.lock().store.token()?) {
        return Err(Refusal(StatusCode::UNAUTHORIZED, "this needs the event's token".into()));
    }
    Ok(next.run(request).await)
}

async fn take_rounds(State(board): State<Shared>, Json(batch): Json<RoundBatch>) -> Answer<Json<usize>> {
    let refuse = |cause| Refusal(StatusCode::UNPROCESSABLE_ENTITY, format!("a round is refused: {cause}"));
    batch.rounds.iter().try_for_each(|played| played.check()).map_err(refuse)?;
    board.lock().store.add(&batch.rounds, Some(batch.now))?;
    Ok(Json(batch.rounds.len()))
}

async fn take_live(State(board): State<Shared>, Json(live): Json<Live>) -> Answer<Json<News>> {
    let is_sound = |round: &RunningRound| {
        round.depths.len() == YARD_POINTS.pow(2)
            && round.buried.len() <= 100
            && round.name.chars().count() <= MAX_NAME_LETTERS
    };
    if live.headset.len() > 16 || !live.round.iter().all(is_sound) {
        return Err(Refusal(StatusCode::UNPROCESSABLE_ENTITY, "this is not what a headset sends".into()));
    }
    // Other headsets must not wait while this one's yard is painted.
    let colours = yard::MarkColours::of(&board.lock().brand);
    let pictured = |round: RunningRound| yard::data_url(&round, &colours).map(|picture| (round, picture));
    let round = live.round.map(pictured).transpose()?;
    let board = &mut *board.lock();
    board.headsets.hear(live.headset, HeadsetStatus { heard_at: Instant::now(), rules: live.rules, round });
    Ok(Json(News {
        standings: standings(board.store.today()?, live.rules, live.finished.as_deref()),
        contact: Some(board.store.contact()?),
        deleted: live.deletions.map(|known| board.store.deleted_after(known)).transpose()?.unwrap_or_default(),
    }))
}

fn standings(today: &Today, rules: Option<Rules>, finished: Option<&str>) -> Standings {
    let Some(ranking) = today.ranking(rules) else { return Standings::default() };
    let drawable = |score: &Score| Score { name: names::for_headset(&score.name), ..score.clone() };
    let player = finished.and_then(|id| today.find(id)).filter(|(_, entry)| entry.score.rules == rules);
    Standings {
        leaders: ranking.entries.iter().take(Standings::LEADERS).map(|entry| drawable(&entry.score)).collect(),
        player: player.map(|(place, entry)| (place, drawable(&entry.score))),
        players: ranking.entries.len(),
    }
}
