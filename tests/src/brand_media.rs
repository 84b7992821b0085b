//! A brand's typeface, music, second logo, product and ribbons.

use std::fs;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use firn_engine::Picture;
use glam::UVec2;
use hohohunt_event::brand::{Brand, Colour};
use serde_json::{Value, json};

use crate::brand::{case, with_file};
use crate::game::shot;
use crate::hohohunt::hohohunt;
use crate::rig::{assert_near, built};

fn wav(rate: u32, channels: u16, samples: &[i16]) -> Vec<u8> {
    let data: Vec<_> = samples.iter().flat_map(|sample| sample.to_le_bytes()).collect();
    let length = data.len() as u32;
    let format = [
        [1, channels].map(u16::to_le_bytes).concat(),
        [rate, rate * u32::from(channels) * 2].map(u32::to_le_bytes).concat(),
    ];
    let block = [channels * 2, 16].map(u16::to_le_bytes).concat();
    let chunks: [&[u8]; 9] = [
        b"RIFF",
        &(36 + length).to_le_bytes(),
        b"WAVEfmt ",
        &16u32.to_le_bytes(),
        &format.concat(),
        &block,
        b"data",
        &length.to_le_bytes(),
        &data,
    ];
    chunks.concat()
}

/// Returns a green pyramid that is 50 m high and far from the origin, with this many triangles around it.
fn pyramid(triangles: usize) -> Value {
    let foot = |index: usize| glam::Vec2::from_angle(index as f32 * std::f32::consts::TAU / triangles as f32) * 30.0;
    let corners = (0..triangles).flat_map(|index| {
        [foot(index + 1), foot(index)].map(|at| [at.x, 0.0, at.y]).into_iter().chain([[0.0, 50.0, 0.0]])
    });
    let bytes: Vec<_> = corners.flatten().flat_map(f32::to_le_bytes).collect();
    json!({
        "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0, "translation": [900, 70, 0] }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorFactor": [0, 1, 0, 1] } }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": triangles * 3, "type": "VEC3" }],
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "buffers": [{ "byteLength": bytes.len(), "uri": format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(&bytes)) }],
    })
}

#[test]
fn music_is_read_from_mp3_and_wav_at_its_own_pitch() {
    let track = case("music-mp3").unwrap().music.unwrap();
    assert_near(track.frames.len() as f64 / f64::from(track.rate), 1.0, 0.06);
    let half_second = &track.frames[track.rate as usize / 4..][..track.rate as usize / 2];
    for (side, hertz) in [440.0, 880.0].into_iter().enumerate() {
        let crossings = half_second.windows(2).filter(|pair| (pair[0][side] < 0) != (pair[1][side] < 0)).count();
        assert_near(crossings as f64, hertz, 2.0);
    }
    let mono = with_file("music = 'a.wav'", "a.wav", wav(8000, 1, &[5, -7])).unwrap().music.unwrap();
    assert_eq!((mono.rate, &mono.frames[..]), (8000, &[[5, 5], [-7, -7]][..]));
}

#[test]
fn a_file_past_its_limit_or_of_the_wrong_kind_is_refused_with_its_field() {
    let mut outside = pyramid(4);
    outside["images"] = json!([{ "uri": "Textures/label.png" }]);
    for (field, bytes, words) in [
        ("music", wav(8000, 1, &vec![1; 8000 * 181]), "limit of 180 s"),
        ("music", wav(96_000, 1, &[1; 8]), "96000 Hz"),
        ("music", wav(8000, 6, &[1; 12]), "6 channels"),
        ("music", wav(8000, 1, &[0; 8]), "silent"),
        ("music", wav(8000, 1, &[1; 8000])[..5000].into(), "cut short"),
        ("music", b"OggS".into(), "MP3 or WAV"),
        ("font", b"wOF2".into(), ".ttf or .otf"),
        ("font", vec![0; 5 << 20], "4 MB"),
        ("gift", pyramid(5001).to_string().into(), "5001 triangles, and the limit is 5000"),
        ("gift", outside.to_string().into(), "\"Textures/label.png\". Export it as one .glb"),
        ("gift", b"glTF".into(), "cut short"),
        ("second_logo", b"%PDF".into(), "PNG, JPEG, WebP or SVG"),
    ] {
        let refusal = with_file(&format!("{field} = 'file'"), "file", bytes).err().unwrap_or_else(|| panic!("{words}"));
        assert!(refusal.contains(&format!("{field}: ")), "{refusal}");
        assert!(refusal.contains(words), "{refusal}");
    }
    assert!(with_file("contacts.consent = ' '", "unused", "").err().unwrap().contains("contacts.consent"));
    assert!(with_file("[contacts]", "unused", "").err().unwrap().contains("missing field `consent`"));
}

