//! No score is lost, or counted twice, whatever is killed or cut.

use std::fs;
use std::io::{self, Read};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use hohohunt_event::records::Records;

use super::*;
use crate::hohohunt::hohohunt;
use crate::rig::{cases, succeeds};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wifi {
    Works,
    Down,
    /// The board gets the request, and the headset never hears so.
    LosesAnswers,
    Hangs,
}

/// Stands between the headset and the board, on loopback. Returns its port.
pub fn relay(state: Arc<Mutex<(Wifi, String)>>) -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let carry = move |mut headset: TcpStream, state: Arc<Mutex<(Wifi, String)>>| -> io::Result<()> {
        let (wifi, url) = state.lock().unwrap().clone();
        match wifi {
            Wifi::Down => return Ok(()),
            Wifi::Hangs => return io::copy(&mut headset, &mut io::sink()).map(drop),
            _ => {}
        }
        let (mut board, mut answer) = (TcpStream::connect(&url["http://".len()..])?, [0; 4096]);
        let mut upward = (headset.try_clone()?, board.try_clone()?);
        thread::spawn(move || (io::copy(&mut upward.0, &mut upward.1), upward.1.shutdown(Shutdown::Both)));
        while let Ok(length @ 1..) = board.read(&mut answer)
            && state.lock().unwrap().0 == Wifi::Works
        {
            io::Write::write_all(&mut headset, &answer[..length])?;
        }
        headset.shutdown(Shutdown::Both)
    };
    thread::spawn(move || {
        for headset in listener.incoming().flatten() {
            let state = state.clone();
            thread::spawn(move || carry(headset, state));
        }
    });
    port
}

#[test]
fn every_finished_round_arrives_exactly_once_through_kills_and_cuts() {
    let [laptop, headset] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let mut board = TestBoard::start(laptop.path());
    let state = Arc::new(Mutex::new((Wifi::Hangs, board.url.clone())));
    fs::create_dir(headset.path().join("brand")).unwrap();
    fs::write(headset.path().join("brand/brand.toml"), "round.seconds = 5").unwrap();
    let flags = format!("--headless --bot --board 127.0.0.1:{} --token {}", relay(state.clone()), board.token);
    let printed = headset.path().join("printed");
    let game = || {
        let mut game = hohohunt(&flags, headset.path());
        game.env_remove("FIRN_VALIDATE").stdout(fs::File::options().create(true).append(true).open(&printed).unwrap());
        game
    };
    assert!(
        succeeds(&mut game()).1.contains("has not answered for 1 rounds"),
        "a round ends although the network hangs"
    );

    let mut rng = fastrand::Rng::with_seed(7);
    let start = || Running::start(game().stderr(Stdio::null()));
    let mut playing = start();
    for _ in 0..cases(10) {
        state.lock().unwrap().0 =
            rng.choice([Wifi::Works, Wifi::Works, Wifi::Down, Wifi::LosesAnswers, Wifi::Hangs]).unwrap();
        for _ in 0..rng.u32(..150) {
            thread::sleep(Duration::from_millis(20));
            if playing.0.try_wait().unwrap().is_some() {
                playing = start();
            }
        }
        if rng.bool() {
            drop(playing);
            playing = start();
        } else {
            board = board.restart();
            state.lock().unwrap().1.clone_from(&board.url);
        }
    }
    drop(playing);
    state.lock().unwrap().0 = Wifi::Works;
    succeeds(&mut game());

    let records = Records::open(&headset.path().join("bot"), false).unwrap();
    let mut stored: Vec<_> = records.rounds.into_iter().map(|played| played.round.id).collect();
    let mut arrived = board.column("id");
    stored.sort();
    arrived.sort();
    let shown = fs::read_to_string(&printed).unwrap().lines().count();
    println!("{} rounds were stored, and {shown} of those runs lived to print theirs", stored.len());
    assert_eq!(stored, arrived);
    assert!((2..=stored.len()).contains(&shown), "{shown} of {stored:?}");
    assert!(board.column("day").iter().all(|day| day == "1"));
}
