//! What ties the play, the player and the picture together.

use std::path::PathBuf;

use firn_engine::Result;
use firn_engine::app::{Game, Moment, Start, Tick};
use firn_engine::feedback::Feedback;
use firn_engine::graph::{Frame, Loading};
use firn_engine::input::{Controls, Input, Key};
use firn_engine::render::Inspection;
use hohohunt_event::brand::{Brand, Text};
use hohohunt_event::messages::{Command, Stage};
use hohohunt_event::records::ADVENT_DAYS;
use hohohunt_event::score::{PlayDevice, Rules};
use hohohunt_event::{Queue, ScoreKeeper};

use crate::event_files;
use crate::look::{Look, RoundLook, notice};
use crate::play::{Mode, ModeKind, Play};
use crate::setup::{RoundSetup, calendar_day};
use crate::sound::Band;
use crate::steering::Steering;
use crate::tuning::{EYE_HEIGHTS_M, USUAL_EYE_HEIGHT_M};
use crate::yard_scan::{YardScan, finished_yard};

/// The menu button quits when it has been held this long.
const QUITTING_SECONDS: f32 = 2.0;
/// A run that reports goes on this long after the round, for the last gift to land.
const ENCORE_SECONDS: f32 = 3.0;

#[derive(Default, clap::Args)]
pub struct HuntOptions {
    /// Let a bot play, with records of its own. Headless, it plays one round and prints the result as JSON
    #[arg(long)]
    pub bot: bool,
    /// What to start in
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub mode: ModeKind,
    /// The advent day to start on [default: today's in December, and otherwise the one after the last that was played]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(ADVENT_DAYS)))]
    pub day: Option<u32>,
    /// Draw the snow as this. V goes to the next
    #[arg(long, value_name = "VIEW", ignore_case = true)]
    pub inspect: Option<Inspection>,
    /// Of the bot or the desktop player, in metres [default: 1.65]
    #[arg(long, value_name = "M", value_parser = parse_eye_height)]
    pub eye_height: Option<f32>,
    /// Draw both eyes, side by side in the screenshot
    #[arg(long, requires = "headless")]
    pub stereo: bool,
    /// A sponsor's folder, with its brand.toml [default: `brand` in the data folder, if it is there]
    #[arg(long, value_name = "DIR")]
    pub brand: Option<PathBuf>,
    /// Send scores to this `firn board` [default: as board.toml in the data folder says]
    #[arg(long, value_name = "URL")]
    pub board: Option<String>,
    /// The event's token, which `firn board` prints
    #[arg(long, requires = "board")]
    pub token: Option<String>,
    /// The APK's assets.
    #[arg(skip)]
    pub packed: Option<PathBuf>,
    /// The result is not printed.
    #[arg(skip)]
    pub quiet: bool,
}

#[derive(Clone, Copy)]
pub struct RunSettings {
    /// It ends with the round, and prints the result.
    pub reports: bool,
    pub keeps_records: bool,
    /// The board's operator may command it. A recording takes no orders, since its replay would not have them.
    pub takes_orders: bool,
    /// A new advent day opens at midnight. A recording keeps to the day that it began on, as its replay must.
    pub follows_date: bool,
}

pub struct HoHoHunt {
    pub play: Play,
    pub scores: ScoreKeeper,
    brand: Brand,
    steering: Steering,
    band: Band,
    scan: YardScan,
    pub look: Look,
    run: RunSettings,
    setup: RoundSetup,
    /// Every new player starts with it, so all dig the same yard.
    first_seed: u64,
    next_seed: u64,
    /// The yard that the next tick plays in. Until it is made, no tick runs and the last one is drawn.
    next_yard: Option<Loading<(Play, RoundLook)>>,
    /// The yard is laid out afresh once the player's height is known.
    is_measured: bool,
    is_vacant: bool,
    menu_seconds: f32,
    quit: bool,
}

impl HoHoHunt {
    pub fn new(frame: &mut Frame, start: &Start, choices: &HuntOptions, run: RunSettings) -> Result<Self> {
        let (brand, board) = event_files::find_brand_and_board(choices, &start.data_folder)?;
        let device = match (choices.bot, start.headset) {
            (true, _) => PlayDevice::Bot,
            (false, true) => PlayDevice::Headset,
            (false, false) => PlayDevice::Desktop,
        };
        let replayed = start.setup.as_deref().map(RoundSetup::parse).transpose()?;
        let mut scores = ScoreKeeper::open(&start.data_folder, &brand, board, device, run.keeps_records)?;
        let rules = Rules::new(scores.settings().round.unwrap_or(brand.round), device);
        let queue = (brand.queue.unwrap_or(scores.has_board()) && !choices.bot).then(|| scores.settings().allowed);
        // A bot plays the same on any date.
        let last_day = calendar_day(chrono::Local::now()).filter(|_| choices.day.is_none() && !choices.bot);
        let advent_day = choices.day.or(last_day).unwrap_or(scores.records.next_day());
        let setup = replayed.unwrap_or(RoundSetup { mode: choices.mode, advent_day, last_day, rules, queue });
        scores.set_rules(setup.rules);
        scores.queue = setup.queue.map(|allowed| Queue::new(allowed, setup.rules.device == PlayDevice::Headset));
        scores.records.open_days = setup.last_day;
        scores.records.set_next_day(setup.advent_day);
        let play = Play::new(frame, setup.mode, start.seed, USUAL_EYE_HEIGHT_M, setup.advent_day, setup.rules.round())?;
        let mut look = Look::new(frame, &play, &brand, start.headset)?;
        look.inspection = choices.inspect;
        Ok(Self {
            steering: Steering::new(device, choices.eye_height.unwrap_or(USUAL_EYE_HEIGHT_M)),
            look,
            band: Band::new(brand.music.clone()),
            scan: YardScan::default(),
            play,
            scores,
            brand,
            run,
            setup,
            first_seed: start.seed,
            next_seed: start.seed,
            next_yard: None,
            is_measured: false,
            is_vacant: false,
            menu_seconds: 0.0,
            quit: false,
        })
    }

