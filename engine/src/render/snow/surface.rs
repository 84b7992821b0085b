//! The smooth look's own cache of a field: its depth, normal and hollowness, in a 16-bit image.

use std::sync::{Arc, Weak};

use firn_shaders::passes::{MESHLET, Refresh};
use glam::IVec2;

use super::DrawnSnow;
use super::hillside::DrawnHills;
use crate::error::Result;
use crate::graph::{Buffer, Dispatch, Frame, Image, Rgba16f};
use crate::jobs::Jobs;
use crate::math::Rect;
use crate::snow::{Pools, Snow};

/// The surfaces of the fields that a renderer draws. It is public only for the project's benchmarks.
pub struct SurfaceCache {
    surfaces: Vec<CachedSurface>,
    /// These are the heights of each field's terrain.
    heightmaps: Vec<(Weak<()>, Buffer<f32>)>,
    meshlet_indices: Buffer<u32>,
}

struct CachedSurface {
    field_id: Weak<()>,
    /// It has every change up to this stamp.
    stamp: u64,
    image: Image<Rgba16f>,
}

impl SurfaceCache {
    /// Makes an empty cache.
    pub fn new(frame: &mut Frame) -> Result<Self> {
        let meshlet_indices = frame.buffer_from("snow meshlet", &meshlet_indices())?;
        Ok(Self { surfaces: Vec::new(), heightmaps: Vec::new(), meshlet_indices })
    }

    /// Brings the surfaces of these fields up to date, and drops those of fields that have gone.
    pub fn update(&mut self, frame: &mut Frame, fields: &[&Snow]) -> Result<()> {
        self.surfaces.retain(|surface| surface.field_id.strong_count() > 0);
        self.heightmaps.retain(|(field_id, _)| field_id.strong_count() > 0);
        for snow in fields {
            if let Some(heightmap) = snow.terrain().heightmap().filter(|_| self.heights(snow).is_none()) {
                let heights = frame.buffer_from("terrain heights", &heightmap.heights_m)?;
                self.heightmaps.push((Arc::downgrade(&snow.view().stamps.field_id), heights));
            }
        }
        let far_fields = fields.iter().filter_map(|snow| Some(snow.far_field()?.0));
        for snow in fields.iter().copied().chain(far_fields) {
            // A world's extent changes as its pages come and go.
            self.surfaces.retain(|surface| !surface.is_of(snow) || surface.image.size() == snow.cells());
            if !self.surfaces.iter().any(|surface| surface.is_of(snow)) {
                frame.load::<Refresh>()?;
                let image = frame.image("snow surface", snow.cells())?;
                self.surfaces.push(CachedSurface {
                    field_id: Arc::downgrade(&snow.view().stamps.field_id),
                    stamp: 0,
                    image,
                });
            }
            for surface in self.surfaces.iter_mut().filter(|surface| surface.is_of(snow)) {
                surface.refresh(frame, snow);
            }
        }
        Ok(())
    }

    /// Returns `refresh.comp`'s output for a field, as of the last update that was given it.
    pub fn image(&self, snow: &Snow) -> Option<&Image<Rgba16f>> {
        self.surfaces.iter().find(|surface| surface.is_of(snow)).map(|surface| &surface.image)
    }

    pub(crate) fn drawn<'a>(&'a self, snow: &'a Snow, jobs: &Jobs) -> Option<DrawnSnow<'a>> {
        let far_surface = self.image(snow.far_field().map_or(snow, |(far, _)| far))?;
        let terrain = snow.terrain().relief(jobs).zip(self.heights(snow));
        let hills = terrain.map(|(relief, heights)| DrawnHills { snow, relief, heights, far_surface });
        Some(DrawnSnow { view: snow.view(), surface: self.image(snow)?, meshlet_indices: &self.meshlet_indices, hills })
    }

    fn heights(&self, snow: &Snow) -> Option<&Buffer<f32>> {
        self.heightmaps.iter().find(|(field_id, _)| is_id_of(field_id, snow)).map(|(_, heights)| heights)
    }
}

impl CachedSurface {
    fn is_of(&self, snow: &Snow) -> bool {
        is_id_of(&self.field_id, snow)
    }

    fn refresh(&mut self, frame: &mut Frame, snow: &Snow) {
        let view = snow.view();
        let seen = std::mem::replace(&mut self.stamp, view.stamps.latest);
        if seen == view.stamps.latest {
            return;
        }
        let extent = view.table.extent;
        let stale = if view.stamps.paging > seen {
            view.table.set_under([extent.bounds])
        } else {
            view.stamps.changed_since(seen)
        };
        let tiles = &frame.stage(&stale.listed());
        let Pools { cells, grounds, page_table, tile_corners, .. } = view.pools;
        let refresh = Refresh {
            cells,
            grounds,
            page_table,
            tiles,
            tile_corners,
            surface: &mut self.image,
            cells_across: extent.bounds.size(),
            cells_per_um: (1e-6 / extent.cell_m) as f32,
        };
        frame.compute(Dispatch::groups(stale.len()), refresh);
    }
}

fn is_id_of(field_id: &Weak<()>, snow: &Snow) -> bool {
    field_id.as_ptr() == Arc::as_ptr(&snow.view().stamps.field_id)
}

fn meshlet_indices() -> Vec<u32> {
    let [quads, vertices] = [MESHLET, MESHLET + 1].map(|across| Rect::of_size(IVec2::splat(across)));
    let corners = [IVec2::ZERO, IVec2::Y, IVec2::X, IVec2::Y, IVec2::ONE, IVec2::X];
    quads.squares().flat_map(|quad| corners.map(|corner| vertices.index_of(quad + corner) as u32)).collect()
}
