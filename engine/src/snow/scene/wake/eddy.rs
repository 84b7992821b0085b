//! The slowed air on one side of the obstacles, as it is followed away from them.

use std::ops::Range;

use glam::{FloatExt, Vec4};

use super::obstacle::Obstacle;

// Each pair is for a solid obstacle and for one that is half open. Each number is a multiple of its height.
/// The shelter at its foot, in the lee and to windward.
const AT_FOOT: [f32; 2] = [1.0, 0.43];
const AT_WINDWARD_FOOT: [f32; 2] = [1.0, 0.55];
/// The slowed air above that, which mixes down as it goes. Air that bleeds through a fence keeps it aloft for longer.
const ALOFT: [f32; 2] = [1.0, 3.0];
/// The distance in which the slowed air mixes down and recovers, in the lee and to windward.
const RECOVERY: [f32; 2] = [2.6, 6.0];
const WINDWARD_RECOVERY: [f32; 2] = [2.8, 3.3];
/// Less shelter than this is lost in the gusts.
const FAINTEST: f32 = 0.05;

/// The air that a solid obstacle turns aside races for this many heights, in the lee and to windward.
const JET_LENGTHS: [f32; 2] = [0.8, 0.4];
/// It scours by this share of its depth, beside the lee and to windward.
const JET_SCOUR: [f32; 2] = [0.6, 1.3];
/// Slowed air and racing air spread sideways with these diffusivities, in m² for each metre along.
const MIXING_M: [f32; 2] = [0.4, 0.12];
/// An eddy that is shallower than this, in metres, has died.
const DEAD_M: f32 = 1e-4;

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Lee,
    Windward,
}

/// The depth of air aloft and the depth at the ground, in metres. Then come their sum times the distance in which
/// they recover, and their sum times the obstacle's height, so that mixing two eddies averages those by depth.
#[derive(Clone, Copy, Default)]
struct Eddy(Vec4);

/// One kind of eddy on every line, as it would be if the air kept to its line, and as it is once that has mixed.
struct Layer {
    unmixed: Vec<Eddy>,
    mixed: Vec<Eddy>,
    /// The share of its neighbour that a line takes in each pass of a step's mixing.
    mixing: f32,
}

pub struct Eddies {
    side: Side,
    step_m: f32,
    slowed: Layer,
    racing: Layer,
}

impl Eddies {
    pub fn new(side: Side, line_count: usize, step_m: f32) -> Self {
        let [slowed, racing] = MIXING_M.map(|mixing_m| Layer::new(line_count, 2.0 * mixing_m / step_m));
        Self { side, step_m, slowed, racing }
    }

    /// Moves on by a step, past some obstacles. The air mixes only among `mixing_lines`.
    pub fn advance(&mut self, obstacles: &[Obstacle], mixing_lines: Range<usize>) {
        self.slowed.advance(self.step_m);
        self.slowed.mix(mixing_lines.clone());
        self.racing.advance(self.step_m);
        for &Obstacle { line, height_m, porosity, .. } in obstacles {
            let openness = (porosity * 2.0).min(1.0);
            // Past half open, the wake keeps its shape and fades.
            let strength_m = height_m * (2.0 - porosity * 2.0).min(1.0);
            let of_kind = |[solid, half_open]: [f32; 2]| solid.lerp(half_open, openness);
            let (aloft, at_foot, recovery) = match self.side {
                Side::Lee => (of_kind(ALOFT), of_kind(AT_FOOT), of_kind(RECOVERY)),
                Side::Windward => (of_kind(AT_WINDWARD_FOOT), of_kind(AT_WINDWARD_FOOT), of_kind(WINDWARD_RECOVERY)),
            };
            self.slowed.start(line, [aloft, at_foot].map(|share| share * strength_m), recovery * height_m, height_m);
            let jet_m = JET_LENGTHS[self.side as usize] * height_m;
            self.racing.start(line, [0.0, height_m * (1.0 - openness)], jet_m, height_m);
        }
        // This comes last, so that the air races past an obstacle's sides too.
        self.racing.mix(mixing_lines);
    }

