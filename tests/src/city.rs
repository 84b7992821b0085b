//! The city, played through its library, and its picture.

use std::collections::HashSet;

use firn_city::plan::{Plan, Thing};
use firn_engine::Picture;
use firn_engine::app::{Game, Moment, Start, Tick};
use firn_engine::graph::Frame;
use firn_engine::render::pixel::Overlay;
use firn_engine::world::WorldSettings;
use game_fiefdom::life::Orders;
use game_fiefdom::presets::{Air, Preset};
use game_fiefdom::scenes::{Scripted, ScriptedScene};
use game_fiefdom::{Environment, Fiefdom, Opening, town};
use glam::{IVec2, UVec2, Vec2, vec2};

use crate::pictures::{assert_looks_like, pixel, share_differing};
use crate::relief::commonest_share;
use crate::rig::{built, frame, frame_with};

pub const TICK: f32 = 1.0 / 60.0;

pub struct Sandbox {
    pub game: Fiefdom,
    pub frame: Frame,
}

impl Sandbox {
    fn on(frame: Frame, preset: Preset) -> Self {
        Self::reaching(frame, town::plan(0), preset, WorldSettings::default())
    }

    fn reaching(mut frame: Frame, plan: Plan, preset: Preset, mut streaming: WorldSettings) -> Self {
        // Tests ask about the snow anywhere.
        streaming.watch_m = f32::INFINITY;
        frame.use_offscreen(UVec2::new(640, 360), 1).unwrap();
        let start = Start::new(0, built("data/firn/fiefdom"));
        let game = Fiefdom::streaming(&mut frame, &Environment { start, streaming }, plan, &Opening::Preset(preset));
        Self { game: game.unwrap(), frame }
    }

    /// Opens the city with only the chunks within `reach_m` of the player.
    pub fn within(preset: Preset, reach_m: f32) -> Self {
        Self::of_plan(town::plan(0), preset, reach_m)
    }

    pub fn of_plan(plan: Plan, preset: Preset, reach_m: f32) -> Self {
        let mut settings = WorldSettings::default();
        settings.reach_m = reach_m;
        Self::reaching(frame(), plan, preset, settings)
    }

    /// Works as [`Self::within`], with the 32-bit shaders or the 16-bit ones.
    pub fn at_precision(is_full: bool, preset: Preset, reach_m: f32) -> Self {
        let frame = frame_with(|settings| settings.full_precision = is_full);
        assert_eq!(frame.gpu().half_precision, !is_full, "this device has no half precision to test");
        let mut streaming = WorldSettings::default();
        streaming.reach_m = reach_m;
        Self::reaching(frame, town::plan(0), preset, streaming)
    }

    /// Works as [`Self::within`], with nobody else about.
    pub fn small(preset: Preset, reach_m: f32) -> Self {
        let mut sandbox = Self::within(preset, reach_m);
        sandbox.game.life.streets.population.cars = 0;
        sandbox.game.life.streets.population.walkers = 0;
        sandbox
    }

    pub fn play(&mut self, orders: Orders, seconds: f32) {
        for _ in 0..((seconds / TICK).round() as u32).max(1) {
            while !self.game.ready(&mut self.frame).unwrap() {
                self.frame.finish().unwrap();
                std::thread::yield_now();
            }
            self.game.advance(&mut self.frame, &orders, TICK, 1.0).unwrap();
            self.frame.submit().unwrap();
        }
    }

    pub fn travel(&mut self, to: Vec2, facing: Vec2) {
        self.game.travel(&mut self.frame, to, facing).unwrap();
    }

    pub fn settle(&mut self) {
        self.game.world.settle(&mut self.frame, self.game.life.player.spot()).unwrap();
    }

    pub fn picture(&mut self) -> Picture {
        let moment = Moment::new(&self.frame, 0.0, 1.0);
        self.game.draw(&mut self.frame, &moment).unwrap();
        let picture = self.frame.screenshot();
        self.frame.wait_for(picture).unwrap()
    }

