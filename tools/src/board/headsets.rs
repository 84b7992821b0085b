//! What headsets send, which is finished rounds and what is going on now, and what they are told in answer.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::Response;
use axum::routing::post;
use axum::{Extension, Json, Router};
use base64::prelude::{BASE64_STANDARD, Engine};
use hohohunt_event::messages::{
    Command, LIVE_ROUTE, Live, News, Order, Orders, ROUNDS_ROUTE, RoundBatch, RunningRound, Stage, StationReport,
};
use hohohunt_event::pictures::{YardColours, live_yard};
use hohohunt_event::score::{MAX_NAME_LETTERS, PlayDevice, Rules, Score, Standings};

use super::connections::RemotePeer;
use super::gate::is_same_secret;
use super::names;
use super::store::Today;
use super::web::{Answer, Refusal, Shared};

/// A headset that sleeps, or loses the network, leaves the TV after this long.
const SILENCE: Duration = Duration::from_secs(3);
/// An order that has not arrived by then is dropped, since it could strike the next visitor.
const ORDER_LIFE: Duration = Duration::from_secs(10);
const MAX_HEADSETS: usize = 32;
const MAX_ID_BYTES: usize = 16;

/// Every running game, by the letters of its tickets. One that falls silent stays, with its last battery reading.
#[derive(Default)]
pub struct Headsets(BTreeMap<String, HeadsetStatus>);

pub struct HeadsetStatus {
    pub heard_at: Instant,
    /// It is the tickets' letters for a game that takes no orders.
    pub label: String,
    pub rules: Option<Rules>,
    /// The round under way, with its yard as a data URL.
    pub round: Option<(RunningRound, String)>,
    pub station: Option<StationReport>,
    /// The order that it has yet to take, and when that was given.
    order: Option<(Order, Instant)>,
}

impl Headsets {
    pub fn all(&self) -> impl Iterator<Item = (&String, &HeadsetStatus)> {
        self.0.iter()
    }

    pub fn awake(&self) -> impl Iterator<Item = &HeadsetStatus> {
        self.0.values().filter(|headset| headset.is_awake())
    }

    pub fn find(&mut self, letters: &str) -> Option<&mut HeadsetStatus> {
        self.0.get_mut(letters)
    }

    /// Notes a report, and returns the order that waits for its sender.
    fn hear(&mut self, letters: String, mut headset: HeadsetStatus) -> Option<Order> {
        let last_order = headset.station.as_ref().and_then(|station| station.last_order);
        let waiting = self.0.remove(&letters).and_then(|known| known.order);
        headset.order =
            waiting.filter(|(order, given_at)| Some(order.id) != last_order && given_at.elapsed() < ORDER_LIFE);
        // A game that has been started again has new letters.
        let id = headset.station.as_ref().map(|station| &station.id);
        self.0.retain(|_, known| {
            known.is_awake() || known.station.as_ref().is_some_and(|station| Some(&station.id) != id)
        });
        let silent = self.0.iter().filter(|(_, known)| !known.is_awake()).min_by_key(|(_, known)| known.heard_at);
        if let Some(oldest) = silent.map(|(letters, _)| letters.clone()).filter(|_| self.0.len() >= MAX_HEADSETS) {
            self.0.remove(&oldest);
        }
        let order = headset.order.map(|(order, _)| order);
        if self.0.len() < MAX_HEADSETS {
            self.0.insert(letters, headset);
        }
        order
    }
}

impl HeadsetStatus {
    pub fn is_awake(&self) -> bool {
        self.heard_at.elapsed() < SILENCE
    }

    /// Returns whether it is a desktop that is waiting for a first scoop, and so may have nobody at it.
    pub fn is_idle_desktop(&self) -> bool {
        let is_desktop = self.rules.is_some_and(|rules| rules.device == PlayDevice::Desktop);
        is_desktop && self.station.as_ref().is_some_and(|station| station.stage == Stage::Ready)
    }

    pub fn can_obey(&self, command: Command) -> bool {
        self.station.as_ref().filter(|_| self.is_awake()).is_some_and(|station| match command {
            Command::Start => station.stage == Stage::Ready,
            Command::End => station.stage == Stage::Playing,
            Command::Reset => station.stage != Stage::Vacant,
        })
    }

    pub fn give(&mut self, command: Command) {
        self.order = Some((Order { id: fastrand::u32(..), command }, Instant::now()));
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

async fn take_live(
    State(board): State<Shared>,
    Extension(peer): Extension<RemotePeer>,
    Json(Live { headset: letters, finished, round, rules, deletions, station }): Json<Live>,
) -> Answer<Json<News>> {
    let is_sound = letters.len() <= MAX_ID_BYTES
        && round.iter().all(|round| round.yard.is_sound() && round.name.chars().count() <= MAX_NAME_LETTERS)
        && station.iter().all(|station| station.id.len() <= MAX_ID_BYTES && station.battery <= Some(100));
    if !is_sound {
        return Err(Refusal(StatusCode::UNPROCESSABLE_ENTITY, "this is not what a headset sends".into()));
    }
    // Other headsets must not wait while this one's yard is painted.
    let colours = YardColours::of(&board.lock().brand);
    let round = round.map(|round| with_picture(round, &colours)).transpose()?;

    let board = &mut *board.lock();
    if !peer.is_local {
        board.reached_at = Some(peer.reached_at);
    }
    let kind = format!("{:?}", rules.map_or(PlayDevice::Headset, |rules| rules.device));
    let label = station.as_ref().map(|station| board.store.label_of(&station.id, &kind)).transpose()?;
    let shown_label = label.clone().unwrap_or_else(|| letters.clone());
    let status = HeadsetStatus { heard_at: Instant::now(), label: shown_label, rules, round, station, order: None };
    let order = board.headsets.hear(letters, status);
    let settings = board.store.settings()?;
    Ok(Json(News {
        standings: standings(board.store.today()?, rules, finished.as_deref()),
        contact: Some(board.store.contact()?),
        deleted: deletions.map(|known| board.store.deleted_after(known)).transpose()?.unwrap_or_default(),
        orders: label.map(|label| Orders { label: names::for_headset(&label), settings, order }),
    }))
}

fn with_picture(round: RunningRound, colours: &YardColours) -> anyhow::Result<(RunningRound, String)> {
    let png = live_yard(&round.yard, round.blade, colours).to_png()?;
    Ok((round, format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png))))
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
