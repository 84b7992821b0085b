//! The frame graph, with shaders generated as an outside crate's would be.

use std::thread;

use firn_engine::Error;
use firn_engine::graph::{Arrival, Dispatch, Draw, Frame, Image, R32f, Rgba8, Target};
use glam::{UVec2, Vec4};

use crate::rig::{frame, frame_with};

include!(concat!(env!("OUT_DIR"), "/shaders.rs"));

const RED: Ink = Ink { colour: Vec4::new(1.0, 0.0, 0.0, 1.0) };
const GREEN: Ink = Ink { colour: Vec4::new(0.0, 1.0, 0.0, 1.0) };

fn bar(ink: &Ink) -> Bars<'_> {
    Bars { ink, shift: 0.0, depth: 0.5 }
}

fn canvas(frame: &mut Frame, views: u32) -> Image<Rgba8> {
    frame.multiview_image("canvas", UVec2::new(4, 1), views).unwrap()
}

/// Returns a letter for each texel: red, green, black, or something between.
fn colours(frame: &mut Frame, image: &Image<Rgba8>) -> String {
    let letter = |texel: &[u8; 4]| match texel[..3] {
        [255, 0, 0] => 'R',
        [0, 255, 0] => 'G',
        [0, 0, 0] => '.',
        [120..=135, 0, 0] => 'r',
        _ => '?',
    };
    let letters =
        frame.read_back_image(image, UVec2::ZERO, image.size()).then(move |texels| texels.iter().map(letter).collect());
    frame.wait_for(letters).unwrap()
}

#[test]
fn a_chain_of_passes_carries_on_across_frames() {
    let mut frame = frame();
    let mut from = frame.buffer_from("even", &[1u32, 2, 3]).unwrap();
    let mut to = frame.buffer("odd", 3).unwrap();
    for pass in 0..100 {
        frame.compute(Dispatch::groups(1), Add { from: &from, to: &mut to, extra: pass });
        (from, to) = (to, from);
        if pass % 7 == 0 {
            frame.submit().unwrap();
        }
    }
    let result = frame.read_back(&from, 0..3).then(<[u32]>::to_vec);
    assert_eq!(frame.wait_for(result).unwrap(), [4951, 4952, 4953]);
    let names: Vec<_> = frame.pass_times().iter().map(|pass| pass.name).collect();
    assert_eq!(names, ["add", "readback"]);
}

#[test]
fn more_groups_than_an_axis_takes_are_folded() {
    let mut frame = frame();
    let len = 70_001 * 8;
    let from = frame.buffer("zeros", len).unwrap();
    let mut to = frame.buffer("ones", len).unwrap();
    frame.compute(Dispatch::groups(len / 8), Add { from: &from, to: &mut to, extra: 1 });
    let sum = frame.read_back(&to, 0..len).then(|ones| ones.iter().sum::<u32>());
    assert_eq!(frame.wait_for(sum).unwrap(), len as u32);
}

#[test]
fn unread_passes_are_culled_and_a_steady_frame_allocates_nothing() {
    let mut frame = frame();
    let mut counters = Vec::new();
    for round in 0..4 {
        let mut from = frame.stage(&[round]);
        for _ in 0..6 {
            let mut to = frame.transient_buffer("link", 1).unwrap();
            frame.compute(Dispatch::groups(1), Add { from: &from, to: &mut to, extra: 10 });
            from = to;
        }
        let mut unread = frame.transient_buffer("unread", 1000).unwrap();
        frame.compute(Dispatch::groups(1), Add { from: &from, to: &mut unread, extra: 0 });
        let result = frame.read_back(&from, 0..1).then(|words| words[0]);
        assert_eq!(frame.wait_for(result).unwrap(), round + 60);
        counters.push(frame.counters());
    }
    assert_eq!((counters[0].dispatches, counters[0].culled_passes), (6, 1));
    // Two links take turns, and there is a staging buffer each way.
    assert_eq!((counters[0].allocations, counters[3].allocations, counters[3].pipelines_built), (4, 4, 1));
}

