//! Input past the limits that `docs/limits.md` states.

use std::fs::{self, File};
use std::path::Path;

use firn_city::osm::Map;
use firn_engine::Picture;
use firn_engine::geometry::Model;
use firn_engine::weather::WeatherFile;
use firn_engine::world::Save;
use glam::UVec2;
use hohohunt_event::brand::Brand;
use hohohunt_event::records::Records;

use crate::game::fiefdom;
use crate::rig::{command, refuses};
use crate::run::{Run, object};

type ReadFile = fn(&Path) -> firn_engine::Result<()>;
const MODEL: ReadFile = |path| Model::load(path).map(drop);
const MAP: ReadFile = |path| Map::read(path).map(drop);
const WEATHER: ReadFile = |path| WeatherFile::read(path, [0.0; 2]).map(drop);
const BRAND: ReadFile = |path| Brand::read(path).map(drop);
const PICTURE: ReadFile = |path| Picture::load(path).map(drop);

fn refusal(read: ReadFile, bytes: impl AsRef<[u8]>) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    read(file.path()).unwrap_err().to_string()
}

#[test]
fn a_file_that_is_too_long_is_refused_unread() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("huge");
    // It is all one hole, and larger than any memory here.
    File::create(&path).and_then(|file| file.set_len(1 << 38)).unwrap();
    let [save, records]: [ReadFile; 2] = [|path| Save::read(path).map(drop), |path| Records::read(path).map(drop)];
    for read in [MODEL, MAP, WEATHER, BRAND, PICTURE, save, records] {
        assert!(read(&path).unwrap_err().to_string().contains("huge: larger than the limit"));
    }
    refuses(command("firn").arg("report").arg(&path), &["huge", "limit"]);
    refuses(command("firn").args(["sim", "--out", "nowhere"]).arg(&path), &["huge", "limit"]);
    refuses(fiefdom("--headless --replay").arg(&path), &["huge", "limit"]);
}

#[test]
fn deep_nesting_is_refused() {
    let nest = "[".repeat(100_000) + &"]".repeat(100_000);
    assert!(refusal(BRAND, format!("title = {nest}")).contains("recurs"));
    // What glTF's reader does not know, it passes over without recursing.
    assert!(refusal(MODEL, format!(r#"{{"extensions":{{"a":{nest}}}}}"#)).contains("missing field `asset`"));
    assert!(Run::refusal(&format!("[[step]]\npath = {nest}")).contains("recurs"));
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, format!("{{\"firn_replay\":1,\"game\":\"fiefdom\"}}\n{{\"tick\":0,\"held\":{nest}}}")).unwrap();
    refuses(fiefdom("--headless --replay").arg(file.path()), &["recurs"]);
}

#[test]
fn a_small_file_cannot_ask_for_much_memory() {
    let buffers = [r#"{"uri":"a.bin","byteLength":300000000}"#; 2].join(",");
    let nodes =
        [(1, 40.0, 10.0), (2, 40.08, 10.1)].map(|(id, lat, lon)| format!("<node id='{id}' lat='{lat}' lon='{lon}'/>"));
    let bounds = "<bounds minlat='40' minlon='10' maxlat='40.08' maxlon='10.1'/>";
    let paths: String = (0..200)
        .map(|id| format!("<way id='{id}'><nd ref='1'/><nd ref='2'/><tag k='highway' v='path'/></way>"))
        .collect();
    let wide = Picture::from_fn(UVec2::new(8193, 1), |_| [0; 4]).to_png().unwrap();
    for (read, bytes, limit) in [
        (MODEL, format!(r#"{{"asset":{{"version":"2.0"}},"buffers":[{buffers}]}}"#).into(), "512 MB"),
        (MAP, format!("<osm>{bounds}{}{paths}</osm>", nodes.concat()).into(), "10000000 chunks"),
        (WEATHER, "1\n".repeat(2_000_001).into(), "2000000 rows"),
        (PICTURE, wide, "8192 pixels"),
    ] {
        let message = refusal(read, bytes);
        assert!(message.contains(&format!("limit of {limit}")), "{message}");
    }
    let crowded = "[field]\nsize = [1, 1]\n".to_owned() + &object("name = 'a'").repeat(10_001);
    refuses(&mut Run::prepare(&crowded).1, &["limit of 10000 objects"]);
}
