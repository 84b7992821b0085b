//! A compiled program, and the values that one use of it binds.

use super::ResourceId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StageKind {
    Compute,
    Vertex,
    Fragment,
}

#[derive(Clone, Copy, Debug)]
pub struct Stage {
    pub kind: StageKind,
    /// Relative to [`Program::source_dir`].
    pub source: &'static str,
    pub source_hash: u32,
    pub full: &'static [u8],
    /// Present if the source uses the `half` types.
    pub half: Option<&'static [u8]>,
    /// The full and the half build, optimised. A package has none until it has been built with the compiler.
    pub optimised: [Option<&'static [u8]>; 2],
}

impl Stage {
    /// Returns the build that is nearest to what is wanted.
    pub fn spirv(&self, half: bool, optimised: bool) -> &'static [u8] {
        let half = self.half.filter(|_| half);
        self.optimised[usize::from(half.is_some())].filter(|_| optimised).or(half).unwrap_or(self.full)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BindingKind {
    Uniform,
    ReadBuffer,
    WriteBuffer,
    ReadImage,
    WriteImage,
    Sampler,
}

#[derive(Clone, Copy, Debug)]
pub struct Binding {
    pub slot: u32,
    pub kind: BindingKind,
    pub stages: &'static [StageKind],
}

/// Fixed-function state, from the source's `#pragma raster(…)`.
#[derive(Clone, Copy, Debug)]
pub struct RasterState {
    /// Premultiplied alpha, leaving depth unwritten.
    pub blend: bool,
    pub two_sided: bool,
    /// Pushes depth away by the slope, as a shadow caster needs.
    pub depth_bias: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Program {
    pub name: &'static str,
    pub source_dir: &'static str,
    /// Of everything that the generated struct depends on. Hot reload may not change it.
    pub interface_hash: u32,
    pub stages: &'static [Stage],
    pub bindings: &'static [Binding],
    pub push_bytes: u32,
    pub group_size: [u32; 3],
    pub raster: RasterState,
}

/// Receives a shader's arguments: one call for each of its bindings, in order, and its push constants.
pub trait Binder {
    fn resource(&mut self, id: ResourceId);
    fn uniform(&mut self, bytes: &[u8]);
    fn push(&mut self, offset: usize, bytes: &[u8]);
}

/// A program with its arguments. Only the generator implements this.
pub trait Shader {
    #[doc(hidden)]
    fn program() -> &'static Program;
    #[doc(hidden)]
    fn bind(self, binder: &mut impl Binder);
}

/// A [`Shader`] made from a `.comp` file.
pub trait ComputeShader: Shader {}

/// A [`Shader`] made from a `.vert` file and, unless it only draws depth, a `.frag` file.
pub trait RasterShader: Shader {}