#[test]
fn one_draw_fills_every_view_and_instance() {
    let mut frame = frame();
    let mut eyes = canvas(&mut frame, 2);
    frame.raster("eyes", Target::colour(&mut eyes)).draw(Draw::vertices(6).instances(2), bar(&RED));
    assert_eq!(colours(&mut frame, &eyes), "RR...RR.");
}

#[test]
fn multisampling_resolves_a_half_covered_pixel_in_each_view() {
    let mut frame = frame();
    let mut eyes = canvas(&mut frame, 2);
    let target = Target::colour(&mut eyes).clear(Vec4::ZERO).with_depth().multisampled();
    frame.raster("smooth", target).draw(Draw::vertices(6).instances(2), Bars { shift: 0.25, ..bar(&RED) });
    assert_eq!(colours(&mut frame, &eyes), "rRr..rRr");
}

#[test]
fn a_target_keeps_its_contents_unless_cleared_and_nearer_draws_win() {
    let mut frame = frame();
    let mut image = canvas(&mut frame, 1);
    frame.raster("first", Target::colour(&mut image).clear(GREEN.colour));
    frame.submit().unwrap();
    frame
        .raster("second", Target::colour(&mut image).with_depth())
        .draw(Draw::vertices(6).instances(2), Bars { depth: 0.6, ..bar(&RED) })
        .draw(Draw::vertices(6).instances(3), bar(&Ink { colour: Vec4::ZERO }));
    assert_eq!(colours(&mut frame, &image), "RR.G");
}

#[test]
fn a_compute_pass_can_decide_what_is_drawn() {
    let mut frame = frame();
    let mut image = canvas(&mut frame, 1);
    let indices = frame.stage(&[0u32, 0, 0, 0, 1, 2, 3, 4, 5]);
    let mut command = frame.buffer("command", 5).unwrap();
    for (words, draw, ink) in
        [([6, 3, 0, 0, 0], Draw::vertices(0), &RED), ([6, 1, 3, 0, 0], Draw::indexed(&indices), &GREEN)]
    {
        let from = frame.stage(&words);
        frame.compute(Dispatch::groups(1), Add { from: &from, to: &mut command, extra: 0 });
        frame.raster("indirect", Target::colour(&mut image)).draw(draw.indirect(&command), bar(ink));
    }
    assert_eq!(colours(&mut frame, &image), "GRR.");
}

#[test]
fn a_compute_pass_can_decide_how_many_groups_another_runs() {
    let mut frame = frame();
    let ones = frame.buffer_from("ones", &[1u32; 32]).unwrap();
    let mut command = frame.buffer("command", 3).unwrap();
    let mut sums = frame.buffer("sums", 32).unwrap();
    let from = frame.stage(&[2u32, 1, 1]);
    frame.compute(Dispatch::groups(1), Add { from: &from, to: &mut command, extra: 0 });
    frame.compute(Dispatch::indirect(&command), Add { from: &ones, to: &mut sums, extra: 0 });
    let sums = frame.read_back(&sums, 0..32).then(<[u32]>::to_vec);
    assert_eq!(frame.wait_for(sums).unwrap(), [[1; 16], [0; 16]].concat());

    let short = frame.stage(&[1u32, 1]);
    frame.compute(Dispatch::indirect(&short), Add { from: &ones, to: &mut command, extra: 0 });
    assert!(frame.submit().unwrap_err().to_string().contains("command needs 3 words"));
}

#[test]
fn a_drawn_transient_feeds_a_compute_pass() {
    let mut frame = frame();
    let size = UVec2::new(21, 13);
    let mut drawn = frame.transient_image::<Rgba8>("drawn", size).unwrap();
    let mut to = frame.image("inverse", size).unwrap();
    frame.raster("fill", Target::colour(&mut drawn).clear(Vec4::new(0.0, 1.0, 1.0, 0.0)));
    frame.compute(Dispatch::covering(size), Invert { from: &drawn, to: &mut to });
    assert_eq!(colours(&mut frame, &to), "R".repeat(21 * 13));
}

