//! The shape of the snow, as the pixel look shows it. These tests read pictures, and no maps.

use std::collections::{HashMap, HashSet};

use firn_city::life::Car;
use firn_city::plan::Make;
use firn_engine::Picture;
use firn_engine::bodies::Footsteps;
use firn_engine::geometry::{Model, Paint};
use firn_engine::render::pixel::{GpuPixelModel, Hue, Light, PixelCamera, PixelModel, PixelRenderer, PixelScene, Sign};
use firn_engine::snow::{Fixture, Role};
use firn_engine::weather::{Sun, Weather};
use glam::{Affine3A, Mat2, UVec2, Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use crate::pictures::{pixel, share_differing};
use crate::rig::{Field, block, built, edge, lying};

const SIZE: UVec2 = UVec2::new(320, 180);
const MIDDLE: Vec3 = vec3(14.0, 0.0, 14.0);
const NIGHT: Sun = Sun::new(0.0, -30.0);

/// A field that fills the picture, which is taken from the south.
struct Yard {
    field: Field,
    model: PixelModel,
    renderer: PixelRenderer,
    camera: PixelCamera,
    weather: Weather,
    light: Option<Light>,
}

impl Yard {
    fn new(depth_m: f32, solids: &[Model]) -> Self {
        let fixtures = solids.iter().map(|model| Fixture::new(model, Role::Solid).bare()).collect();
        let mut settings = lying([28.0; 2], 0.1, depth_m);
        settings.limit_m = 1.0;
        let mut field = Field::new(&settings, fixtures);
        field.frame.use_offscreen(SIZE, 1).unwrap();
        let mut model = PixelModel::default();
        for solid in solids.iter().chain([&block([0.0, -1.0, 0.0], [28.0, 0.0, 28.0])]) {
            model.add(solid);
        }
        let mut weather = Weather::new(-8.0, 0.0);
        weather.cloud = 0.0;
        weather.sun = Sun::new(250.0, 20.0);
        let mut camera = PixelCamera::new(MIDDLE);
        camera.yaw = 0.0;
        Self { renderer: PixelRenderer::new(&mut field.frame).unwrap(), field, model, camera, weather, light: None }
    }

    fn blow(&mut self, wind: Vec2, mm_per_hour: f32, hours: f64) {
        let mut weather = Weather::new(-8.0, mm_per_hour);
        weather.wind = wind;
        self.field.snow.set_weather_step(1800).unwrap();
        self.field.snow.weather(&weather, hours * 3600.0).unwrap();
        self.field.tick();
    }

    fn picture(&mut self, name: &str) -> Picture {
        let Field { snow, frame, .. } = &mut self.field;
        snow.settle(frame).unwrap();
        let model = GpuPixelModel::new(frame, &self.model).unwrap();
        let mut scene = PixelScene::new(&self.weather, 0.0);
        scene.scenery(&model).surface(snow).opening(MIDDLE, 0.0);
        if let Some(light) = self.light {
            scene.light(light);
        }
        if self.weather.falling().is_some() {
            scene.flakes(snow.flurry(), 1.0);
        }
        self.renderer.draw(frame, &scene, &self.camera).unwrap();
        let picture = frame.screenshot();
        let picture = frame.wait_for(picture).unwrap();
        picture.save(built(&format!("relief/{name}.png"))).unwrap();
        picture
    }

    fn pixel_of(&self, point: Vec3) -> UVec2 {
        let [origin, right, down] =
            [Vec2::ZERO, Vec2::X, Vec2::Y].map(|at| self.camera.point_at(SIZE, at * 100.0, point.y).xz());
        (Mat2::from_cols(right - origin, down - origin).inverse() * (point.xz() - origin) * 100.0).as_uvec2()
    }

    /// Returns the mean lightness of the snow at a height, along a line that runs north for 2 m.
    fn lightness_along(&self, picture: &Picture, from: Vec3) -> f32 {
        (0..20).map(|step| lightness(pixel(picture, self.pixel_of(from - Vec3::Z * step as f32 * 0.1)))).sum::<f32>()
            / 20.0
    }
}

fn lightness([red, green, blue, _]: [u8; 4]) -> f32 {
    (f32::from(red) + f32::from(green) + f32::from(blue)) / 3.0
}

fn is_brick([red, _, blue, _]: [u8; 4]) -> bool {
    i32::from(red) > i32::from(blue) + 25 && blue < 150
}

pub fn commonest_share(picture: &Picture) -> f32 {
    let mut counts = HashMap::<_, u32>::new();
    for colour in picture.pixels() {
        *counts.entry(colour).or_default() += 1;
    }
    counts.into_values().max().unwrap() as f32 / picture.pixels().len() as f32
}

fn shed() -> Model {
    block([12.5, 0.0, 12.0], [15.5, 2.0, 14.0])
}

#[test]
fn a_bank_casts_a_shadow_away_from_the_sun_and_a_longer_one_as_it_sinks() {
    let mut yard = Yard::new(0.4, &[]);
    let [from, to] = [10.0, 18.0].map(|z| [12.0, 16.0].map(|x| vec3(x, 0.1, z)));
    yard.field.snow.plough(from, to, 0.0).unwrap();
    let mut shadow_m = |azimuth: f64, elevation: f64| {
        yard.weather.sun = Sun::new(azimuth, elevation);
        let picture = yard.picture(&format!("bank {azimuth} {elevation}"));
        let lit = yard.lightness_along(&picture, vec3(20.0, 0.4, 15.0));
        let is_shaded = |x: f32| yard.lightness_along(&picture, vec3(x, 0.1, 15.0)) < lit - 25.0;
        [12.05, 14.05].map(|west| (0..19).filter(|&step| is_shaded(west + step as f32 * 0.1)).count() as f32 * 0.1)
    };
    let [low, high, eastern] = [shadow_m(270.0, 20.0), shadow_m(270.0, 45.0), shadow_m(90.0, 20.0)];
    assert!(low[0] > 1.0 && low[1] < 0.8, "{low:?}");
    assert!(high[0] > 0.2 && high[0] < low[0] - 0.4, "{high:?} {low:?}");
    assert!(eastern[1] > 1.0 && eastern[0] < 0.8, "{eastern:?}");
}

#[test]
fn reversing_the_wind_changes_the_open_snow_and_its_tones_run_along_the_wind() {
    let after = |wind: Vec2| {
        let mut yard = Yard::new(0.25, &[shed()]);
        yard.blow(wind, 0.0, 4.0);
        yard.picture(&format!("wind {wind}"))
    };
    let [west, east, north] = [vec2(11.0, 0.0), vec2(-11.0, 0.0), vec2(0.0, 11.0)].map(after);
    // The shed is the same in both, so it only thins the share.
    assert!(share_differing(&west, &east, 3) > 0.1, "{}", share_differing(&west, &east, 3));
    // A step of 0.4 m is 8 pixels across the picture, and 4 down it.
    let changes = |picture: &Picture| {
        [UVec2::new(8, 0), UVec2::new(0, 4)].map(|step| {
            let part = |offset: UVec2| Picture::from_fn(SIZE - 8, |at| pixel(picture, at + offset));
            share_differing(&part(UVec2::ZERO), &part(step), 3)
        })
    };
    let [west, north] = [changes(&west), changes(&north)];
    assert!(west[1] > west[0] * 1.3 && north[0] > north[1] * 1.3, "{west:?} {north:?}");
}

#[test]
fn snow_stands_three_pixels_higher_at_a_wall_than_a_metre_out() {
    // How much of a post shows tells how high the snow is drawn there.
    let mut yard = Yard::new(0.0, &[block([14.0, 0.0, 4.0], [17.0, 3.0, 24.0])]);
    for x in [13.88, 12.9] {
        yard.model.add(&block([x, 0.0, 16.0], [x + 0.1, 1.5, 16.1]));
    }
    // This is as much snow as the morning after has.
    yard.blow(Vec2::ZERO, 3.7, 10.0);
    let picture = yard.picture("wall");
    let [at_wall, out] = [13.93, 12.95].map(|x| {
        let foot = yard.pixel_of(vec3(x, 0.0, 16.1));
        (0..26).filter(|&up| is_brick(pixel(&picture, foot - UVec2::Y * up))).count()
    });
    assert!(out >= at_wall + 3 && at_wall > 5, "{at_wall} {out}");
}

/// Returns the lightness across a track that runs north through the middle, less that of the snow beside it.
fn section(yard: &mut Yard, name: &str, depth_m: f32) -> Vec<f32> {
    let picture = yard.picture(name);
    let at = |x: f32| yard.lightness_along(&picture, vec3(x, depth_m, 15.0));
    (0..80).map(|step| at(12.025 + step as f32 * 0.05) - at(10.0)).collect()
}

#[test]
fn a_walker_leaves_a_trench_between_two_lit_berms() {
    let mut yard = Yard::new(0.45, &[]);
    yard.weather.sun = Sun::new(180.0, 25.0);
    let mut feet = Footsteps::new(vec2(14.0, 19.0));
    for step in 1..100 {
        feet.walk_to(&mut yard.field.snow, vec2(14.0, 19.0 - step as f32 * 0.1), false).unwrap();
        yard.field.tick();
    }
    let across = section(&mut yard, "trench", 0.45);
    assert!(across[36..44].iter().sum::<f32>() / 8.0 < -15.0, "{across:?}");
    assert!([&across[24..36], &across[44..56]].iter().all(|berm| berm.iter().any(|&gain| gain > 3.0)), "{across:?}");
}

#[test]
fn a_dug_path_has_a_clean_edge() {
    let mut yard = Yard::new(0.3, &[]);
    yard.camera.yaw = 0.5;
    let blade = yard.field.snow.add_carrier(f32::INFINITY).unwrap();
    yard.field.snow.sweep(blade, edge(4.0, 0.0, 14.0, 1.6), edge(24.0, 0.0, 14.0, 1.6)).unwrap();
    let picture = yard.picture("path");
    for x in 100..220 {
        let column: Vec<_> = (0..SIZE.y).map(|y| is_brick(pixel(&picture, UVec2::new(x, y)))).collect();
        assert_eq!(column.windows(2).filter(|pair| pair[0] != pair[1]).count(), 2, "column {x}");
    }
}

#[test]
fn a_truck_leaves_two_ruts_where_a_car_ploughs() {
    let palette = firn_city::Palette::default();
    let [truck, car] = [Make::Truck, Make::Saloon].map(|make| {
        let mut yard = Yard::new(0.42, &[]);
        let mut body = Car::new(0, make, vec2(14.0, 24.0), Vec2::NEG_Y, &palette).body;
        for step in 1..100 {
            body.lead(&mut yard.field.snow, vec2(14.0, 24.0 - step as f32 * 0.2), Vec2::NEG_Y, 0.05).unwrap();
            yard.field.tick();
        }
        yard.weather.sun = Sun::new(180.0, 25.0);
        section(&mut yard, &format!("{make:?}"), 0.42)
    });
    for across in [&truck, &car] {
        assert!(
            [&across[18..32], &across[48..62]].iter().all(|rut| rut.iter().any(|&gain| gain < -20.0)),
            "{across:?}"
        );
    }
    let between = |across: &[f32]| across[37..43].iter().sum::<f32>() / 6.0;
    assert!(between(&truck) > -2.0 && between(&car) < -6.0, "{truck:?} {car:?}");
}

#[test]
fn the_light_of_a_window_or_a_headlamp_is_shadowed() {
    let mut yard = Yard::new(0.05, &[block([13.0, 0.0, 13.0], [13.4, 1.2, 14.0])]);
    yard.weather.sun = NIGHT;
    let dark = yard.picture("unlit");
    let window = Light::new(vec3(11.5, 1.4, 14.0), Hue::Warm, 1.5, 6.0);
    for (name, light) in [("window", window), ("headlamp", window.aimed(vec3(1.0, -0.2, 0.0), 0.7))] {
        yard.light = Some(light);
        let picture = yard.picture(name);
        let [behind, beside] = [13.4, 14.6].map(|z| {
            let at = yard.pixel_of(vec3(14.4, 0.05, z));
            lightness(pixel(&picture, at)) - lightness(pixel(&dark, at))
        });
        assert!(beside > behind + 20.0, "{name}: {behind} {beside}");
    }
}

#[test]
fn a_sign_keeps_its_letters_whole_on_a_wall_at_any_angle() {
    let mut yard = Yard::new(0.0, &[]);
    let mut letters = HashSet::new();
    for degrees in [-62.0_f32, -45.0, -23.0, 0.0, 11.0, 37.0, 58.0] {
        let placement = Affine3A::from_translation(MIDDLE) * Affine3A::from_rotation_y(degrees.to_radians());
        yard.model = PixelModel::from(&block([-3.0, 0.0, -0.2], [3.0, 3.0, 0.0]).placed(placement));
        yard.model.add_sign(Sign::new("HOTEL", Vec3::Y * 2.0, 2.0, Paint::hex(0x00ff00)).placed(placement));
        let picture = yard.picture(&format!("sign {degrees}"));
        let is_ink = |colour: &&[u8; 4]| colour[1] > 120 && colour[0] < colour[1] / 2;
        letters.insert(picture.pixels().iter().filter(is_ink).count());
    }
    // Those five letters have 11, 8, 7, 10 and 7 dots.
    assert!(letters.iter().all(|dots| dots % 43 == 0 && *dots > 0), "{letters:?}");
}

#[test]
fn a_blizzard_has_long_streaks_and_hazes_what_is_far_off() {
    let mut yard = Yard::new(0.0, &[]);
    yard.weather = Weather::new(-9.0, 7.0);
    yard.weather.sun = Sun::new(180.0, 20.0);
    let mut under = |speed: f32| {
        yard.weather.wind = Vec2::X * speed;
        for _ in 0..30 {
            yard.field.snow.weather(&yard.weather, 0.0).unwrap();
            yard.field.snow.tick_blocking(&mut yard.field.frame, 0.5).unwrap();
        }
        let picture = yard.picture(&format!("fall in {speed}"));
        let is_white = |x: u32, y: u32| lightness(pixel(&picture, UVec2::new(x, y))) > 170.0;
        let starts = (0..SIZE.y).flat_map(|y| (1..SIZE.x - 4).map(move |x| (x, y)));
        let streaks = starts.filter(|&(x, y)| !is_white(x - 1, y) && (0..4).all(|on| is_white(x + on, y))).count();
        let median = |corner: UVec2| {
            let mut block: Vec<_> =
                (0..900).map(|at| pixel(&picture, corner + UVec2::new(at % 30, at / 30))[2]).collect();
            block.sort_unstable();
            i32::from(block[450])
        };
        (streaks, median(UVec2::ZERO) - median(SIZE / 2 - 15))
    };
    let [calm, gale] = [under(0.0), under(13.0)];
    assert!(calm.0 < 15 && calm.1 == 0, "{calm:?}");
    assert!(gale.0 > 150 && gale.1 > 10, "{gale:?}");
}
