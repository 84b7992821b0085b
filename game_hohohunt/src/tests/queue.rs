//! A station at an event: one round for each visitor, and the operator's commands.

use std::fs;

use firn_engine::app::Moment;
use hohohunt_event::messages::{Command, Stage};

use super::*;
use crate::look::notice::Notice;

/// Opens a desktop with these files in its data folder.
fn station(files: &[(&str, &str)]) -> Rig {
    let data = tempfile::tempdir().unwrap();
    fs::create_dir(data.path().join("brand")).unwrap();
    for (name, text) in files {
        fs::write(data.path().join(name), text).unwrap();
    }
    let mut rig = Rig::with_data(ModeKind::Hunt, false, data);
    rig.tap(Key::W);
    rig
}

impl Rig {
    fn tap(&mut self, key: Key) {
        self.tick(&[key]);
        self.tick(&[]);
    }

    fn hold(&mut self, keys: &[Key], seconds: f32) {
        for _ in 0..(seconds / TICK) as u32 {
            self.tick(keys);
        }
    }

    fn order(&mut self, command: Command) -> Stage {
        self.game.scores.command = Some(command);
        self.tick(&[]);
        self.tick(&[]);
        self.game.play.stage()
    }

    fn advice(&self) -> String {
        Notice::of(&self.game.play, &Default::default(), &self.game.scores, false, Default::default()).advice
    }

    /// Returns the share of the picture that is brighter than the dark between two players.
    fn lit_share(&mut self) -> f32 {
        let moment = Moment::new(&self.frame, 0.0, 1.0);
        self.game.draw(&mut self.frame, &moment).unwrap();
        let picture = self.frame.screenshot();
        let picture = self.frame.wait_for(picture).unwrap();
        picture.pixels().iter().filter(|pixel| pixel[2] > 100).count() as f32 / picture.pixels().len() as f32
    }
}

#[test]
fn a_visitor_gets_one_round_and_only_the_attendant_gets_more() {
    let mut rig = station(&[("brand/brand.toml", "queue = true\nround.seconds = 5")]);
    rig.tap(Key::Tab);
    assert_eq!(rig.game.play.stage(), Stage::Ready);
    rig.tap(Key::Space);
    rig.until(|rig| rig.game.play.finished_seconds > Some(2.0));
    for key in [Key::Enter, Key::Confirm, Key::Tab, Key::Back, Key::Escape, Key::V] {
        rig.tap(key);
    }
    rig.hold(&[Key::Menu], 2.5);
    assert_eq!(rig.game.play.stage(), Stage::Finished);
    assert!(!rig.game.is_over());
    assert_eq!(rig.advice(), "Please make way for the next player");
    assert!(rig.lit_share() > 0.3);
    rig.hold(&[Key::Enter], 11.0);
    assert!(rig.lit_share() < 0.1, "the yard is still there to play in");

    rig.until(|rig| rig.game.play.stage() == Stage::Ready);
    assert!(rig.game.scores.standings.player.is_none());
    assert_eq!(rig.game.scores.records.rounds.len(), 1);
    rig.hold(&[Key::K], 3.1);
    rig.tick(&[Key::K, Key::Tab]);
    rig.tick(&[Key::K]);
    assert_eq!(rig.game.play.stage(), Stage::FreePlay);
    rig.tick(&[Key::K, Key::Escape]);
    assert!(rig.game.is_over());
}

#[test]
fn the_operator_starts_ends_and_resets_a_round_and_an_early_end_is_no_quick_time() {
    let mut rig = station(&[("brand/brand.toml", "queue = true")]);
    assert_eq!(rig.order(Command::End), Stage::Ready);
    assert_eq!(rig.order(Command::Start), Stage::Playing);
    assert_eq!(rig.order(Command::Reset), Stage::Ready);
    assert_eq!(rig.game.scores.records.rounds, []);
    rig.order(Command::Start);
    assert_eq!(rig.order(Command::End), Stage::Finished);
    assert_eq!(rig.order(Command::Start), Stage::Finished);

    rig.order(Command::Reset);
    rig.order(Command::Start);
    let mut taken_off = Controls::default();
    taken_off.unfocused = true;
    rig.feed(TICK, taken_off.clone());
    rig.game.scores.command = Some(Command::End);
    rig.feed(TICK, taken_off);
    let seconds: Vec<_> = rig.game.scores.records.rounds.iter().map(|played| played.round.seconds).collect();
    assert_eq!(seconds, [90.0; 2]);
}

#[test]
fn with_its_board_out_of_reach_a_station_keeps_the_operators_last_choices() {
    let silent_board = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("url = '{}'\ntoken = 'T'", silent_board.local_addr().unwrap());
    let mut rig =
        station(&[("board.toml", &address), ("station.json", include_str!("../../../tests/stored/v1.station.json"))]);
    assert_eq!(rig.game.scores.label(), "Red strap");
    assert_eq!((rig.hunt().seconds_left(), rig.hunt().gifts.len()), (45.0, 7));
    let places = |rig: &Rig| rig.hunt().gifts.iter().map(|gift| gift.place()).collect::<Vec<_>>();
    let first_yard = places(&rig);
    rig.order(Command::Start);
    rig.order(Command::End);
    assert_eq!(rig.advice(), "Enter: again");
    rig.hold(&[], 1.1);
    rig.tap(Key::Enter);
    assert_eq!(rig.game.play.stage(), Stage::Ready);
    assert_eq!(places(&rig), first_yard);
    assert_eq!(fs::read_dir(rig.data.path().join("yards")).unwrap().count(), 1);
}
