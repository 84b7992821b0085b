//! The images that a window shows, made anew whenever they stop fitting it.
#![allow(unsafe_code, reason = "this is the window's side of the Vulkan boundary")]

use std::sync::Arc;

use ash::prelude::VkResult;
use ash::{khr, vk};
use glam::UVec2;
use winit::window::Window;

use super::surface::WindowSurface;
use crate::error::Result;
use crate::gpu::{Device, DeviceImage, Doing, GpuSettings, Semaphores};
use crate::graph::Frame;
use crate::jobs::Jobs;
use crate::plan::ImageShape;

/// More than the frames that can be in flight, so that each is free by its next turn.
const ACQUIRE_SEMAPHORES: usize = 6;
/// A hidden window may never free an image, and the game must go on ticking.
const ACQUIRE_PATIENCE_NS: u64 = 100_000_000;

pub struct WindowSwapchain {
    raw: vk::SwapchainKHR,
    images: Vec<Arc<DeviceImage>>,
    /// The window's size when the images were made. `None` if they must be made again regardless.
    made_for: Option<UVec2>,
    /// One for each image, since only getting an image back proves that its present has finished.
    drawn: Vec<vk::Semaphore>,
    acquired: Vec<vk::Semaphore>,
    lent: Option<u32>,
    /// Vulkan promises only that a window's images can be drawn to.
    is_readable: bool,
    functions: khr::swapchain::Device,
    device: Arc<Device>,
    surface: WindowSurface,
    #[cfg(test)]
    pub failing_acquire: Option<vk::Result>,
}

impl WindowSwapchain {
    pub fn open(window: Arc<Window>, size: UVec2, settings: &GpuSettings, jobs: &Jobs) -> Result<(Self, Frame)> {
        let surface = WindowSurface::new(window, settings)?;
        let device = Device::new(surface.instance.clone(), settings, &surface)?;
        let mut frame = Frame::on(device.clone(), jobs);
        frame.expect_screen(ImageShape::plain(size, surface.format(device.physical)?.1));
        let mut swapchain = Self {
            raw: Default::default(),
            images: Vec::new(),
            made_for: None,
            drawn: Vec::new(),
            acquired: Vec::new(),
            lent: None,
            is_readable: false,
            functions: khr::swapchain::Device::new(&device.instance.raw, &device.raw),
            device,
            surface,
            #[cfg(test)]
            failing_acquire: None,
        };
        add_semaphores(&swapchain.device, &mut swapchain.acquired, ACQUIRE_SEMAPHORES)?;
        Ok((swapchain, frame))
    }

    pub fn window(&self) -> &Window {
        &self.surface.window
    }

    /// Lends the frame the next image. `false` if the window has no area, or no image to give.
    pub fn acquire(&mut self, frame: &mut Frame, window_size: UVec2) -> Result<bool> {
        if window_size.min_element() == 0 || (self.made_for != Some(window_size) && !self.remake(frame, window_size)?) {
            return Ok(false);
        }
        let index = match self.next_image() {
            Err(vk::Result::TIMEOUT | vk::Result::NOT_READY) => return Ok(false),
            other => self.unless_outdated(other).doing("acquiring the window's image")?,
        };
        let Some(index) = index else { return Ok(false) };
        let semaphores = Semaphores { acquired: self.acquired[0], drawn: self.drawn[index as usize] };
        frame.borrow_screen(self.images[index as usize].clone(), Some(semaphores));
        if !self.is_readable {
            frame.forbid_screenshots();
        }
        self.acquired.rotate_left(1);
        self.lent = Some(index);
        Ok(true)
    }

    /// Shows the image that was lent, if one was, and returns whether it was shown. Its frame must have been submitted.
    pub fn present(&mut self) -> Result<bool> {
        let Some(index) = self.lent.take() else { return Ok(false) };
        let drawn = [self.drawn[index as usize]];
        let swapchains = [self.raw];
        let indices = [index];
        let info =
            vk::PresentInfoKHR::default().wait_semaphores(&drawn).swapchains(&swapchains).image_indices(&indices);
        self.window().pre_present_notify();
        // SAFETY: the queue is locked, and the submit left the image ready and will signal the semaphore.
        let shown = unsafe { self.functions.queue_present(*self.device.queue(), &info) };
        Ok(self.unless_outdated(shown.map(|suboptimal| ((), suboptimal))).doing("presenting")?.is_some())
    }

