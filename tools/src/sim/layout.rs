//! Where a scene's objects and floors lie, which decides its field and what its camera looks at.

use anyhow::Result;
use firn_engine::math::Bounds;
use firn_engine::snow::SnowSettings;
use firn_engine::terrain::Terrain;
use glam::{Vec2, Vec3Swizzles};

use super::object::ReadObject;

/// A floor with less than this share of itself in the field gets a warning.
const MIN_SHARE_INSIDE: f32 = 0.9;

pub struct Layout {
    /// The box around all the objects, at the file's heights.
    pub bounds: Option<Bounds>,
    /// How far the scene must be raised, to keep its floors above y = 0.
    pub lift_m: f32,
    pub terrain: Terrain,
    /// Each floor's object, and the box around its top.
    floors: Vec<(String, Bounds)>,
    /// The scene gives its field no size.
    is_fitted: bool,
}

impl Layout {
    pub fn of(objects: &[ReadObject], is_fitted: bool, terrain: Terrain) -> Self {
        // In a field of a stated size, a model that is walkable by its `kind` lies on the ground, and may sink into it.
        let levels = objects.iter().filter(|object| is_fitted || !object.entry.has_kind());
        let floors: Vec<_> = levels.filter_map(|object| Some((object.entry.name.clone(), object.floor?))).collect();
        let dip_m = floors.iter().map(|(_, floor)| 0.0 - floor.min.y).fold(0.0, f32::max);
        Self {
            bounds: Some(Bounds::around(objects.iter().flat_map(ReadObject::corners)))
                .filter(|all| all.min.is_finite()),
            lift_m: if terrain.is_level() { dip_m } else { 0.0 },
            terrain,
            floors,
            is_fitted,
        }
    }

    pub fn has_floor(&self) -> bool {
        !self.floors.is_empty()
    }

    pub fn warn_of_floors_outside(&self, field: &SnowSettings) {
        for (name, floor) in &self.floors {
            let inside = floor.max.xz().min(field.corner_m + field.size_m) - floor.min.xz().max(field.corner_m);
            let share = (inside.max(Vec2::ZERO) / floor.size().xz()).element_product();
            if share < MIN_SHARE_INSIDE {
                let outside = (1.0 - share) * 100.0;
                tracing::warn!(
                    "{outside:.0}% of the floor of \"{name}\" lies outside the field: leave `size` out to fit the \
                     field to the scene, or give `corner`"
                );
            }
        }
    }

    /// Returns the box that the usual camera takes in: the top of the snow, and all of a scene that was fitted.
    pub fn subject(&self, field: &SnowSettings) -> Result<Bounds> {
        let [near, far] = [Vec2::ZERO, field.cells()?.as_vec2() * field.cell_m].map(|reach| field.corner_m + reach);
        if !self.terrain.is_level() {
            let middle_m = self.terrain.height_m(near.midpoint(far)) + field.depth_m;
            return Ok(Bounds { min: near.extend(middle_m).xzy(), max: far.extend(middle_m).xzy() });
        }
        let lowest_m = self.floors.iter().map(|(_, floor)| floor.min.y + self.lift_m).reduce(f32::min);
        let bottom_m = lowest_m.unwrap_or(0.0) + field.depth_m;
        let tops = self.floors.iter().map(|(_, floor)| floor).chain(self.bounds.iter().filter(|_| self.is_fitted));
        let top_m = tops.map(|bounds| bounds.max.y + self.lift_m).fold(bottom_m, f32::max);
        Ok(Bounds { min: near.extend(bottom_m).xzy(), max: far.extend(top_m).xzy() })
    }
}