#[test]
fn a_readback_copies_only_its_region_as_it_was_and_finishes_on_a_worker() {
    let mut frame = frame();
    let mut buffer = frame.buffer_from("counting", &(0..1000u32).collect::<Vec<_>>()).unwrap();
    let mut region = frame.read_back(&buffer, 500..503).then(|words| (words.to_vec(), thread::current().id()));
    frame.upload(&mut buffer, 500, &[0; 3]);
    drop(buffer);
    assert_eq!(region.poll(), Arrival::Pending);
    frame.submit().unwrap();
    let (words, thread) = loop {
        frame.poll().unwrap();
        match region.poll() {
            Arrival::Ready(result) => break result,
            other => assert_eq!(other, Arrival::Pending),
        }
    };
    assert_eq!((words, frame.counters().bytes_read_back), (vec![500, 501, 502], 12));
    assert_ne!(thread, thread::current().id());
}

#[test]
fn frames_go_on_while_a_readback_is_stuck_or_fails() {
    let mut frame = frame();
    let mut buffer = frame.buffer_from("word", &[7u32]).unwrap();
    let (release, released) = std::sync::mpsc::channel::<()>();
    let stuck = frame.read_back(&buffer, 0..1).then(move |words| (released.recv(), words[0]).1);
    let mut failing = frame.read_back(&buffer, 0..1).then(|words| assert_eq!(words[0], 0));
    for word in 0..20 {
        frame.upload(&mut buffer, 0, &[word]);
        let _ = frame.read_back(&buffer, 0..1).then(|_| ());
        frame.submit().unwrap();
    }
    drop(release);
    assert_eq!(frame.wait_for(stuck).unwrap(), 7);
    assert_eq!(failing.poll(), Arrival::Lost);
}

#[test]
fn mistakes_are_reported_and_the_frame_carries_on() {
    let mut frame = frame();
    let mut buffer = frame.buffer::<u32>("four", 4).unwrap();
    let mut image = canvas(&mut frame, 1);
    let expired = frame.stage(&[1u32]);
    frame.submit().unwrap();
    let mut fails = |expected: &str, mistake: &mut dyn FnMut(&mut Frame)| {
        mistake(&mut frame);
        let message = frame.submit().unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
        frame.finish().unwrap();
    };
    fails("3..5 are outside a buffer of 4", &mut |frame| frame.upload(&mut buffer, 3, &[1, 2]));
    fails("earlier frame", &mut |frame| {
        frame.compute(Dispatch::groups(1), Add { from: &expired, to: &mut buffer, extra: 0 })
    });
    fails("outside an image", &mut |frame| drop(frame.read_back_image(&image, UVec2::X, image.size())));
    fails("no screen", &mut |frame| drop(frame.raster("lost", Target::screen())));
    fails("be cleared", &mut |frame| drop(frame.raster("smooth", Target::colour(&mut image).multisampled())));
    fails("past its indices", &mut |frame| {
        frame.raster("long", Target::colour(&mut image)).draw(Draw::indexed(&buffer).range(0..6), bar(&RED));
    });
}

#[test]
fn what_cannot_fit_is_an_error() {
    let mut frame = frame_with(|settings| settings.full_precision = true);
    assert!(!frame.gpu().half_precision);
    assert!(matches!(frame.buffer::<[u32; 4]>("vast", usize::MAX / 2), Err(Error::OutOfMemory(_))));
    for size in [UVec2::new(120, 0), UVec2::splat(1 << 20)] {
        assert!(frame.image::<R32f>("odd", size).unwrap_err().to_string().contains("odd is"));
    }
    frame.finish().unwrap();
}

#[test]
fn threads_can_open_use_and_close_validated_devices_side_by_side() {
    let open_use_and_close = |rounds: u32| {
        for extra in 0..rounds {
            let mut frame = frame();
            let from = frame.buffer_from("from", &[1u32]).unwrap();
            let mut to = frame.buffer("to", 1).unwrap();
            for _ in 0..100 {
                frame.compute(Dispatch::groups(1), Add { from: &from, to: &mut to, extra });
                frame.submit().unwrap();
            }
            let sum = frame.read_back(&to, 0..1).then(|sums| sums[0]);
            assert_eq!(frame.wait_for(sum).unwrap(), extra + 1);
        }
    };
    std::thread::scope(|scope| {
        (0..6).for_each(|_| _ = scope.spawn(|| open_use_and_close(crate::rig::cases(4) as u32)))
    });
}
