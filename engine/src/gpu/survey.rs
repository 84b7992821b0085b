//! What a physical device offers, and opening it with what is wanted of that.

use std::ffi::{CStr, FromBytesUntilNulError};

use ash::{ext, khr, vk};

use super::choice::{Candidate, DeviceKind};
use super::{Doing, GpuSettings, Hook, Instance};
use crate::error::Result;

/// Everything that Firn uses beyond Vulkan 1.1's guarantees. It runs with none of them.
#[derive(Clone, Copy, Default)]
pub struct Features {
    pub half_precision: bool,
    pub density_maps: bool,
    pub statistics: bool,
    pub optimised_shaders: bool,
    pub unchecked_buffers: bool,
    /// The memory types that a tiler never fills, as a mask.
    pub lazy_memory: u32,
    /// Zero if the queue has no clock.
    pub timestamp_bits: u32,
}

pub(super) struct DeviceSurvey {
    pub physical: vk::PhysicalDevice,
    pub properties: vk::PhysicalDeviceProperties,
    memory: vk::PhysicalDeviceMemoryProperties,
    queue_families: Vec<vk::QueueFamilyProperties>,
    extensions: Vec<vk::ExtensionProperties>,
}

impl DeviceSurvey {
    pub fn of(instance: &Instance, physical: vk::PhysicalDevice) -> Self {
        // SAFETY: queries of a device that this instance listed.
        unsafe {
            Self {
                physical,
                properties: instance.raw.get_physical_device_properties(physical),
                memory: instance.raw.get_physical_device_memory_properties(physical),
                queue_families: instance.raw.get_physical_device_queue_family_properties(physical),
                extensions: instance.raw.enumerate_device_extension_properties(physical).unwrap_or_default(),
            }
        }
    }

    fn offers(&self, name: &CStr) -> bool {
        self.extensions.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
    }

    #[cfg(feature = "xr")]
    pub fn extension_names(&self) -> Vec<String> {
        self.extensions.iter().map(|extension| text(extension.extension_name_as_c_str())).collect()
    }

    /// Describes the driver. The device must be a usable candidate.
    pub fn driver(&self, instance: &Instance) -> String {
        let mut driver = vk::PhysicalDeviceDriverProperties::default();
        if self.offers(khr::driver_properties::NAME) {
            let mut all = vk::PhysicalDeviceProperties2::default().push_next(&mut driver);
            // SAFETY: a query of a Vulkan 1.1 device, about an extension that it has.
            unsafe { instance.raw.get_physical_device_properties2(self.physical, &mut all) };
        }
        let vk::PhysicalDeviceProperties { api_version, driver_version, .. } = self.properties;
        let [major, minor] = [vk::api_version_major(api_version), vk::api_version_minor(api_version)];
        let [name, details] = [driver.driver_name_as_c_str(), driver.driver_info_as_c_str()].map(text);
        format!("{name} {details} ({driver_version:#x}), Vulkan {major}.{minor}").trim().to_owned()
    }

