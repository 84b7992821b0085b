//! The thread that talks to the board. A frame only ever leaves it a note.
//!
//! A round is sent until the board has answered for it, and every round is sent again at each
//! start. The board keeps one of each id, so nothing here has to survive a crash but the records.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::thread;
use std::time::{Duration, Instant};

use firn_engine::app::battery_percent;
use firn_engine::{Error, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use ureq::Agent;

use crate::messages::{LIVE_ROUTE, Live, News, ROUNDS_ROUTE, RoundBatch};
use crate::score::{BoardContact, PlayedRound, now};
use crate::{Address, WaitingYards};

const PAUSE: Duration = Duration::from_millis(100);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(500);
const TIMEOUT: Duration = Duration::from_secs(2);
const MAX_IN_BATCH: usize = 100;
/// With more, a batch could be larger than the board takes.
const MAX_YARDS_IN_BATCH: usize = 8;
const BATTERY_PAUSE: Duration = Duration::from_secs(10);
const MAX_ANSWER_BYTES: u64 = 64 << 10;

/// A game's connection to the board. No call waits for the network but [`Self::flush`]. Dropping it ends its thread.
pub struct BoardLink(Arc<Mutex<Mailbox>>, WaitingYards);

/// It is never locked while the network is in use.
#[derive(Default)]
struct Mailbox {
    unsent: Vec<PlayedRound>,
    live: Option<Live>,
    news: Option<News>,
    /// How many deleted rounds the board has told of.
    deletions: usize,
}

struct BoardClient {
    agent: Agent,
    address: Address,
    yards: WaitingYards,
    /// The battery's charge, and when it was read.
    battery: Option<(Option<u8>, Instant)>,
}

impl BoardLink {
    /// Starts the thread, with the rounds that the board may not have yet.
    pub fn open(address: Address, unsent: Vec<PlayedRound>, yards: WaitingYards) -> Result<Self> {
        let unsent = unsent.into_iter().map(|played| yards.attach(played)).collect();
        let mailbox = Arc::new(Mutex::new(Mailbox { unsent, ..Mailbox::default() }));
        let agent = Agent::config_builder().timeout_global(Some(TIMEOUT)).proxy(None).max_redirects(0).build().into();
        let mut client = BoardClient { agent, address, yards: yards.clone(), battery: None };
        let shared = Arc::downgrade(&mailbox);
        let started = thread::Builder::new().name("board".into()).spawn(move || client.run(&shared));
        started
            .map(|_| Self(mailbox, yards))
            .map_err(|cause| Error::Job(format!("for the board could not start: {cause}")))
    }

    /// Queues a round, which is sent until the board has answered for it.
    pub fn send(&self, played: PlayedRound) {
        self.1.store(&played);
        lock(&self.0).unsent.push(played);
    }

    /// Queues what the game is doing, in place of any report that has not gone yet.
    pub fn show(&self, live: Live) {
        lock(&self.0).live = Some(live);
    }

    /// Returns what the board has said since the last call.
    pub fn take_news(&self) -> Option<News> {
        let mut mailbox = lock(&self.0);
        let news = mailbox.news.take()?;
        mailbox.deletions += news.deleted.len();
        Some(news)
    }

    /// Gives the last rounds a moment to go, as the game ends.
    pub fn flush(&self) {
        let began = Instant::now();
        let unsent = || lock(&self.0).unsent.len();
        while unsent() > 0 && began.elapsed() < TIMEOUT {
            thread::sleep(PAUSE / 10);
        }
        if unsent() > 0 {
            tracing::warn!("the board has not answered for {} rounds, which will go at the next start", unsent());
        }
    }
}

impl BoardClient {
    fn run(&mut self, mailbox: &Weak<Mutex<Mailbox>>) {
        let mut last_failure = None;
        while let Some(outcome) = mailbox.upgrade().map(|mailbox| self.deliver(&mailbox)) {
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

    fn deliver(&mut self, mailbox: &Mutex<Mailbox>) -> Result<(), ureq::Error> {
        loop {
            let rounds = next_batch(&lock(mailbox).unsent);
            if rounds.is_empty() {
                break;
            }
            // A hall's log-in page also answers "OK", so only the right count is believed.
            let count = rounds.len();
            let batch = RoundBatch { now: now(), rounds };
            if self.post::<usize>(ROUNDS_ROUTE, &batch)? != count {
                return Err(ureq::Error::ConnectionFailed);
            }
            for played in &batch.rounds {
                self.yards.remove(played);
            }
            lock(mailbox).unsent.drain(..count);
        }
        let live = lock(mailbox).live.take();
        if let Some(mut live) = live {
            if let Some(station) = &mut live.station {
                station.battery = self.battery();
            }
            let deletions = lock(mailbox).deletions;
            let mut news: News = self.post(LIVE_ROUTE, &Live { deletions: Some(deletions), ..live })?;
            news.contact = news.contact.map(|contact| BoardContact { time: now(), ..contact });
            let mut mailbox = lock(mailbox);
            // If earlier news was taken meanwhile, this would count its deletions twice.
            if mailbox.deletions == deletions {
                mailbox.news = Some(news);
            }
        }
        Ok(())
    }

    fn battery(&mut self) -> Option<u8> {
        self.battery.take_if(|(_, read_at)| read_at.elapsed() > BATTERY_PAUSE);
        self.battery.get_or_insert_with(|| (battery_percent(), Instant::now())).0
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

fn next_batch(unsent: &[PlayedRound]) -> Vec<PlayedRound> {
    let mut yards = 0;
    let fits = |played: &&PlayedRound| {
        yards += usize::from(played.yard.is_some());
        yards <= MAX_YARDS_IN_BATCH
    };
    unsent.iter().take(MAX_IN_BATCH).take_while(fits).cloned().collect()
}

fn lock(mailbox: &Mutex<Mailbox>) -> MutexGuard<'_, Mailbox> {
    mailbox.lock().unwrap_or_else(PoisonError::into_inner)
}
