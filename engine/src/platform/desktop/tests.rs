//! States that an X server will not produce on request. The `tests` crate plays the real window.

use std::env;
use std::process::Command;

use ash::vk;
use glam::{UVec2, Vec4};
use winit::event_loop::EventLoop;
use winit::platform::x11::EventLoopBuilderExtX11;

use super::swapchain::image_size;
use super::{DesktopWindow, WindowSettings};
use crate::graph::{GpuSettings, Target};
use crate::jobs::Jobs;
use crate::platform::Platform;

#[test]
fn a_surface_with_no_area_gets_no_images() {
    let size = |width, height| vk::Extent2D { width, height };
    let offer = |current_extent| vk::SurfaceCapabilitiesKHR {
        current_extent,
        min_image_extent: size(1, 1),
        max_image_extent: size(4096, 4096),
        ..Default::default()
    };
    let window = UVec2::new(5000, 300);
    assert_eq!(image_size(&offer(size(0, 0)), window), None);
    assert_eq!(image_size(&offer(size(120, 0)), window), None);
    assert_eq!(image_size(&offer(size(120, 80)), window), Some(UVec2::new(120, 80)));
    assert_eq!(image_size(&offer(size(u32::MAX, u32::MAX)), window), Some(UVec2::new(4096, 300)));
}

#[test]
fn drawing_resumes_after_minimising_and_an_outdated_swapchain() {
    const UNDER_XVFB: &str = "FIRN_TEST_UNDER_XVFB";
    if env::var_os(UNDER_XVFB).is_none() {
        let mut again = Command::new("xvfb-run");
        again.arg("-a").arg(env::current_exe().unwrap()).arg("drawing_resumes_after").env(UNDER_XVFB, "1");
        let report = String::from_utf8(again.output().expect("xvfb-run is missing").stdout).unwrap();
        return assert!(report.contains("ok. 1 passed"), "{report}");
    }
    let events = EventLoop::builder().with_x11().with_any_thread(true).build().unwrap();
    let size = UVec2::new(64, 48);
    let gpu = GpuSettings { validation: true, ..GpuSettings::default() };
    let settings = WindowSettings { title: "test", size: Some(size), full_screen: false, looks_by_mouse: false };
    let (mut window, mut frame) = DesktopWindow::open(events, &settings, &gpu, &Jobs::new(0)).unwrap();

    let outdated = Some(vk::Result::ERROR_OUT_OF_DATE_KHR);
    let mut shown = Vec::new();
    for (size, fault) in
        [(size, None), (UVec2::ZERO, None), (UVec2::new(120, 0), None), (size, None), (size, outdated), (size, None)]
    {
        window.wait_for_frame(&mut frame).unwrap().unwrap();
        window.swapchain.failing_acquire = fault;
        let picture = window.swapchain.acquire(&mut frame, size).unwrap().then(|| {
            frame.raster("fill", Target::screen().clear(Vec4::new(1.0, 0.2159, 0.0, 1.0)));
            frame.screenshot()
        });
        window.end_frame(&mut frame).unwrap();
        shown.push(picture.map(|picture| frame.wait_for(picture).unwrap().pixels()[0]));
    }
    let orange = Some([255, 128, 0, 255]);
    assert_eq!(shown, [orange, None, None, orange, None, orange]);

    assert!(window.begin_drawing(&mut frame).unwrap());
    frame.forbid_screenshots();
    drop(frame.screenshot());
    assert!(window.end_frame(&mut frame).unwrap_err().to_string().contains("cannot be read back"));
}
