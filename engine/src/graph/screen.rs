//! The screen: a swapchain's image for one frame at a time, or an image that stands in for one.

use firn_shaders::interface::{ResourceId, TexelFormat};
use glam::UVec2;

use super::{Frame, Image, Readback, Srgba8};
use crate::error::{Error, Result, require};
use crate::gpu::Semaphores;
use crate::picture::Picture;
use crate::plan::ImageShape;

pub struct Screen {
    /// Known even between a swapchain's frames, so that pipelines can be built at load.
    shape: ImageShape,
    /// A swapchain's may be blue first, whatever the type says; `shape` has the truth.
    image: Option<Image<Srgba8>>,
    /// Present while the image is on loan from a swapchain.
    loan: Option<Loan>,
    is_readable: bool,
    /// The pixels that are drawn, from the top left corner. Only a loan can have fewer than all.
    drawn: UVec2,
}

/// How much the renderer spends on snow. A headset lowers it when its GPU falls behind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Detail {
    /// Everything that the renderer's settings ask for.
    Full,
    /// Half of the flakes fall, and snow casts no shadow in a lamp's light.
    Reduced,
    /// A quarter of the flakes fall, snow casts no shadow at all, and none is seen to blow along the ground.
    Least,
}

/// A window's image comes and goes by semaphores. A headset's needs none.
type Loan = Option<Semaphores>;

impl Frame {
    /// Gives a frame with no window a screen: an sRGB image with 1 to 6 views.
    pub fn use_offscreen(&mut self, size: UVec2, views: u32) -> Result<()> {
        let image = Some(self.multiview_image("screen", size, views)?);
        let shape = ImageShape { layers: views, ..ImageShape::plain(size, TexelFormat::Srgba8) };
        self.screen = Some(Screen { shape, image, loan: None, is_readable: true, drawn: shape.size });
        Ok(())
    }

    /// Returns the size of each of the screen's views, in pixels. It is zero if there is no screen.
    pub fn screen_size(&self) -> UVec2 {
        self.screen.as_ref().map_or(UVec2::ZERO, |screen| screen.drawn)
    }

    /// Returns how much is to be spent on snow.
    pub fn detail(&self) -> Detail {
        self.detail
    }

    /// Sets how much is spent on snow. A headset sets it afresh for every frame.
    pub fn set_detail(&mut self, detail: Detail) {
        self.detail = detail;
    }

    /// Returns the screen's width over its height.
    pub fn screen_aspect(&self) -> f32 {
        self.screen_size().x as f32 / self.screen_size().y as f32
    }

    pub(crate) fn screen_views(&self) -> u32 {
        self.screen_shape().map_or(0, |shape| shape.layers)
    }

    /// Reads back what has been drawn to the screen, with its views side by side.
    pub fn screenshot(&mut self) -> Readback<Picture> {
        let found = self.attempt(|frame| {
            let is_readable = frame.screen.as_ref().is_none_or(|screen| screen.is_readable);
            require!(is_readable, "this window cannot be read back: draw the picture after Frame::use_offscreen");
            Ok((frame.screen_image()?, frame.screen_shape()?))
        });
        let Some((id, shape)) = found else { return Readback::lost() };
        let size = self.screen_size();
        self.read_texels::<[u8; 4]>(id, UVec2::ZERO, size).then(move |texels| {
            Picture::from_fn(UVec2::new(size.x * shape.layers, size.y), |at| {
                let [a, b, c, _] = texels[((at.x / size.x * size.y + at.y) * size.x + at.x % size.x) as usize];
                if shape.format == TexelFormat::Sbgra8 { [c, b, a, u8::MAX] } else { [a, b, c, u8::MAX] }
            })
        })
    }

    pub(super) fn screen_shape(&self) -> Result<ImageShape> {
        self.screen.as_ref().map(|screen| screen.shape).ok_or_else(no_screen)
    }

    pub(super) fn screen_image(&self) -> Result<ResourceId> {
        self.screen.as_ref().and_then(|screen| screen.image.as_ref()).map(Image::id).ok_or_else(no_screen)
    }

    /// Ends a swapchain's loan.
    pub(super) fn take_lent_screen(&mut self) -> Option<(Image<Srgba8>, Loan)> {
        let screen = self.screen.as_mut()?;
        let loan = screen.loan.take()?;
        screen.drawn = screen.shape.size;
        Some((screen.image.take()?, loan))
    }

    pub(crate) fn expect_screen(&mut self, shape: ImageShape) {
        self.screen = Some(Screen { shape, image: None, loan: None, is_readable: true, drawn: shape.size });
    }

    /// Makes `image` the screen until the next submit, which leaves it ready to present.
    pub(crate) fn borrow_screen(&mut self, image: std::sync::Arc<crate::gpu::DeviceImage>, loan: Loan) {
        use super::resources::{Memory, ResourceEntry};
        let shape = image.shape;
        let image = Image::new(self.resources.add(ResourceEntry::Own(Memory::Image(image))), shape.size);
        self.history.acquire(crate::plan::ResourceSlot::Own(image.id()));
        self.screen =
            Some(Screen { shape, image: Some(image), loan: Some(loan), is_readable: true, drawn: shape.size });
    }

    /// Draws only this much of a borrowed screen, which lowers the resolution without a new swapchain.
    #[cfg(feature = "xr")]
    pub(crate) fn narrow_screen(&mut self, size: UVec2) {
        if let Some(screen) = &mut self.screen {
            screen.drawn = size;
        }
    }

    /// Notes that the image on loan cannot be copied from.
    pub(crate) fn forbid_screenshots(&mut self) {
        if let Some(screen) = &mut self.screen {
            screen.is_readable = false;
        }
    }
}

fn no_screen() -> Error {
    Error::Invalid("there is no screen: draw from Game::draw, or call Frame::use_offscreen first".into())
}
