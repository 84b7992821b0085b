//! The dressing of one wall, which lies along x about the origin and faces south.

use fastrand::Rng;
use firn_engine::geometry::{Finish, Paint};
use firn_engine::render::pixel::{Hue, Light};
use glam::{Affine3A, Vec2, Vec3, vec2, vec3};

use super::piece::{Layer, Piece, lit};
use super::shop;
use crate::Palette;
use crate::plan::{Building, BuildingKind, Material, STOREY_M, Side};

pub const LIT_GLASS: [u32; 3] = [0xffc067, 0xffd891, 0xf7a552];
const STONE: u32 = 0xb8b0a2;
const CURTAIN_WALL: u32 = 0x8098ac;
const BAY_M: f32 = 1.7;
const PLASTER_BAY_M: f32 = 2.1;
const LIT_SHARE: f32 = 0.38;
/// Above this storey, windows have no sills to hold snow, and light nothing.
const PLAIN_FROM: u32 = 4;
const RISER_M: f32 = 0.15;
const TREAD_M: f32 = 0.4;

#[derive(Clone, Copy)]
pub struct BuildingStyle {
    pub colour: u32,
    pub walls: Paint,
    pub trim: u32,
    pub door: u32,
    has_shutters: bool,
}

/// One named part of a facade.
pub struct ShopFront<'a> {
    pub name: &'a str,
    pub middle_m: f32,
    pub width_m: f32,
}

pub struct Facade<'a> {
    pub building: &'a Building,
    pub style: BuildingStyle,
    pub palette: &'a Palette,
    pub width_m: f32,
    pub rng: Rng,
    pub piece: Piece,
}

impl BuildingStyle {
    pub fn of(building: &Building, palette: &Palette) -> Self {
        let mut rng = Rng::with_seed(!building.seed);
        let colour = building.colour.unwrap_or(match building.material {
            _ if matches!(building.kind, BuildingKind::Hall | BuildingKind::Tower) => palette.stone,
            Material::Brick => palette.bricks[building.style % palette.bricks.len()],
            Material::Plaster => palette.plasters[building.style % palette.plasters.len()],
            Material::Glass => CURTAIN_WALL,
        });
        Self {
            colour,
            walls: Paint::hex(colour).finished(if building.material == Material::Brick {
                Finish::Brick
            } else {
                Finish::Plain
            }),
            trim: palette.trims[rng.usize(..palette.trims.len())],
            door: palette.doors[rng.usize(..palette.doors.len())],
            has_shutters: rng.f32() < 0.3 && building.material == Material::Brick,
        }
    }
}

