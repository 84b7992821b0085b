//! Finding an OpenXR runtime, and letting it open Vulkan.
#![allow(unsafe_code, reason = "OpenXR takes Vulkan's objects as raw handles")]

use std::cell::Cell;
use std::sync::Arc;

use ash::prelude::VkResult;
use ash::vk::{self, Handle};
use openxr as xr;

use super::start_log::Hardware;
use super::{Asking, lacking};
use crate::error::{Error, Result};
use crate::gpu::{Device, GpuSettings, Hook, Instance};

const LOADER: &str = if cfg!(target_os = "linux") {
    // Without its development package, Linux has it only under this name.
    "libopenxr_loader.so.1"
} else if cfg!(target_os = "macos") {
    "libopenxr_loader.dylib"
} else if cfg!(windows) {
    "openxr_loader.dll"
} else {
    "libopenxr_loader.so"
};

pub type XrSession = (xr::Session<xr::Vulkan>, xr::FrameWaiter, xr::FrameStream<xr::Vulkan>);

pub struct Runtime {
    pub instance: xr::Instance,
    pub system: xr::SystemId,
    offered: xr::ExtensionSet,
    /// Known once Vulkan's instance is made.
    vulkan: Cell<Option<(xr::sys::platform::VkGetInstanceProcAddr, vk::PhysicalDevice)>>,
}

impl Runtime {
    pub fn find(name: &str) -> Result<Self> {
        #[cfg(target_os = "android")]
        let host = &crate::platform::android::openxr_host()?;
        #[cfg(not(target_os = "android"))]
        let host = &();
        // SAFETY: the system's OpenXR loader is trusted.
        let entry = unsafe { xr::Entry::load_from(LOADER.as_ref(), host) }.map_err(|cause| match cause {
            xr::EntryError::Xr(code) => Error::Headset(format!("starting the loader failed: {code}")),
            _ if cfg!(windows) => Error::Headset(format!("OpenXR's loader, {LOADER}, is not beside the program")),
            _ => Error::Headset(format!("OpenXR's loader, {LOADER}, is not installed")),
        })?;
        let offered = entry.enumerate_extensions().asking("finding a runtime")?;
        if !offered.khr_vulkan_enable2 {
            return Err(Error::Headset("the runtime does not offer Vulkan".into()));
        }
        let mut wanted = xr::ExtensionSet::default();
        wanted.khr_vulkan_enable2 = true;
        wanted.ext_local_floor = offered.ext_local_floor;
        wanted.fb_display_refresh_rate = offered.fb_display_refresh_rate;
        wanted.ext_user_presence = offered.ext_user_presence;
        wanted.ext_performance_settings = offered.ext_performance_settings;
        wanted.fb_color_space = offered.fb_color_space;
        #[cfg(target_os = "android")]
        {
            wanted.khr_android_create_instance = true;
            wanted.khr_android_thread_settings = offered.khr_android_thread_settings;
        }
        let foveates = offered.fb_foveation
            && offered.fb_foveation_configuration
            && offered.fb_foveation_vulkan
            && offered.fb_swapchain_update_state;
        wanted.fb_foveation = foveates;
        wanted.fb_foveation_configuration = foveates;
        wanted.fb_foveation_vulkan = foveates;
        wanted.fb_swapchain_update_state = foveates;

        let about = xr::ApplicationInfo { application_name: name, engine_name: "Firn", ..Default::default() };
        let instance = entry.create_instance(&about, &wanted, &[], host).asking("starting the runtime")?;
        let system = instance.system(xr::FormFactor::HEAD_MOUNTED_DISPLAY).asking("finding a headset")?;
        Ok(Self { instance, system, offered, vulkan: Cell::new(None) })
    }

    pub fn open_device(&self, settings: &GpuSettings) -> Result<Arc<Device>> {
        let needs =
            self.instance.graphics_requirements::<xr::Vulkan>(self.system).asking("asking what Vulkan it needs")?;
        let oldest = needs.min_api_version_supported;
        // The patch number says nothing about what works.
        if (oldest.major(), oldest.minor()) > (1, 1) {
            return Err(Error::Headset(format!("the runtime needs Vulkan {oldest}")));
        }
        Device::new(Instance::new(settings, self)?, settings, self)
    }

    pub fn start_session(&self, device: &Device) -> Result<XrSession> {
        let info = xr::vulkan::SessionCreateInfo {
            instance: device.instance.raw.handle().as_raw() as _,
            physical_device: device.physical.as_raw() as _,
            device: device.raw.handle().as_raw() as _,
            queue_family_index: device.queue_family,
            queue_index: 0,
        };
        // SAFETY: the runtime made these objects, and the headset keeps the device until the session has gone.
        unsafe { self.instance.create_session(self.system, &info) }.asking("starting a session")
    }

    /// Returns whether this headset can tell that it is on a head. Its runtime may offer the extension regardless.
    pub fn senses_wearer(&self) -> bool {
        let mut presence = xr::sys::SystemUserPresencePropertiesEXT {
            ty: xr::sys::SystemUserPresencePropertiesEXT::TYPE,
            next: std::ptr::null_mut(),
            supports_user_presence: false.into(),
        };
        if self.offered.ext_user_presence {
            let mut all = xr::sys::SystemProperties::out(std::ptr::from_mut(&mut presence).cast());
            // SAFETY: the extension is on, and both structures outlive the call. A failure leaves the answer false.
            unsafe {
                (self.instance.fp().get_system_properties)(self.instance.as_raw(), self.system, all.as_mut_ptr())
            };
        }
        presence.supports_user_presence.into()
    }

