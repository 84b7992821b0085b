//! What stands over any point of a small area.

use firn_shaders::passes::{BLOCKED, EAVED, LEAFY, RAISED, SHELTERED, WARM};
use glam::{DVec2, DVec3, Vec2, Vec3, Vec3Swizzles};
use smallvec::{SmallVec, smallvec};

use super::PlacedFixture;
use super::Role;
use crate::terrain::Terrain;

/// A surface this far below the topmost stays dry.
const SHELTER_M: f32 = 0.3;
/// A solid that comes this near the ground stands on it.
pub const STANDING_M: f32 = 0.05;
/// Snow slides and blows from a roof this high, to lie in a ridge below it.
const EAVE_M: f32 = 1.8;
const SAME_HEIGHT_M: f32 = 5e-5;
/// Points are moved by this, so that one on an edge belongs to the side that is east or south of it.
pub const NUDGE_M: DVec2 = DVec2::new(2e-4, 1.3e-4);

/// These hold a tile and the cells around it in place, since workers that bake tiles would queue at the allocator.
pub type PerLine<T> = SmallVec<[T; 32]>;
pub type PerSpot = SmallVec<[u32; 512]>;

pub struct Skyline {
    outlines: SmallVec<[Outline; 2]>,
    terrain: Terrain,
}

/// The part of one fixture that lies over the area.
struct Outline {
    role: Role,
    low: bool,
    foot_m: f32,
    facets: SmallVec<[Facet; 4]>,
}

/// A triangle that is not edge-on.
struct Facet {
    corner: DVec3,
    /// Dotted with the way from `corner`, these give the weights of the other two corners.
    weights: [DVec2; 2],
    rises: DVec2,
    faces_up: bool,
}

/// Its heights count from the terrain.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Column {
    pub ground_m: f32,
    /// The topmost surface.
    pub cover_m: f32,
    /// The top of the ground, or of what stands on it.
    pub floor_m: f32,
    /// The lowest underside of what hangs over it.
    pub ceiling_m: Option<f32>,
    pub traits: u32,
}

/// What a point has above it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sky {
    Open,
    Leafy,
    Sheltered,
    /// It is inside something.
    Buried,
}

impl Skyline {
    pub fn over<'a>([min, max]: [Vec2; 2], fixtures: impl Iterator<Item = &'a PlacedFixture>) -> Self {
        let area = [min - 1e-3, max + 1e-3];
        let outline = |placed: &PlacedFixture| {
            let triangles = placed.fixture.shape.collider.triangles_over(area);
            let facets = triangles.into_iter().filter_map(Facet::of).collect();
            Outline { role: placed.role(), low: placed.low, foot_m: placed.foot_m(), facets }
        };
        let outlines = fixtures.filter(|placed| placed.overlaps(area)).map(outline).collect();
        Self { outlines, terrain: Terrain::default() }
    }

    /// Puts terrain under it, in place of level ground.
    pub fn on(self, terrain: &Terrain) -> Self {
        Self { terrain: terrain.clone(), ..self }
    }

    pub fn ground_m(&self, at: Vec2) -> f32 {
        self.terrain.height_m(at).max(self.walkable_m(at))
    }

    fn walkable_m(&self, at: Vec2) -> f32 {
        let walkable = self.outlines.iter().filter(|outline| outline.role == Role::Walkable);
        walkable.flat_map(|outline| outline.layers(at)).fold(f32::MIN, |highest, (height_m, _)| height_m.max(highest))
    }

    pub fn lowest_m(&self, at: Vec2) -> Option<f32> {
        self.outlines.iter().filter_map(|outline| outline.span(at)).map(|(lowest_m, _)| lowest_m).reduce(f32::min)
    }

    pub fn column(&self, at: Vec2) -> Column {
        let terrain_m = self.terrain.height_m(at);
        let mut ground_m = terrain_m.max(self.walkable_m(at));
        let mut traits = 0;
        for (_, top_m) in self.outlines.iter().filter(|outline| outline.low).filter_map(|outline| outline.span(at)) {
            if top_m > ground_m {
                ground_m = top_m;
                traits = RAISED;
            }
        }
        let mut column = Column { ground_m, cover_m: ground_m, floor_m: ground_m, ceiling_m: None, traits };
        for outline in
            self.outlines.iter().filter(|outline| !outline.low && ![Role::Walkable, Role::Thin].contains(&outline.role))
        {
            let Some((lowest_m, top_m)) = outline.span(at) else { continue };
            let clearance_m = lowest_m - ground_m;
            let is_over = top_m > ground_m + SHELTER_M;
            let found = match outline.role {
                Role::Warm => WARM,
                Role::Solid if clearance_m <= STANDING_M && top_m > ground_m => BLOCKED | SHELTERED,
                Role::Solid if is_over && clearance_m > EAVE_M => SHELTERED | EAVED,
                Role::Solid if is_over => SHELTERED,
                Role::Foliage if is_over => LEAFY,
                _ => 0,
            };
            column.traits |= found;
            if found & BLOCKED != 0 {
                column.floor_m = column.floor_m.max(top_m);
            } else if found & (SHELTERED | LEAFY) != 0 {
                column.ceiling_m = Some(column.ceiling_m.map_or(lowest_m, |ceiling_m| ceiling_m.min(lowest_m)));
            } else {
                continue;
            }
            column.cover_m = column.cover_m.max(top_m);
        }
        Column {
            ground_m: column.ground_m - terrain_m,
            cover_m: column.cover_m - terrain_m,
            floor_m: column.floor_m - terrain_m,
            ceiling_m: column.ceiling_m.map(|ceiling_m| ceiling_m - terrain_m),
            ..column
        }
    }

    /// Returns a bit for each face that is over each spot of a grid, row by row. It is `None` unless the faces are
    /// few, and they and the terrain are level.
    pub fn level_faces_over(&self, xs: &[f32], zs: &[f32]) -> Option<PerSpot> {
        let facets = || self.outlines.iter().flat_map(|outline| &outline.facets);
        let are_few_and_level =
            facets().count() <= u32::BITS as usize && facets().all(|facet| facet.rises == DVec2::ZERO);
        if !(are_few_and_level && self.terrain.is_level()) {
            return None;
        }
        let xs: PerLine<f64> = xs.iter().map(|&x| f64::from(x) + NUDGE_M.x).collect();
        let mut faces: PerSpot = smallvec![0; xs.len() * zs.len()];
        for facet in facets() {
            for (row, &z) in faces.chunks_mut(xs.len()).zip(zs) {
                let z = f64::from(z) + NUDGE_M.y;
                for (over, &x) in row.iter_mut().zip(&xs) {
                    *over = *over << 1 | u32::from(is_inside(facet.weights_at(DVec2::new(x, z))));
                }
            }
        }
        Some(faces)
    }

    pub fn sky(&self, point: Vec3) -> Sky {
        let under = |outline: &Outline| {
            // Of closed shapes, more tops than undersides above a point put it inside.
            let above = outline.layers(point.xz()).filter(|&(height_m, _)| height_m > point.y);
            let (inside, top_m) = above.fold((0, point.y), |(inside, top_m), (height_m, faces_up)| {
                (inside + if faces_up { 1 } else { -1 }, top_m.max(height_m))
            });
            match outline.role {
                _ if inside > 0 && outline.role != Role::Foliage => Sky::Buried,
                _ if top_m <= point.y + SHELTER_M => Sky::Open,
                Role::Foliage => Sky::Leafy,
                Role::Thin | Role::Warm => Sky::Open,
                _ => Sky::Sheltered,
            }
        };
        self.outlines.iter().map(under).max().unwrap_or(Sky::Open)
    }

    /// Returns whether the upward face at `point` is the inside of a thin double-sided shell: the back of a
    /// downward face, with another surface close above it.
    pub fn is_lining(&self, point: Vec3) -> bool {
        let layers = || self.outlines.iter().flat_map(|outline| outline.layers(point.xz()));
        let tops = layers().filter(|&(_, faces_up)| faces_up).map(|(height_m, _)| height_m);
        let Some(face_m) = tops.min_by(|a, b| (a - point.y).abs().total_cmp(&(b - point.y).abs())) else {
            return false;
        };
        layers().any(|(height_m, faces_up)| !faces_up && (height_m - face_m).abs() < SAME_HEIGHT_M)
            && layers().any(|(height_m, _)| (SAME_HEIGHT_M..=SHELTER_M).contains(&(height_m - face_m)))
    }

    /// Returns the highest face that looks down from no higher than `point`.
    pub fn underside_m(&self, point: Vec3) -> Option<f32> {
        let layers = self.outlines.iter().flat_map(|outline| outline.layers(point.xz()));
        layers.filter(|&(height_m, faces_up)| !faces_up && height_m <= point.y).map(|layer| layer.0).reduce(f32::max)
    }
}

