//! The city from above, and finding a place in it.

use std::collections::BTreeSet;

use firn_engine::Picture;
use firn_engine::world::World;
use glam::{UVec2, Vec2, Vec3};

use crate::City;
use crate::plan::{Item, is_inside, nearest_on};

const BEYOND: Vec3 = Vec3::new(35.0, 34.0, 60.0);
const WATER: Vec3 = Vec3::new(50.0, 128.0, 140.0);
const BUILDING: Vec3 = Vec3::new(196.0, 150.0, 136.0);
/// The colours of each kind of ground when it is bare, under a thin cover, and under deep snow.
const ROAD: [Vec3; 3] = [Vec3::new(14.0, 14.0, 22.0), Vec3::new(40.0, 58.0, 120.0), Vec3::new(90.0, 150.0, 240.0)];
const PAVING: [Vec3; 3] = [Vec3::new(104.0, 102.0, 112.0), Vec3::new(200.0, 202.0, 216.0), Vec3::splat(250.0)];
const LAWN: [Vec3; 3] = [Vec3::new(70.0, 112.0, 72.0), Vec3::new(176.0, 202.0, 190.0), Vec3::new(236.0, 250.0, 244.0)];
/// The depths of that thin cover and that deep snow.
const DEPTHS_M: [f32; 2] = [0.08, 0.45];
/// Someone who goes to a street is put down this far in from its kerb.
const PAVEMENT_INSET_M: f32 = 1.3;

impl City {
    /// Draws the rectangle between two corners, with north at the top. The deeper the
    /// [snow](World::estimated_depth_at), the lighter the ground.
    pub fn map(&self, world: &World, [min, max]: [Vec2; 2], size: UVec2) -> Picture {
        let pixel_m = (max - min) / size.as_vec2();
        Picture::from_fn(size, |pixel| {
            let spot = min + (pixel.as_vec2() + 0.5) * pixel_m;
            self.colour_at(world, spot, pixel_m.max_element()).extend(255.0).as_u8vec4().into()
        })
    }

    /// Lists the names of the streets that have `part` in them, in order, whatever their case and accents.
    pub fn streets_named(&self, part: &str) -> Vec<&str> {
        let plain = |text: &str| deunicode::deunicode(text).to_lowercase();
        let part = plain(part.trim());
        let names: BTreeSet<_> = self.plan.streets.iter().map(|street| &*street.name).collect();
        let mut found: Vec<_> =
            names.into_iter().filter(|name| !name.is_empty() && plain(name).contains(&part)).collect();
        // 2nd Street comes before 10th Street.
        let number = |name: &str| name.split(|letter: char| !letter.is_ascii_digit()).next()?.parse::<u32>().ok();
        found.sort_by_key(|name| number(name).unwrap_or(u32::MAX));
        found
    }

    /// Returns a place to stand beside the street that is nearest to a spot. With a `name`, only the streets of that name count,
    /// and the place is half way along a block. It is across the street from a camera that lies `toward_eye`, so that no house hides it.
    pub fn pavement_near(&self, spot: Vec2, name: Option<&str>, toward_eye: Vec2) -> Option<Vec2> {
        let plan = &self.plan;
        let streets =
            (0..plan.streets.len()).filter(|&street| name.is_none_or(|name| &*plan.streets[street].name == name));
        let nearest = |street: usize| {
            let [from, to] = plan.line(street);
            (street, if name.is_some() { from.midpoint(to) } else { nearest_on([from, to], spot) })
        };
        let (street, middle) = streets.map(nearest).min_by(|a, b| a.1.distance(spot).total_cmp(&b.1.distance(spot)))?;
        let [from, to] = plan.line(street);
        let across = (to - from).normalize_or(Vec2::X).perp() * (plan.streets[street].half_width_m + PAVEMENT_INSET_M);
        let across = if across.dot(toward_eye) > 0.0 { -across } else { across };
        let is_open = |&at: &Vec2| self.building_at(at).is_none() && !self.is_water(at);
        Some([middle + across, middle - across].into_iter().find(is_open).unwrap_or(middle))
    }

    fn colour_at(&self, world: &World, spot: Vec2, pixel_m: f32) -> Vec3 {
        if spot.clamp(self.plan.bounds[0], self.plan.bounds[1]) != spot {
            return BEYOND;
        }
        // However small the scale, a street is a pixel wide.
        let is_road =
            self.streets_by(spot).any(|(street, distance_m)| distance_m < street.half_width_m.max(pixel_m / 2.0));
        let is_lawn = |item| matches!(item, Item::Lawn(index) if is_inside(&self.plan.lawns[index], spot));
        let shades = if is_road {
            ROAD
        } else if self.building_at(spot).is_some() {
            return BUILDING;
        } else if self.is_water(spot) {
            return WATER;
        } else if self.index.at(spot).any(is_lawn) {
            LAWN
        } else {
            PAVING
        };
        let ploughed_m =
            world.fallen_since_clearing_m().filter(|_| is_road).map(|fallen_m| fallen_m + crate::build::ON_ROAD_M);
        let usual_m = ploughed_m.unwrap_or(f32::INFINITY).min(world.snow.open_depth_m());
        let depth_m = world.estimated_depth_at(spot).unwrap_or(usual_m);
        if depth_m < DEPTHS_M[0] {
            shades[0].lerp(shades[1], depth_m / DEPTHS_M[0])
        } else {
            shades[1].lerp(shades[2], ((depth_m - DEPTHS_M[0]) / (DEPTHS_M[1] - DEPTHS_M[0])).min(1.0))
        }
    }
}
