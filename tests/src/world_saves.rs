//! What saving a world costs, and what a kill in the middle of it leaves.

use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::Command;
use std::{env, fs, thread};

use firn_engine::graph::Frame;
use firn_engine::weather::Weather;
use firn_engine::world::{CHUNK_M, Save, World};
use glam::{Vec2, vec2, vec3};

use crate::rig::{assert_near, cases, frame};
use crate::world::{HOME, chunk_depths, depths, restored_suburb, suburb};

const SIGXFSZ: i32 = 25;

fn middle_of(chunk: u8) -> Vec2 {
    HOME + Vec2::X * CHUNK_M * f32::from(chunk)
}

/// Returns a world in which each chunk has a rut of its own.
fn driven_through(frame: &mut Frame, chunks: u8) -> World {
    let mut world = suburb(frame, 0, None);
    world.snow.set_ground_temperature(-5.0).unwrap();
    world.snow.fall(20.0).unwrap();
    for chunk in 0..chunks {
        let middle = middle_of(chunk);
        world.settle(frame, middle).unwrap();
        world.snow.tyre(middle - vec2(9.0, 9.0), middle + vec2(9.0, -f32::from(chunk)), 0.25).unwrap();
    }
    world.settle(frame, middle_of(chunks - 1)).unwrap();
    world
}

#[test]
fn a_save_in_play_comes_back_a_little_in_each_frame_and_is_of_the_instant_that_it_began() {
    let mut frame = frame();
    let mut world = driven_through(&mut frame, 1);
    let at_the_start = depths(&world);
    world.prepare_save(&mut frame);
    frame.finish().unwrap();
    let allocations = frame.counters().allocations;
    let pending = world.begin_save(&mut frame, String::new()).unwrap();
    assert_eq!(frame.counters().allocations, allocations);
    world.snow.fall(10.0).unwrap();
    world.tick(&mut frame, HOME, 0.01).unwrap();
    let mut frames_with_readback = 0;
    while !pending.has_arrived() {
        let before = frame.counters().bytes_read_back;
        frame.finish().unwrap();
        let bytes = frame.counters().bytes_read_back - before;
        assert!(bytes < 3 << 20, "{bytes}");
        frames_with_readback += u32::from(bytes > 0);
    }
    assert!(frames_with_readback >= 2);
    let save = pending.wait(&mut frame).unwrap();
    let mut restored = restored_suburb(&mut frame, save);
    for world in [&mut world, &mut restored] {
        world.settle(&mut frame, HOME).unwrap();
    }
    assert!(depths(&restored) == at_the_start);
    assert!(depths(&world) != at_the_start);

    // The next save has the same memory again.
    frame.finish().unwrap();
    let allocations = frame.counters().allocations;
    world.prepare_save(&mut frame);
    let pending = world.begin_save(&mut frame, String::new()).unwrap();
    assert_eq!(frame.counters().allocations, allocations);
    let save = pending.wait(&mut frame).unwrap();
    let mut restored = restored_suburb(&mut frame, save);
    restored.settle(&mut frame, HOME).unwrap();
    assert!(depths(&restored) == depths(&world));
}