impl Outline {
    /// Returns the height of each face over a spot, and whether it faces up.
    fn layers(&self, at: Vec2) -> impl Iterator<Item = (f32, bool)> {
        let at = at.as_dvec2() + NUDGE_M;
        self.facets.iter().filter_map(move |facet| {
            let weights = facet.weights_at(at);
            is_inside(weights).then(|| ((facet.corner.y + weights.dot(facet.rises)) as f32, facet.faces_up))
        })
    }

    /// Returns the lowest and highest that it fills over a spot.
    fn span(&self, at: Vec2) -> Option<(f32, f32)> {
        let [mut underside_m, mut lowest_m, mut top_m] = [f32::INFINITY, f32::INFINITY, f32::NEG_INFINITY];
        self.layers(at).for_each(|(height_m, faces_up)| {
            top_m = top_m.max(height_m);
            lowest_m = lowest_m.min(height_m);
            if !faces_up {
                underside_m = underside_m.min(height_m);
            }
        });
        // A top with no underside below it belongs to a model that was left open at its foot.
        let is_closed = lowest_m >= underside_m - 1e-4;
        top_m.is_finite().then_some((if is_closed { underside_m } else { self.foot_m }, top_m))
    }
}

impl Facet {
    /// Returns the weights of its other two corners at a spot.
    fn weights_at(&self, at: DVec2) -> DVec2 {
        let way = at - self.corner.xz();
        DVec2::new(self.weights[0].dot(way), self.weights[1].dot(way))
    }

    fn of(corners: [Vec3; 3]) -> Option<Self> {
        let [corner, b, c] = corners.map(Vec3::as_dvec3);
        let to_b = b - corner;
        let to_c = c - corner;
        let area = to_b.xz().perp_dot(to_c.xz());
        let weights = [-to_c.xz().perp() / area, to_b.xz().perp() / area];
        (area.abs() > 1e-12).then_some(Self {
            corner,
            weights,
            rises: DVec2::new(to_b.y, to_c.y),
            faces_up: area < 0.0,
        })
    }
}

/// Returns whether a facet's weights put a spot on it. It has no branch, so a row of spots can be tested at once.
fn is_inside(weights: DVec2) -> bool {
    (weights.x >= 0.0) & (weights.y >= 0.0) & (weights.element_sum() <= 1.0)
}
