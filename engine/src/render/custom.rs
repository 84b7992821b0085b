//! A game's own draws in the scene's pass and in its depth maps.

use bytemuck::bytes_of;
use firn_shaders::interface::{Binder, Program, ResourceId, SceneInputs, SceneShader};
use firn_shaders::passes::ViewBlock;
use glam::{IVec2, Mat4, Vec2};

use super::Shading;
use super::snow::DrawnSnow;
use crate::error::Result;
use crate::graph::{Draw, Frame, RasterPass, RasterShader, Shader, Target};

/// It stands for a resource that the program does not bind.
const UNUSED: ResourceId = ResourceId(u64::MAX);

/// Records one draw: as a caster if the flag is set, and otherwise lit.
type Record<'a> = dyn Fn(&mut RasterPass, bool, &SceneInputs) + 'a;

pub(super) struct CustomDraw<'a> {
    pub name: &'static str,
    pub reads_snow: bool,
    /// It is drawn after all that is solid, and casts no shadow.
    pub blends: bool,
    record: Box<Record<'a>>,
}

/// This is the block in `scene/snow.glsl`.
#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
struct SnowGrid {
    cells_across: IVec2,
    corner_m: Vec2,
    cell_m: f32,
    step_left: f32,
    samples_across: IVec2,
    first_sample_m: Vec2,
    sample_spacing_m: Vec2,
}

/// A game's shader with the renderer's resources, which makes it whole.
struct Bound<'a, S, const IS_CASTER: bool>(S, &'a SceneInputs<'a>);

impl<S: SceneShader, const IS_CASTER: bool> RasterShader for Bound<'_, S, IS_CASTER> {}

impl<S: SceneShader, const IS_CASTER: bool> Shader for Bound<'_, S, IS_CASTER> {
    fn program() -> &'static Program {
        S::program(IS_CASTER)
    }

    fn bind(self, binder: &mut impl Binder) {
        self.0.bind(IS_CASTER, self.1, binder);
    }
}

pub(super) fn load<S: SceneShader>(frame: &mut Frame, lit: &Target, depth: &Target) -> Result<()> {
    if !S::program(false).raster.blend {
        frame.load_for::<Bound<S, true>>(depth)?;
    }
    frame.load_for::<Bound<S, false>>(lit)
}

impl<'a> CustomDraw<'a> {
    pub fn new<S: SceneShader + 'a>(draw: Draw<'a>, shader: S) -> Self {
        let record = move |pass: &mut RasterPass, is_caster: bool, inputs: &SceneInputs| {
            if is_caster {
                pass.draw(draw.clone(), Bound::<S, true>(shader, inputs));
            } else {
                pass.draw(draw.clone(), Bound::<S, false>(shader, inputs));
            }
        };
        let Program { name, raster, .. } = *S::program(false);
        Self { name, reads_snow: S::READS_SNOW, blends: raster.blend, record: Box::new(record) }
    }

    /// The rest of the `view` stays the camera's, so that what turns to face the eye casts the shadow of what is seen.
    pub fn draw_depth(&self, pass: &mut RasterPass, view: &ViewBlock, snow: Option<DrawnSnow>, clip_from_world: Mat4) {
        let view = ViewBlock { clip_from_world: view.clip_from_world.map(|_| clip_from_world), ..*view };
        self.draw(pass, true, &view, [UNUSED; 4], snow);
    }

    pub fn draw_lit(&self, pass: &mut RasterPass, shading: &Shading, snow: Option<DrawnSnow>) {
        let Shading { view, shadow_map, overhead_map, lamp_map, noise, .. } = *shading;
        self.draw(pass, false, view, [shadow_map.id(), overhead_map.id(), lamp_map.id(), noise.id()], snow);
    }

    fn draw(
        &self,
        pass: &mut RasterPass,
        is_caster: bool,
        view: &ViewBlock,
        maps: [ResourceId; 4],
        snow: Option<DrawnSnow>,
    ) {
        let [shadow_map, overhead_map, lamp_map, noise] = maps;
        let hills = snow.and_then(|snow| snow.hills);
        let heightmap = hills.and_then(|hills| hills.snow.terrain().heightmap());
        let snow = snow.map(|snow| snow.view);
        let snow_grid = snow.map_or_else(SnowGrid::default, |snow| {
            let grid = snow.table.extent;
            SnowGrid {
                cells_across: grid.bounds.size(),
                corner_m: grid.position(grid.bounds.min.as_dvec2()),
                cell_m: grid.cell_m as f32,
                step_left: snow.step_left,
                samples_across: heightmap.map_or(IVec2::ZERO, |heightmap| heightmap.samples.size()),
                first_sample_m: heightmap.map_or(Vec2::ZERO, |heightmap| heightmap.first_m),
                sample_spacing_m: heightmap.map_or(Vec2::ZERO, |heightmap| heightmap.spacing_m),
            }
        });
        let [snow_cells, snow_grounds, page_table] = snow
            .map_or([UNUSED; 3], |snow| [snow.pools.cells.id(), snow.pools.grounds.id(), snow.pools.page_table.id()]);
        let inputs = SceneInputs {
            view: bytes_of(view),
            shadow_map,
            overhead_map,
            lamp_map,
            noise,
            snow_grid: bytes_of(&snow_grid),
            snow_cells,
            snow_grounds,
            page_table,
            // On level ground it is never read, but some buffer must be bound.
            terrain_heights: hills.map_or(page_table, |hills| hills.heights.id()),
        };
        (self.record)(pass, is_caster, &inputs);
    }
}
