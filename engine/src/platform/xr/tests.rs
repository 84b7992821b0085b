//! Against Monado. The `tests` crate plays a game there.

use std::env;
use std::path::Path;
use std::process::Command;

use glam::{UVec2, Vec4};

use super::*;
use crate::graph::Target;

#[test]
fn both_eyes_are_drawn_with_gamma_applied_once_and_the_session_ends_cleanly() {
    if env::var_os("XR_RUNTIME_JSON").is_none() {
        let script = Path::new(&env::var_os("CARGO_MANIFEST_DIR").unwrap()).join("../tools/xr-runtime");
        let mut again = Command::new(&script);
        again.arg("run").arg(&script).arg("exec").arg(env::current_exe().unwrap()).arg("both_eyes_are_drawn");
        let output = again.env("XR_ENABLE_API_LAYERS", "XR_APILAYER_LUNARG_core_validation").output().unwrap();
        let report = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        return assert!(
            report.contains("ok. 1 passed") && report.contains("Core Validation") && !report.contains("VALID_ERROR"),
            "{report}"
        );
    }
    let gpu = GpuSettings { validation: true, ..GpuSettings::default() };
    let data = tempfile::tempdir().unwrap();
    std::fs::write(data.path().join(SafeMode::FILE), "lowest-quality").unwrap();
    let log = StartLog::begin(data.path(), None).unwrap();
    let wishes = Wishes { size: Some(UVec2::splat(32)), hertz: 72.0, turnover_seconds: None, is_scripted: false };
    let (mut headset, mut frame) =
        Headset::open(Runtime::find("test").unwrap(), wishes, &gpu, &Jobs::new(0), log).unwrap();
    let mut drawn = 0;
    while headset.wait_for_frame(&mut frame).unwrap().is_some() {
        let is_focused = !headset.controls(0.0).unfocused;
        headset.pulse(Pulse { hand: 1, strength: 0.5, seconds: 0.02 }).unwrap();
        let picture = headset.begin_drawing(&mut frame).unwrap().then(|| {
            let [left, right] = headset.eyes()[..] else { panic!("not stereo") };
            assert!(left.pose.position.x < right.pose.position.x);
            assert!((1.5..1.7).contains(&left.pose.position.y));
            frame.raster("fill", Target::screen().clear(Vec4::new(1.0, 0.2159, 0.0, 1.0)).with_depth().multisampled());
            frame.screenshot()
        });
        headset.end_frame(&mut frame).unwrap();
        if let Some(picture) = picture {
            // The lowest quality draws 60% of each side.
            assert_eq!(frame.wait_for(picture).unwrap().pixels(), [[255, 128, 0, 255]; 2 * 20 * 20]);
            drawn += u32::from(is_focused);
            if drawn == 5 && is_focused {
                headset.session.request_exit().unwrap();
            }
        }
    }
    assert!(drawn >= 5);
    assert!(!headset.life.is_running());
}
