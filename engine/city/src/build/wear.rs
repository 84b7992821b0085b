//! The tracks that a street has from traffic that nobody watched. Each is a function of its street
//! alone, so it carries on across the borders of chunks.

use fastrand::Rng;
use firn_engine::Result;
use firn_engine::snow::Snow;
use glam::{IVec2, Vec2};

use super::{City, Square};
use crate::plan::{Item, Lane, Street};

/// The number of tracks in each lane of the busiest street, and then on each of its pavements.
const MAX_CARS: f32 = 3.0;
const MAX_WALKERS: f32 = 4.0;
const TRACK_M: f32 = 1.55;
const TYRE_M: f32 = 0.24;
const STEP_M: f32 = 0.68;

pub fn mark(city: &City, chunk: IVec2, square: Square, snow: &mut Snow) -> Result<()> {
    let plan = &city.plan;
    let mut marker = TrackMarker { snow, near: square.grown(2.5) };
    for item in city.index.over(chunk) {
        match item {
            Item::Path(index) => marker.walk(plan.paths[index], &mut Rng::with_seed(index as u64))?,
            Item::Street(street) => {
                let Street { ends, half_width_m, traffic, .. } = plan.streets[street];
                let mut rng = Rng::with_seed(street as u64);
                for lane in ends.map(|from| Lane { street, from }) {
                    let [from, to] = plan.run_of(lane);
                    let heading = plan.heading(lane);
                    let end = plan.end_of(lane);
                    for car in 0..(traffic * MAX_CARS).ceil() as u32 {
                        marker.drive(from.distance(to), wandering([from, to], 0.3, &mut rng))?;
                        // The first goes straight on, and the others turn off.
                        let exits = plan.junctions[end].streets.iter().map(|&street| Lane { street, from: end });
                        let liking = |exit: &Lane| {
                            (plan.heading(*exit).dot(if car == 0 { heading } else { heading.perp() }) * 100.0) as i32
                        };
                        if let Some(curve) =
                            exits.max_by_key(liking).map(|exit| plan.turn(lane, exit)).filter(|_| car < 2)
                        {
                            marker.drive(curve.length_m(), |share| curve.at(share))?;
                        }
                    }
                    for _ in 0..(traffic * MAX_WALKERS).round() as u32 {
                        let aside = heading.perp() * (half_width_m + 1.0 + rng.f32() * 0.7);
                        marker.walk([lane.from, end].map(|junction| plan.junctions[junction].at + aside), &mut rng)?;
                    }
                }
            }
            _ => {}
        }
    }
    Ok(())
}

/// Returns a line that strays to either side, but not at its ends. It gives a spot and a heading, from 0 to 1.
fn wandering([from, to]: [Vec2; 2], stray_m: f32, rng: &mut Rng) -> impl Fn(f32) -> (Vec2, Vec2) + use<> {
    let heading = (to - from).normalize_or(Vec2::X);
    let waves = from.distance(to) / (3.0 + rng.f32() * 5.0);
    let phase = rng.f32() * 6.0;
    move |share| {
        let aside_m = (share * waves + phase).sin() * (share * (1.0 - share) * 8.0).min(1.0) * stray_m;
        (from.lerp(to, share) + heading.perp() * aside_m, heading)
    }
}

struct TrackMarker<'a> {
    snow: &'a mut Snow,
    near: Square,
}

impl TrackMarker<'_> {
    fn drive(&mut self, length_m: f32, path: impl Fn(f32) -> (Vec2, Vec2)) -> Result<()> {
        let pieces = (length_m / 1.2).ceil();
        for index in 0..pieces as u32 {
            let ends = [index, index + 1].map(|end| path(end as f32 / pieces));
            for side in [-0.5, 0.5].into_iter().filter(|_| self.near.holds(ends[0].0)) {
                let [from, to] = ends.map(|(at, heading)| at + heading.perp() * side * TRACK_M);
                self.snow.tyre(from, to, TYRE_M)?;
            }
        }
        Ok(())
    }

    fn walk(&mut self, line: [Vec2; 2], rng: &mut Rng) -> Result<()> {
        let steps = line[0].distance(line[1]) / STEP_M;
        let start = rng.f32();
        let path = wandering(line, 0.25, rng);
        for index in 0..steps as u32 {
            let (at, heading) = path((index as f32 + start) / steps);
            if self.near.holds(at) {
                self.snow.boot(at + heading.perp() * [-0.11, 0.11][index as usize % 2], heading, false)?;
            }
        }
        Ok(())
    }
}