    fn next_image(&mut self) -> VkResult<(u32, bool)> {
        #[cfg(test)]
        self.failing_acquire.take().map_or(Ok(()), Err)?;
        // SAFETY: the semaphore's last wait was in a frame that has finished.
        unsafe { self.functions.acquire_next_image(self.raw, ACQUIRE_PATIENCE_NS, self.acquired[0], vk::Fence::null()) }
    }

    /// Notes a swapchain that no longer fits, which is no error. A merely suboptimal one still works.
    fn unless_outdated<T>(&mut self, outcome: VkResult<(T, bool)>) -> VkResult<Option<T>> {
        let (value, outdated) = match outcome {
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => (None, true),
            other => other.map(|(value, suboptimal)| (Some(value), suboptimal))?,
        };
        self.made_for.take_if(|_| outdated);
        Ok(value)
    }

    fn remake(&mut self, frame: &mut Frame, window_size: UVec2) -> Result<bool> {
        self.device.wait_idle()?;
        frame.let_gpu_catch_up(0)?;
        let offered = self.surface.capabilities(self.device.physical)?;
        let Some(size) = image_size(&offered, window_size) else { return Ok(false) };
        let (format, texels) = self.surface.format(self.device.physical)?;
        let max_images = if offered.max_image_count == 0 { u32::MAX } else { offered.max_image_count };
        // The lowest bit is opaque, where that is offered.
        let alpha = 1 << offered.supported_composite_alpha.as_raw().trailing_zeros();
        let reading = offered.supported_usage_flags & vk::ImageUsageFlags::TRANSFER_SRC;
        self.is_readable = !reading.is_empty();
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(self.surface.raw)
            .min_image_count(offered.min_image_count.max(3).min(max_images))
            .image_format(format.format)
            .image_color_space(format.color_space)
            .image_extent(vk::Extent2D { width: size.x, height: size.y })
            .image_array_layers(1)
            .image_usage(vk::ImageUsageFlags::COLOR_ATTACHMENT | reading)
            .pre_transform(offered.current_transform)
            .composite_alpha(vk::CompositeAlphaFlagsKHR::from_raw(alpha))
            .present_mode(vk::PresentModeKHR::FIFO)
            .clipped(true)
            .old_swapchain(self.raw);
        self.images.clear();
        // SAFETY: the GPU is idle, so the old images are free. The new ones last until it is idle again.
        unsafe {
            let new = self.functions.create_swapchain(&info, None).doing("creating the swapchain")?;
            self.functions.destroy_swapchain(std::mem::replace(&mut self.raw, new), None);
            for image in self.functions.get_swapchain_images(new).doing("listing the swapchain's images")? {
                self.images.push(DeviceImage::lent(&self.device, image, None, ImageShape::plain(size, texels))?);
            }
        }
        add_semaphores(&self.device, &mut self.drawn, self.images.len())?;
        self.made_for = Some(window_size);
        Ok(true)
    }
}

impl Drop for WindowSwapchain {
    fn drop(&mut self) {
        // A lost device fails the wait, but has stopped using everything.
        self.device.wait_idle().ok();
        self.images.clear();
        // SAFETY: the GPU is idle.
        unsafe {
            self.functions.destroy_swapchain(self.raw, None);
            for &semaphore in self.drawn.iter().chain(&self.acquired) {
                self.device.raw.destroy_semaphore(semaphore, None);
            }
        }
    }
}

/// Returns the size for the images, or `None` for a minimised window. Some systems dictate the size, and others leave
/// it to the window.
pub(super) fn image_size(offered: &vk::SurfaceCapabilitiesKHR, window_size: UVec2) -> Option<UVec2> {
    let [current, min, max] = [offered.current_extent, offered.min_image_extent, offered.max_image_extent]
        .map(|extent| UVec2::new(extent.width, extent.height));
    Some(if current.x == u32::MAX { window_size.max(min).min(max) } else { current })
        .filter(|size| size.min_element() > 0)
}

fn add_semaphores(device: &Device, semaphores: &mut Vec<vk::Semaphore>, count: usize) -> Result<()> {
    while semaphores.len() < count {
        // SAFETY: plain creation.
        semaphores
            .push(unsafe { device.raw.create_semaphore(&Default::default(), None) }.doing("creating a semaphore")?);
    }
    Ok(())
}