    /// Takes a picture, and also leaves it in the build folder to be looked at.
    pub fn snapshot(&mut self, name: &str) -> Picture {
        let picture = self.picture();
        picture.save(built(&format!("city/{name}.png"))).unwrap();
        picture
    }

    /// Returns the pixels that differ after each pan, once its shift is undone.
    fn changed_by_pans(&mut self) -> Vec<usize> {
        const BORDER: i32 = 16;
        let view = self.game.camera.view(self.game.life.player.position(1.0), 1.0);
        let mut from = |pan: Vec2| {
            self.game.camera.target = Some(view.point_at(UVec2::new(640, 360), vec2(320.0, 180.0) + pan, 0.0));
            self.picture()
        };
        let still = from(Vec2::ZERO);
        let changed = [vec2(1.0, 0.0), vec2(0.3, -1.2), vec2(-37.4, 22.8), vec2(203.0, -131.0)].map(|pan| {
            let moved = from(pan);
            let shift = pan.round().as_ivec2();
            let inside =
                |at: IVec2| at.cmpge(IVec2::splat(BORDER)).all() && at.cmplt(IVec2::new(640, 360) - BORDER).all();
            let all = (0..640 * 360)
                .map(|index| IVec2::new(index % 640, index / 640))
                .filter(|&at| inside(at) && inside(at + shift));
            let changed: Vec<_> =
                all.filter(|&at| pixel(&moved, at.as_uvec2()) != pixel(&still, (at + shift).as_uvec2())).collect();
            println!("{pan}: {:?}", &changed[..changed.len().min(8)]);
            changed.len()
        });
        self.game.camera.target = None;
        changed.into()
    }
}

#[test]
fn a_pan_is_an_exact_shift_by_night_and_by_day_and_at_the_far_corner() {
    let mut sandbox = Sandbox::within(Preset::Blizzard, 25.0);
    sandbox.play(Orders::default(), 1.0);
    assert_eq!(sandbox.changed_by_pans(), [0; 4]);
    let corner = sandbox.game.city.plan().bounds[1] - 13.0;
    assert!(corner.min_element() > 990.0);
    sandbox.travel(corner, Vec2::Y);
    sandbox.play(Orders::default(), 1.0);
    sandbox.snapshot("far corner");
    assert_eq!(sandbox.changed_by_pans(), [0; 4]);
    sandbox.game.sky.held = Some(Air::clear(-2.0));
    sandbox.game.sky.set_hour(15.5);
    assert_eq!(sandbox.changed_by_pans(), [0; 4]);
}

#[test]
fn half_and_full_precision_draw_the_city_alike() {
    let [half, full] = [false, true].map(|full| {
        let mut sandbox = Sandbox::at_precision(full, Preset::Blizzard, 12.0);
        sandbox.play(Orders::default(), 0.1);
        sandbox.picture()
    });
    assert!(half != full);
    assert_eq!(share_differing(&half, &full, 1), 0.0);
}

#[test]
fn pixels_are_equal_squares_from_few_colours_and_a_paused_scene_stands_still() {
    let mut sandbox = Sandbox::within(Preset::Dusk, 20.0);
    sandbox.play(Orders::default(), 0.5);
    let small = sandbox.snapshot("dusk");
    assert!(small == sandbox.picture());
    let mut counts = std::collections::HashMap::<_, usize>::new();
    for colour in small.pixels().iter() {
        *counts.entry(colour).or_default() += 1;
    }
    let mut counts: Vec<_> = counts.into_values().collect();
    counts.sort_by(|a, b| b.cmp(a));
    assert!(counts[..48].iter().sum::<usize>() > 640 * 360 * 3 / 4, "{} colours", counts.len());
    assert!(counts.len() < 1500, "{} colours", counts.len());
    sandbox.frame.use_offscreen(UVec2::new(1920, 1080), 1).unwrap();
    assert!(sandbox.picture() == Picture::from_fn(UVec2::new(1920, 1080), |at| pixel(&small, at / 3)));
}

