//! Asking the snow questions, and what that costs.

use fastrand::Rng;
use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use crate::rig::{Field, TICK, assert_near, cases, edge, lying};

fn bumpy(stride: u32) -> Field {
    let mut settings = lying([3.0, 2.3], 0.05, 0.2);
    settings.mesh_stride = stride;
    let mut field = Field::new(&settings, Vec::new());
    let mut rng = Rng::with_seed(4);
    for _ in 0..40 {
        field
            .snow
            .brush(vec2(rng.f32() * 3.0, rng.f32() * 2.3), 0.15 + rng.f32() * 0.3, rng.f32() * 0.3 - 0.12)
            .unwrap();
    }
    field.settled();
    field
}

#[test]
fn a_ray_stops_at_the_first_point_of_the_surface() {
    let field = bumpy(2);
    let mut rng = Rng::with_seed(6);
    let is_under = |point: Vec3| field.snow.height_at(point.xz()).is_some_and(|height| point.y < height - 1e-4);
    let mut hits = 0;
    for index in 0..cases(500) {
        let mut anywhere = |y: f32| vec3(rng.f32() * 4.0 - 0.5, y + rng.f32() * 0.3, rng.f32() * 3.3 - 0.5);
        let (from, to) = (anywhere(0.7), anywhere(0.0));
        let to = [to, from.with_y(0.0), to.with_x(from.x)][index % 3];
        let hit = field.snow.cast_ray(from, to);
        let end = hit.map_or(to, |hit| hit.position);
        assert!((0..300).all(|step| !is_under(from.lerp(end, step as f32 / 300.0))), "{from} to {to}: {hit:?}");
        if let Some(hit) = hit.filter(|hit| (hit.position.xz() - vec2(1.5, 1.15)).abs().cmplt(vec2(1.499, 1.149)).all())
        {
            assert_near(hit.position.y, field.snow.height_at(hit.position.xz()).unwrap().into(), 1e-4);
            assert!(hit.normal.dot(to - from) < 0.0);
            hits += 1;
        }
    }
    assert!(hits > 150, "{hits}");
    assert_eq!(field.snow.cast_ray(Vec3::NAN, Vec3::ONE), None);
}

#[test]
fn the_collider_has_the_drawn_triangles() {
    for stride in [1, 3] {
        let field = bumpy(stride);
        let mut rng = Rng::with_seed(7);
        for _ in 0..300 {
            let over = vec3(rng.f32() * 3.0, 2.0, rng.f32() * 2.3);
            let ground = field.snow.cast_ray(over, over.with_y(-1.0)).unwrap();
            let sphere = |above: f32| field.snow.contact(ground.position + ground.normal * above, 0.002);
            assert_near(sphere(0.001).unwrap().depth_m, 0.001, 4e-4);
            assert!(sphere(0.001).unwrap().normal.y > 0.0);
            assert!(sphere(0.004).is_none());
            assert!(sphere(-0.05).is_none_or(|sunk| sunk.normal.y > 0.0));
        }
        assert!(field.snow.contact(vec3(1.0, -0.2, 1.0), 0.1).unwrap().depth_m > 0.1);
    }
}

#[test]
fn results_arrive_at_a_fixed_tick_but_a_cut_is_known_at_once() {
    let mut field = Field::open([2.0, 1.0], 0.05, 0.2);
    let blade = field.snow.add_carrier(1.0).unwrap();
    assert!(field.snow.contact(vec3(1.5, 0.21, 0.5), 0.05).is_some());
    field.snow.brush(vec2(0.525, 0.525), 0.3, -0.1).unwrap();
    field.snow.sweep(blade, edge(1.2, 0.0, 0.5, 0.4), edge(1.8, 0.0, 0.5, 0.4)).unwrap();
    let mut seen = Vec::new();
    for _ in 0..7 {
        let touches = field.snow.contact(vec3(1.5, 0.21, 0.5), 0.05).is_some();
        seen.push((field.depth(0.525, 0.525) < 0.15, field.depth(1.5, 0.5) == 0.0, touches));
        // However early the results are, they wait for their tick.
        field.frame.finish().unwrap();
        field.tick();
    }
    let [before, dented] = [(false, true, false), (true, true, false)];
    assert_eq!(seen, [before, before, before, before, dented, dented, dented]);
}

#[test]
fn a_late_result_holds_the_tick_without_blocking() {
    let mut field = Field::open([1.0, 1.0], 0.05, 0.2);
    field.snow.brush(Vec2::splat(0.5), 0.3, -0.1).unwrap();
    for _ in 0..4 {
        assert!(field.snow.ready(&mut field.frame).unwrap());
        field.snow.tick(&mut field.frame, TICK).unwrap();
    }
    assert!(!field.snow.ready(&mut field.frame).unwrap());
    assert_eq!(field.depth(0.5, 0.5), 0.2);
    field.frame.finish().unwrap();
    assert!(field.snow.ready(&mut field.frame).unwrap());
}

#[test]
fn idle_snow_costs_nothing_and_an_edit_costs_its_own_tiles() {
    let mut field = Field::open([25.6, 25.6], 0.05, 0.2);
    let blade = field.snow.add_carrier(1.0).unwrap();
    field.snow.sweep(blade, edge(1.0, 0.0, 1.0, 0.4), edge(1.3, 0.0, 1.0, 0.4)).unwrap();
    field.snow.throw(blade, Vec3::ONE, Vec3::ONE * 3.0).unwrap();
    field.settled();
    field.frame.finish().unwrap();
    let before = field.frame.counters();
    for _ in 0..600 {
        field.tick();
        field.frame.submit().unwrap();
    }
    assert_eq!(field.frame.counters(), before);

    // 256 strokes within one tile.
    for _ in 0..256 {
        field.snow.brush(Vec2::splat(12.4), 0.2, -0.0001).unwrap();
    }
    field.settled();
    let after = field.frame.counters();
    assert_eq!(after.dispatches - before.dispatches, 2);
    // Those are the strokes' tallies, the tile's cells, and its summary.
    assert_eq!(after.bytes_read_back - before.bytes_read_back, 256 * 16 + 256 * 16 + 36);
}
