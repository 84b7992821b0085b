//! A window as Vulkan sees it, and its say in which device is opened.
#![allow(unsafe_code, reason = "surfaces are made from raw window handles")]

use std::ffi::CStr;
use std::sync::Arc;

use ash::{khr, vk};
use firn_shaders::interface::TexelFormat;
use winit::raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use winit::window::Window;

use crate::error::{Error, Result};
use crate::gpu::{Doing, GpuSettings, Hook, Instance};

pub struct WindowSurface {
    pub raw: vk::SurfaceKHR,
    pub instance: Arc<Instance>,
    pub window: Arc<Window>,
    functions: khr::surface::Instance,
}

struct DisplayExtensions(Vec<&'static CStr>);

impl Hook for DisplayExtensions {
    fn instance_extensions(&self) -> Vec<&'static CStr> {
        self.0.clone()
    }
}

impl WindowSurface {
    pub fn new(window: Arc<Window>, settings: &GpuSettings) -> Result<Self> {
        let unavailable = |cause: winit::raw_window_handle::HandleError| Error::Window(cause.to_string());
        let display = window.display_handle().map_err(unavailable)?.as_raw();
        let handle = window.window_handle().map_err(unavailable)?.as_raw();
        let names = ash_window::enumerate_required_extensions(display).doing("finding the display's extensions")?;
        // SAFETY: ash-window lists static C strings.
        let names = names.iter().map(|&name| unsafe { CStr::from_ptr(name) }).collect();
        let instance = Instance::new(settings, &DisplayExtensions(names))?;
        // SAFETY: the surface holds the window, so the handles outlive it.
        let raw = unsafe { ash_window::create_surface(&instance.entry, &instance.raw, display, handle, None) };
        let functions = khr::surface::Instance::new(&instance.entry, &instance.raw);
        Ok(Self { raw: raw.doing("creating the window's surface")?, instance, window, functions })
    }

    pub fn capabilities(&self, physical: vk::PhysicalDevice) -> Result<vk::SurfaceCapabilitiesKHR> {
        // SAFETY: a query of a live surface, on a device that `accepts` passed.
        unsafe { self.functions.get_physical_device_surface_capabilities(physical, self.raw) }
            .doing("measuring the window")
    }

    /// Always sRGB, so that gamma is applied once, by the hardware.
    pub fn format(&self, physical: vk::PhysicalDevice) -> Result<(vk::SurfaceFormatKHR, TexelFormat)> {
        // SAFETY: as above.
        let offered = unsafe { self.functions.get_physical_device_surface_formats(physical, self.raw) };
        let srgb = offered.doing("listing the window's formats")?.into_iter().find_map(|offer| match offer.format {
            _ if offer.color_space != vk::ColorSpaceKHR::SRGB_NONLINEAR => None,
            vk::Format::B8G8R8A8_SRGB => Some((offer, TexelFormat::Sbgra8)),
            vk::Format::R8G8B8A8_SRGB => Some((offer, TexelFormat::Srgba8)),
            _ => None,
        });
        srgb.ok_or_else(|| Error::Window("the display offers no 8-bit sRGB format".into()))
    }
}

impl Hook for WindowSurface {
    fn device_extensions(&self) -> Vec<&'static CStr> {
        vec![khr::swapchain::NAME]
    }

    fn accepts(&self, physical: vk::PhysicalDevice, queue_family: u32) -> bool {
        // SAFETY: the device and the family were listed by this surface's instance.
        unsafe { self.functions.get_physical_device_surface_support(physical, queue_family, self.raw) }.unwrap_or(false)
    }
}

impl Drop for WindowSurface {
    fn drop(&mut self) {
        // SAFETY: its owner has destroyed the swapchain.
        unsafe { self.functions.destroy_surface(self.raw, None) };
    }
}