    pub fn candidate(&self, hook: &dyn Hook) -> Candidate {
        let draws_and_computes = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
        let queue_family = if self.properties.api_version < vk::API_VERSION_1_1 {
            Err("Vulkan 1.1")
        } else {
            (0..)
                .zip(&self.queue_families)
                .filter(|_| hook.device_extensions().iter().all(|name| self.offers(name)))
                .find(|&(index, family)| {
                    family.queue_flags.contains(draws_and_computes) && hook.accepts(self.physical, index)
                })
                .map(|(index, _)| index)
                .ok_or("a queue that can draw to this display")
        };
        let heaps = self.memory.memory_heaps_as_slice().iter();
        Candidate {
            name: text(self.properties.device_name_as_c_str()),
            kind: match self.properties.device_type {
                vk::PhysicalDeviceType::DISCRETE_GPU => DeviceKind::Discrete,
                vk::PhysicalDeviceType::INTEGRATED_GPU => DeviceKind::Integrated,
                vk::PhysicalDeviceType::CPU => DeviceKind::Software,
                _ => DeviceKind::Other,
            },
            memory_bytes: heaps
                .filter(|heap| heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL))
                .map(|heap| heap.size)
                .sum(),
            queue_family,
        }
    }

    /// Returns the features that the device has and the settings want. It must be a usable candidate.
    pub fn features(
        &self,
        instance: &Instance,
        queue_family: u32,
        settings: &GpuSettings,
        hook: &dyn Hook,
    ) -> Features {
        let GpuSettings { optimised_shaders, unchecked_buffers, .. } = *settings;
        let baseline = Features { optimised_shaders, unchecked_buffers, ..Features::default() };
        if settings.baseline {
            return baseline;
        }
        let float16: vk::PhysicalDeviceShaderFloat16Int8Features = self.ask(instance, khr::shader_float16_int8::NAME);
        let maps: vk::PhysicalDeviceFragmentDensityMapFeaturesEXT = self.ask(instance, ext::fragment_density_map::NAME);
        let executables: vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR =
            self.ask(instance, khr::pipeline_executable_properties::NAME);
        let has_maps = maps.fragment_density_map & maps.fragment_density_map_non_subsampled_images == vk::TRUE;
        let is_lazy = |kind: &vk::MemoryType| kind.property_flags.contains(vk::MemoryPropertyFlags::LAZILY_ALLOCATED);
        let kinds = self.memory.memory_types_as_slice().iter().enumerate();
        // Software Vulkan emulates halves, which is slower, so it takes them only in order to check them.
        let is_emulated = self.properties.device_type == vk::PhysicalDeviceType::CPU;
        let wants_halves = !settings.full_precision && (settings.validation || !is_emulated);
        Features {
            half_precision: float16.shader_float16 == vk::TRUE && wants_halves,
            density_maps: has_maps && hook.wants_density_maps() && !settings.no_foveation,
            statistics: executables.pipeline_executable_info == vk::TRUE && settings.shader_statistics,
            lazy_memory: kinds.map(|(index, kind)| u32::from(is_lazy(kind)) << index).sum(),
            timestamp_bits: self.queue_families[queue_family as usize].timestamp_valid_bits,
            ..baseline
        }
    }

    /// Queries an extension's features. They are all false if the device lacks it.
    fn ask<T: Default + vk::ExtendsPhysicalDeviceFeatures2>(&self, instance: &Instance, extension: &CStr) -> T {
        let mut answer = T::default();
        if self.offers(extension) {
            let mut all = vk::PhysicalDeviceFeatures2::default().push_next(&mut answer);
            // SAFETY: a query of a Vulkan 1.1 device, about an extension that it has.
            unsafe { instance.raw.get_physical_device_features2(self.physical, &mut all) };
        }
        answer
    }

    pub fn open(
        &self,
        instance: &Instance,
        queue_family: u32,
        using: Features,
        hook: &dyn Hook,
    ) -> Result<ash::Device> {
        let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(queue_family).queue_priorities(&[1.0])];
        // Users' shaders run through a safe API, so a stray index must not reach other memory.
        let features = vk::PhysicalDeviceFeatures::default().robust_buffer_access(!using.unchecked_buffers);
        let mut multiview = vk::PhysicalDeviceMultiviewFeatures::default().multiview(true);
        let mut float16 = vk::PhysicalDeviceShaderFloat16Int8Features::default().shader_float16(true);
        let mut maps = vk::PhysicalDeviceFragmentDensityMapFeaturesEXT::default()
            .fragment_density_map(true)
            .fragment_density_map_non_subsampled_images(true);
        let mut executables =
            vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default().pipeline_executable_info(true);
        // A driver that lacks parts of Vulkan also turns off those that it has, unless they are asked for.
        let mut portability: vk::PhysicalDevicePortabilitySubsetFeaturesKHR =
            self.ask(instance, khr::portability_subset::NAME);
        let optional: [(bool, &CStr, &mut dyn vk::ExtendsDeviceCreateInfo); 4] = [
            (self.offers(khr::portability_subset::NAME), khr::portability_subset::NAME, &mut portability),
            (using.half_precision, khr::shader_float16_int8::NAME, &mut float16),
            (using.density_maps, ext::fragment_density_map::NAME, &mut maps),
            (using.statistics, khr::pipeline_executable_properties::NAME, &mut executables),
        ];

        let mut extensions = hook.device_extensions();
        let mut info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_features(&features)
            .push_next(&mut multiview);
        for (_, extension, feature) in optional.into_iter().filter(|option| option.0) {
            extensions.push(extension);
            info = info.push_next(feature);
        }
        let extensions: Vec<_> = extensions.into_iter().map(CStr::as_ptr).collect();
        // SAFETY: Vulkan 1.1 guarantees the first two features, and the rest were seen to be offered.
        unsafe { hook.create_device(&instance.raw, self.physical, &info.enabled_extension_names(&extensions)) }
            .doing("opening the device")
    }
}

fn text(name: Result<&CStr, FromBytesUntilNulError>) -> String {
    name.unwrap_or_default().to_string_lossy().into_owned()
}
