//! Putting fixtures into a field and taking them out.

use super::overhead::Standing;
use super::{Fixture, Snow};
use crate::error::{Error, Result};
use crate::graph::Frame;

impl Snow {
    /// Stands another fixture in the field, with no snow on it, and returns its index. Snow that
    /// is lying stays as it is. To move a thing, remove it and add it again: only its surroundings
    /// are baked afresh.
    pub fn add_fixture(&mut self, frame: &mut Frame, fixture: Fixture) -> Result<usize> {
        let standing = Standing::new(self.grid, fixture, self.overhead.fixtures.iter().flatten())?;
        let index = self.overhead.fixtures.len();
        self.overhead.fixtures.push(Some(standing.clone()));
        let air_c = self.clock.latest.map_or(0.0, |weather| weather.air_c);
        if let Err(error) = self.caps.replace(frame, self.grid, &self.overhead.fixtures, (index, &standing), air_c) {
            self.overhead.fixtures.pop();
            return Err(error);
        }
        self.bake_around(frame, &standing);
        Ok(index)
    }

    /// Takes away a fixture and its cap. Those that the snow was made with are numbered in their
    /// order. Snow on the ground stays as it is, so a bare patch remains until snow falls on it.
    pub fn remove_fixture(&mut self, frame: &mut Frame, index: usize) -> Result<()> {
        let standing = self.overhead.fixtures.get_mut(index).and_then(Option::take);
        let standing = standing.ok_or_else(|| Error::Invalid(format!("there is no fixture {index} to remove")))?;
        if let Err(error) = self.caps.replace(frame, self.grid, &self.overhead.fixtures, (index, &standing), 0.0) {
            self.overhead.fixtures[index] = Some(standing);
            return Err(error);
        }
        self.bake_around(frame, &standing);
        Ok(())
    }

    /// For benchmarks: the maps of ground and cover over the whole field, without the shares that follow from them.
    #[doc(hidden)]
    pub fn bake_cover_afresh(&mut self, frame: &Frame) {
        self.overhead.bake_cover(frame.jobs(), &mut self.lattice.grounds, self.grid.tiles());
    }

    fn bake_around(&mut self, frame: &mut Frame, changed: &Standing) {
        let baked = self.overhead.bake_around(frame.jobs(), &mut self.lattice.grounds, changed.reach);
        self.passes.upload_grounds(frame, &self.lattice.grounds, &baked.covered);
        self.winter.upload_overhead(frame, &self.overhead, &baked);
        self.batch.disturbed.extend(baked.covered);
    }
}
