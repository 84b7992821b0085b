//! Raster passes: a target, and the draws into it.

use std::marker::PhantomData;
use std::ops::Range;

use bytemuck::Pod;
use firn_shaders::interface::{ResourceId, TexelFormat};
use glam::{UVec2, Vec4};

use super::pass::{CornerRuns, RecordedDraw, Work};
use super::resources::ResourceEntry;
use super::{Buffer, ColourFormat, Depth, Frame, Image, RasterShader, Rgba16u};
use crate::error::{Result, require};
use crate::gpu::TargetLayout;
use crate::math::Rect;
use crate::plan::{ImageShape, Pass, ResourceShape, Usage};

/// Where a raster pass draws. It draws every view of its image at once.
#[derive(Clone, Debug)]
pub struct Target<'a> {
    /// `None` is the screen.
    image: Option<ResourceId>,
    clear: Option<Vec4>,
    depth: bool,
    multisampled: bool,
    /// The rest of the image is left as it is.
    area: Option<Rect>,
    borrow: PhantomData<&'a mut ()>,
}

impl<'a> Target<'a> {
    /// Targets the window, or whatever stands in for it.
    pub fn screen() -> Self {
        Self { image: None, clear: None, depth: false, multisampled: false, area: None, borrow: PhantomData }
    }

    /// Targets a colour image. What it holds is kept unless the target is cleared.
    pub fn colour<F: ColourFormat>(image: &'a mut Image<F>) -> Self {
        Self { image: Some(image.id()), ..Self::screen() }
    }

    /// Targets an image of whole numbers, cleared to 0.
    pub(crate) fn integers(image: &'a mut Image<Rgba16u>) -> Self {
        Self { image: Some(image.id()), clear: Some(Vec4::ZERO), ..Self::screen() }
    }

    /// Targets depth alone, cleared to far, as for a shadow map.
    pub fn depth_only(image: &'a mut Image<Depth>) -> Self {
        Self { image: Some(image.id()), ..Self::screen() }
    }

    /// Clears and draws only these texels.
    pub(crate) fn within(self, area: Rect) -> Self {
        Self { area: Some(area), ..self }
    }

    /// Starts from this linear colour.
    pub fn clear(self, colour: Vec4) -> Self {
        Self { clear: Some(colour), ..self }
    }

    /// Adds a depth buffer that lasts for the pass. Depth is reversed: greater is nearer.
    pub fn with_depth(self) -> Self {
        Self { depth: true, ..self }
    }

    /// Draws with 4× MSAA and resolves into the image. Such a target must be cleared.
    pub fn multisampled(self) -> Self {
        Self { multisampled: true, ..self }
    }
}

/// The triangles of one draw. Shaders fetch their own vertices, by `gl_VertexIndex`.
#[derive(Clone, Debug)]
pub struct Draw<'a> {
    indices: Option<&'a Buffer<u32>>,
    indirect: Option<&'a Buffer<u32>>,
    corners: CornerRuns,
    instances: u32,
}

impl<'a> Draw<'a> {
    /// Vertices 0 to `count`, three to a triangle. Anticlockwise triangles face the viewer.
    pub fn vertices(count: u32) -> Self {
        Self { indices: None, indirect: None, corners: CornerRuns::new(), instances: 1 }.range(0..count)
    }

    /// Draws the vertices that `indices` lists.
    pub fn indexed(indices: &'a Buffer<u32>) -> Self {
        Self { indices: Some(indices), ..Self::vertices(indices.len() as u32) }
    }

    /// Draws only these of the vertices or indices.
    pub fn range(self, corners: Range<u32>) -> Self {
        Self { corners: CornerRuns::from_buf([corners]), ..self }
    }

    /// Draws each of these ranges, which costs far less than a call for each.
    pub(crate) fn runs(self, runs: Vec<Range<u32>>) -> Self {
        Self { corners: runs.into(), ..self }
    }

    /// Repeats the draw for each `gl_InstanceIndex` below `count`.
    pub fn instances(self, count: u32) -> Self {
        Self { instances: count, ..self }
    }

    /// Takes the counts from the GPU: the four words of Vulkan's `VkDrawIndirectCommand`, or the
    /// five of its indexed form. They must stay within the indices, and start at instance 0.
    pub fn indirect(self, command: &'a Buffer<u32>) -> Self {
        Self { indirect: Some(command), ..self }
    }
}

/// A raster pass being recorded. It ends when dropped.
pub struct RasterPass<'a> {
    frame: &'a mut Frame,
    name: &'static str,
    /// It is `None` if the target was at fault.
    open: Option<Open>,
}

struct Open {
    pass: Pass,
    target: TargetLayout,
    clears: Vec<Option<Vec4>>,
    draws: Vec<RecordedDraw>,
    size: UVec2,
    area: Rect,
    /// The scissor for the next draw to set.
    scissor: Option<Rect>,
}

