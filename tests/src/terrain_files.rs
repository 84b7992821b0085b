//! Elevation files of every kind, as people save them, and in `firn sim`.

use std::fs;
use std::io::Cursor;

use firn_engine::terrain::{Terrain, TerrainScale};
use glam::{Vec2, vec2};
use image::{DynamicImage, ImageBuffer, ImageFormat, Luma, Rgba};
use tiff::encoder::{Compression, TiffEncoder, colortype};
use tiff::tags::Tag;

use crate::rig::{assert_near, in_repo, succeeds};
use crate::run::{Run, step};

const GRID: &str =
    "ncols 3\nnrows 2\nxllcorner 500000\nyllcorner 5000000\ncellsize 10\nNODATA_value -1\n-20.5 0 40\n10 30 90\n";

fn load(name: &str, bytes: &[u8], scale: TerrainScale) -> Result<Terrain, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), bytes).unwrap();
    Terrain::load(folder.path().join(name), &scale).map_err(|error| error.to_string())
}

fn sized(size_m: Vec2) -> TerrainScale {
    let mut scale = TerrainScale::default();
    scale.size_m = Some(size_m);
    scale
}

/// Returns the heights at the middles of 3×2 equal pixels, from the north-west.
fn heights(terrain: &Terrain) -> [f32; 6] {
    std::array::from_fn(|index| {
        terrain.height_m((vec2((index % 3) as f32, (index / 3) as f32) + 0.5) * terrain.size_m() / vec2(3.0, 2.0))
    })
}

#[track_caller]
fn assert_heights(terrain: &Terrain, wanted: [f64; 6]) {
    for (got, wanted) in heights(terrain).into_iter().zip(wanted) {
        assert_near(got, wanted, 0.01);
    }
}

#[track_caller]
fn assert_refused(result: Result<Terrain, String>, cause: &str) {
    let message = result.unwrap_err();
    assert!(message.contains(cause), "{message}");
}

fn png(image: impl Into<DynamicImage>) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

fn geotiff(heights: [i16; 6], spacing: f64, north: f64, keys: &[[u16; 2]]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut bytes).unwrap().with_compression(Compression::Lzw);
    let mut image = encoder.new_image::<colortype::GrayI16>(3, 2).unwrap();
    let mut directory = vec![1, 1, 0, keys.len() as u16];
    directory.extend(keys.iter().flat_map(|&[key, value]| [key, 0, 1, value]));
    let tags = image.encoder();
    tags.write_tag(Tag::ModelPixelScaleTag, &[spacing, spacing, 0.0][..]).unwrap();
    tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, 7.0, north, 0.0][..]).unwrap();
    tags.write_tag(Tag::GeoKeyDirectoryTag, &directory[..]).unwrap();
    tags.write_tag(Tag::GdalNodata, "-500").unwrap();
    image.write_data(&heights).unwrap();
    bytes.into_inner()
}

#[test]
fn an_ascii_grid_reads_the_same_however_it_was_saved() {
    let utf16: Vec<_> = format!("\u{feff}{GRID}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        GRID.to_owned(),
        GRID.to_uppercase().replace('\n', "\r\n\r\n").replace(' ', "\t"),
        format!("\u{feff}{}", GRID.replace('.', ",").replace("corner", "center").replace("0 40\n10", "0\n40 10")),
        GRID.replace("cellsize 10", "dx 10.0\ndy 1e1"),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        let terrain = load("hill.txt", &bytes, TerrainScale::default()).unwrap();
        assert_eq!(terrain.size_m(), vec2(30.0, 20.0));
        assert_eq!(heights(&terrain), [-20.5, 0.0, 40.0, 10.0, 30.0, 90.0]);
    }
    let in_degrees = GRID.replace("5000000", "60").replace("cellsize 10", "cellsize 0.001");
    let size_m = load("hill.asc", in_degrees.as_bytes(), TerrainScale::default()).unwrap().size_m();
    assert!(size_m.distance(vec2(3.0 * 55.8, 2.0 * 111.41)) < 0.1, "{size_m}");
}

