//! The two-layer images that a headset shows, with their density maps where it foveates.
#![allow(unsafe_code, reason = "the openxr crate has no safe call for a foveated swapchain")]

use std::ptr::{from_mut, from_ref, null, null_mut};
use std::sync::Arc;

use ash::vk::{self, Handle};
use firn_shaders::interface::TexelFormat;
use glam::UVec2;
use openxr::{self as xr, sys};

use super::quality::{Foveation, Quality};
use super::runtime::Runtime;
use super::{Asking, STEREO};
use crate::error::{Error, Result};
use crate::gpu::{Device, DeviceImage};
use crate::graph::Frame;
use crate::plan::ImageShape;

/// Always sRGB, so that gamma is applied once, by the hardware.
const FORMATS: [(vk::Format, TexelFormat); 2] =
    [(vk::Format::R8G8B8A8_SRGB, TexelFormat::Srgba8), (vk::Format::B8G8R8A8_SRGB, TexelFormat::Sbgra8)];

pub struct XrSwapchain {
    images: Vec<Arc<DeviceImage>>,
    raw: xr::Swapchain<xr::Vulkan>,
    shape: ImageShape,
    /// The part of each image that is drawn and shown.
    drawn: UVec2,
    device: Arc<Device>,
}

impl XrSwapchain {
    pub fn new(
        runtime: &Runtime,
        session: &xr::Session<xr::Vulkan>,
        device: &Arc<Device>,
        size: Option<UVec2>,
    ) -> Result<Self> {
        let views =
            runtime.instance.enumerate_view_configuration_views(runtime.system, STEREO).asking("measuring the eyes")?;
        let view = views.first().ok_or(Error::Headset("it has no stereo view".into()))?;
        let size = size.unwrap_or(UVec2::new(view.recommended_image_rect_width, view.recommended_image_rect_height));
        let size = size.min(UVec2::new(view.max_image_rect_width, view.max_image_rect_height));
        let offered = session.enumerate_swapchain_formats().asking("listing formats")?;
        let usable = FORMATS.into_iter().find(|(format, _)| offered.contains(&(format.as_raw() as u32)));
        let (format, texels) = usable.ok_or(Error::Headset("it offers no 8-bit sRGB format".into()))?;
        let shape = ImageShape { layers: 2, foveated: device.features.density_maps, ..ImageShape::plain(size, texels) };

        let raw = create(session, shape, format).asking("making the swapchain")?;
        let images = list_images(&raw, shape.foveated).asking("listing the swapchain's images")?;
        // SAFETY: the runtime made them to this shape, and `drop` waits for the GPU before they go.
        let images =
            images.into_iter().map(|(image, density)| unsafe { DeviceImage::lent(device, image, density, shape) });
        Ok(Self { images: images.collect::<Result<_>>()?, raw, shape, drawn: size, device: device.clone() })
    }

    pub fn shape(&self) -> ImageShape {
        self.shape
    }

    /// Call this between frames.
    pub fn set_quality(&mut self, session: &xr::Session<xr::Vulkan>, quality: Quality) {
        self.drawn = (self.shape.size.as_vec2() * quality.resolution).ceil().as_uvec2();
        if self.shape.foveated {
            let set = foveate(session, &self.raw, quality.foveation).asking("setting foveation");
            set.unwrap_or_else(|cause| tracing::warn!("{cause}"));
        }
    }

    pub fn acquire(&mut self, frame: &mut Frame) -> Result<()> {
        let _queue = self.device.queue();
        let index = self.raw.acquire_image().asking("acquiring an image")?;
        self.raw.wait_image(xr::Duration::INFINITE).asking("waiting for an image")?;
        frame.borrow_screen(self.images[index as usize].clone(), None);
        frame.narrow_screen(self.drawn);
        Ok(())
    }

    pub fn release(&mut self) -> Result<()> {
        let _queue = self.device.queue();
        self.raw.release_image().asking("releasing an image")
    }

    pub fn layer(&self, layer: u32) -> xr::SwapchainSubImage<'_, xr::Vulkan> {
        let extent = xr::Extent2Di { width: self.drawn.x as i32, height: self.drawn.y as i32 };
        xr::SwapchainSubImage::new()
            .swapchain(&self.raw)
            .image_array_index(layer)
            .image_rect(xr::Rect2Di { extent, ..Default::default() })
    }
}

impl Drop for XrSwapchain {
    fn drop(&mut self) {
        // A lost device fails the wait, but has stopped using everything.
        self.device.wait_idle().ok();
    }
}

