//! Edits that carry nothing away: the brush, blur, boots and vehicles. `Snow` documents each.

use firn_shaders::passes::{BLOCKED, EDIT_CUT, EDIT_DENT, EDIT_PAT, EDIT_PILE, EDIT_PRESS, Edit, ONE, Parcel};
use glam::{Vec2, Vec3};

use super::batch::{Batch, Purpose};
use super::heap::BankSides;
use super::shape;
use super::walls::{nearest_without, reachable};
use crate::error::{Result, require};
use crate::snow::grid::Grid;
use crate::snow::grid::amount::micrometres;
use crate::snow::pages::{Disturbance, Pages};

const MAX_RADIUS_M: f32 = 1000.0;
const MAX_AMOUNT_M: f32 = 10.0;
pub const MAX_WIDTH_M: f32 = 20.0;

const BOOT_HALF_WIDTH_M: f32 = 0.065;
const BOOT_SPINE_M: f32 = 0.17;
// Snow is packed to these densities, in kg/m³.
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
const MIN_PRESS_RADIUS_CELLS: f32 = 0.72;
/// A print's texels reach their full depth a quarter of the radius in, so it is stamped this much wider.
const PRINT_OVERHANG: f32 = 0.17;

/// Adds marks to a batch.
pub struct Marker<'a> {
    pub batch: &'a mut Batch,
    pub pages: &'a Pages,
    /// Marks are cut off at the border of this.
    pub clip: Grid,
    /// No mark disturbs its page more than this.
    pub max_disturbance: Disturbance,
}

