//! Reading a brand, and finding an event's files.

use std::fs;
use std::path::Path;

use hohohunt_event::brand::{Brand, Colour, Difficulty, Text};

use super::*;
use crate::event_files::find_brand_and_board;

fn read(text: &str) -> Result<Brand, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("brand.toml"), text).unwrap();
    fs::write(folder.path().join("broken.png"), "PNG").unwrap();
    Brand::read(folder.path()).map_err(|error| error.to_string())
}

#[test]
fn a_brand_reads_the_same_however_it_was_typed() {
    for text in [
        "language = 'de'\n[colours]\naccent = '#ffaa00'\n[round]\nseconds = 60.0\ndifficulty = 'hard'",
        "\u{feff}language = 'DE-ch'\r\n\r\n[colors]\r\naccent = ' FA0'\r\n[round]\r\nseconds = 60\r\ndifficulty = 'Hard '\r\n",
    ] {
        let brand = read(text).unwrap();
        assert_eq!(
            (brand.colours.accent, brand.round.seconds, brand.round.difficulty),
            (Colour(0xffaa00), 60.0, Difficulty::Hard)
        );
        assert_eq!(brand.texts.say(Text::Ticket, &[("name", &"{ticket}"), ("ticket", &7)]), "{ticket} · Los 7");
    }
    assert_eq!(read("title = 'Zoe\u{308}'").unwrap().title, "Zoë");
}

#[test]
fn a_mistake_in_a_brand_names_its_field() {
    for (text, words) in [
        ("titel = 'x'", "titel"),
        ("title = ''", "title"),
        ("title = '雪'", "title: the game's font has no '雪'"),
        ("language = 'tlh'", "language"),
        ("logo = 'missing.png'", "logo: "),
        ("logo = 'broken.png'", "logo: "),
        ("logo = '../logo.png'", "logo: \"../logo.png\" must be the name of a file beside"),
        ("\n[colours]\naccent = 'tealish'", "3 | accent = 'tealish'"),
        ("colours.accent = '#11223344'", "opaque"),
        ("round.seconds = nan", "round.seconds"),
        ("round.seconds = -90", "round.seconds"),
        ("round.seconds = 1e30", "round.seconds"),
        ("round.seconds = 'long'", "round.seconds"),
        ("round.difficulty = 'brutal'", "round.difficulty"),
        ("wrapping = []", "wrapping"),
        ("[[wrapping]]\npaper = '#123'", "missing field `ribbon`"),
        ("[[wrapping]]\npaper = '#123'\nribbon = '#123'\npicture = 'x.png'", "wrapping[0].picture"),
        ("texts.wonn = 'x'", "wonn"),
        ("texts.progress = '{gifts} found'", "texts.progress: {gifts}"),
        ("texts.progress = '{found'", "texts.progress"),
        ("texts.names = ' , '", "texts.names"),
        ("snow.sparkle = nan", "snow.sparkle"),
        ("version = 2\nnew = true", "version 2"),
        ("title = 'x", "line 1"),
    ] {
        let error = read(text).err().unwrap_or_else(|| panic!("{text} was read"));
        assert!(error.contains("brand.toml"), "{text}: {error}");
        assert!(error.contains(words), "{text}: {error}");
    }
}

#[test]
fn a_flag_wins_over_a_pushed_file_and_that_over_the_apk() {
    let [data, packed, flagged] = [(); 3].map(|()| tempfile::tempdir().unwrap());
    let write = |brand: &Path, board: &Path, name: &str| {
        fs::create_dir_all(brand).unwrap();
        fs::write(brand.join("brand.toml"), format!("title = '{name}'")).unwrap();
        fs::write(board.join("board.toml"), format!("url = '{name}:8024/'\ntoken = '{name}-token'")).unwrap();
    };
    let mut choices = HuntOptions { packed: Some(packed.path().into()), ..HuntOptions::default() };
    let found = |choices: &HuntOptions| {
        let (brand, address) = find_brand_and_board(choices, data.path()).unwrap();
        (brand.title, address.map(|address| address.to_toml()))
    };
    let wanted = |name: &str, token: &str| {
        (name.into(), Some(format!("version = 1\nurl = \"http://{name}:8024\"\ntoken = \"{token}-token\"\n")))
    };
    assert_eq!(found(&choices), ("Ho-Ho Hunt".into(), None));
    write(packed.path(), packed.path(), "packed");
    assert_eq!(found(&choices), wanted("packed", "packed"));
    write(&data.path().join("brand"), data.path(), "pushed");
    assert_eq!(found(&choices), wanted("pushed", "pushed"));
    write(flagged.path(), flagged.path(), "flagged");
    (choices.brand, choices.board) = (Some(flagged.path().into()), Some("http://flagged:8024".into()));
    assert_eq!(found(&choices), wanted("flagged", "pushed"));
}

#[test]
fn a_brands_music_plays_with_the_clock_in_place_of_the_tune() {
    let data = tempfile::tempdir().unwrap();
    fs::create_dir(data.path().join("brand")).unwrap();
    fs::write(data.path().join("brand/brand.toml"), "music = 'a.mp3'\nround.seconds = 5").unwrap();
    fs::write(data.path().join("brand/a.mp3"), include_bytes!("../../../tests/cases/brand-music-mp3/tones.mp3"))
        .unwrap();
    let mut rig = Rig::with_data(ModeKind::Hunt, true, data);
    rig.until(|rig| rig.game.play.seconds > 0.0);
    assert_eq!(rig.tick(&[]).music.unwrap().seconds, None);
    rig.until(|rig| rig.game.play.is_racing());
    for _ in 0..72 {
        let feedback = rig.tick(&[]);
        assert_eq!(feedback.music.unwrap().seconds, Some(rig.hunt().clock));
        assert!(feedback.sounds.iter().all(|sound| sound.at.is_some()), "a note of the tune was played");
    }
    rig.until(|rig| rig.game.play.finished_seconds.is_some());
    assert_eq!(rig.tick(&[]).music.unwrap().seconds, None);
}
