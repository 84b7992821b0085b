//! A scene's `[field]`: its extent, its cells, what it lies on, and the snow that it starts with.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use firn_city::plan::Plan;
use firn_engine::Picture;
use firn_engine::level::field_around;
use firn_engine::snow::{Snow, SnowSettings};
use firn_engine::terrain::{Terrain, TerrainScale};
use glam::Vec2;
use serde::Deserialize;

use super::layout::Layout;
use super::limits::near;
use super::scene::Inputs;
use super::start::StartingSnow;

/// The drawn grid is thinned to about this, which is all that a record's picture can show.
const MAX_VERTICES_ACROSS: u32 = 400;
/// The cells of a map or a terrain are the finest that keep to this.
const USUAL_CELLS_ACROSS: f32 = 1024.0;
const TERRAIN_CELL_M: [f32; 2] = [0.05, 50.0];

#[derive(Clone, Default, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
pub struct FieldEntry {
    size: Option<Vec2>,
    corner: Option<Vec2>,
    cell: Option<f32>,
    depth: Option<f32>,
    depth_map: Option<PathBuf>,
    snow: Option<PathBuf>,
    density: Option<f32>,
    limit: Option<f32>,
    drifting: Option<bool>,
    drift_limit: Option<f32>,
    terrain: Option<PathBuf>,
    terrain_size: Option<Vec2>,
    terrain_range: Option<[f32; 2]>,
}

impl FieldEntry {
    pub fn terrain(&self, inputs: &mut Inputs) -> Result<Terrain> {
        let mut scale = TerrainScale::default();
        scale.size_m = self.terrain_size;
        scale.range_m = self.terrain_range;
        let Some(file) = &self.terrain else {
            ensure!(scale == TerrainScale::default(), "`terrain_size` and `terrain_range` need a `terrain`");
            return Ok(Terrain::default());
        };
        Terrain::load(inputs.add(file), &scale).context("`terrain`")
    }

    /// Returns its size, unless it is to be fitted to the objects.
    pub fn size_m(&self, map: Option<&Plan>, terrain: &Terrain) -> Option<Vec2> {
        let of_terrain = (!terrain.is_level()).then(|| terrain.size_m());
        self.size.or(of_terrain).or(map.map(|plan| plan.bounds[1] - plan.bounds[0]))
    }

    pub fn kept(&self, terrain: &Terrain, inputs: &mut Inputs) -> Result<Option<(SnowSettings, StartingSnow)>> {
        let Some(file) = &self.snow else { return Ok(None) };
        let rest = Self { snow: None, terrain: None, terrain_size: None, terrain_range: None, ..self.clone() };
        ensure!(rest == Self::default(), "`snow` brings its own field, so it takes no other key but its terrain's");
        let path = inputs.add(file);
        Ok(Some((Snow::settings_in(&path, terrain).context("`snow`")?, StartingSnow::Kept(path))))
    }

    pub fn fresh(
        &self,
        map: Option<&Plan>,
        layout: &Layout,
        inputs: &mut Inputs,
    ) -> Result<(SnowSettings, StartingSnow)> {
        let settings = self.settings(map, layout)?;
        let Some(file) = &self.depth_map else { return Ok((settings, StartingSnow::Even)) };
        ensure!(self.depth.is_some(), "`depth_map` needs a `depth`, which is that of its white");
        Ok((settings, StartingSnow::Painted(Picture::load(inputs.add(file)).context("`depth_map`")?)))
    }

    fn settings(&self, map: Option<&Plan>, layout: &Layout) -> Result<SnowSettings> {
        let terrain = &layout.terrain;
        let mut settings = match self.size_m(map, terrain) {
            Some(size) if !terrain.is_level() => SnowSettings::new(size, cell_on(terrain, size)),
            Some(size) => {
                let fitting_m = (size.max_element() / USUAL_CELLS_ACROSS * 10.0).ceil().clamp(1.0, 20.0) / 10.0;
                SnowSettings::new(size, if map.is_some() { fitting_m } else { 0.1 })
            }
            None => {
                let bounds = layout.bounds.context("`size` is missing, and there is no object to fit the field to")?;
                field_around(bounds, layout.has_floor())
            }
        };
        ensure!(self.corner.is_none() || self.size.is_some() || map.is_some(), "`corner` needs a `size`");
        near("corner", &self.corner.unwrap_or_default().to_array())?;
        settings.terrain = terrain.clone();
        settings.corner_m = self.corner.unwrap_or(settings.corner_m);
        settings.cell_m = self.cell.unwrap_or(settings.cell_m);
        settings.depth_m = self.depth.unwrap_or(settings.depth_m);
        settings.density = self.density.unwrap_or(settings.density);
        settings.limit_m = self.limit.unwrap_or(f32::INFINITY);
        settings.drifting = self.drifting.unwrap_or(settings.drifting);
        settings.drift_limit_m = self.drift_limit;
        settings.mesh_stride = settings.cells()?.max_element().div_ceil(MAX_VERTICES_ACROSS);
        Ok(settings)
    }
}

/// Returns the terrain's own spacing, or a multiple of it that makes few enough cells.
fn cell_on(terrain: &Terrain, size: Vec2) -> f32 {
    let spacing_m = terrain.spacing_m().min_element().min(size.min_element()).max(TERRAIN_CELL_M[0]);
    (spacing_m * (size.max_element() / spacing_m / USUAL_CELLS_ACROSS).ceil()).min(TERRAIN_CELL_M[1])
}