impl Facade<'_> {
    pub fn dress(mut self, side: Side, with_door: bool, fronts: &[ShopFront]) -> Piece {
        let half_m = self.width_m / 2.0;
        let &Building { kind, material, roof, .. } = self.building;
        let height_m = self.building.eave_m();
        if side == Side::Front || kind == BuildingKind::Tower {
            self.cornice();
        } else if self.width_m > 1.0 && roof.is_none() {
            let coping = Paint::hex(self.style.colour);
            self.piece[Layer::House].add_box(
                vec3(-half_m, height_m, -0.16),
                vec3(half_m, height_m + 0.32, 0.0),
                coping,
            );
        }
        if material == Material::Plaster && side != Side::Party {
            self.bands();
        }
        let bay_m = match (kind, material) {
            (BuildingKind::House | BuildingKind::Shop, Material::Plaster) => PLASTER_BAY_M,
            (BuildingKind::House | BuildingKind::Shop, _) => BAY_M,
            _ => 3.2,
        };
        let floor_m = RISER_M * 3.0;
        let bays = if side == Side::Party { 0 } else { ((self.width_m - 0.2) / bay_m) as u32 };
        let door = (with_door && bays > 0).then(|| if self.rng.bool() { 0 } else { bays - 1 });
        let has_shops = kind == BuildingKind::Shop && height_m > 3.6;
        for (place, front) in fronts.iter().enumerate() {
            if has_shops {
                let shop = shop::front(&self, front, place, with_door || self.building.signs.is_some());
                self.piece.add(&shop, Affine3A::from_translation(Vec3::X * front.middle_m));
            } else {
                self.plaque(front, height_m.min(STOREY_M + 0.75) - 0.3);
            }
        }
        let is_shop_at =
            |x: f32| has_shops && fronts.iter().any(|front| (x - front.middle_m).abs() < front.width_m / 2.0 + 0.5);
        let storeys = match kind {
            BuildingKind::Hall => 1,
            BuildingKind::Tower => ((height_m - 4.0) / 5.0) as u32,
            _ => ((height_m - 0.3) / STOREY_M) as u32,
        };
        for (storey, bay) in (0..storeys).flat_map(|storey| (0..bays).map(move |bay| (storey, bay))) {
            let x = (bay as f32 + 0.5) / bays as f32 * (self.width_m - 0.2) - half_m + 0.1;
            let foot = vec2(
                x,
                floor_m
                    + storey as f32 * if kind == BuildingKind::Tower { 5.0 } else { STOREY_M }
                    + f32::from(kind == BuildingKind::Shop) * 0.35,
            );
            match kind {
                _ if storey == 0 && is_shop_at(x) => {}
                BuildingKind::Warehouse if storey == 0 && side == Side::Front && bay % 2 == 1 => self.loading_door(x),
                _ if storey == 0 && door == Some(bay) => self.doorway(foot.with_y(floor_m)),
                BuildingKind::Hall | BuildingKind::Tower => self.lancet(foot + Vec2::Y),
                _ if material == Material::Glass => self.curtain_pane(foot, (self.width_m - 0.2) / bays as f32),
                _ => self.window(foot + Vec2::Y * 0.7, storey, side == Side::Front),
            }
        }
        self.piece
    }

    fn cornice(&mut self) {
        let half_m = self.width_m / 2.0;
        let top_m = self.building.eave_m();
        let trim = Paint::hex(self.style.trim);
        // It is a parapet to a flat roof, and lies under the eaves of any other.
        let [foot_m, back_m] = if self.building.roof.is_some() { [top_m - 0.28, 0.0] } else { [top_m, -0.2] };
        self.piece[Layer::House].add_box(vec3(-half_m, foot_m, back_m), vec3(half_m, foot_m + 0.3, 0.3), trim);
        self.piece.pane(vec2(-half_m, top_m - 0.4), vec2(half_m, top_m), 0.03, trim);
        let brackets = (self.width_m / 1.1) as u32;
        for x in (0..brackets).map(|index| (index as f32 + 0.5) / brackets as f32 * self.width_m - half_m) {
            self.piece.pane(vec2(x - 0.08, top_m - 0.6), vec2(x + 0.08, top_m - 0.4), 0.03, trim);
        }
    }

    /// Adds a plinth, and a band over the ground floor.
    fn bands(&mut self) {
        let half_m = self.width_m / 2.0;
        self.piece.pane(vec2(-half_m, 0.0), vec2(half_m, 0.8), 0.012, Paint::hex(0x8f8a84));
        if self.building.eave_m() > STOREY_M * 2.0 {
            self.piece.pane(
                vec2(-half_m, STOREY_M + 0.5),
                vec2(half_m, STOREY_M + 0.66),
                0.012,
                Paint::hex(self.style.trim),
            );
        }
    }

    fn plaque(&mut self, front: &ShopFront, height_m: f32) {
        let half = vec2((front.name.chars().count() as f32 * 0.29 + 0.3).min(front.width_m / 2.0), 0.36);
        let middle = vec2(front.middle_m, height_m);
        if !front.name.is_empty() {
            self.piece.pane(middle - half, middle + half, 0.08, Paint::hex(0x2a3038));
            self.piece.write(front.name, middle.extend(0.08), half.x * 2.0, shop::GILT);
        }
    }

    fn curtain_pane(&mut self, foot: Vec2, width_m: f32) {
        let glass = self.glass().unwrap_or(Paint::hex(0).finished(Finish::Pane));
        self.piece.pane(foot + vec2(0.08 - width_m / 2.0, 0.5), foot + vec2(width_m / 2.0 - 0.08, 2.5), 0.03, glass);
    }

    fn glass(&mut self) -> Option<Paint> {
        (self.rng.f32() < LIT_SHARE).then(|| lit(LIT_GLASS[self.rng.usize(..LIT_GLASS.len())]))
    }

    /// Adds a window. `foot` is the middle of its sill.
    fn window(&mut self, foot: Vec2, storey: u32, is_fine: bool) {
        let light = self.glass();
        let trim = Paint::hex(self.style.trim);
        let is_fine = is_fine && storey < PLAIN_FROM;
        let piece = &mut self.piece;
        let glass = light.unwrap_or(Paint::hex(0).finished(Finish::Pane));
        piece.pane(foot + vec2(-0.46, -0.06), foot + vec2(0.46, 1.62), 0.02, trim);
        for [low, high] in [[0.06, 0.72], [0.8, 1.44]] {
            piece.pane(foot + vec2(-0.38, low), foot + vec2(0.38, high), 0.04, glass);
        }
        if !is_fine {
            return;
        }
        piece.pane(foot + vec2(-0.036, 0.06), foot + vec2(0.036, 1.44), 0.055, trim);
        piece.ledge(foot + vec2(-0.56, -0.12), foot + vec2(0.56, 0.0), 0.2, Paint::hex(STONE));
        for side in [-0.76, 0.48].into_iter().filter(|_| self.style.has_shutters) {
            piece.pane(foot + vec2(side, 0.0), foot + vec2(side + 0.28, 1.5), 0.03, Paint::hex(self.style.door));
        }
        if light.is_some() && storey == 0 {
            piece
                .lights
                .push(Light::new((foot + Vec2::Y * 0.6).extend(0.1), Hue::Warm, 0.42, 3.3).aimed(Vec3::Z, 1.25));
        }
    }

    fn lancet(&mut self, foot: Vec2) {
        for (grown, out_m, paint) in [(0.12, 0.02, Paint::hex(0xd8d0c0)), (0.0, 0.04, lit(LIT_GLASS[2]))] {
            let outline = [vec2(-0.5, 0.0), vec2(0.5, 0.0), vec2(0.5, 2.3), vec2(0.0, 3.1), vec2(-0.5, 2.3)];
            let corners =
                outline.map(|corner| (foot + corner + (corner - Vec2::Y).normalize() * grown * 1.5).extend(out_m));
            self.piece[Layer::Detail].add_face(&corners, paint);
        }
        self.piece.pane(foot + vec2(-0.04, 0.0), foot + vec2(0.04, 3.0), 0.06, Paint::hex(0x3a3038));
        self.piece.pane(foot + vec2(-0.5, 1.5), foot + vec2(0.5, 1.58), 0.06, Paint::hex(0x3a3038));
        self.piece.ledge(foot + vec2(-0.7, -0.25), foot + vec2(0.7, -0.1), 0.2, Paint::hex(STONE));
    }

    /// Adds a door with its stoop, and a hood that keeps the top step bare.
    fn doorway(&mut self, foot: Vec2) {
        let piece = &mut self.piece;
        let trim = Paint::hex(self.style.trim);
        piece.add_door(foot.x);
        piece.pane(foot + vec2(-0.62, 0.0), foot + vec2(0.62, 2.42), 0.02, trim);
        piece.pane(foot + vec2(-0.5, 0.0), foot + vec2(0.5, 2.02), 0.035, Paint::hex(0x1e1a24));
        piece.pane(foot + vec2(-0.4, 0.0), foot + vec2(0.46, 1.92), 0.05, Paint::hex(self.style.door));
        piece.pane(foot + vec2(0.26, 0.9), foot + vec2(0.36, 1.0), 0.065, Paint::hex(0xe0b850));
        piece.ledge(foot + vec2(-0.75, 2.42), foot + vec2(0.75, 2.56), 0.4, trim);
        let is_lit = self.rng.f32() < 0.55;
        piece.pane(
            foot + vec2(-0.46, 2.08),
            foot + vec2(0.46, 2.32),
            0.05,
            if is_lit { lit(LIT_GLASS[0]) } else { Paint::hex(0).finished(Finish::Pane) },
        );
        piece.lights.extend(is_lit.then(|| Light::new((foot + Vec2::Y * 1.9).extend(0.5), Hue::Warm, 0.42, 3.0)));
        if self.rng.f32() < 0.4 {
            let wreath = (foot + Vec2::Y * 1.4).extend(0.05);
            piece[Layer::Detail].add_rod((wreath, 0.24), (wreath + Vec3::Z * 0.03, 0.24), 8, Paint::hex(0x3f8a4c));
            piece[Layer::Detail].add_rod((wreath, 0.1), (wreath + Vec3::Z * 0.045, 0.1), 6, Paint::hex(0xc83a34));
        }
        // On the snow's own grid, wherever the wall is.
        let x = (foot.x * 10.0).round() / 10.0;
        for index in 0..3 {
            let back_m = index as f32 * TREAD_M;
            let top_m = foot.y - index as f32 * RISER_M;
            let corner = vec3(x - 0.7, 0.0, back_m);
            let opposite = vec3(x + 0.7, top_m, back_m + TREAD_M);
            piece[Layer::Walkable].add_box(corner, opposite, Paint::hex(STONE));
            piece.add_obstacle(corner, opposite);
        }
    }

    fn loading_door(&mut self, x: f32) {
        self.piece.pane(vec2(x - 1.3, 0.0), vec2(x + 1.3, 2.9), 0.02, Paint::hex(0x2a2830));
        for slat in (0..7).map(|index| index as f32 * 0.4) {
            self.piece.pane(vec2(x - 1.2, slat), vec2(x + 1.2, slat + 0.34), 0.04, Paint::hex(self.style.door));
        }
        self.piece.ledge(vec2(x - 1.5, 3.0), vec2(x + 1.5, 3.12), 0.8, Paint::hex(0x6a6e78));
    }
}
