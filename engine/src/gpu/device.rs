//! The logical device, its one queue, and the objects that last as long as it does.

use std::ffi::{CStr, CString};
use std::mem::ManuallyDrop;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ash::{ext, khr, vk};
use gpu_allocator::AllocationSizes;
use gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc};
use rustc_hash::FxHashMap;

use super::choice::{Candidate, Kind, choose};
use super::instance::no_driver;
use super::render_pass::RenderPassKey;
use super::{Doing, GpuInfo, GpuSettings, Hook, Instance};
use crate::error::{Error, Result};

/// Small blocks, since a headset has little memory to leave idle.
const DEVICE_BLOCK_BYTES: u64 = 32 << 20;
const HOST_BLOCK_BYTES: u64 = 16 << 20;

/// How a sampler reads an image.
#[derive(Clone, Copy, Debug)]
pub enum Filter {
    Nearest,
    Clamped,
    Tiling,
    Compare,
}

pub struct Device {
    pub raw: ash::Device,
    pub physical: vk::PhysicalDevice,
    pub info: GpuInfo,
    pub limits: vk::PhysicalDeviceLimits,
    pub queue_family: u32,
    /// Fragment density maps are turned on.
    pub density_maps: bool,
    /// Zero if the queue has no clock.
    pub(super) timestamp_bits: u32,
    pub(super) samplers: [vk::Sampler; 4],
    pub(super) render_passes: Mutex<FxHashMap<RenderPassKey, vk::RenderPass>>,
    pub(super) allocator: ManuallyDrop<Mutex<Allocator>>,
    queue: Mutex<vk::Queue>,
    names: Option<ext::debug_utils::Device>,
    pub instance: Arc<Instance>,
}

impl Device {
    pub fn new(instance: Arc<Instance>, settings: &GpuSettings, hook: &dyn Hook) -> Result<Arc<Self>> {
        // SAFETY: a query of a live instance.
        let physicals = unsafe { instance.raw.enumerate_physical_devices() }.unwrap_or_default();
        if physicals.is_empty() {
            return Err(no_driver("none has a device"));
        }
        let surveys: Vec<_> = physicals.iter().map(|&physical| Survey::of(&instance, physical)).collect();
        let candidates: Vec<_> = surveys.iter().map(|survey| survey.candidate(hook)).collect();
        let (chosen, queue_family) = choose(&candidates, settings.device.as_deref())?;
        let (survey, candidate) = (&surveys[chosen], &candidates[chosen]);

        let half_precision = survey.float16 && !settings.full_precision;
        let raw = survey.open(&instance, queue_family, half_precision, hook)?;
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.raw.clone(),
            device: raw.clone(),
            physical_device: survey.physical,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: AllocationSizes::new(DEVICE_BLOCK_BYTES, HOST_BLOCK_BYTES),
        });
        let mut device = Self {
            physical: survey.physical,
            info: GpuInfo { name: candidate.name.clone(), software: candidate.kind == Kind::Software, half_precision },
            limits: survey.properties.limits,
            queue_family,
            density_maps: survey.density_maps && hook.wants_density_maps(),
            timestamp_bits: survey.queue_families[queue_family as usize].timestamp_valid_bits,
            samplers: Default::default(),
            render_passes: Mutex::default(),
            allocator: ManuallyDrop::new(Mutex::new(allocator.map_err(|cause| Error::Vulkan(cause.to_string()))?)),
            // SAFETY: the device was opened with one queue of this family.
            queue: Mutex::new(unsafe { raw.get_device_queue(queue_family, 0) }),
            names: instance.debug_utils.then(|| ext::debug_utils::Device::new(&instance.raw, &raw)),
            raw,
            instance,
        };
        for filter in [Filter::Nearest, Filter::Clamped, Filter::Tiling, Filter::Compare] {
            device.samplers[filter as usize] = device.create_sampler(filter)?;
        }
        Ok(Arc::new(device))
    }

    /// Vulkan lets one thread at a time use a queue.
    pub fn queue(&self) -> MutexGuard<'_, vk::Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn wait_idle(&self) -> Result<()> {
        // SAFETY: the queue is locked.
        unsafe { self.raw.queue_wait_idle(*self.queue()) }.doing("waiting for the GPU")
    }

    /// Shows in validation messages and graphics debuggers.
    pub(super) fn name(&self, object: impl vk::Handle, name: &str) {
        if let (Some(names), Ok(name)) = (&self.names, CString::new(name)) {
            let info = vk::DebugUtilsObjectNameInfoEXT::default().object_handle(object).object_name(&name);
            // SAFETY: callers name objects that they have just made on this device.
            unsafe { names.set_debug_utils_object_name(&info) }.ok();
        }
    }

    fn create_sampler(&self, filter: Filter) -> Result<vk::Sampler> {
        let blend = if matches!(filter, Filter::Nearest) { vk::Filter::NEAREST } else { vk::Filter::LINEAR };
        let (edge, mips) = match filter {
            Filter::Tiling => (vk::SamplerAddressMode::REPEAT, vk::SamplerMipmapMode::LINEAR),
            _ => (vk::SamplerAddressMode::CLAMP_TO_EDGE, vk::SamplerMipmapMode::NEAREST),
        };
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(blend)
            .min_filter(blend)
            .mipmap_mode(mips)
            .address_mode_u(edge)
            .address_mode_v(edge)
            .compare_enable(matches!(filter, Filter::Compare))
            .compare_op(vk::CompareOp::GREATER_OR_EQUAL)
            .max_lod(vk::LOD_CLAMP_NONE);
        // SAFETY: `info` uses no optional feature.
        unsafe { self.raw.create_sampler(&info, None) }.doing("creating a sampler")
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        let render_passes = self.render_passes.get_mut().unwrap_or_else(PoisonError::into_inner);
        // SAFETY: every other object holds an `Arc` of the device, so has gone, and its work with it.
        unsafe {
            render_passes.values().for_each(|&pass| self.raw.destroy_render_pass(pass, None));
            self.samplers.iter().for_each(|&sampler| self.raw.destroy_sampler(sampler, None));
            ManuallyDrop::drop(&mut self.allocator);
            self.raw.destroy_device(None);
        }
        if let (Err(unheard), false) = (self.instance.check(), std::thread::panicking()) {
            panic!("{unheard}");
        }
    }
}

