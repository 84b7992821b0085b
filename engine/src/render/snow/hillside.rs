//! The draw of terrain, with the snow on it.

use firn_shaders::passes::{DrawnTerrain, HORIZONS, Hillside, ViewBlock};
use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};

use super::DrawnSnow;
use super::patches::PatchLayout;
use crate::graph::{Buffer, Draw, Image, RasterPass, Rgba16f};
use crate::render::{Scene, Shading};
use crate::snow::grid::amount::metres;
use crate::snow::{Pools, Snow};
use crate::terrain::Relief;

/// Under coarser cells than this, the vertices near the eye still follow the terrain's curves.
const WIDEST_FINEST_M: f32 = 0.25;
/// A world is drawn this far beyond its terrain's border.
const SURROUNDINGS_M: f32 = 8000.0;
/// This leaves room for snow that is in no snapshot yet.
const HEADROOM_M: f32 = 0.5;
/// A bounded field has no coarse one to give way to.
const NO_FADE_M: [f32; 2] = [1e8, 2e8];
/// This is as in `hillside.frag`.
const PENUMBRA: f32 = 0.025;
/// A scene with a larger radius lies both in and out of a hill's shade, so its models are left lit.
const WIDEST_SHADED_M: f32 = 100.0;

/// What a field on terrain needs besides.
#[derive(Clone, Copy)]
pub struct DrawnHills<'a> {
    pub snow: &'a Snow,
    pub relief: &'a Relief,
    pub heights: &'a Buffer<f32>,
    /// This is the field's own surface if it has no coarse one.
    pub far_surface: &'a Image<Rgba16f>,
}

/// What a frame's terrain is lit and coloured by, apart from all else.
#[derive(Clone, Copy)]
pub struct HillShading {
    /// These are of its soil and its rock.
    colours: [Vec3; 2],
    /// This is the key light before any hill has dimmed it.
    key_colour: Vec3,
}

impl HillShading {
    /// Terrain finds its own shade at each spot. All else takes that at the focus, so this dims the view's key light by it.
    pub fn take_from(view: &mut ViewBlock, scene: &Scene, fields: &[DrawnSnow]) -> Self {
        let shading = Self { colours: scene.ground_colours, key_colour: view.key_colour };
        if let Some(hills) = fields.iter().find_map(|snow| snow.hills).filter(|_| scene.radius_m <= WIDEST_SHADED_M) {
            let clearance = view.to_key.y - hills.relief.horizon(scene.focus.xz(), view.to_key.xz());
            view.key_colour *= (clearance / PENUMBRA * 0.5 + 0.5).clamp(0.0, 1.0);
        }
        shading
    }
}

pub fn draw_lit(pass: &mut RasterPass, snow: DrawnSnow, hills: DrawnHills, shading: &Shading) {
    let terrain = hills.snow.terrain();
    let Pools { grounds, cells, skins, nodes, .. } = snow.view.pools;
    let (Some(heightmap), Some(nodes)) = (terrain.heightmap(), nodes) else { return };
    let Shading { view, shadow_map, overhead_map, lamp_map, noise, detail, .. } = *shading;
    let grid = snow.view.table.extent;
    let layout = layout(hills.snow, shading);
    let far = hills.snow.far_field();
    let [soil_colour, rock_colour] = shading.hills.colours;
    let view = &ViewBlock { key_colour: shading.hills.key_colour, ..*view };
    let land = &DrawnTerrain {
        cells_across: grid.bounds.size(),
        corner_m: hills.snow.corner_m(),
        far_size_m: far.map_or(Vec2::ONE, |(far, _)| size_m(far)),
        fade_m: far.map_or(NO_FADE_M, |(_, fade_m)| fade_m).into(),
        samples_across: heightmap.samples.size(),
        first_sample_m: heightmap.first_m,
        sample_spacing_m: heightmap.spacing_m,
        nodes_across: hills.relief.shares.samples.size(),
        node_spacing_m: hills.relief.shares.spacing_m,
        sun_bearing: Relief::bearing(view.to_key.xz(), HORIZONS),
        first_vertex_m: layout.first_vertex_m,
        first_corner_m: layout.corners_m[0],
        last_corner_m: layout.corners_m[1],
        soil_colour,
        rock_colour,
        cell_m: grid.cell_m as f32,
        step_left: snow.view.step_left,
        finest_m: layout.finest_m,
        eye_height_m: layout.eye_height_m,
        finest_reach_m: Vec4::X * layout.finest_reach_m(),
    };
    let patches = &pass.stage(&layout.visible(terrain, shading.frusta));
    let page_table = &pass.stage(&hills.snow.presentable_table());
    let DrawnHills { heights, far_surface, .. } = hills;
    let hillside = Hillside {
        view,
        shadow_map,
        overhead_map,
        lamp_map,
        noise,
        detail,
        surface: snow.surface,
        far_surface,
        land,
        patches,
        terrain_heights: heights,
        nodes,
        cells,
        grounds,
        skins,
        page_table,
    };
    pass.draw(Draw::indexed(snow.meshlet_indices).instances(patches.len() as u32), hillside);
}

fn layout(snow: &Snow, shading: &Shading) -> PatchLayout {
    let grid = snow.view().table.extent;
    let eye = shading.view.eye;
    let far = snow.far_field().map(|(far, _)| far);
    let corners_m = match far {
        Some(_) => [Vec2::splat(-SURROUNDINGS_M), snow.terrain().size_m() + SURROUNDINGS_M],
        None => [snow.corner_m(), snow.corner_m() + size_m(snow)],
    };
    let highest_um = far.into_iter().chain([snow]).map(|field| field.view().mirror.highest_um()).max();
    PatchLayout {
        // The finest vertices stand on the cells' centres.
        first_vertex_m: grid.centre(glam::IVec2::ZERO),
        finest_m: (grid.cell_m as f32).min(WIDEST_FINEST_M),
        corners_m,
        eye,
        eye_height_m: snow.terrain().flattened(eye).y.abs(),
        zoom: Vec3::from_slice(&shading.view.clip_from_world[0].row(1).to_array()).length(),
        deepest_m: metres(highest_um.unwrap_or(0)) + HEADROOM_M,
    }
}

fn size_m(snow: &Snow) -> Vec2 {
    snow.cells().as_vec2() * snow.view().table.extent.cell_m as f32
}
