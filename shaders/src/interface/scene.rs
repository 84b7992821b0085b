//! A game's own programs for the scene's pass, and what the renderer binds for them.

use super::{Binder, Program, ResourceId};

/// The renderer's resources, each by its name in `glsl/scene/`.
#[derive(Clone, Copy)]
pub struct SceneInputs<'a> {
    pub view: &'a [u8],
    pub shadow_map: ResourceId,
    pub overhead_map: ResourceId,
    pub lamp_map: ResourceId,
    pub noise: ResourceId,
    pub snow_grid: &'a [u8],
    pub snow_cells: ResourceId,
    pub snow_grounds: ResourceId,
    pub page_table: ResourceId,
    pub terrain_heights: ResourceId,
}

/// A raster program that includes `firn/scene/vertex.glsl`, with its own arguments. Only the generator implements this.
pub trait SceneShader: Copy {
    #[doc(hidden)]
    const READS_SNOW: bool;
    /// Returns the whole program, or for a shadow map its vertex stage alone.
    #[doc(hidden)]
    fn program(is_caster: bool) -> &'static Program;
    #[doc(hidden)]
    fn bind(self, is_caster: bool, scene: &SceneInputs, binder: &mut impl Binder);
}