#[test]
fn ribbons_take_the_first_of_a_brands_colours_that_shows_on_snow() {
    let brand = |colours: &str| with_file(&format!("[colours]\n{colours}"), "unused", "").unwrap();
    assert_eq!(brand("accent = '#ffe9a0'\nframe = '#6020c0'").colours.ribbon, Colour(0x6020c0));
    assert_eq!(brand("frame = '#6020c0'\nribbon = '#ffe9a0'").colours.ribbon, Colour(0xffe9a0));
    assert_eq!(brand("accent = '#ffe9a0'").colours.ribbon, Brand::default().colours.ribbon);
    let wrappings = brand("accent = '#ffe9a0'\nframe = '#6020c0'").wrappings;
    let pairs: Vec<_> = wrappings.iter().map(|wrapping| [wrapping.paper.0, wrapping.ribbon.0]).collect();
    assert_eq!(pairs, [[0x6020c0, 0xffe9a0], [0xffe9a0, 0x6020c0]]);
}

/// Returns the yard while some gifts have landed, and others are still falling.
fn yard_under(brand: &str, folder: &Path) -> Picture {
    fs::write(folder.join("brand.toml"), brand).unwrap();
    shot(hohohunt("--frames 300 --size 480x270 --brand", folder).arg(folder)).0
}

#[test]
fn the_yard_shows_a_brands_product_ribbons_second_logo_and_typeface() {
    let data = tempfile::tempdir().unwrap();
    fs::write(data.path().join("can.gltf"), pyramid(12).to_string()).unwrap();
    fs::write(data.path().join("mono.ttf"), dejavu::sans_mono::regular()).unwrap();
    fs::write(data.path().join("tune.wav"), wav(8000, 1, &[9; 80])).unwrap();
    Picture::from_fn(UVec2::new(30, 20), |_| [0, 255, 255, 255]).save(data.path().join("partner.png")).unwrap();
    let words = "colours.accent = '#ff00ff'\ncolours.ribbon = '#c8242a'\n";
    let plain = yard_under(words, data.path());
    let media = "gift = 'can.gltf'\nfont = 'mono.ttf'\nmusic = 'tune.wav'\nsecond_logo = 'partner.png'\n";
    let branded = yard_under(&(words.replace("#c8242a", "#0000ff") + media), data.path());
    branded.save(built("brand-media.png")).unwrap();
    let counts =
        |is_it: fn(&&[u8; 4]) -> bool| [&plain, &branded].map(|picture| picture.pixels().iter().filter(is_it).count());
    let [product, ribbons, logo] = [
        counts(|&&[red, green, blue, _]| green > 70 && green / 4 > red.max(blue)),
        counts(|&&[red, green, blue, _]| blue > 130 && blue / 3 > red.max(green)),
        counts(|&&[red, green, blue, _]| red < 3 && green.min(blue) > 252),
    ];
    for [without, with] in [product, ribbons, logo] {
        assert!(with > without * 2 + 20, "{product:?} {ribbons:?} {logo:?}");
    }
    let [bold, thin] = counts(|&&[red, green, blue, _]| red.min(blue) > 230 && green < 30);
    assert!((5..bold * 2 / 3).contains(&thin), "{bold} and {thin} pixels of ink");

    let brand = Brand::read(data.path()).unwrap();
    assert_eq!(
        brand.files.keys().collect::<Vec<_>>(),
        ["brand.toml", "can.gltf", "mono.ttf", "partner.png", "tune.wav"]
    );
    assert_eq!(brand.font().width("iii"), brand.font().width("WWW"));
}
