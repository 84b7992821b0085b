//! Pressing any shape into the snow. The CPU finds its underside over each cell, and the GPU presses to that.

use firn_shaders::passes::{EDIT_STAMP, Edit, ICE_DENSITY, MISSED, Parcel};
use glam::{IVec2, Quat, Vec2, Vec3, Vec3Swizzles};
use parry3d::bounding_volume::Aabb;
use parry3d::query::Ray;
use parry3d::shape::{Shape, SharedShape};

use super::batch::Purpose;
use super::{Editor, rim, shape};
use crate::error::{Error, Result, require};
use crate::geometry::{Collider, Model};
use crate::math::{Pose, Rect};
use crate::snow::grid::amount::{metres, micrometres};
use crate::snow::grid::{Grid, centres_between};
use crate::snow::mirror::Mirror;
use crate::snow::pages::{Disturbance, Pages};

const USUAL_DENSITY: f32 = 200.0;
const MAX_REACH_M: f32 = 2000.0;
const MAX_CELLS: usize = 2048 * 2048;
/// Between the centres of coarse cells, rays go about this far apart, and at most this many to a cell each way.
const FINEST_PROBE_M: f32 = 0.03;
const MAX_PROBES: f32 = 4.0;
/// Rays are moved by this, so that none runs along the seam between two triangles of a regular mesh.
const NUDGE_M: Vec2 = Vec2::new(2e-4, 1.3e-4);

/// A shape to press into the snow with [`Snow::stamp`](crate::snow::Snow::stamp), in its own axes. Clones share it.
#[derive(Clone)]
pub struct Stamp {
    shape: SharedShape,
    density: f32,
}

impl Stamp {
    /// Copies a model's shape, without the holes that its alpha cuts.
    pub fn of_model(model: &Model) -> Result<Self> {
        Self::of_triangles(model.solid_triangles())
    }

    /// Makes a stamp of any triangles, such as those of a skinned mesh in one pose. They may face either way.
    pub fn of_triangles(triangles: impl IntoIterator<Item = [Vec3; 3]>) -> Result<Self> {
        let mesh = Collider::of(triangles).into_mesh();
        Self::of(SharedShape::new(mesh.ok_or(Error::Invalid("a stamp needs at least one finite triangle".into()))?))
    }

    /// Copies any bounded shape of [`parry3d`].
    pub fn of_shape(shape: &dyn Shape) -> Result<Self> {
        Self::of(SharedShape(shape.clone_dyn().into()))
    }

    /// Sets the density to which it packs the snow before any is pushed to the rim, from 10 to 917 kg/m³. Fresh snow
    /// is 100, so at 100 all that it displaces goes to the rim. Default: 200.
    pub fn packing(self, density: f32) -> Self {
        Self { density, ..self }
    }

    fn of(shape: SharedShape) -> Result<Self> {
        let bounds = shape.compute_local_aabb();
        let [min, max] = [bounds.mins, bounds.maxs];
        let is_near = |corner: Vec3| corner.abs().cmple(Vec3::splat(MAX_REACH_M)).all();
        require!(
            is_near(min) && is_near(max) && min.cmple(max).all(),
            "a stamp must lie within {MAX_REACH_M} m of its own origin, but this one runs from {min} to {max}"
        );
        Ok(Self { shape, density: USUAL_DENSITY })
    }

    /// Returns the box around it once it is turned, about its own origin.
    fn bounds(&self, orientation: Quat) -> Aabb {
        self.shape.compute_aabb(&parry3d::math::Pose::from_rotation(orientation))
    }

    /// Returns the cells that it may lie over, and the y of its underside over each that it does.
    fn undersides(&self, grid: Grid, pose: Pose) -> Result<(Rect, Vec<Option<f32>>)> {
        let bounds = self.bounds(pose.orientation);
        let [min, max] = [bounds.mins, bounds.maxs].map(|corner| grid.locate(pose.position.xz() + corner.xz()));
        let cells = centres_between(min - 1.0, max + 1.0).within(grid.bounds);
        require!(cells.area() <= MAX_CELLS, "the stamp spans {} cells, and the limit is {MAX_CELLS}", cells.area());

        let start_m = bounds.mins.y - 0.01;
        let turn_back = pose.orientation.inverse();
        let underside = |at: Vec2| {
            let away = at - pose.position.xz() + NUDGE_M;
            let ray = Ray::new(turn_back * Vec3::new(away.x, start_m, away.y), turn_back * Vec3::Y);
            self.shape.cast_local_ray(&ray, f32::MAX, true).map(|rise_m| pose.position.y + start_m + rise_m)
        };
        let at_centres: Vec<_> = cells.squares().map(|cell| underside(grid.centre(cell))).collect();

        // A part that passes between four centres, as a ski may, marks the cells that it crosses.
        let mut undersides = at_centres.clone();
        let probes = (grid.cell_m as f32 / FINEST_PROBE_M).ceil().min(MAX_PROBES);
        let is_missed = |cell: IVec2| at_centres[cells.index_of(cell)].is_none();
        let quads = Rect { max: cells.max - 1, ..cells }.squares().filter(|_| probes > 1.0);
        for quad in quads.filter(|&quad| Rect { min: quad, max: quad + 2 }.squares().all(is_missed)) {
            for probe in Rect::of_size(IVec2::splat(probes as i32)).squares() {
                let share = (probe.as_vec2() + 0.5) / probes;
                if let Some(found_m) = underside(grid.centre(quad) + share * grid.cell_m as f32) {
                    let lowest = &mut undersides[cells.index_of(quad + share.round().as_ivec2())];
                    *lowest = Some(lowest.map_or(found_m, |lowest_m| lowest_m.min(found_m)));
                }
            }
        }
        Ok((cells, undersides))
    }
}

impl Editor {
    pub fn stamp(&mut self, pages: &Pages, mirror: &mut Mirror, stamp: &Stamp, pose: Pose) -> Result<()> {
        pages.table.paging.grid.check_points(&pages.terrain, &[pose.position])?;
        let orientation = pose.orientation.normalize();
        require!(orientation.is_normalized(), "the stamp's orientation is {}, which is no rotation", pose.orientation);
        let density = stamp.density;
        require!(
            (10.0..=ICE_DENSITY as f32).contains(&density),
            "the stamp packs to a density of {density}, but that must be 10 to {ICE_DENSITY} kg/m³"
        );
        let grid = self.clip(&pages.table);
        let (cells, undersides) = stamp.undersides(grid, Pose { orientation, ..pose })?;
        if undersides.iter().all(Option::is_none) {
            return Ok(());
        }
        // The snapshot that comes back with the stamp's tally then has these cells, whatever is watched.
        mirror.pin(&pages.table, rim::range(grid, cells));

        let first_parcel = self.batch.parcels.len() as u32;
        let top_m = pose.position.y + stamp.bounds(orientation).maxs.y;
        self.batch.parcels.extend(cells.squares().zip(undersides).map(|(cell, underside_m)| {
            let ground_m = pages.terrain.height_m(grid.centre(cell)) + metres(pages.ground(cell).height);
            // What passes wholly beneath the ground, as under a bridge, leaves its snow alone.
            let underside_m = underside_m.filter(|_| top_m >= ground_m);
            Parcel { mass: 0, depth: underside_m.map_or(MISSED, |underside_m| micrometres(underside_m - ground_m)) }
        }));
        let edit = Edit { first_parcel, density: density as u32, ..shape::over(cells, EDIT_STAMP) };
        self.batch.push(Purpose::PushToRim, Disturbance::Tracks, [edit]);
        Ok(())
    }
}