#[test]
fn holes_are_filled_from_the_ground_around_whether_or_not_the_file_names_them() {
    for hole in ["-1", "-9999", "-32768", "nan", "-3.4e38"] {
        let terrain =
            load("hill.asc", GRID.replace("10 30", &format!("10 {hole}")).as_bytes(), TerrainScale::default());
        assert_near(heights(&terrain.unwrap())[4], 100.0 / 3.0, 0.1);
    }
    let has_void = |at: Vec2| at.distance(Vec2::splat(500.0)) < 200.0;
    let ramp =
        Terrain::from_fn([101, 101].into(), Vec2::splat(1000.0), |at| if has_void(at) { f32::NAN } else { at.x * 0.3 });
    assert_near(ramp.unwrap().height_m(vec2(600.0, 450.0)), 180.0, 6.0);
}

#[test]
fn a_geotiff_is_scaled_from_metres_degrees_feet_or_mercator() {
    let read = |spacing, north, keys| {
        load("hill.tif", &geotiff([-20, 0, 40, 10, -500, 90], spacing, north, keys), TerrainScale::default())
    };
    let in_metres = read(30.0, 5e6, &[[1024, 1]]).unwrap();
    assert_eq!(in_metres.size_m(), vec2(90.0, 60.0));
    assert_eq!(heights(&in_metres)[..4], [-20.0, 0.0, 40.0, 10.0]);
    assert_near(heights(&in_metres)[4], 100.0 / 3.0, 0.1);
    assert!(read(0.001, 60.001, &[[1024, 2]]).unwrap().size_m().distance(vec2(3.0 * 55.8, 2.0 * 111.41)) < 0.1);
    let in_feet = read(100.0, 5e6, &[[1024, 1], [3076, 9002]]).unwrap();
    assert_near(in_feet.size_m().x, 91.44, 1e-3);
    assert_near(in_feet.range_m()[1], 27.432, 1e-3);
    // This northing is at 60°, where the map is stretched twofold.
    assert_near(read(30.0, 8_399_768.0, &[[1024, 1], [3072, 3857]]).unwrap().size_m().x, 45.0, 0.01);
}

#[test]
fn pictures_are_read_as_grey_or_as_packed_heights_and_raw_files_from_the_south() {
    let scale = TerrainScale::new(vec2(30.0, 20.0), [-100.0, 555.35]);
    let grey = png(ImageBuffer::<Luma<u16>, _>::from_raw(3, 2, vec![0, 1, 10_000, 257, 30_000, 65_535]).unwrap());
    assert_heights(&load("hill.png", &grey, scale).unwrap(), [-100.0, -99.99, 0.0, -97.43, 200.0, 555.35]);

    let wanted = [-20.0, 0.0, 40.5, 10.0, 3776.0, 90.0];
    let encodings: [fn(f64) -> f64; 2] = [|metres| (metres + 10_000.0) * 10.0, |metres| (metres + 32_768.0) * 256.0];
    for encode in encodings {
        let pixel = |x: u32, y: u32| Rgba(((encode(wanted[(y * 3 + x) as usize]) as u32) << 8 | 255).to_be_bytes());
        assert_heights(
            &load("hill.png", &png(ImageBuffer::from_fn(3, 2, pixel)), sized(vec2(30.0, 20.0))).unwrap(),
            wanted,
        );
    }

    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let samples = (0..33 * 33).map(|index| 10_000 + index / 33 * 1001 + index % 33 * 7);
        let terrain = load("hill.RAW", &samples.flat_map(to_bytes).collect::<Vec<_>>(), scale).unwrap();
        let corners =
            [vec2(0.0, 20.0), vec2(30.0, 20.0), vec2(0.0, 0.0)].map(|at| (terrain.height_m(at) * 100.0).round());
        assert_eq!(corners, [0.0, 224.0, 32_032.0]);
    }
}

