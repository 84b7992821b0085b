use std::fs;

use super::*;
use crate::graph::GpuSettings;
use crate::jobs::Jobs;

const TICK: Duration = Duration::from_millis(16);
const STALL: Duration = Duration::from_millis(20);

fn open() -> Frame {
    Frame::open(&GpuSettings::default(), &Jobs::new(0)).unwrap()
}

#[test]
fn work_blocking_and_passes_are_each_put_where_they_belong() {
    let mut frame = open();
    let mut profiler = Profiler::new(&frame, "test", TICK, None, None);
    let from = profile::cpu_time();
    while profile::cpu_time() < from + STALL {}
    profiler.end_frame(&mut frame, true);
    std::thread::sleep(STALL);
    profiler.end_frame(&mut frame, true);
    let _buffer = frame.buffer_from("planted", &[1u32; 64]).unwrap();
    frame.submit().unwrap();
    profiler.end_frame(&mut frame, true);
    let from = profile::cpu_time();
    profile::waiting(profile::Wait::Gpu, || while profile::cpu_time() < from + STALL {});
    profiler.end_frame(&mut frame, true);
    frame.finish().unwrap();
    profiler.end_frame(&mut frame, false);

    let costs = &profiler.capture.costs;
    let each = |is: fn(&Cost) -> bool| costs.iter().map(is).collect::<Vec<_>>();
    assert!(costs[0].cpu >= STALL);
    assert!(costs[1].cpu < STALL / 2);
    assert!(costs[3].cpu < STALL / 2);
    assert!(costs[1].wall >= STALL);
    assert!(costs[1].waited.gpu.is_zero());
    assert!(costs[3].waited.gpu >= STALL / 2);
    assert_eq!(each(|cost| !cost.submissions.is_empty()), [false, false, true, false]);
    assert_eq!(each(|cost| cost.counters[0] != cost.counters[1]), [false, false, true, false]);
}

#[test]
fn late_frames_save_at_most_once_a_minute() {
    let mut misses = Misses::new(PathBuf::new(), TICK);
    let late = [1, 30, 31, 89, 95];
    let saves = (0..200).filter(|second| {
        misses.is_time_to_save(Duration::from_secs(*second), if late.contains(second) { STALL } else { TICK })
    });
    assert_eq!(saves.collect::<Vec<_>>(), [31, 96]);
}

#[test]
fn a_late_frame_saves_itself_and_the_oldest_of_six_goes() {
    let mut frame = open();
    let folder = tempfile::tempdir().unwrap();
    let old = |day| folder.path().join(format!("miss-2020010{day}-000000.capture"));
    let renamed = folder.path().join("miss-0-the-bad-one.capture");
    for path in (1..=5).map(old).chain([renamed.clone()]) {
        fs::write(path, "").unwrap();
    }
    let mut profiler = Profiler::new(&frame, "test", TICK, None, None);
    let mut misses = Misses::new(folder.path().into(), TICK);
    assert!(!misses.is_time_to_save(Duration::from_secs(2), STALL));
    profiler.misses = Some(misses);
    profiler.capture.origin -= Duration::from_secs(3);
    profiler.end_frame(&mut frame, true);

    let files: Vec<_> = fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(files.len(), 6, "{files:?}");
    assert!(!old(1).exists(), "{files:?}");
    assert!(old(2).exists(), "{files:?}");
    assert!(renamed.exists(), "{files:?}");
    assert_eq!(fs::read_to_string(files.iter().max().unwrap()).unwrap().lines().count(), 2);
}
