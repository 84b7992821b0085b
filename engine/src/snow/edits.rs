//! Edits that carry nothing away: the brush, blur, boots and vehicles.

use firn_shaders::passes::{EDIT_CUT, EDIT_DENT, EDIT_PILE, EDIT_PRESS, Edit, ONE};
use glam::{Vec2, Vec3};

use super::batch::Purpose;
use super::cell::micrometres;
use super::heap::Verges;
use super::{Snow, shape};
use crate::error::{Result, require};

const MOST_RADIUS_M: f32 = 1000.0;
const MOST_AMOUNT_M: f32 = 10.0;
pub const MOST_WIDTH_M: f32 = 20.0;

const BOOT_HALF_WIDTH_M: f32 = 0.065;
const BOOT_SPINE_M: f32 = 0.17;
/// The densities, in kg/m³, that snow is packed to.
const WALKING_DENSITY: u32 = 330;
const RUNNING_DENSITY: u32 = 430;
const TYRE_DENSITY: u32 = 520;
const UNDERBODY_DENSITY: u32 = 140;
const PATTED_DENSITY: u32 = 170;
/// A press eases off over this many cells, or a curved rut would have a jagged edge.
const RIM_CELLS: f32 = 1.6;
const WIDEST_RIM_M: f32 = 0.08;
/// The share of the rim that lies beyond the boot or tyre.
const RIM_OVERHANG: f32 = 0.62;
/// A narrower press could pass between the cells' centres.
const LEAST_PRESS_RADIUS_CELLS: f32 = 0.72;

impl Snow {
    /// A round pile of fresh snow, or a dent if `amount_m` is negative: that deep at the centre,
    /// and easing to nothing at the rim. It never digs below the ground, and its pile does not slump.
    pub fn brush(&mut self, at: Vec2, radius_m: f32, amount_m: f32) -> Result<()> {
        self.grid.check_spots(&[at])?;
        check_length("radius", radius_m, MOST_RADIUS_M)?;
        require!(amount_m.abs() <= MOST_AMOUNT_M, "amount is {amount_m} m, but must be within ±{MOST_AMOUNT_M} m");
        let (purpose, kind) = if amount_m < 0.0 { (Purpose::Remove, EDIT_DENT) } else { (Purpose::Add, EDIT_PILE) };
        let amount = micrometres(amount_m.abs());
        self.batch
            .push(purpose, shape::stadium(self.grid, at, at, radius_m, kind).map(|round| Edit { amount, ..round }));
        Ok(())
    }

    /// Softens edges once, over about a cell, after the tick's other edits.
    pub fn blur(&mut self, at: Vec2, radius_m: f32) -> Result<()> {
        self.grid.check_spots(&[at])?;
        check_length("radius", radius_m, MOST_RADIUS_M)?;
        self.batch.blurs.extend(shape::stadium(self.grid, at, at, radius_m, EDIT_PRESS));
        Ok(())
    }

    /// Packs the snow under one boot that points along `heading`. Running packs it harder.
    pub fn boot(&mut self, at: Vec2, heading: Vec2, running: bool) -> Result<()> {
        let half_spine = heading.normalize_or(Vec2::NEG_Y) * BOOT_SPINE_M / 2.0;
        self.press(
            at - half_spine,
            at + half_spine,
            BOOT_HALF_WIDTH_M,
            if running { RUNNING_DENSITY } else { WALKING_DENSITY },
        )
    }

    /// Packs a rut along the line that a tyre has rolled.
    pub fn tyre(&mut self, from: Vec2, to: Vec2, width_m: f32) -> Result<()> {
        check_length("width", width_m, MOST_WIDTH_M)?;
        self.press(from, to, width_m / 2.0, TYRE_DENSITY)
    }

    /// Levels the snow to an edge that moves between two poses, as a vehicle's underside does.
    /// It is pressed down a little, and the rest is heaped beyond the edge's two ends.
    pub fn underbody(&mut self, from: [Vec3; 2], to: [Vec3; 2]) -> Result<()> {
        self.check_edges(from, to)?;
        let cuts = shape::swept(self.grid, from, to, EDIT_CUT).map(|cut| Edit { density: UNDERBODY_DENSITY, ..cut });
        self.batch.push(Purpose::PushAside(Verges::of(from, to)), cuts);
        Ok(())
    }

    /// Packs the snow down toward the flat between two edges, as the back of a shovel does. It
    /// gives by two fifths at most, and none is moved.
    pub fn pat(&mut self, back: [Vec3; 2], front: [Vec3; 2]) -> Result<()> {
        self.check_edges(back, front)?;
        let pats =
            shape::swept(self.grid, back, front, EDIT_CUT).map(|cut| Edit { density: PATTED_DENSITY, limit: 1, ..cut });
        self.batch.push(Purpose::Reshape, pats);
        Ok(())
    }

    pub(super) fn check_edges(&self, from: [Vec3; 2], to: [Vec3; 2]) -> Result<()> {
        self.grid.check_points([from, to].as_flattened())?;
        [from, to]
            .iter()
            .try_for_each(|[left, right]| check_length("width", left.distance(*right), MOST_WIDTH_M * 1.001))
    }

    fn press(&mut self, from: Vec2, to: Vec2, radius_m: f32, density: u32) -> Result<()> {
        self.grid.check_spots(&[from, to])?;
        let cell_m = self.grid.cell_m as f32;
        let rim_m = (cell_m * RIM_CELLS).min(WIDEST_RIM_M);
        let outer_m = radius_m.max(cell_m * LEAST_PRESS_RADIUS_CELLS) + rim_m * RIM_OVERHANG;
        let amount = ((1.0 - rim_m / outer_m) * ONE as f32) as u32;
        // A print's texels reach their full depth a quarter of the radius in.
        let limit =
            if self.grid.has_fine_prints() { ((radius_m / outer_m + 0.17).min(1.0) * ONE as f32) as u32 } else { 0 };
        let presses = shape::stadium(self.grid, from, to, outer_m, EDIT_PRESS).map(|press| Edit {
            density,
            amount,
            limit,
            ..press
        });
        self.batch.push(Purpose::Reshape, presses);
        Ok(())
    }
}

pub fn check_length(name: &str, metres: f32, most_m: f32) -> Result<()> {
    require!(metres > 0.0 && metres <= most_m, "{name} is {metres} m, but must be above 0 and at most {most_m:.0} m");
    Ok(())
}