    /// Describes the headset and its runtime. It leaves the GPU's part empty.
    pub fn hardware(&self) -> Hardware {
        let runtime =
            self.instance.properties().map(|about| format!("{} {}", about.runtime_name, about.runtime_version));
        let name = |bytes: &&[u8]| String::from_utf8_lossy(bytes).trim_end_matches('\0').to_owned();
        let wanted = [
            (self.senses_wearer(), "no sensor for a wearer"),
            (self.offered.fb_display_refresh_rate, "no choice of refresh rate, so the runtime's own"),
            (self.offered.fb_color_space, "no choice of colour space, so the runtime's own"),
            (self.offered.ext_performance_settings, "no choice of performance level, so the runtime's own"),
        ];
        Hardware {
            headset: self.instance.system_properties(self.system).map(|about| about.system_name).unwrap_or_default(),
            runtime: runtime.unwrap_or_default(),
            openxr_extensions: self.offered.names().iter().map(name).collect(),
            fallbacks: lacking(&wanted),
            ..Hardware::default()
        }
    }

    /// Asks for what a game can do without.
    pub fn tune(&self, session: &xr::Session<xr::Vulkan>, hertz: f32) -> Result<()> {
        #[cfg(target_os = "android")]
        crate::platform::android::claim_frame_thread(session);
        if let Some(colours) = self.instance.exts().fb_color_space {
            // These are sRGB's primaries. A Quest otherwise assumes wider ones, which oversaturates.
            // SAFETY: the session is live. A runtime that refuses keeps its own.
            unsafe { (colours.set_color_space)(session.as_raw(), xr::sys::ColorSpaceFB::REC709) };
        }
        if let Some(settings) = self.instance.exts().ext_performance_settings {
            for domain in [xr::PerfSettingsDomainEXT::CPU, xr::PerfSettingsDomainEXT::GPU] {
                // This is the most that a headset can keep up all day.
                let level = xr::PerfSettingsLevelEXT::SUSTAINED_HIGH;
                // SAFETY: the session is live. A runtime that refuses keeps its own.
                unsafe { (settings.perf_settings_set_performance_level)(session.as_raw(), domain, level) };
            }
        }
        if self.instance.exts().fb_display_refresh_rate.is_some() {
            let rates = session.enumerate_display_refresh_rates().asking("listing refresh rates")?;
            if let Some(nearest) = rates.into_iter().min_by(|a, b| (a - hertz).abs().total_cmp(&(b - hertz).abs())) {
                session.request_display_refresh_rate(nearest).asking("setting the refresh rate")?;
            }
        }
        Ok(())
    }
}

impl Hook for Runtime {
    fn wants_density_maps(&self) -> bool {
        self.instance.exts().fb_foveation.is_some()
    }

    fn accepts(&self, physical: vk::PhysicalDevice, _: u32) -> bool {
        self.vulkan.get().is_some_and(|(_, wanted)| wanted == physical)
    }

    unsafe fn create_instance(&self, entry: &ash::Entry, info: &vk::InstanceCreateInfo) -> VkResult<ash::Instance> {
        type Ours = unsafe extern "system" fn(vk::Instance, *const std::ffi::c_char) -> vk::PFN_vkVoidFunction;
        // SAFETY: both crates spell the same C function, and `info` is the caller's promise.
        unsafe {
            let find = std::mem::transmute::<Ours, xr::sys::platform::VkGetInstanceProcAddr>(
                entry.static_fn().get_instance_proc_addr,
            );
            let raw = made(self.instance.create_vulkan_instance(self.system, find, std::ptr::from_ref(info).cast()))?;
            let physical = self.instance.vulkan_graphics_device(self.system, raw).unwrap_or(std::ptr::null());
            self.vulkan.set(Some((find, vk::PhysicalDevice::from_raw(physical as u64))));
            Ok(ash::Instance::load(entry.static_fn(), vk::Instance::from_raw(raw as u64)))
        }
    }

    unsafe fn create_device(
        &self,
        instance: &ash::Instance,
        physical: vk::PhysicalDevice,
        info: &vk::DeviceCreateInfo,
    ) -> VkResult<ash::Device> {
        let (find, _) = self.vulkan.get().ok_or(vk::Result::ERROR_INITIALIZATION_FAILED)?;
        // SAFETY: the caller's promise, for the device that the runtime named.
        unsafe {
            let raw = made(self.instance.create_vulkan_device(
                self.system,
                find,
                physical.as_raw() as _,
                std::ptr::from_ref(info).cast(),
            ))?;
            Ok(ash::Device::load(instance.fp_v1_0(), vk::Device::from_raw(raw as u64)))
        }
    }
}

/// Unwraps the outcome of a call in which either OpenXR or Vulkan may have failed.
fn made<T>(outcome: xr::Result<Result<T, i32>>) -> VkResult<T> {
    outcome.map_err(|_| vk::Result::ERROR_INITIALIZATION_FAILED)?.map_err(vk::Result::from_raw)
}
