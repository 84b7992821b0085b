//! The draws of the snow that lies on the ground.

use firn_shaders::passes::{DrawnMap, HIDING_UM, MESHLET, SnowDeep, SnowDepth, SnowFilm, SnowInspect, SnowSurface};
use glam::{IVec2, Vec3};

use super::DrawnSnow;
use crate::error::Result;
use crate::graph::{Draw, Frame, RasterPass, Target};
use crate::math::{Bounds, Frustum, Rect};
use crate::render::Shading;
use crate::render::depth_maps::MapView;
use crate::snow::grid::amount::metres;
use crate::snow::{Pools, SnowView};

/// This leaves room for a pile that is drawn but in no snapshot yet.
pub const HEADROOM_M: f32 = 0.5;

/// The meshlets in view, by the snow on them.
#[derive(Default)]
struct VisibleMeshlets {
    /// These are deep all over.
    deep: Vec<IVec2>,
    /// These have some thin snow.
    thin: Vec<IVec2>,
    bare: Vec<IVec2>,
}

/// Draws meshlets with one of the lit shaders, which all take the same arguments.
macro_rules! draw_meshlets {
    ($shader:ident, $pass:expr, $snow:expr, $shading:expr, $meshlets:expr) => {{
        let Shading { view, shadow_map, overhead_map, lamp_map, noise, detail, .. } = *$shading;
        let Pools { grounds, cells, skins, page_table, .. } = $snow.view.pools;
        let meshlets = &$pass.stage($meshlets);
        let surface = $snow.surface;
        let map = &drawn_map($snow.view);
        $pass.draw(
            Draw::indexed($snow.meshlet_indices).instances(meshlets.len() as u32),
            $shader {
                view,
                shadow_map,
                overhead_map,
                lamp_map,
                noise,
                detail,
                surface,
                grounds,
                cells,
                skins,
                page_table,
                meshlets,
                map,
            },
        );
    }};
}

pub fn load(frame: &mut Frame, lit: &Target, depth: &Target) -> Result<()> {
    frame.load_for::<SnowSurface>(lit)?;
    frame.load_for::<SnowDeep>(lit)?;
    frame.load_for::<SnowFilm>(lit)?;
    frame.load_for::<SnowDepth>(depth)
}

pub fn draw_depth(pass: &mut RasterPass, snow: DrawnSnow, &MapView { clip_from_world, frustum }: &MapView) {
    let Pools { grounds, cells, skins, page_table, .. } = snow.view.pools;
    let VisibleMeshlets { deep, thin, bare } = visible_meshlets(snow.view, &[frustum]);
    let meshlets = &pass.stage(&[deep, thin, bare].concat());
    let map = &drawn_map(snow.view);
    pass.draw(
        Draw::indexed(snow.meshlet_indices).instances(meshlets.len() as u32),
        SnowDepth { surface: snow.surface, grounds, cells, skins, page_table, meshlets, map, clip_from_world },
    );
}

pub fn draw_lit(pass: &mut RasterPass, snow: DrawnSnow, shading: &Shading) {
    let VisibleMeshlets { deep, thin, bare } = visible_meshlets(snow.view, shading.frusta);
    if shading.view.inspection != 0 {
        return draw_meshlets!(SnowInspect, pass, snow, shading, &[deep, thin, bare].concat());
    }
    draw_meshlets!(SnowDeep, pass, snow, shading, &deep);
    // Bare ground may have snow on it that is in no snapshot yet.
    draw_meshlets!(SnowSurface, pass, snow, shading, &[thin, bare].concat());
}

pub fn draw_film(pass: &mut RasterPass, snow: DrawnSnow, shading: &Shading) {
    let VisibleMeshlets { mut thin, bare, .. } = visible_meshlets(snow.view, shading.frusta);
    if snow.view.effects.wet || snow.view.effects.frosted {
        thin.extend(bare);
    }
    draw_meshlets!(SnowFilm, pass, snow, shading, &thin);
}

fn drawn_map(view: SnowView) -> DrawnMap {
    let grid = view.table.extent;
    DrawnMap {
        cells_across: grid.bounds.size(),
        corner_m: grid.position(grid.bounds.min.as_dvec2()),
        cell_m: grid.cell_m as f32,
        stride: grid.stride,
        step_left: view.step_left,
        fine_prints: grid.has_fine_prints().into(),
    }
}

/// Halves rectangles until they are out of view or one meshlet, so that cost follows what is seen.
fn visible_meshlets(view: SnowView, frusta: &[Frustum]) -> VisibleMeshlets {
    let grid = view.table.extent;
    let top_m = metres(view.mirror.highest_um()) + HEADROOM_M;
    let mut visible = VisibleMeshlets::default();
    let mut waiting = vec![grid.meshlets()];
    while let Some(meshlets) = waiting.pop() {
        let [near, far] = [meshlets.min, meshlets.max].map(|corner| grid.vertex_position(corner * MESHLET));
        let bounds = Bounds { min: Vec3::new(near.x, 0.0, near.y), max: Vec3::new(far.x, top_m, far.y) };
        if !Frustum::any_may_see(frusta, bounds) {
            continue;
        }
        if meshlets.area() > 1 {
            waiting.extend(meshlets.halves());
            continue;
        }
        let cells =
            Rect { min: grid.cell_under(meshlets.min * MESHLET), max: grid.cell_under(meshlets.max * MESHLET) + 1 };
        // A meshlet that lies wholly inside a building, or on no resident page, is not drawn.
        let summaries = view.table.pool_tiles_under(cells).map(|tile| view.mirror.summary(tile));
        let depths = summaries.filter(|tile| tile.open_cells > 0).map(|tile| (tile.min_depth_um, tile.max_depth_um));
        match depths.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) {
            Some((HIDING_UM.., _)) => visible.deep.push(meshlets.min),
            Some((_, 0)) => visible.bare.push(meshlets.min),
            Some(_) => visible.thin.push(meshlets.min),
            None => {}
        }
    }
    visible
}
