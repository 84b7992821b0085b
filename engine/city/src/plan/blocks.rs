//! What stands within one block.

use fastrand::Rng;
use glam::{Vec2, vec2};

use super::{Building, BuildingKind, KERB_M, Plan, Prop, STOREY_M, Side, Stairs, Thing, rectangle};

const HOUSE_WIDTH_M: f32 = 5.4;
const CORNER_M: f32 = 7.2;
const GARDEN_M: f32 = 5.0;

/// What a generated block is filled with.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum BlockUse {
    /// Rows of houses, of two or three storeys.
    Terraces,
    /// Rows of houses, of one storey.
    Cottages,
    /// Shops all along.
    Parade,
    /// A warehouse and its clutter, among houses.
    Yard,
    /// A park, with a terrace and a lit tree in its middle.
    Square,
    /// A hall and a clock tower, among houses.
    Landmark,
}

pub struct Block<'a> {
    pub min: Vec2,
    pub max: Vec2,
    pub style: usize,
    pub rng: Rng,
    pub shop_corners: &'a [Vec2],
    pub plan: &'a mut Plan,
}

impl Block<'_> {
    pub fn fill(&mut self, used_for: BlockUse) {
        let ring = rectangle(self.min, self.max);
        let middle = self.min.midpoint(self.max).round();
        if used_for == BlockUse::Square {
            return self.square(middle);
        }
        for side in 0..4 {
            let (from, to) = (ring[side], ring[(side + 1) % 4]);
            let along = (to - from).normalize();
            let is_shop = used_for == BlockUse::Parade || self.rng.f32() < 0.45 || self.shop_corners.contains(&to);
            // Each side has the corner at its end, and begins after the corner of the side before.
            let is_given_over = side == 0 && matches!(used_for, BlockUse::Landmark | BlockUse::Yard);
            let kind = if is_shop && used_for != BlockUse::Cottages { BuildingKind::Shop } else { BuildingKind::House };
            let height_m = self.height_m(used_for, true);
            let sides = vec![Side::Front, Side::Front, Side::Party, Side::Party];
            if !(side == 3 && used_for == BlockUse::Landmark) {
                self.build([to - along * CORNER_M, to], CORNER_M, (kind, height_m), sides);
            }
            let row = [from + along * CORNER_M, to - along * CORNER_M];
            match used_for {
                BlockUse::Landmark if is_given_over => self.landmark(row[0], along),
                _ if is_given_over => self.warehouse(row, along),
                _ => self.terrace(row, used_for),
            }
        }
        let [min, max] = [self.min + CORNER_M + 0.2, self.max - CORNER_M - 0.2];
        self.plan.lawns.push(vec![rectangle(min, max)]);
        for _ in 0..if used_for == BlockUse::Landmark { 0 } else { 4 } {
            let at = vec2(min.x + 4.0 + self.rng.f32() * (max.x - min.x - 8.0), middle.y - self.rng.f32() * 3.0);
            let thing = [Thing::Tree, Thing::Tree, Thing::Fir][self.rng.usize(..3)];
            self.add(thing, at, Vec2::Y);
        }
        self.back_gardens([min, max], matches!(used_for, BlockUse::Landmark | BlockUse::Yard));
    }

    /// Lines the backs of the north and the south row with sheds, shrubs and the like, between low walls.
    fn back_gardens(&mut self, [min, max]: [Vec2; 2], is_south_taken: bool) {
        let depth_m = ((max.y - min.y) / 2.0 - 3.5).min(GARDEN_M);
        let rows = [(min.y, Vec2::Y), (max.y, Vec2::NEG_Y)];
        for (z, out) in rows.into_iter().take(if is_south_taken { 1 } else { 2 }) {
            for index in 0..((max.x - min.x) / HOUSE_WIDTH_M) as u32 {
                let corner = vec2(min.x + index as f32 * HOUSE_WIDTH_M, z);
                if index > 0 && depth_m > 2.0 {
                    let boundary =
                        [Thing::Hedge(depth_m), Thing::Wall(depth_m), Thing::Fence(depth_m)][self.rng.usize(..3)];
                    self.add(boundary, corner, out);
                }
                let choices =
                    [Thing::Bin, Thing::Bicycle, Thing::Bush, Thing::Barrel, Thing::Shed, Thing::Shed, Thing::Swing];
                let thing = choices[self.rng.usize(..if depth_m > 3.0 { choices.len() } else { 4 })];
                let out_m = if matches!(thing, Thing::Shed | Thing::Swing) { depth_m - 1.0 } else { 0.8 };
                let at = corner + Vec2::X * (2.0 + self.rng.f32() * 1.4) + out * out_m;
                self.add(thing, at, -out);
            }
        }
    }

    fn height_m(&mut self, used_for: BlockUse, is_corner: bool) -> f32 {
        let storeys = match used_for {
            BlockUse::Cottages => 1,
            BlockUse::Parade => 3,
            _ if is_corner => 2,
            _ => self.rng.u32(2..=3),
        };
        storeys as f32 * STOREY_M + if is_corner && storeys > 1 { 1.5 } else { 0.9 } + self.rng.u32(..4) as f32 * 0.15
    }

    fn terrace(&mut self, [from, to]: [Vec2; 2], used_for: BlockUse) {
        let houses = (from.distance(to) / HOUSE_WIDTH_M).floor();
        // On whole decimetres, as the snow's cells are.
        let boundary = |index: f32| (from.lerp(to, index / houses) * 10.0).round() / 10.0;
        for index in (0..houses as u32).map(|index| index as f32) {
            let kind = if used_for == BlockUse::Parade && self.rng.f32() < 0.6 {
                BuildingKind::Shop
            } else {
                BuildingKind::House
            };
            let height_m = self.height_m(used_for, false);
            self.build(
                [boundary(index), boundary(index + 1.0)],
                CORNER_M,
                (kind, height_m),
                vec![Side::Front, Side::Party, Side::Back, Side::Party],
            );
        }
    }

    fn landmark(&mut self, from: Vec2, along: Vec2) {
        self.build(
            [from, from + along * 5.0],
            5.0,
            (BuildingKind::Tower, 15.0),
            vec![Side::Front, Side::Back, Side::Back, Side::Back],
        );
        let hall = from + along * 5.0 - along.perp();
        self.build(
            [hall, hall + along * 18.0],
            10.0,
            (BuildingKind::Hall, 6.5),
            vec![Side::Front, Side::Back, Side::Back, Side::Party],
        );
        self.add(Thing::Fir, from - along * 3.5 - along.perp() * 3.5, Vec2::Y);
    }

    fn warehouse(&mut self, [from, to]: [Vec2; 2], along: Vec2) {
        let gate = from + along * 17.0;
        let inward = -along.perp();
        self.build(
            [from, gate],
            11.0,
            (BuildingKind::Warehouse, 6.2),
            vec![Side::Front, Side::Back, Side::Back, Side::Party],
        );
        self.add(Thing::Fence(gate.distance(to) - 4.0), gate + along * 4.0 + inward * 0.2, along);
        for index in 0..8 {
            let at = gate
                + along * (1.2 + (index % 4) as f32 * 1.3)
                + inward * (2.5 + (index / 4) as f32 * 2.6 + self.rng.f32());
            let thing = if self.rng.bool() { Thing::Barrel } else { Thing::Crate };
            self.add(thing, at, along);
        }
    }

    fn square(&mut self, middle: Vec2) {
        const TERRACE_M: f32 = 7.0;
        const STEPS: u32 = 5;
        let ring = rectangle(self.min, self.max);
        self.plan.lawns.push(vec![ring.clone()]);
        let head = middle + Vec2::Y * TERRACE_M / 2.0;
        self.plan.stairs.push(Stairs {
            foot: head + Vec2::Y * 2.0,
            head,
            width_m: 3.6,
            steps: STEPS,
            landing_m: Vec2::splat(TERRACE_M),
        });
        self.plan.props.push(Prop {
            ground_m: KERB_M * (STEPS + 1) as f32,
            ..Prop::on_pavement(Thing::FestiveFir, middle - Vec2::Y, Vec2::Y)
        });
        let round = rectangle(middle - 7.0, middle + 7.0);
        for side in 0..4 {
            let corner = ring[side];
            let inner = round[side];
            let next = (side + 1) % 4;
            self.plan.paths.extend([[corner, inner], [inner, round[next]]]);
            let inward = (inner - corner).normalize();
            let along = (ring[next] - corner).normalize();
            let seat = corner + inward * 6.5 + inward.perp() * 1.7;
            self.add(Thing::Bench, seat, -inward.perp());
            self.add(Thing::Bin, seat + inward * 1.6, -inward.perp());
            self.add(Thing::Lamp, inner - inward * 2.5 - inward.perp() * 1.5, inward.perp());
            let length_m = corner.distance(ring[next]);
            self.add(Thing::Fence(length_m - 6.0), corner + along * 3.0 - along.perp() * 0.2, along);
            for index in 1..(length_m / 8.0) as u32 {
                let at = corner + along * (index as f32 * 8.0 + 1.0 + self.rng.f32() * 2.0)
                    - along.perp() * (2.0 + self.rng.f32() * 1.5);
                let thing = if self.rng.f32() < 0.3 { Thing::Fir } else { Thing::Tree };
                self.add(thing, at, along);
            }
        }
    }

    /// Adds a building whose first edge runs from `from` to `to`.
    fn build(&mut self, [from, to]: [Vec2; 2], depth_m: f32, (kind, height_m): (BuildingKind, f32), sides: Vec<Side>) {
        let back = -(to - from).normalize().perp() * depth_m;
        // Most houses are of the block's own brick.
        let style = self.style
            + if self.rng.f32() < 0.55 || self.shop_corners.contains(&to) { 0 } else { self.rng.usize(1..8) };
        let rings = vec![vec![from, to, to + back, from + back]];
        self.plan.buildings.push(Building { sides, style, ..Building::new(rings, height_m, kind, self.rng.u64(..)) });
    }

    fn add(&mut self, thing: Thing, at: Vec2, facing: Vec2) {
        self.plan.props.push(Prop::on_pavement(thing, at, facing));
    }
}
