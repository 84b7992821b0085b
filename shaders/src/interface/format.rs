//! Texel formats as types, so that binding the wrong one does not compile.

use bytemuck::Pod;
use half::f16;

/// A [`Format`] as a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TexelFormat {
    Srgba8,
    Sbgra8,
    Rgba8,
    Rgba16f,
    R32f,
    R32u,
    Rgba16u,
    Depth,
}

/// The layout of an image's texels.
pub trait Format: 'static {
    /// One texel as the CPU uploads and reads it.
    type Texel: Pod + Send;
    #[doc(hidden)]
    const VALUE: TexelFormat;
}

/// A format that a `sampler2D` can read and a raster pass can draw to.
pub trait ColourFormat: Format {}

macro_rules! formats {
    ($($(#[$doc:meta])* $name:ident: $texel:ty;)*) => {$(
        $(#[$doc])*
        #[derive(Debug)]
        pub enum $name {}

        impl Format for $name {
            type Texel = $texel;
            const VALUE: TexelFormat = TexelFormat::$name;
        }
    )*};
}

formats! {
    /// Four bytes with sRGB colour. Shaders see linear values. It cannot be a storage image.
    Srgba8: [u8; 4];
    /// GLSL's `rgba8`.
    Rgba8: [u8; 4];
    /// GLSL's `rgba16f`.
    Rgba16f: [f16; 4];
    /// GLSL's `r32f`.
    R32f: f32;
    /// GLSL's `r32ui`.
    R32u: u32;
    /// GLSL's `rgba16ui`.
    Rgba16u: [u16; 4];
    /// Reversed depth: 1 is near and 0 is far. A `sampler2DShadow` reads it.
    Depth: f32;
}

impl ColourFormat for Srgba8 {}
impl ColourFormat for Rgba8 {}
impl ColourFormat for Rgba16f {}
impl ColourFormat for R32f {}