impl Frame {
    /// Begins a pass that draws to `target`.
    pub fn raster<'a>(&'a mut self, name: &'static str, target: Target<'a>) -> RasterPass<'a> {
        let open = self.attempt(|frame| frame.attach(&target));
        RasterPass { frame: self, name, open }
    }

    /// Returns the target's layout, and the shape of its image.
    pub(super) fn describe(&self, target: &Target) -> Result<(TargetLayout, ImageShape)> {
        let shape = match target.image.map(|id| self.resources.planned(id)).transpose()?.map(|image| image.shape) {
            Some(ResourceShape::Image(shape)) => shape,
            _ => self.screen_shape()?,
        };
        let colour = Some(shape.format).filter(|&format| format != TexelFormat::Depth);
        require!(shape.mips == 1, "a texture with mipmaps cannot be drawn to");
        require!(
            !target.multisampled || (colour.is_some() && target.clear.is_some()),
            "a multisampled target must have colour, and be cleared"
        );
        let samples = if target.multisampled { 4 } else { 1 };
        Ok((
            TargetLayout {
                colour,
                depth: target.depth || colour.is_none(),
                samples,
                views: shape.layers,
                foveated: shape.foveated,
            },
            shape,
        ))
    }

    fn attach(&mut self, target: &Target) -> Result<Open> {
        let (layout, shape) = self.describe(target)?;
        let size = if target.image.is_some() { shape.size } else { self.screen_size() };
        let image = target.image.map_or_else(|| self.screen_image(), Ok)?;
        let mut scratch = |name, format| {
            let shape = ResourceShape::Image(ImageShape { format, samples: layout.samples, foveated: false, ..shape });
            self.resources.add(ResourceEntry::Transient(name, shape)).id
        };
        let far = Some(Vec4::ZERO);
        let whole = Rect::of_size(size.as_ivec2());
        let area = target.area.map_or(whole, |area| area.within(whole));
        let attachments = match (layout.colour, target.multisampled) {
            (None, _) => [Some((image, Usage::DepthTarget, far, area == whole)), None, None],
            (Some(format), multisampled) => {
                let colour = if multisampled { scratch("samples", format) } else { image };
                [
                    Some((colour, Usage::ColourTarget, target.clear, target.clear.is_some() && area == whole)),
                    layout.depth.then(|| (scratch("depth", TexelFormat::Depth), Usage::DepthTarget, far, true)),
                    multisampled.then_some((image, Usage::ColourTarget, None, true)),
                ]
            }
        };
        let mut open = Open {
            pass: Pass::default(),
            target: layout,
            clears: Vec::new(),
            draws: Vec::new(),
            size,
            area,
            scissor: None,
        };
        for (id, usage, clear, overwrites) in attachments.into_iter().flatten() {
            open.pass.add(self.resources.planned(id)?, usage.into(), overwrites);
            open.clears.push(clear);
        }
        Ok(open)
    }
}

impl RasterPass<'_> {
    /// Draws with `shader`. Draws happen in call order.
    pub fn draw<S: RasterShader>(&mut self, draw: Draw, shader: S) -> &mut Self {
        let Draw { indices, indirect, corners, instances } = draw;
        let is_empty = indirect.is_none() && (corners.iter().all(Range::is_empty) || instances == 0);
        let Some(open) = self.open.as_mut().filter(|_| !is_empty) else { return self };
        self.frame.attempt(|frame| {
            let name = S::program().name;
            let words = if indices.is_some() { 5 } else { 4 };
            let fits = |all: &Buffer<u32>| corners.iter().all(|run| run.end as usize <= all.len());
            require!(indices.is_none_or(fits), "{name} draws past its indices");
            require!(indirect.is_none_or(|command| command.len() >= words), "{name}'s command needs {words} words");
            let call = frame.call(&mut open.pass, shader, Some(open.target))?;
            let mut read = |buffer: Option<&Buffer<u32>>, usage: Usage| {
                buffer.map(|buffer| frame.argument(&mut open.pass, buffer.id(), usage.into())).transpose()
            };
            let indices = read(indices, Usage::Index)?;
            let indirect = read(indirect, Usage::Indirect)?;
            open.draws.push(RecordedDraw { call, indices, indirect, corners, instances, scissor: open.scissor.take() });
            Ok(())
        });
        self
    }

    /// Keeps later draws to these pixels.
    pub(crate) fn keep_within(&mut self, area: Rect) {
        if let Some(open) = &mut self.open {
            open.scissor = Some(area.within(open.area));
        }
    }

    /// Stages data, as [`Frame::stage`] does.
    pub fn stage<T: Pod>(&mut self, data: &[T]) -> Buffer<T> {
        self.frame.stage(data)
    }
}

impl Drop for RasterPass<'_> {
    fn drop(&mut self) {
        if let Some(Open { pass, target, clears, draws, size, area, .. }) = self.open.take() {
            self.frame.recorded.push(self.name, pass, Work::Raster { target, size, area, clears, draws });
        }
    }
}
