//! A whole level in one glTF file: its floor is the ground, and what stands on that gathers caps.
//!
//! `docs/levels.md` says how the floor is found, and how an artist gives a part another role.

mod floor;
mod roles;
mod standing;
mod top_view;

use std::path::Path;

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};
use roles::RoleTable;
pub use roles::role_named;
use top_view::TopView;

use crate::error::{Error, Result, require};
use crate::geometry::{Model, Piece};
use crate::math::Bounds;
use crate::snow::{Fixture, Role, SnowSettings};
use crate::terrain::Terrain;

/// A level with more parts than this has one for each role instead.
const MAX_PARTS: usize = 1000;
/// A small field has the finest of these cells that keeps to the first count across. A larger one has the fewest
/// decimetres that keep to the second.
const FINE_CELLS_M: [f32; 4] = [0.01, 0.02, 0.025, 0.05];
const CELLS_ACROSS: [f32; 2] = [512.0, 1024.0];
/// With no floor, the field reaches this share of the scene's size beyond it, and at least this far.
const MARGIN_SHARE: f32 = 0.25;
const MIN_MARGIN_M: f32 = 1.0;

/// How to read a [`Level`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LevelSettings {
    /// Where the file's scene goes in the world. Default: where it is.
    pub placement: Affine3A,
    /// Roles by the name of a node, a mesh or a material, which win over its `extras`. A name that ends in `*` stands
    /// for all that begin so. The snow takes no notice of a part whose role is `None`.
    pub roles: Vec<(String, Option<Role>)>,
    /// The role of all that is given none. Default: `None`, which makes the floor walkable and the rest solid.
    pub usual_role: Option<Option<Role>>,
    /// The floor may be at any height. Otherwise it must come down to about y = 0, so that no awning is taken for
    /// one. Default: on.
    pub floor_may_be_high: bool,
    /// A floor with nothing on it needs this area, or it is taken for a thing that lies on the ground. Default: 0.
    pub min_bare_floor_m2: f32,
    /// A level whose floor dips below y = 0 is [raised](Level::lift_m), since snow lies no lower. Default: on.
    pub lifts: bool,
}

impl Default for LevelSettings {
    fn default() -> Self {
        Self {
            placement: Affine3A::IDENTITY,
            roles: Vec::new(),
            usual_role: None,
            floor_may_be_high: true,
            min_bare_floor_m2: 0.0,
            lifts: true,
        }
    }
}

/// A glTF scene, sorted by what each part does to the snow.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Level {
    /// Its parts, in their places. A file with no floor and one role is one part.
    pub parts: Vec<LevelPart>,
    /// The box around the top of all that is walkable, if anything is.
    pub floor: Option<Bounds>,
    /// How far it has been raised above the file's own heights.
    pub lift_m: f32,
}

/// The triangles of one node that have one role.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LevelPart {
    /// The node's name, which may be empty.
    pub name: String,
    /// Its shape and colours.
    pub model: Model,
    /// It is `None` for a part that is only drawn.
    pub role: Option<Role>,
}