    /// Fast air that mixes in from the sides wears a wake away, so it tapers. Slowed air that mixes out gives no shelter.
    pub fn shelter_m(&self, line: usize) -> f32 {
        let unmixed_m = self.slowed.unmixed[line].shelter_m();
        let mixed_m = self.slowed.mixed[line].shelter_m().min(unmixed_m);
        mixed_m * mixed_m / unmixed_m.max(DEAD_M)
    }

    pub fn scour_m(&self, line: usize) -> f32 {
        // The air dives at the foot of a wall's front, but it is still behind the wall.
        let shielded_m = if self.side == Side::Lee { self.racing.unmixed[line].0.y } else { 0.0 };
        (self.racing.mixed[line].0.y - shielded_m).max(0.0) * JET_SCOUR[self.side as usize]
    }
}

impl Layer {
    /// `variance` is how far each step spreads an eddy, in lines squared.
    fn new(line_count: usize, variance: f32) -> Self {
        let calm = vec![Eddy::default(); line_count];
        let mixing = (variance + 1.0 - (2.0 * variance + 1.0).sqrt()) / variance;
        Self { unmixed: calm.clone(), mixed: calm, mixing }
    }

    fn advance(&mut self, step_m: f32) {
        for eddy in self.unmixed.iter_mut().chain(&mut self.mixed) {
            *eddy = eddy.after(step_m);
        }
    }

    /// A recursive filter each way blurs by any width at the same cost.
    fn mix(&mut self, mixing_lines: Range<usize>) {
        let mix = |beside: Option<Eddy>, eddy: &mut Eddy| {
            let mixed = Eddy(eddy.0.lerp(beside.unwrap_or(*eddy).0, self.mixing));
            *eddy = if mixed.depth_m() < DEAD_M { Eddy::default() } else { mixed };
            Some(*eddy)
        };
        self.mixed[mixing_lines.clone()].iter_mut().fold(None, mix);
        self.mixed[mixing_lines].iter_mut().rev().fold(None, mix);
    }

    /// Deepens a line's eddy to these depths, aloft and at the ground. An obstacle in a deeper eddy adds nothing.
    fn start(&mut self, line: usize, [aloft_m, at_ground_m]: [f32; 2], recovery_m: f32, height_m: f32) {
        let present = self.unmixed[line].0;
        let aloft_m = (aloft_m - present.x).max(0.0);
        let at_ground_m = (at_ground_m - present.y).max(0.0);
        let depth_m = aloft_m + at_ground_m;
        let added = Vec4::new(aloft_m, at_ground_m, depth_m * recovery_m, depth_m * height_m);
        self.unmixed[line].0 += added;
        self.mixed[line].0 += added;
    }
}

impl Eddy {
    fn depth_m(self) -> f32 {
        self.0.x + self.0.y
    }

    fn shelter_m(self) -> f32 {
        (self.0.y - FAINTEST * self.0.w / self.depth_m().max(DEAD_M)).max(0.0)
    }

    /// The air aloft mixes down at the same rate as the air at the ground recovers.
    fn after(self, step_m: f32) -> Self {
        let depth_m = self.depth_m();
        if depth_m < DEAD_M {
            return Self::default();
        }
        let rate = step_m * depth_m / self.0.z;
        // This is e to the minus `rate`, closely enough, and the same on every system.
        let left = (1.0 + rate * (1.0 + rate * (0.5 + rate / 6.0))).recip();
        let sunk_m = self.0.x * rate;
        let growth = 1.0 + sunk_m / depth_m;
        Self(Vec4::new(self.0.x, self.0.y + sunk_m, self.0.z * growth, self.0.w * growth) * left)
    }
}
