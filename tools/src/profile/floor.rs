//! The least that a frame of the smooth look can cost on this GPU: one flat triangle over each view.

use anyhow::{Context, Result, ensure};
use firn_engine::graph::{Draw, Frame, GpuSettings, Target};
use firn_engine::jobs::Jobs;
use glam::{UVec3, Vec3Swizzles, Vec4};
use statrs::statistics::{Data, Median};

use super::summary::Summary;
use crate::passes::Flat;

const FILLS: usize = 41;

/// Measures the fill, and says how a capture's median frame compares.
pub fn describe(summary: &Summary, device: Option<String>) -> Result<String> {
    let size = summary.header.subject.as_ref().context("the capture does not give its size")?.size;
    let fill_ms = fill_ms(size.into(), &summary.header.gpu, device)?;
    let frame_ms = summary.times_ms["gpu"].p50;
    Ok(format!(
        "Filling every view with a flat colour takes {fill_ms:.3} ms. The median frame is {:.2}× that, or {:.3} ms more.",
        frame_ms / fill_ms,
        frame_ms - fill_ms
    ))
}

fn fill_ms(size: UVec3, captured_on: &str, device: Option<String>) -> Result<f64> {
    let mut gpu = GpuSettings::default();
    gpu.device = device.or(gpu.device);
    let mut frame = Frame::open(&gpu, &Jobs::new(0))?;
    ensure!(frame.gpu().name == captured_on, "the capture is of {captured_on:?}, but this is {}", frame.gpu().name);
    frame.use_offscreen(size.xy(), size.z)?;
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
