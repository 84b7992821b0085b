//! The generated town that the game opens in, unless it is given a map.

use firn_city::plan::{BlockUse, GridLayout, Make, Parked, Plan, Prop, Thing};
use glam::{Vec2, ivec2, vec2};

/// The streets reach at least this far each way from the origin.
const HALF_SIZE_M: f32 = 1010.0;
/// The latitude and longitude of Philadelphia.
const ORIGIN: [f64; 2] = [39.95, -75.17];
const START: Vec2 = vec2(-8.4, -5.2);

pub fn plan(seed: u64) -> Plan {
    enlarged(seed, 1)
}

/// Returns a plan with this many times the usual area.
pub fn enlarged(seed: u64, area: u32) -> Plan {
    let mut layout = GridLayout::default();
    layout.half_size_m = HALF_SIZE_M * (area as f32).sqrt();
    layout.origin = ORIGIN;
    layout.fixed_blocks = vec![
        (ivec2(-1, -1), BlockUse::Terraces),
        // A winter sun would not reach the opening street over taller houses.
        (ivec2(-1, 0), BlockUse::Cottages),
        (ivec2(0, 0), BlockUse::Square),
        (ivec2(0, -1), BlockUse::Landmark),
    ];
    layout.shop_corners = vec![Vec2::splat(-GridLayout::FRONTAGE_M)];
    let mut plan = Plan::generate(seed, &layout);
    if area != 1 {
        plan.name = format!("city-{seed}x{area}");
    }
    plan.start = START;
    dress_opening_corner(&mut plan);
    plan
}

/// Replaces the props and cars that the first frame shows with a chosen set.
fn dress_opening_corner(plan: &mut Plan) {
    let is_near = |at: Vec2| at.abs().max_element() < 21.0;
    plan.props.retain(|prop| {
        !is_near(prop.at)
            || prop.at.abs().min_element() > GridLayout::FRONTAGE_M
            || matches!(prop.thing, Thing::Signal(..))
    });
    plan.props.retain(|prop| {
        prop.at.abs().max_element() > 24.0
            || prop.at.abs().min_element() > GridLayout::FRONTAGE_M
            || prop.thing != Thing::Tree
    });
    plan.parked.retain(|car| car.at.abs().max_element() > 27.0);
    let kerbside = GridLayout::HALF_WIDTH_M + 0.5;
    let north = Vec2::NEG_Y;
    let east = Vec2::X;
    let south = Vec2::Y;
    let west = Vec2::NEG_X;
    let props = [
        (Thing::Lamp, vec2(-12.6, -kerbside), south),
        (Thing::Lamp, vec2(-kerbside, -13.5), east),
        (Thing::Lamp, vec2(kerbside, -9.5), west),
        (Thing::Lamp, vec2(-9.0, kerbside), north),
        (Thing::Lamp, vec2(kerbside, 9.0), west),
        (Thing::Garland(10.6), vec2(-kerbside, -13.5), vec2(9.8, 4.0).normalize()),
        (Thing::Hydrant, vec2(-kerbside, -9.4), east),
        (Thing::PostBox, vec2(-10.8, -kerbside), south),
        (Thing::Bench, vec2(-15.2, -kerbside - 0.1), south),
        (Thing::Tree, vec2(-19.0, -kerbside), south),
        (Thing::Tree, vec2(-kerbside, -19.5), east),
        (Thing::Tree, vec2(17.0, -kerbside), south),
        (Thing::Barrel, vec2(-7.0, -14.2), east),
        (Thing::Crate, vec2(-6.9, -15.1), east),
        (Thing::Bin, vec2(-12.0, kerbside), north),
    ];
    plan.props.extend(props.map(|(thing, at, facing)| Prop::on_pavement(thing, at, facing)));
    plan.props.push(Prop { ground_m: 0.0, ..Prop::on_pavement(Thing::Manhole, vec2(0.2, -3.2), south) });
    let beside = GridLayout::HALF_WIDTH_M - 1.0;
    let cars = [
        (Make::Saloon, vec2(-15.5, -beside), west),
        (Make::Estate, vec2(-21.5, -beside), west),
        (Make::Estate, vec2(-beside, -17.0), south),
        (Make::Truck, vec2(-beside, -23.0), south),
        (Make::Plough, vec2(12.5, -beside + 0.1), west),
    ];
    plan.parked.extend(cars.map(|(make, at, facing)| Parked { make, at, facing }));
}