#[test]
fn a_missing_scale_a_damaged_file_and_one_too_large_are_refused_by_their_cause() {
    let none = TerrainScale::default();
    let whole = TerrainScale::new(Vec2::splat(100.0), [0.0, 10.0]);
    let grey = png(ImageBuffer::from_pixel(3, 2, Luma([7u16])));
    assert_refused(load("a.png", &grey, none), "give `terrain_size` and `terrain_range`");
    assert_refused(load("a.png", &grey, sized(Vec2::ONE)), "give `terrain_range`");
    assert_refused(load("a.png", &grey, TerrainScale::new(vec2(0.0, 5.0), [0.0, 1.0])), "size is [0, 5]");
    assert_refused(load("a.png", &grey, TerrainScale::new(Vec2::ONE, [0.0, f32::NAN])), "must be finite");
    assert_refused(load("a.png", &grey[..40], whole), "cannot be read as a PNG");
    assert_refused(
        load("a.png", &png(ImageBuffer::from_pixel(3, 2, Rgba([60u8, 9, 9, 255]))), whole),
        "not Terrain-RGB",
    );
    assert_refused(load("a.raw", &[0; 1000], whole), "not a square");
    assert_refused(load("a.tif", &geotiff([0; 6], 1.0, 0.0, &[])[..30], none), "cannot be read as a TIFF");
    assert_refused(load("a.tif", &geotiff([-500; 6], 1.0, 0.0, &[]), none), "nothing but holes");
    assert_refused(load("a.asc", b"", none), "not an ESRI ASCII grid");
    assert_refused(load("a.asc", GRID.as_bytes(), whole), "in metres already");
    for (from, to, cause) in [
        ("cellsize 10\n", "", "give `terrain_size`"),
        (" 90", "", "it has 5 heights"),
        (" 90", " 90 1", "it has 7 heights"),
        (" 90", " high", "row 2, column 3"),
        (" 90", " 90000", "within ±12000 m"),
        ("ncols 3", "ncols 90000000", "past the limit"),
        ("ncols 3", "ncols 1", "at least 2"),
    ] {
        assert_refused(load("a.asc", GRID.replace(from, to).as_bytes(), none), cause);
    }
}

#[test]
fn a_scene_lies_on_its_terrain_from_the_north_west_corner() {
    let steps = [
        "do = 'brush'; at = [25, 15]; radius = 4; amount = 0.5",
        "do = 'reload'",
        "do = 'record'; name = 'end'; export = true",
    ];
    let (run, mut firn) =
        Run::prepare(&format!("[field]\nterrain = 'hill.asc'\ndepth = 0.2\n{}", steps.map(step).concat()));
    fs::write(run.0.path().join("hill.asc"), GRID.replace("-20.5 0 40\n10 30 90", "-2.5 0 1\n1 3 4")).unwrap();
    succeeds(&mut firn);
    assert_eq!(run.map("end.ground"), [[-2.5, 0.0, 1.0], [1.0, 3.0, 4.0]]);
    assert_near(run.map("end.depth")[1][2], 0.7, 1e-3);
    assert_eq!(run.record("end")["terrain"]["base_m"], -2.5);
    assert!(Run::refusal("[field]\nsize = [9, 9]\nterrain_size = [9, 9]").contains("need a `terrain`"));
}

#[test]
#[ignore = "needs ../shared/data"]
fn real_files_of_each_kind_have_their_size_and_their_range() {
    let stretched = TerrainScale::new(Vec2::splat(9000.0), [0.0, 1000.0]);
    for (name, scale, size_m, range_m) in [
        ("avaAlr.tif", TerrainScale::default(), [2085.0, 4575.0], [566.0, 2452.0]),
        ("ASTER_Finse.tif", TerrainScale::default(), [21_100.0, 19_200.0], [1059.0, 2008.0]),
        ("dem_rofental_50.asc", TerrainScale::default(), [32_200.0, 22_550.0], [1450.0, 3754.0]),
        ("mt_fuji_smart.png", stretched, [9000.0; 2], [0.0, 1000.0]),
        ("fuji_terrain_rgb.png", sized(Vec2::splat(9000.0)), [9000.0; 2], [13.7, 3751.0]),
        ("unity_terrain.raw", stretched, [9000.0; 2], [0.0, 24.2]),
    ] {
        let terrain = Terrain::load(in_repo("../shared/data/terrain").join(name), &scale).unwrap();
        assert_eq!(terrain.size_m(), Vec2::from(size_m), "{name}");
        assert!(Vec2::from(terrain.range_m()).distance(range_m.into()) < 1.5, "{name}: {terrain:?}");
    }
}