impl Level {
    /// Reads a `.gltf` or `.glb` file, within the limits of [`Model::load`].
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_with(path, &LevelSettings::default())
    }

    /// Reads a file as the settings ask. A name among their roles that is not in the file is an error.
    pub fn load_with(path: impl AsRef<Path>, settings: &LevelSettings) -> Result<Self> {
        let path = path.as_ref();
        require!(settings.placement.is_finite(), "the level's placement is not finite");
        let mut table = RoleTable::new(&settings.roles);
        let mut pieces = Model::load_pieces(path, &mut |label| table.role_of(label))?;
        table.check_all_used().map_err(Error::in_file(path))?;
        for piece in &mut pieces {
            piece.model = piece.model.placed(settings.placement);
            piece.tag = piece.tag.or(settings.usual_role);
        }
        let mut level = Self::sorted(pieces, settings, path);
        level.lift(level.floor.filter(|_| settings.lifts).map_or(0.0, |floor| -floor.min.y));
        Ok(level)
    }

    /// Returns it on terrain, with its origin over `spot`. The terrain takes the place of all that is walkable, and
    /// each thing is set down upright on it. Parts that touch move together.
    pub fn on(mut self, terrain: &Terrain, spot: Vec2) -> Self {
        self.parts.retain(|part| part.role != Some(Role::Walkable));
        standing::stand(&mut self.parts, terrain, spot);
        Self { parts: self.parts, floor: None, lift_m: 0.0 }
    }

    /// Returns all its parts as one model, to be drawn.
    pub fn model(&self) -> Model {
        joined(self.parts.iter())
    }

    /// Returns a fixture for each part that has a role.
    pub fn fixtures(&self) -> Vec<Fixture> {
        self.parts.iter().filter_map(|part| Some(Fixture::new(&part.model, part.role?))).collect()
    }

    /// Returns the settings of a bare field that fits it.
    pub fn field(&self) -> SnowSettings {
        let corners = self.parts.iter().filter(|part| part.role.is_some()).flat_map(|part| part.model.triangles());
        field_around(Bounds::around(corners.flatten().map(|corner| corner.position)), self.floor.is_some())
    }

    /// A piece's tag is the role that it has been given, if any.
    fn sorted(pieces: Vec<Piece<Option<Role>>>, settings: &LevelSettings, path: &Path) -> Self {
        let may_hide_floor = |piece: &Piece<_>| matches!(piece.tag, None | Some(Some(Role::Solid | Role::Walkable)));
        let mut triangles = Vec::new();
        let mut is_named_walkable = Vec::new();
        let mut is_unnamed = Vec::new();
        for piece in pieces.iter().filter(|piece| may_hide_floor(piece)) {
            triangles.extend(piece.model.triangles().map(|corners| corners.map(|corner| corner.position)));
            is_named_walkable.resize(triangles.len(), piece.tag == Some(Some(Role::Walkable)));
            is_unnamed.resize(triangles.len(), piece.tag.is_none());
        }
        let view = TopView::of(&triangles);
        let found = floor::find(&view, settings).unwrap_or_else(|| vec![false; triangles.len()]);
        let has_one_role = settings.usual_role.is_some() && pieces.iter().all(|piece| piece.tag == settings.usual_role);
        if has_one_role && found.contains(&true) && found.contains(&false) {
            tracing::warn!(
                "{}: its floor and all that stands on it have one role; give none to part them",
                path.display()
            );
        }
        let floor = view.bounds_of_tops(|index| is_named_walkable[index] || is_unnamed[index] && found[index]);

        let mut parts = Vec::new();
        let mut found = &found[..];
        for piece in pieces {
            let count = if may_hide_floor(&piece) { piece.model.triangles().count() } else { 0 };
            let is_floor = found.split_off(..count).unwrap_or_default();
            let Piece { name, tag, model } = piece;
            if tag.is_some() || !is_floor.contains(&true) {
                parts.push(LevelPart { name, model, role: tag.unwrap_or(Some(Role::Solid)) });
                continue;
            }
            for (role, wanted) in [(Role::Walkable, true), (Role::Solid, false)] {
                if is_floor.contains(&wanted) {
                    let model = model.filtered(|index| is_floor[index] == wanted);
                    parts.push(LevelPart { name: name.clone(), model, role: Some(role) });
                }
            }
        }
        if parts.len() > MAX_PARTS || parts.iter().all(|part| part.role == parts[0].role) {
            parts = joined_by_role(&parts);
        }
        Self { parts, floor, lift_m: 0.0 }
    }

    fn lift(&mut self, lift_m: f32) {
        if lift_m > 0.0 {
            let rise = Vec3::Y * lift_m;
            for part in &mut self.parts {
                part.model = part.model.placed(Affine3A::from_translation(rise));
            }
            self.floor = self.floor.map(|floor| Bounds { min: floor.min + rise, max: floor.max + rise });
            self.lift_m = lift_m;
        }
    }
}

/// Returns the settings of a bare field under all of a scene, with cells as fine as its size allows. A scene with no
/// floor of its own gets open ground around it.
pub fn field_around(scene: Bounds, has_floor: bool) -> SnowSettings {
    let margin_m = if has_floor { 0.0 } else { (scene.size().max_element() * MARGIN_SHARE).max(MIN_MARGIN_M) };
    let size_m = scene.size().xz() + Vec2::splat(margin_m * 2.0);
    let width_m = size_m.max_element();
    let fine_m = FINE_CELLS_M.into_iter().find(|cell_m| width_m / cell_m <= CELLS_ACROSS[0]);
    let cell_m = fine_m.unwrap_or((width_m / CELLS_ACROSS[1] * 10.0).ceil().min(20.0) / 10.0);
    let mut settings = SnowSettings::new(size_m, cell_m);
    settings.corner_m = scene.min.xz() - margin_m;
    settings
}

fn joined<'a>(parts: impl Iterator<Item = &'a LevelPart>) -> Model {
    let mut model = Model::default();
    for part in parts {
        model.add(&part.model, Affine3A::IDENTITY);
    }
    model
}

/// Each has the name of the first part with its role.
fn joined_by_role(parts: &[LevelPart]) -> Vec<LevelPart> {
    let mut by_role: Vec<LevelPart> = Vec::new();
    for LevelPart { name, role, .. } in parts {
        if by_role.iter().all(|part| part.role != *role) {
            let model = joined(parts.iter().filter(|part| part.role == *role));
            by_role.push(LevelPart { name: name.clone(), model, role: *role });
        }
    }
    by_role
}