#[test]
fn a_second_save_writes_only_what_has_changed_and_the_file_stays_bounded() {
    let mut frame = frame();
    let folder = tempfile::tempdir().unwrap();
    let mut world = driven_through(&mut frame, 8);
    let path = folder.path().join("a.save");
    let here = middle_of(7);
    let mut save = |world: &mut World| {
        let readbacks = frame.counters().readbacks;
        world.begin_save(&mut frame, String::new()).unwrap().wait(&mut frame).unwrap().write(&path).unwrap();
        let readbacks = frame.counters().readbacks - readbacks;
        world.settle(&mut frame, here).unwrap();
        (fs::read(&path).unwrap(), readbacks)
    };
    let (first, readbacks) = save(&mut world);
    assert_eq!(readbacks, 3, "only the resident chunk's cells, skins and caps are read back");
    let inode = fs::metadata(&path).unwrap().ino();
    world.snow.boot(here, Vec2::X, false).unwrap();
    let second = save(&mut world).0;
    assert_eq!(fs::metadata(&path).unwrap().ino(), inode);
    assert!(second[28..].starts_with(&first[28..]), "it only added to the file");
    assert!(second.len() - first.len() < first.len() / 5, "{} bytes, then {}", first.len(), second.len());

    // A part that has rotted is written afresh.
    let mut rotten = second;
    rotten[first.len() / 2] ^= 1;
    fs::write(&path, rotten).unwrap();
    for step in 0..12 {
        world.snow.boot(here + Vec2::X * step as f32, Vec2::Y, false).unwrap();
        assert!(save(&mut world).0.len() < first.len() * 9 / 4);
        Save::read(&path).unwrap();
    }
    let mut restored = restored_suburb(&mut frame, Save::read(&path).unwrap());
    for spot in [here, HOME] {
        let [saved, played] = [&mut restored, &mut world].map(|world| {
            world.settle(&mut frame, spot).unwrap();
            chunk_depths(world, spot)
        });
        assert!(saved == played);
    }
}

#[test]
fn a_save_in_the_middle_of_play_or_without_the_gpu_keeps_all_the_snow() {
    let mut frame = frame();
    let mut world = driven_through(&mut frame, 2);
    let scoop = world.snow.add_carrier(f32::INFINITY).unwrap();
    let edge = |x| [vec3(x, 0.0, 12.0), vec3(x, 0.0, 14.0)];
    world.snow.sweep(scoop, edge(40.0), edge(44.0)).unwrap();
    world.settle(&mut frame, middle_of(1)).unwrap();
    let rescued = (world.rescue(String::new()), chunk_depths(&world, middle_of(1)));

    // A heap has yet to land, a cut to come back, a minute of weather to step, and the home chunk to arrive.
    world.snow.pour(scoop, 1.0, vec2(56.0, 10.0)).unwrap();
    world.snow.sweep(scoop, edge(50.0), edge(51.0)).unwrap();
    world.snow.weather(&Weather::new(-5.0, 6.0), 60.0).unwrap();
    world.tick(&mut frame, vec2(33.0, 16.0), 0.02).unwrap();
    assert_eq!(world.census().spilled, 0);
    assert!(world.snow.ground_at(HOME).is_none());
    let save = world.begin_save(&mut frame, String::new()).unwrap().wait(&mut frame).unwrap();
    let mut restored = restored_suburb(&mut frame, save);
    for world in [&mut world, &mut restored] {
        world.settle(&mut frame, vec2(32.0, 16.0)).unwrap();
        assert_near(world.snow.load_of(scoop).kg, 40.0, 1e-6);
        assert!(world.snow.depth_at(vec2(56.0, 10.0)).unwrap() > 0.6);
    }
    assert_eq!(restored.snow.ledger(), world.snow.ledger());
    assert!(depths(&restored) == depths(&world));

    let mut restored = restored_suburb(&mut frame, rescued.0);
    restored.settle(&mut frame, middle_of(1)).unwrap();
    assert!(chunk_depths(&restored, middle_of(1)) == rescued.1);
    assert_near(restored.snow.load_of(scoop).kg, 160.0, 1e-6);
}

