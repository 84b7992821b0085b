//! Vulkan, wrapped just enough that the frame graph needs no `unsafe`.
//!
//! Every object owns its handle and keeps its device alive, and [`Commands`] holds on to whatever
//! it records until its fence has signalled. So nothing is destroyed while the GPU uses it.
#![allow(unsafe_code, reason = "this is the Vulkan boundary")]

mod buffer;
mod cache;
mod choice;
mod commands;
mod descriptors;
mod device;
mod flags;
mod framebuffer;
mod image;
mod instance;
mod loader;
mod memory;
mod pipeline;
mod record;
mod render_pass;
mod statistics;
mod survey;
mod validation_turn;

use std::env;
use std::ffi::CStr;
use std::path::PathBuf;

use ash::prelude::VkResult;
use ash::vk;
pub use buffer::{BufferSpan, CopyRegion, DeviceBuffer, MAPPED_ALIGNMENT};
pub use commands::{Commands, Semaphores};
pub use descriptors::Bound;
pub use device::{Device, Filter};
pub use flags::texel_bytes;
pub use image::DeviceImage;
pub use instance::Instance;
pub use memory::Location;
pub use pipeline::Pipeline;
pub use record::{DrawCall, TargetAttachment, Transition};
pub use render_pass::TargetLayout;
pub use statistics::Executable;
pub use survey::Features;

use crate::error::{Error, Result};

/// Which device to use, and how. The defaults come from the environment.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GpuSettings {
    /// A device's index, or part of its name. `None` picks the best. Default: `FIRN_GPU`.
    pub device: Option<String>,
    /// Use the 32-bit shaders even where half precision is offered. Default: `FIRN_FULL_PRECISION=1`.
    pub full_precision: bool,
    /// Run Vulkan's validation and synchronisation validation. Any message makes the next submit
    /// fail, or panics if the device is closing. Default: `FIRN_VALIDATE=1`.
    pub validation: bool,
    /// Use nothing that Vulkan 1.1 leaves optional: half precision, foveation, lazily allocated
    /// memory or timestamps. Default: `FIRN_BASELINE=1`.
    pub baseline: bool,
    /// Give the driver optimised SPIR-V, for one that fails on the plain kind. Default: `FIRN_OPTIMISED_SHADERS=1`.
    pub optimised_shaders: bool,
    /// Leave out foveation alone.
    pub(crate) no_foveation: bool,
    /// Leave out the checks that keep a shader's stray index inside its buffer.
    pub(crate) unchecked_buffers: bool,
    #[doc(hidden)]
    pub shader_statistics: bool,
    pub(crate) pipeline_cache: Option<PathBuf>,
}

impl Default for GpuSettings {
    fn default() -> Self {
        let is_on = |name| env::var(name).is_ok_and(|value| value == "1");
        Self {
            device: env::var("FIRN_GPU").ok().filter(|name| !name.is_empty()),
            full_precision: is_on("FIRN_FULL_PRECISION"),
            validation: is_on("FIRN_VALIDATE"),
            baseline: is_on("FIRN_BASELINE"),
            optimised_shaders: is_on("FIRN_OPTIMISED_SHADERS"),
            no_foveation: false,
            unchecked_buffers: false,
            shader_statistics: false,
            pipeline_cache: None,
        }
    }
}

/// What an open device is and offers.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GpuInfo {
    /// The device's name, as the driver gives it.
    pub name: String,
    /// The driver's name and version, and the version of Vulkan that it offers.
    pub driver: String,
    /// It is the CPU, so expect a few frames a second.
    pub software: bool,
    /// The half-precision shaders are in use.
    pub half_precision: bool,
}

/// A platform's say in opening the device. A window adds extensions and needs a queue that can
/// present; an OpenXR runtime creates the instance and device itself, and names the GPU.
pub trait Hook {
    fn instance_extensions(&self) -> Vec<&'static CStr> {
        Vec::new()
    }

    fn device_extensions(&self) -> Vec<&'static CStr> {
        Vec::new()
    }

    /// They are turned on only if the device has them.
    fn wants_density_maps(&self) -> bool {
        false
    }

    fn accepts(&self, _physical: vk::PhysicalDevice, _queue_family: u32) -> bool {
        true
    }

    /// # Safety
    /// `info` must be valid for `vkCreateInstance`.
    unsafe fn create_instance(&self, entry: &ash::Entry, info: &vk::InstanceCreateInfo) -> VkResult<ash::Instance> {
        // SAFETY: the caller's promise.
        unsafe { entry.create_instance(info, None) }
    }

    /// # Safety
    /// `physical` must be of `instance`, and `info` valid for `vkCreateDevice`.
    unsafe fn create_device(
        &self,
        instance: &ash::Instance,
        physical: vk::PhysicalDevice,
        info: &vk::DeviceCreateInfo,
    ) -> VkResult<ash::Device> {
        // SAFETY: the caller's promise.
        unsafe { instance.create_device(physical, info, None) }
    }
}

/// Asks for nothing.
pub struct Headless;

impl Hook for Headless {}

/// Turns Vulkan's result code into an error that says what was being done.
pub trait Doing<T> {
    fn doing(self, action: &str) -> Result<T>;
}

impl<T> Doing<T> for VkResult<T> {
    fn doing(self, action: &str) -> Result<T> {
        self.map_err(|code| match code {
            vk::Result::ERROR_DEVICE_LOST => Error::DeviceLost,
            vk::Result::ERROR_OUT_OF_DEVICE_MEMORY | vk::Result::ERROR_OUT_OF_HOST_MEMORY => {
                Error::OutOfMemory(action.to_owned())
            }
            other => Error::Vulkan(format!("{action} failed with {other:?}")),
        })
    }
}
