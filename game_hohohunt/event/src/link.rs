//! The thread that talks to the board. A frame only ever leaves it a note.
//!
//! A round is sent until the board has answered for it, and every round is sent again at each
//! start. The board keeps one of each id, so nothing here has to survive a crash but the records.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::thread;
use std::time::{Duration, Instant};

use firn_engine::{Error, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use ureq::Agent;

use super::{Address, Batch, LIVE_ROUTE, Live, News, ROUNDS_ROUTE};
use crate::score::{Contact, Played, now};

const PAUSE: Duration = Duration::from_millis(100);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(500);
const PATIENCE: Duration = Duration::from_secs(2);
const MAX_IN_BATCH: usize = 100;
const MAX_ANSWER_BYTES: u64 = 64 << 10;

pub struct Link(Arc<Mutex<Tray>>);

/// It is never locked while the network is in use.
#[derive(Default)]
struct Tray {
    unsent: Vec<Played>,
    live: Option<Live>,
    news: Option<News>,
    /// How many deleted rounds the board has told of.
    deletions: usize,
}

struct Courier {
    agent: Agent,
    address: Address,
}

impl Link {
    pub fn open(address: Address, unsent: Vec<Played>) -> Result<Self> {
        let tray = Arc::new(Mutex::new(Tray { unsent, ..Tray::default() }));
        let agent = Agent::config_builder().timeout_global(Some(PATIENCE)).proxy(None).max_redirects(0).build().into();
        let (courier, seen) = (Courier { agent, address }, Arc::downgrade(&tray));
        let started = thread::Builder::new().name("board".into()).spawn(move || courier.run(&seen));
        started.map(|_| Self(tray)).map_err(|cause| Error::Job(format!("for the board could not start: {cause}")))
    }

    pub fn send(&self, played: Played) {
        lock(&self.0).unsent.push(played);
    }

    /// It takes the place of any that has not gone yet.
    pub fn show(&self, live: Live) {
        lock(&self.0).live = Some(live);
    }

    /// What the board has said since the last call.
    pub fn take_news(&self) -> Option<News> {
        let mut tray = lock(&self.0);
        let news = tray.news.take()?;
        tray.deletions += news.deleted.len();
        Some(news)
    }

    /// Gives the last rounds a moment to go, as the game ends.
    pub fn flush(&self) {
        let (began, unsent) = (Instant::now(), || lock(&self.0).unsent.len());
        while unsent() > 0 && began.elapsed() < PATIENCE {
            thread::sleep(PAUSE / 10);
        }
        if unsent() > 0 {
            tracing::warn!("the board has not answered for {} rounds, which will go at the next start", unsent());
        }
    }
}

impl Courier {
    fn run(&self, tray: &Weak<Mutex<Tray>>) {
        let mut last_failure = None;
        while let Some(outcome) = tray.upgrade().map(|tray| self.empty(&tray)) {
            let failure = outcome.err().map(|cause| match cause {
                ureq::Error::StatusCode(401) => "it refuses this token".into(),
                other => other.to_string(),
            });
            if let Some(cause) = failure.as_ref().filter(|_| failure != last_failure) {
                tracing::warn!("scores are waiting for the board at {}: {cause}", self.address.url);
            }
            thread::sleep(if failure.is_some() { PAUSE_AFTER_FAILURE } else { PAUSE });
            last_failure = failure;
        }
    }

    fn empty(&self, tray: &Mutex<Tray>) -> Result<(), ureq::Error> {
        loop {
            let rounds: Vec<_> = lock(tray).unsent.iter().take(MAX_IN_BATCH).cloned().collect();
            if rounds.is_empty() {
                break;
            }
            // A hall's log-in page also answers "OK", so only the right count is believed.
            let (count, batch) = (rounds.len(), Batch { now: now(), rounds });
            if self.post::<usize>(ROUNDS_ROUTE, &batch)? != count {
                return Err(ureq::Error::ConnectionFailed);
            }
            lock(tray).unsent.drain(..count);
        }
        let live = lock(tray).live.take();
        if let Some(live) = live {
            let deletions = lock(tray).deletions;
            let mut news: News = self.post(LIVE_ROUTE, &Live { deletions: Some(deletions), ..live })?;
            news.contact = news.contact.map(|contact| Contact { time: now(), ..contact });
            let mut tray = lock(tray);
            // If earlier news was taken meanwhile, this would count its deletions twice.
            if tray.deletions == deletions {
                tray.news = Some(news);
            }
        }
        Ok(())
    }

    fn post<T: DeserializeOwned>(&self, route: &str, message: &impl Serialize) -> Result<T, ureq::Error> {
        let Address { url, token, .. } = &self.address;
        let request = self.agent.post(format!("{url}{route}")).header("Authorization", format!("Bearer {token}"));
        let body = serde_json::to_vec(message).map_err(std::io::Error::other)?;
        let mut answer = request.content_type("application/json").send(body)?;
        let answer = answer.body_mut().with_config().limit(MAX_ANSWER_BYTES).read_to_vec()?;
        Ok(serde_json::from_slice(&answer).map_err(std::io::Error::other)?)
    }
}

fn lock(tray: &Mutex<Tray>) -> MutexGuard<'_, Tray> {
    tray.lock().unwrap_or_else(PoisonError::into_inner)
}
