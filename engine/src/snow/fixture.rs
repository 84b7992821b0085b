//! The fixed things that snow lies on, under and against.

use glam::{Vec3, Vec3Swizzles};

use super::grid::Grid;
use super::{Snow, cover, shape};
use crate::error::{Error, Result};
use crate::geometry::{Collider, Model};
use crate::graph::Frame;
use crate::math::{Bounds, Rect};

/// What a [`Fixture`] does to the snow. Leave out thin things, such as cables: they do nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// Keeps snow from where it stands, shelters ground over 0.3 m below it, and stops thrown snow.
    Solid,
    /// Raises the ground, as a pavement or a stair does. Snow lies on top.
    Walkable,
}

/// A model, already placed in the world, as the snow knows it.
#[derive(Clone)]
pub struct Fixture {
    pub(super) triangles: Vec<[Vec3; 3]>,
    pub(super) bounds: Bounds,
    /// Present if it is solid.
    pub(super) collider: Option<Collider>,
}

impl Fixture {
    /// Copies the model's shape.
    pub fn new(model: &Model, role: Role) -> Self {
        Self {
            triangles: model.triangles().map(|corners| corners.map(|corner| corner.position)).collect(),
            bounds: model.bounds(),
            collider: (role == Role::Solid).then(|| Collider::new(model)),
        }
    }

    /// With a margin for the walls between cells.
    pub(super) fn cells(&self, grid: Grid) -> Rect {
        shape::centres_between(grid.locate(self.bounds.min.xz()) - 1.0, grid.locate(self.bounds.max.xz()) + 1.0)
            .within(grid.bounds())
    }
}

impl Snow {
    /// Takes away the fixture that came at `index` in the list that the snow was made with.
    /// Snow that is lying stays as it is, so a bare patch remains until snow falls on it.
    pub fn remove_fixture(&mut self, frame: &mut Frame, index: usize) -> Result<()> {
        let fixture = self.fixtures.get_mut(index).and_then(Option::take);
        let fixture = fixture.ok_or_else(|| Error::Invalid(format!("there is no fixture {index} to remove")))?;
        let area = fixture.cells(self.grid).coarsened(firn_shaders::passes::TILE);
        let baked = cover::bake(frame.jobs(), self.grid, &self.fixtures, area, &mut self.lattice.grounds)?;
        self.passes.upload_grounds(frame, &self.lattice.grounds, &baked);
        self.batch.disturbed.extend(baked);
        Ok(())
    }
}