    fn start(&mut self, frame: &mut Frame, kind: ModeKind, eye_height_m: f32) -> Result<()> {
        let eye_height_m = eye_height_m.clamp(EYE_HEIGHTS_M[0], EYE_HEIGHTS_M[1]);
        if self.run.follows_date {
            self.open_calendar(chrono::Local::now());
        }
        self.setup.rules = self.next_rules();
        // A queue's visitors all dig the same yard, even one who may play again.
        let seed = if self.scores.queue.is_some() { self.first_seed } else { self.next_seed };
        let day = self.scores.records.next_day();
        let round = self.setup.rules.round();
        let shovel_colour = self.brand.colours.shovel;
        self.next_yard = Some(frame.load_in_background(move |frame| {
            let play = Play::new(frame, kind, seed, eye_height_m, day, round)?;
            let look = RoundLook::new(frame, &play, shovel_colour)?;
            Ok((play, look))
        })?);
        self.next_seed = seed.wrapping_add(1);
        self.is_measured = true;
        Ok(())
    }

    fn next_rules(&self) -> Rules {
        let round = self.scores.settings().round.unwrap_or(self.brand.round);
        if self.run.takes_orders { Rules::new(round, self.setup.rules.device) } else { self.setup.rules }
    }

    fn stage(&self) -> Stage {
        if self.is_vacant { Stage::Vacant } else { self.play.stage() }
    }

    fn is_turn_over(&self) -> bool {
        self.scores.queue.as_ref().is_some_and(Queue::is_turn_over)
    }

    /// Records a round or a day that has just ended.
    pub fn record_result(&mut self) {
        let play = &self.play;
        match &play.mode {
            Mode::Hunt(hunt) => self.scores.add_round(hunt.found(), hunt.clock, play.effort, finished_yard(play, hunt)),
            Mode::Advent(day) => self.scores.records.add_day(day.number, play.effort),
            Mode::Free(_) => {}
        }
    }

    fn forget_player(&mut self) {
        self.is_measured = false;
        self.next_seed = self.first_seed;
        self.scores.forget_player();
    }

    /// Does what the operator or the queue asks for.
    fn follow_event(&mut self, frame: &mut Frame, input: &Input, seconds: f32) -> Result<()> {
        let stage = self.stage();
        if stage == Stage::Ready && self.next_rules() != self.setup.rules {
            return self.start(frame, ModeKind::Hunt, self.play.eye_height_m);
        }
        let allowed = self.run.takes_orders.then(|| self.scores.settings().allowed);
        let queued = self.scores.queue.as_mut().and_then(|queue| queue.tick(input, stage, allowed, seconds));
        match self.scores.command.take().or(queued).filter(|_| stage != Stage::Vacant) {
            Some(Command::Reset) => {
                // The next visitor is measured once they have the focus, and their yard is laid out then.
                if input.controls().unfocused {
                    self.start(frame, self.setup.mode, self.play.eye_height_m)?;
                }
                self.forget_player();
            }
            Some(command) => self.play.obey(command),
            None => {}
        }
        Ok(())
    }

    /// Opens the advent days up to `today`, which is played next if it has only just opened.
    pub fn open_calendar(&mut self, today: impl chrono::Datelike) {
        let records = &mut self.scores.records;
        let last_day = calendar_day(today);
        if let Some(day) = last_day.filter(|_| last_day != records.open_days) {
            records.set_next_day(day);
        }
        records.open_days = last_day;
    }
}

impl Game for HoHoHunt {
    const NAME: &str = "hohohunt";
    const TITLE: &str = "Ho-Ho Hunt";
    const TICKS_PER_SECOND: u32 = 72;
    const FIRST_PERSON: bool = true;
    const TURNOVER_SECONDS: Option<f32> = Some(10.0);

    fn setup(&self) -> Option<String> {
        serde_json::to_string(&self.setup).ok()
    }

