//! Centre City, at about half scale, so that a block is as long as a generated one. City Hall is at the origin.
//!
//! The streets keep their order and their names. The grid is turned to face north, and the towers are cut down to
//! what the camera can take in.

mod districts;
mod landmarks;
mod monuments;
mod streets;

use fastrand::Rng;
use glam::{Vec2, vec2};

use super::{Plan, rectangle};
use crate::build::polygon::{strip, without};

/// The x of each river's west and east bank.
const SCHUYLKILL_M: [f32; 2] = [-680.0, -600.0];
const DELAWARE_M: [f32; 2] = [1030.0, 1300.0];
const BOUNDS: [Vec2; 2] = [vec2(-790.0, -520.0), vec2(1180.0, 464.0)];
/// The rivers run on this far past the bounds, and are cut into pieces this long.
const RIVER_MARGIN_M: f32 = 120.0;
const RIVER_PIECE_M: f32 = 128.0;
const FOOTWAY_M: f32 = 2.4;

impl Plan {
    /// Lays out the middle of Philadelphia, from river to river and from Spring Garden Street to South Street.
    /// It is the same every time, and is named `philadelphia`.
    pub fn philadelphia() -> Self {
        let mut rng = Rng::with_seed(1682);
        let mut plan = Self {
            name: "philadelphia".into(),
            latitude: 39.9526,
            longitude: -75.1635,
            bounds: BOUNDS,
            start: vec2(-7.0, -28.5),
            ..Self::default()
        };
        streets::lay_out(&mut plan);
        plan.furnish(&mut rng, true);
        districts::fill(&mut plan, &mut rng);
        landmarks::build(&mut plan, &mut rng);
        add_rivers(&mut plan);
        plan
    }
}

fn add_rivers(plan: &mut Plan) {
    let bridge = |street: usize| strip(plan.line(street), plan.streets[street].half_width_m + FOOTWAY_M, 0.0);
    let bridges: Vec<_> = (0..plan.streets.len()).map(bridge).collect();
    for [west, east] in [SCHUYLKILL_M, DELAWARE_M] {
        let is_over = |at: Vec2| (west - 1.0..east + 1.0).contains(&at.x);
        let crossing: Vec<_> = bridges
            .iter()
            .filter(|ring| ring[0].x.min(ring[1].x) < east && ring[0].x.max(ring[1].x) > west)
            .cloned()
            .collect();
        let mut north = BOUNDS[0].y - RIVER_MARGIN_M;
        while north < BOUNDS[1].y + RIVER_MARGIN_M {
            plan.waters.extend(without(&[rectangle(vec2(west, north), vec2(east, north + RIVER_PIECE_M))], &crossing));
            north += RIVER_PIECE_M;
        }
        plan.props
            .retain(|prop| !is_over(prop.at) || matches!(prop.thing, super::Thing::Lamp | super::Thing::Model(_)));
        plan.parked.retain(|car| !is_over(car.at));
    }
}