/// What a physical device reports.
struct Survey {
    physical: vk::PhysicalDevice,
    properties: vk::PhysicalDeviceProperties,
    memory: vk::PhysicalDeviceMemoryProperties,
    queue_families: Vec<vk::QueueFamilyProperties>,
    extensions: Vec<vk::ExtensionProperties>,
    float16: bool,
    density_maps: bool,
}

impl Survey {
    fn of(instance: &Instance, physical: vk::PhysicalDevice) -> Self {
        // SAFETY: queries of a device that this instance listed. Each extension is checked first.
        unsafe {
            let mut survey = Self {
                physical,
                properties: instance.raw.get_physical_device_properties(physical),
                memory: instance.raw.get_physical_device_memory_properties(physical),
                queue_families: instance.raw.get_physical_device_queue_family_properties(physical),
                extensions: instance.raw.enumerate_device_extension_properties(physical).unwrap_or_default(),
                float16: false,
                density_maps: false,
            };
            if survey.properties.api_version >= vk::API_VERSION_1_1 && survey.offers(khr::shader_float16_int8::NAME) {
                let mut float16 = vk::PhysicalDeviceShaderFloat16Int8Features::default();
                let mut features = vk::PhysicalDeviceFeatures2::default().push_next(&mut float16);
                instance.raw.get_physical_device_features2(physical, &mut features);
                survey.float16 = float16.shader_float16 == vk::TRUE;
            }
            if survey.properties.api_version >= vk::API_VERSION_1_1 && survey.offers(ext::fragment_density_map::NAME) {
                let mut maps = vk::PhysicalDeviceFragmentDensityMapFeaturesEXT::default();
                instance.raw.get_physical_device_features2(
                    physical,
                    &mut vk::PhysicalDeviceFeatures2::default().push_next(&mut maps),
                );
                survey.density_maps =
                    maps.fragment_density_map & maps.fragment_density_map_non_subsampled_images == vk::TRUE;
            }
            survey
        }
    }

    fn offers(&self, name: &CStr) -> bool {
        self.extensions.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
    }

    fn candidate(&self, hook: &dyn Hook) -> Candidate {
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
            name: self.properties.device_name_as_c_str().unwrap_or_default().to_string_lossy().into_owned(),
            kind: match self.properties.device_type {
                vk::PhysicalDeviceType::DISCRETE_GPU => Kind::Discrete,
                vk::PhysicalDeviceType::INTEGRATED_GPU => Kind::Integrated,
                vk::PhysicalDeviceType::CPU => Kind::Software,
                _ => Kind::Other,
            },
            memory_bytes: heaps
                .filter(|heap| heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL))
                .map(|heap| heap.size)
                .sum(),
            queue_family,
        }
    }

    fn open(&self, instance: &Instance, queue_family: u32, half: bool, hook: &dyn Hook) -> Result<ash::Device> {
        let mut extensions = hook.device_extensions();
        let density_maps = self.density_maps && hook.wants_density_maps();
        extensions.extend(density_maps.then_some(ext::fragment_density_map::NAME));
        extensions.extend(half.then_some(khr::shader_float16_int8::NAME));
        extensions.extend(Some(khr::portability_subset::NAME).filter(|name| self.offers(name)));
        let extensions: Vec<_> = extensions.into_iter().map(CStr::as_ptr).collect();

        let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(queue_family).queue_priorities(&[1.0])];
        // Users' shaders run through a safe API, so a stray index must not reach other memory.
        let features = vk::PhysicalDeviceFeatures::default().robust_buffer_access(true);
        let mut multiview = vk::PhysicalDeviceMultiviewFeatures::default().multiview(true);
        let mut float16 = vk::PhysicalDeviceShaderFloat16Int8Features::default().shader_float16(true);
        let mut info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .enabled_features(&features)
            .push_next(&mut multiview);
        if half {
            info = info.push_next(&mut float16);
        }
        let mut maps = vk::PhysicalDeviceFragmentDensityMapFeaturesEXT::default()
            .fragment_density_map(true)
            .fragment_density_map_non_subsampled_images(true);
        if density_maps {
            info = info.push_next(&mut maps);
        }
        // SAFETY: Vulkan 1.1 guarantees both features, and the extensions were seen to be offered.
        unsafe { hook.create_device(&instance.raw, self.physical, &info) }.doing("opening the device")
    }
}