#[test]
fn moving_snow_and_people_redraw_no_lamp_shadow() {
    let mut sandbox = Sandbox::within(Preset::Blizzard, 20.0);
    let before = sandbox.snapshot("blizzard");
    let drawn = sandbox.frame.counters().lamp_shadow_redraws;
    sandbox.play(Orders { shovel: true, ..Orders::default() }, 6.0);
    assert!(share_differing(&before, &sandbox.picture(), 10) > 0.02);
    assert!(drawn >= 4);
    assert!(sandbox.frame.counters().lamp_shadow_redraws == drawn);
}

#[test]
fn the_heaviest_fall_hides_under_a_fiftieth_of_the_picture() {
    let mut sandbox = Sandbox::small(Preset::FrostyNight, 20.0);
    let mut under = |mm: f32| {
        sandbox.game.sky.held = Some(Air::falling(-8.0, mm, vec2(3.0, 0.0)));
        sandbox.play(Orders::default(), 1.5);
        let before = sandbox.picture();
        sandbox.play(Orders::default(), 0.2);
        // Each flake differs where it was and where it is.
        share_differing(&before, &sandbox.picture(), 20) / 2.0
    };
    let dry = under(0.0);
    let heavy = under(10.0);
    assert!(dry < 0.002, "{dry} {heavy}");
    assert!((0.004..0.02).contains(&heavy), "{dry} {heavy}");
}

#[test]
fn each_preset_and_overlay_changes_the_scene_within_five_seconds() {
    let mut sandbox = Sandbox::within(Preset::Dusk, 20.0);
    let mut seen = vec![sandbox.picture()];
    for (preset, name) in Preset::NAMED.into_iter().filter(|named| named.0 != Preset::DeepWinter) {
        sandbox.game.sky.choose(preset, &mut sandbox.game.world).unwrap();
        sandbox.play(Orders::default(), 4.5);
        let depth_m = sandbox.game.world.snow.depth_at(vec2(-6.2, -6.2)).unwrap();
        assert_eq!(depth_m > 0.03, preset.outlook().spells[0].laid_cm > 0.0, "{name}: {depth_m}");
        seen.push(sandbox.snapshot(name));
    }
    sandbox.game.sky.choose(Preset::MorningAfter, &mut sandbox.game.world).unwrap();
    sandbox.settle();
    for overlay in [Overlay::Cover, Overlay::Share, Overlay::Sun, Overlay::Depth] {
        sandbox.game.panel.overlay = Some(overlay);
        seen.push(sandbox.snapshot(&format!("{overlay:?}")));
    }
    for (index, picture) in seen.iter().enumerate() {
        assert!(seen[..index].iter().all(|other| share_differing(picture, other, 6) > 0.1), "picture {index}");
    }
}

#[test]
fn the_contact_sheet_looks_as_it_should() {
    // Devices rasterise an edge's pixels differently, so the reference is of one.
    let mut sandbox = Sandbox::on(frame_with(|gpu| gpu.device = Some("llvmpipe".into())), Preset::Dusk);
    let presets =
        [Preset::MorningAfter, Preset::Dusk, Preset::FrostyNight, Preset::Blizzard, Preset::FirstFlakes, Preset::Thaw];
    let pictures = presets.map(|preset| {
        sandbox.game.sky.choose(preset, &mut sandbox.game.world).unwrap();
        sandbox.settle();
        sandbox.play(Orders::default(), 1.2);
        sandbox.picture()
    });
    for daytime in [0, 4, 5] {
        let share = commonest_share(&pictures[daytime]);
        assert!(share < 0.28, "one colour fills {share} of {:?}", presets[daytime]);
    }
    let sheet = |at: UVec2| pixel(&pictures[(at.y / 360 * 3 + at.x / 640) as usize], at % UVec2::new(640, 360));
    assert_looks_like("city", &Picture::from_fn(UVec2::new(1920, 720), sheet));
}