fn create(
    session: &xr::Session<xr::Vulkan>,
    shape: ImageShape,
    format: vk::Format,
) -> xr::Result<xr::Swapchain<xr::Vulkan>> {
    let foveation = sys::SwapchainCreateInfoFoveationFB {
        ty: sys::SwapchainCreateInfoFoveationFB::TYPE,
        next: null_mut(),
        flags: sys::SwapchainCreateFoveationFlagsFB::FRAGMENT_DENSITY_MAP,
    };
    let info = sys::SwapchainCreateInfo {
        ty: sys::SwapchainCreateInfo::TYPE,
        next: if shape.foveated { from_ref(&foveation).cast() } else { null() },
        create_flags: xr::SwapchainCreateFlags::EMPTY,
        usage_flags: xr::SwapchainUsageFlags::COLOR_ATTACHMENT | xr::SwapchainUsageFlags::TRANSFER_SRC,
        format: format.as_raw().into(),
        sample_count: 1,
        width: shape.size.x,
        height: shape.size.y,
        face_count: 1,
        array_size: shape.layers,
        mip_count: 1,
    };
    let mut raw = sys::Swapchain::default();
    // SAFETY: `info` and its chain outlive the call, and the new handle gets one owner.
    unsafe {
        succeeded((session.instance().fp().create_swapchain)(session.as_raw(), &info, &mut raw))?;
        Ok(xr::Swapchain::from_raw(session.clone(), raw))
    }
}

fn list_images(
    swapchain: &xr::Swapchain<xr::Vulkan>,
    foveated: bool,
) -> xr::Result<Vec<(vk::Image, Option<vk::Image>)>> {
    let mut count = swapchain.enumerate_images()?.len() as u32;
    let ty = sys::SwapchainImageFoveationVulkanFB::TYPE;
    let mut maps = vec![
        sys::SwapchainImageFoveationVulkanFB { ty, next: null_mut(), image: 0, width: 0, height: 0 };
        count as usize
    ];
    let image = |map| sys::SwapchainImageVulkanKHR {
        ty: sys::SwapchainImageVulkanKHR::TYPE,
        next: if foveated { from_mut::<sys::SwapchainImageFoveationVulkanFB>(map).cast() } else { null_mut() },
        image: 0,
    };
    let mut images: Vec<_> = maps.iter_mut().map(image).collect();
    let list = swapchain.instance().fp().enumerate_swapchain_images;
    // SAFETY: both arrays hold `count` elements of the types that they name, and outlive the call.
    succeeded(unsafe { list(swapchain.as_raw(), count, &mut count, images.as_mut_ptr().cast()) })?;
    let pair = |(image, map): (&sys::SwapchainImageVulkanKHR, &sys::SwapchainImageFoveationVulkanFB)| {
        (vk::Image::from_raw(image.image), foveated.then(|| vk::Image::from_raw(map.image)))
    };
    Ok(images.iter().zip(&maps).map(pair).collect())
}

/// The level is fixed, since a runtime that followed the load too would fight the governor.
fn foveate(
    session: &xr::Session<xr::Vulkan>,
    swapchain: &xr::Swapchain<xr::Vulkan>,
    level: Foveation,
) -> xr::Result<()> {
    let level = xr::FoveationLevelProfile {
        level: match level {
            Foveation::Low => xr::FoveationLevelFB::LOW,
            Foveation::Medium => xr::FoveationLevelFB::MEDIUM,
            Foveation::High => xr::FoveationLevelFB::HIGH,
        },
        vertical_offset: 0.0,
        dynamic: xr::FoveationDynamicFB::DISABLED,
    };
    let profile = session.create_foveation_profile(Some(level))?;
    let state = sys::SwapchainStateFoveationFB {
        ty: sys::SwapchainStateFoveationFB::TYPE,
        next: null_mut(),
        flags: sys::SwapchainStateFoveationFlagsFB::EMPTY,
        profile: profile.as_raw(),
    };
    let functions =
        session.instance().exts().fb_swapchain_update_state.ok_or(sys::Result::ERROR_EXTENSION_NOT_PRESENT)?;
    // SAFETY: `state` begins with the header that the call takes, and outlives it.
    succeeded(unsafe { (functions.update_swapchain)(swapchain.as_raw(), from_ref(&state).cast()) })
}

fn succeeded(code: sys::Result) -> xr::Result<()> {
    if code.into_raw() >= 0 { Ok(()) } else { Err(code) }
}