/// The test runs itself again as the writer. The system kills that as its file passes a chosen
/// length, so each kill lands in the middle of a write.
#[test]
fn a_kill_in_the_middle_of_a_write_leaves_the_old_save_and_no_lasting_litter() {
    if let Some(folder) = env::var_os("FIRN_TEST_WRITER") {
        let folder = Path::new(&folder);
        return Save::read(folder.join("new")).unwrap().write(folder.join("saves/a.save")).unwrap();
    }
    let mut frame = frame();
    let folder = tempfile::tempdir().unwrap();
    let mut world = driven_through(&mut frame, 4);
    let path = folder.path().join("saves/a.save");
    let mut other = suburb(&mut frame, 0, None);
    let mut saved = |world: &mut World, notes: &str| {
        let path = folder.path().join(notes);
        world.save(&mut frame, middle_of(3), notes.into()).unwrap().write(&path).unwrap();
        fs::read(path).unwrap()
    };
    let unrelated = saved(&mut other, "unrelated");
    let old = saved(&mut world, "old");
    world.snow.boot(middle_of(3), Vec2::X, false).unwrap();
    let new = saved(&mut world, "new");
    let write_up_to = |max_bytes: usize| {
        let mut writer = Command::new("prlimit");
        writer.args([format!("--fsize={max_bytes}"), "--core=0".into()]).arg(env::current_exe().unwrap());
        writer.arg("--exact").args(thread::current().name()).env("FIRN_TEST_WRITER", folder.path());
        writer.output().unwrap().status
    };
    let file_lengths = || {
        let entries = fs::read_dir(path.parent().unwrap()).unwrap();
        entries.map(|entry| entry.unwrap().metadata().unwrap().len() as usize).collect::<Vec<_>>()
    };

    // The first file is added to, and the second is replaced.
    let mut rng = fastrand::Rng::with_seed(1);
    fs::create_dir(path.parent().unwrap()).unwrap();
    for (before, notes, lengths) in
        [(&old, "old", old.len() + 1..old.len() + new.len() / 5), (&unrelated, "unrelated", 30..new.len())]
    {
        for _ in 0..cases(4) {
            fs::write(&path, before).unwrap();
            fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
            let max_bytes = rng.usize(lengths.clone());
            assert_eq!(write_up_to(max_bytes).signal(), Some(SIGXFSZ));
            assert!(file_lengths().contains(&max_bytes), "it was killed as it wrote byte {max_bytes}");
            assert_eq!(Save::read(&path).unwrap().notes(), notes);
        }
        assert!(write_up_to(1 << 30).success());
        assert_eq!(Save::read(&path).unwrap().notes(), "new");
        assert_eq!(file_lengths().len(), 1);
        assert_eq!(fs::metadata(&path).unwrap().mode() & 0o777, 0o640);
    }
}

#[test]
fn spilled_snow_has_no_name_in_the_temporary_folder() {
    let mut frame = frame();
    let mut world = driven_through(&mut frame, 2);
    world.settle(&mut frame, HOME).unwrap();
    assert!(world.snow.depth_at(HOME - 9.0).unwrap() < 0.15);
    let open_files =
        fs::read_dir("/proc/self/fd").unwrap().filter_map(|entry| fs::read_link(entry.unwrap().path()).ok());
    let is_nameless =
        |path: &std::path::PathBuf| path.starts_with(env::temp_dir()) && path.to_string_lossy().ends_with("(deleted)");
    assert!(open_files.into_iter().any(|path| is_nameless(&path)));
}

#[test]
fn a_distant_chunk_is_kept_until_its_tracks_are_buried_and_for_good_if_it_was_dug() {
    let mut frame = frame();
    let mut world = driven_through(&mut frame, 3);
    let scoop = world.snow.add_carrier(f32::INFINITY).unwrap();
    let edge = |x| [vec3(x, 0.0, 12.0), vec3(x, 0.0, 14.0)];
    world.snow.sweep(scoop, edge(70.0), edge(74.0)).unwrap();
    world.settle(&mut frame, middle_of(2)).unwrap();
    world.snow.pour(scoop, 1.0, vec2(88.0, 10.0)).unwrap();
    let save = world.save(&mut frame, middle_of(2), String::new()).unwrap();
    let mut world = restored_suburb(&mut frame, save);
    for (kg_per_m2, kept) in [(49.0, 3), (2.0, 1)] {
        world.snow.fall(kg_per_m2).unwrap();
        world.settle(&mut frame, middle_of(9)).unwrap();
        assert_eq!(world.census().spilled, kept);
    }
    world.settle(&mut frame, middle_of(2)).unwrap();
    assert!(world.snow.depth_at(vec2(88.0, 10.0)).unwrap() > 0.7);
}