#[test]
fn the_player_shows_from_behind_a_house() {
    let mut sandbox = Sandbox::small(Preset::MorningAfter, 8.0);
    let is_red = |colour: &&[u8; 4]| colour[0] > 100 && colour[0] / 2 > colour[1];
    let red_in_the_middle = |picture: Picture| {
        Picture::from_fn(UVec2::new(16, 30), |at| pixel(&picture, at + UVec2::new(312, 180)))
            .pixels()
            .iter()
            .filter(is_red)
            .count()
    };
    sandbox.travel(vec2(-20.0, 6.4), Vec2::Y);
    sandbox.play(Orders::default(), 0.5);
    assert!(sandbox.game.camera.opening_m > 2.0);
    assert!(red_in_the_middle(sandbox.snapshot("behind")) > 40);
    sandbox.game.camera.opening_m = 0.0;
    assert!(red_in_the_middle(sandbox.picture()) > 15, "with no opening they still show through");
}

#[test]
fn memory_stays_flat_on_a_long_drive() {
    let mut frame = frame();
    frame.use_offscreen(UVec2::new(640, 360), 1).unwrap();
    let mut drive =
        Scripted::new(&mut frame, &Start::new(0, built("data/firn/fiefdom")), town::plan(0), ScriptedScene::Drive)
            .unwrap();
    let far_m = if std::env::var_os("FIRN_LONG").is_some() { 950.0 } else { 130.0 };
    let mut peaks = (0, 0);
    for number in 0..8000 {
        while !drive.ready(&mut frame).unwrap() {
            frame.finish().unwrap();
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        drive.tick(&mut frame, &Tick::new(number, TICK, Default::default())).unwrap();
        if number % 120 == 0 {
            let moment = Moment::new(&frame, 0.0, 1.0);
            drive.draw(&mut frame, &moment).unwrap();
        }
        frame.submit().unwrap();
        peaks = (peaks.0.max(frame.memory_bytes() >> 20), peaks.1.max(drive.game.world.census().resident));
        let spot = drive.game.life.player.spot();
        assert!(
            [-26.0, 26.0].iter().all(|&on_m| drive.game.world.snow.ground_at(spot + Vec2::Y * on_m).is_some()),
            "{spot}"
        );
        if spot.y > far_m {
            break;
        }
    }
    println!("at most {} MB of the GPU's, and {} chunks", peaks.0, peaks.1);
    assert!(drive.game.life.player.spot().y > far_m);
    assert!(drive.game.world.census().spilled > 0);
    // A discrete card has two blocks of staging that are each 48 MB larger.
    assert!(peaks.0 <= if frame.gpu().software { 320 } else { 416 });
    assert!(peaks.1 <= 22);
}

#[test]
fn the_city_is_two_kilometres_wide_and_no_two_neighbouring_blocks_are_alike() {
    for seed in 0..3 {
        let plan = town::plan(seed);
        assert!((plan.bounds[1] - plan.bounds[0]).min_element() >= 2000.0);
        let lines = [0, 1].map(|axis| {
            let mut lines: Vec<_> = plan.junctions.iter().map(|junction| junction.at[axis] as i32).collect();
            lines.sort_unstable();
            lines.dedup();
            lines
        });
        let mut blocks = std::collections::HashMap::<_, Vec<_>>::new();
        for building in &plan.buildings {
            let block =
                [0, 1].map(|axis| lines[axis].partition_point(|&line| (line as f32) < building.rings[0][0][axis]));
            blocks.entry(block).or_default().push((building.style, building.height_m.to_bits()));
        }
        for (&[x, z], houses) in &blocks {
            assert!([[x + 1, z], [x, z + 1]].iter().all(|other| blocks.get(other) != Some(houses)));
        }
        let things: HashSet<_> = plan.props.iter().map(|prop| std::mem::discriminant(&prop.thing)).collect();
        assert_eq!(things.len(), 21);
        assert!(plan.props.iter().any(|prop| prop.thing == Thing::FestiveFir));
        assert!(!plan.stairs.is_empty());
        let faces_the_opening_street = |corner: Vec2| corner.y == 7.5 && (-50.0..0.0).contains(&corner.x);
        let south_side: Vec<_> = plan
            .buildings
            .iter()
            .filter(|house| house.rings[0].iter().copied().any(faces_the_opening_street))
            .collect();
        assert!(south_side.len() > 4);
        assert!(south_side.iter().all(|house| house.height_m < 4.5));
    }
}