    fn ready(&mut self, frame: &mut Frame) -> Result<bool> {
        if let Some(yard) = self.next_yard.take_if(|yard| yard.is_done()) {
            (self.play, self.look.round) = yard.take(frame)?;
            self.scores.set_rules(self.setup.rules);
            self.is_vacant = false;
        }
        Ok(self.next_yard.is_none() && self.play.snow.ready(frame)?)
    }

    fn steer(&mut self, controls: &mut Controls, seconds: f32) {
        self.look.layout = controls.layout;
        self.steering.steer(controls, &self.play, seconds);
    }

    fn tick(&mut self, frame: &mut Frame, &Tick { ref input, seconds, .. }: &Tick) -> Result<()> {
        self.menu_seconds = if input.held(Key::Menu) { self.menu_seconds + seconds } else { 0.0 };
        let allowed = self.scores.allowed();
        self.quit |= allowed.quit && (input.pressed(Key::Escape) || self.menu_seconds > QUITTING_SECONDS);
        if input.pressed(Key::V) && allowed.free_play {
            self.look.inspection = Inspection::after(self.look.inspection);
        }
        // The welcome stays up until the next player's yard is there.
        self.is_vacant |= input.controls().vacant;
        if input.controls().vacant {
            self.forget_player();
            self.scores.set_rules(self.next_rules());
        }
        let was_finished = self.play.finished_seconds.is_some();
        self.follow_event(frame, input, seconds)?;
        if let Some(head) = input.controls().head.filter(|_| !input.controls().unfocused) {
            let kind = self.play.mode.kind();
            let confirms = input.pressed(Key::Enter) || input.pressed(Key::Confirm);
            // A thumb that slips must not end a round.
            let may_leave = !self.play.is_racing() || (input.pressed(Key::Tab) && allowed.again);
            let may_hunt = self.scores.queue.as_ref().is_none_or(Queue::allows_round);
            if (input.pressed(Key::Tab) || input.pressed(Key::Back)) && may_leave && allowed.free_play {
                let next = Some(kind.next()).filter(|&next| next != ModeKind::Hunt || may_hunt);
                self.start(frame, next.unwrap_or(ModeKind::Free), head.position.y.max(self.play.eye_height_m - 0.1))?;
            } else if !self.is_measured {
                self.start(frame, self.setup.mode, head.position.y)?;
            } else if confirms && self.play.finished_seconds > Some(1.0) && (kind != ModeKind::Hunt || may_hunt) {
                self.start(frame, kind, head.position.y)?;
            }
        }
        if self.next_yard.is_some() {
            return Ok(());
        }

        self.play.tick(frame, input, seconds)?;
        if !was_finished && self.play.finished_seconds.is_some() {
            self.record_result();
        }
        let stage = self.stage();
        self.scan.report(&self.play, &self.scores, stage, self.run.takes_orders);
        self.scores.hear_board();
        if !input.controls().unfocused && !self.is_turn_over() {
            self.band.tick(&self.play, seconds);
            self.look.tick(&self.play, seconds);
        }
        Ok(())
    }

    fn feedback(&mut self) -> Feedback {
        self.band.take()
    }

    fn draw(&mut self, frame: &mut Frame, moment: &Moment) -> Result<()> {
        let say = |text| self.brand.texts.say(text, &[]);
        let lines = if self.is_vacant {
            [self.brand.title.clone(), say(Text::Welcome), self.scores.label().into()]
        } else if self.is_turn_over() {
            let request = if self.setup.rules.device == PlayDevice::Headset { Text::HandBack } else { Text::MakeWay };
            [say(Text::Thanks), say(request), notice::ticket(&self.brand, &self.scores).unwrap_or_default()]
        } else {
            return self.look.draw(frame, moment, &self.play, &self.brand, &self.scores);
        };
        self.look.draw_message(frame, moment, self.play.head, &self.brand, lines)
    }

    fn is_over(&self) -> bool {
        self.quit || (self.run.reports && self.play.finished_seconds > Some(ENCORE_SECONDS))
    }

    fn end(&mut self, _: &mut Frame) -> Result<()> {
        self.scores.close();
        if self.run.reports {
            let (found, total, seconds) = match &self.play.mode {
                Mode::Hunt(hunt) => (hunt.found(), hunt.gifts.len(), hunt.clock),
                _ => (0, 0, self.play.seconds),
            };
            let effort = self.play.effort;
            let round = |value: f64| (value * 100.0).round() / 100.0;
            let result = serde_json::json!({
                "gifts_found": found,
                "gifts_total": total,
                "seconds": round(seconds.into()),
                "strokes": effort.strokes,
                "litres": round(effort.litres),
                "kilograms": round(effort.kilograms),
            });
            println!("{result}");
        }
        Ok(())
    }
}

fn parse_eye_height(text: &str) -> Result<f32, String> {
    let [min, max] = EYE_HEIGHTS_M;
    text.parse().ok().filter(|metres| (min..=max).contains(metres)).ok_or(format!("it must be {min} to {max} m"))
}
