//! The least that a stereo frame can cost on this GPU: one flat triangle over each eye.

use anyhow::{Result, ensure};
use firn_engine::graph::{Draw, Frame, GpuSettings, Target};
use firn_engine::jobs::Jobs;
use glam::{UVec2, Vec4};
use statrs::statistics::{Data, Median};

use crate::passes::Flat;

const FILLS: usize = 41;

pub fn fill_ms(eye: UVec2, device: Option<String>) -> Result<f64> {
    let mut gpu = GpuSettings::default();
    gpu.device = device.or(gpu.device);
    let mut frame = Frame::open(&gpu, &Jobs::new(0))?;
    frame.use_offscreen(eye, 2)?;
    let target = Target::screen().clear(Vec4::ZERO).with_depth();
    let mut times = Vec::new();
    // As the yard does.
    let target = if frame.gpu().software { target } else { target.multisampled() };
    for _ in 0..FILLS {
        frame.raster("fill", target.clone()).draw(Draw::vertices(3), Flat {});
        frame.finish()?;
        times.extend(frame.pass_times().last().map(|pass| pass.time.as_secs_f64() * 1e3));
    }
    ensure!(!times.is_empty(), "this device gives no timestamps");
    Ok(Data::new(times).median())
}