impl Marker<'_> {
    pub fn brush(&mut self, at: Vec2, radius_m: f32, amount_m: f32) -> Result<()> {
        self.field().check_spots(&[at])?;
        check_length("radius", radius_m, MAX_RADIUS_M)?;
        require!(amount_m.abs() <= MAX_AMOUNT_M, "amount is {amount_m} m, but must be within ±{MAX_AMOUNT_M} m");
        let (purpose, kind) = if amount_m < 0.0 { (Purpose::Remove, EDIT_DENT) } else { (Purpose::Add, EDIT_PILE) };
        let depth = micrometres(amount_m.abs());
        // A stadium with no length is in one piece.
        let round = shape::stadium(self.clip, at, at, radius_m, kind).next();
        let round = round.map(|round| self.kept_within_walls(Edit { depth, ..round }, at, radius_m));
        self.push(purpose, Disturbance::Dug, round.into_iter());
        Ok(())
    }

    pub fn blur(&mut self, at: Vec2, radius_m: f32) -> Result<()> {
        self.field().check_spots(&[at])?;
        check_length("radius", radius_m, MAX_RADIUS_M)?;
        self.batch.blurs.extend(shape::stadium(self.clip, at, at, radius_m, EDIT_PRESS));
        Ok(())
    }

    pub fn melt(&mut self, at: Vec2, radius_m: f32, depth_m: f32) -> Result<()> {
        require!(depth_m > 0.0, "depth is {depth_m} m, but must be above 0");
        self.brush(at, radius_m, -depth_m)?;
        if let Some(dent) = self.batch.actions.last_mut() {
            dent.purpose = Purpose::Melt;
        }
        Ok(())
    }

    pub fn boot(&mut self, at: Vec2, heading: Vec2, running: bool) -> Result<()> {
        let half_spine = heading.normalize_or(Vec2::NEG_Y) * BOOT_SPINE_M / 2.0;
        let density = if running { RUNNING_DENSITY } else { WALKING_DENSITY };
        self.press(at - half_spine, at + half_spine, BOOT_HALF_WIDTH_M, density)
    }

    pub fn tyre(&mut self, from: Vec2, to: Vec2, width_m: f32) -> Result<()> {
        check_length("width", width_m, MAX_WIDTH_M)?;
        self.press(from, to, width_m / 2.0, TYRE_DENSITY)
    }

    pub fn underbody(&mut self, from: [Vec3; 2], to: [Vec3; 2]) -> Result<()> {
        check_edges(self.pages, from, to)?;
        let cuts = shape::swept(self.clip, &self.pages.terrain, from, to, EDIT_CUT)
            .map(|cut| Edit { density: UNDERBODY_DENSITY, ..cut });
        self.push(Purpose::PushAside(BankSides::of(from, to), 1.0), Disturbance::Tracks, cuts);
        Ok(())
    }

    pub fn plough(&mut self, from: [Vec3; 2], to: [Vec3; 2], banked: f32) -> Result<()> {
        check_edges(self.pages, from, to)?;
        require!((0.0..=1.0).contains(&banked), "the share that is banked is {banked}, but must be 0 to 1");
        let cuts = shape::swept(self.clip, &self.pages.terrain, from, to, EDIT_CUT);
        self.push(Purpose::PushAside(BankSides::of(from, to), banked), Disturbance::Dug, cuts);
        Ok(())
    }

    pub fn pat(&mut self, back: [Vec3; 2], front: [Vec3; 2]) -> Result<()> {
        check_edges(self.pages, back, front)?;
        let pats = shape::swept(self.clip, &self.pages.terrain, back, front, EDIT_PAT)
            .map(|pat| Edit { density: PATTED_DENSITY, ..pat });
        self.push(Purpose::Reshape, Disturbance::Tracks, pats);
        Ok(())
    }

    fn press(&mut self, from: Vec2, to: Vec2, radius_m: f32, density: u32) -> Result<()> {
        self.field().check_spots(&[from, to])?;
        let cell_m = self.field().cell_m as f32;
        let rim_m = (cell_m * RIM_CELLS).min(WIDEST_RIM_M);
        let outer_m = radius_m.max(cell_m * MIN_PRESS_RADIUS_CELLS) + rim_m * RIM_OVERHANG;
        let core_radius = ((1.0 - rim_m / outer_m) * ONE as f32) as u32;
        let print_share =
            if self.field().has_fine_prints() { (radius_m / outer_m + PRINT_OVERHANG).min(1.0) } else { 0.0 };
        let print_radius = (print_share * ONE as f32) as u32;
        let presses = shape::stadium(self.clip, from, to, outer_m, EDIT_PRESS);
        let presses = presses.map(|press| Edit { density, core_radius, print_radius, ..press });
        self.push(Purpose::Reshape, Disturbance::Tracks, presses);
        Ok(())
    }

    /// Masks out the cells of a round edit that a wall parts from its centre.
    fn kept_within_walls(&mut self, round: Edit, at: Vec2, radius_m: f32) -> Edit {
        let cells = shape::cells_of(&round);
        if !self.pages.may_have_walls(cells) {
            return round;
        }
        let grid = self.clip;
        let start = nearest_without(self.pages, grid.nearest_cell(at), BLOCKED);
        let is_near = |cell| grid.centre(cell).distance(at) <= radius_m + grid.cell_m as f32;
        let word = |bits: &[bool]| bits.iter().rev().fold(0u64, |word, &bit| word << 1 | u64::from(bit));
        let words = reachable(self.pages, cells, start, is_near).chunks(64).map(word).collect::<Vec<_>>();
        let first_parcel = self.batch.parcels.len() as u32;
        self.batch
            .parcels
            .extend(words.into_iter().map(|word| Parcel { mass: word as u32, depth: (word >> 32) as u32 }));
        Edit { first_parcel, is_masked: 1, ..round }
    }

    /// Positions are checked against the whole field.
    fn field(&self) -> Grid {
        self.pages.table.paging.grid
    }

    fn push(&mut self, purpose: Purpose, disturbance: Disturbance, edits: impl Iterator<Item = Edit>) {
        self.batch.push(purpose, disturbance.min(self.max_disturbance), edits);
    }
}

pub fn check_edges(pages: &Pages, from: [Vec3; 2], to: [Vec3; 2]) -> Result<()> {
    pages.table.paging.grid.check_points(&pages.terrain, [from, to].as_flattened())?;
    [from, to].iter().try_for_each(|[left, right]| check_length("width", left.distance(*right), MAX_WIDTH_M * 1.001))
}

pub fn check_length(name: &str, metres: f32, max_m: f32) -> Result<()> {
    require!(metres > 0.0 && metres <= max_m, "{name} is {metres} m, but must be above 0 and at most {max_m:.0} m");
    Ok(())
}
