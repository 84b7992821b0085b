//! The logical device, its one queue, and the objects that last as long as it does.

use std::ffi::CString;
use std::mem::ManuallyDrop;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ash::{ext, vk};
use gpu_allocator::AllocationSizes;
use gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc};
use rustc_hash::FxHashMap;

use super::cache::PipelineCache;
use super::choice::{DeviceKind, choose};
use super::framebuffer::Framebuffers;
use super::loader::no_driver;
use super::render_pass::RenderPassKey;
use super::survey::{DeviceSurvey, Features};
use super::validation_turn::ValidationTurn;
use super::{Doing, GpuInfo, GpuSettings, Hook, Instance};
use crate::error::{Error, Result};

/// Small blocks, since a headset has little memory to leave idle.
const DEVICE_BLOCK_BYTES: u64 = 32 << 20;
const HOST_BLOCK_BYTES: u64 = 16 << 20;
/// A discrete card's driver stalls for milliseconds over each block that the CPU can see. One of these lasts through play.
const DISCRETE_HOST_BLOCK_BYTES: u64 = 64 << 20;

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
    pub features: Features,
    /// The names of the extensions that the device offers.
    #[cfg(feature = "xr")]
    pub offered_extensions: Vec<String>,
    pub(super) pipeline_cache: PipelineCache,
    pub(super) samplers: [vk::Sampler; 4],
    pub(super) render_passes: Mutex<FxHashMap<RenderPassKey, vk::RenderPass>>,
    pub(super) framebuffers: Mutex<Framebuffers>,
    pub(super) allocator: ManuallyDrop<Mutex<Allocator>>,
    queue: Mutex<vk::Queue>,
    names: Option<ext::debug_utils::Device>,
    pub instance: Arc<Instance>,
    /// It comes last, so that it is held until the instance has gone too.
    turn: Option<ValidationTurn>,
}

impl Device {
    pub fn new(instance: Arc<Instance>, settings: &GpuSettings, hook: &dyn Hook) -> Result<Arc<Self>> {
        let turn = settings.validation.then(ValidationTurn::take);
        // Bound again, so that after a failure it is dropped before the turn is.
        let instance = { instance };
        // SAFETY: a query of a live instance.
        let physicals = unsafe { instance.raw.enumerate_physical_devices() }.unwrap_or_default();
        if physicals.is_empty() {
            return Err(no_driver("none has a device"));
        }
        let surveys: Vec<_> = physicals.iter().map(|&physical| DeviceSurvey::of(&instance, physical)).collect();
        let candidates: Vec<_> = surveys.iter().map(|survey| survey.candidate(hook)).collect();
        let (chosen, queue_family) = choose(&candidates, settings.device.as_deref())?;
        let survey = &surveys[chosen];
        let candidate = &candidates[chosen];

        let features @ Features { half_precision, .. } = survey.features(&instance, queue_family, settings, hook);
        let raw = survey.open(&instance, queue_family, features, hook)?;
        let is_discrete = survey.properties.device_type == vk::PhysicalDeviceType::DISCRETE_GPU;
        let host_block_bytes = if is_discrete { DISCRETE_HOST_BLOCK_BYTES } else { HOST_BLOCK_BYTES };
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.raw.clone(),
            device: raw.clone(),
            physical_device: survey.physical,
            debug_settings: Default::default(),
            buffer_device_address: false,
            allocation_sizes: AllocationSizes::new(DEVICE_BLOCK_BYTES, host_block_bytes),
        });
        let names_objects = instance.debug_utils && (settings.validation || cfg!(debug_assertions));
        let mut device = Self {
            physical: survey.physical,
            info: GpuInfo {
                name: candidate.name.clone(),
                driver: survey.driver(&instance),
                software: candidate.kind == DeviceKind::Software,
                half_precision,
            },
            limits: survey.properties.limits,
            queue_family,
            features,
            #[cfg(feature = "xr")]
            offered_extensions: survey.extension_names(),
            pipeline_cache: PipelineCache::default(),
            samplers: Default::default(),
            render_passes: Mutex::default(),
            framebuffers: Mutex::default(),
            allocator: ManuallyDrop::new(Mutex::new(allocator.map_err(|cause| Error::Vulkan(cause.to_string()))?)),
            // SAFETY: the device was opened with one queue of this family.
            queue: Mutex::new(unsafe { raw.get_device_queue(queue_family, 0) }),
            names: names_objects.then(|| ext::debug_utils::Device::new(&instance.raw, &raw)),
            raw,
            instance,
            turn,
        };
        for filter in [Filter::Nearest, Filter::Clamped, Filter::Tiling, Filter::Compare] {
            device.samplers[filter as usize] = device.create_sampler(filter)?;
        }
        if let Some(path) = &settings.pipeline_cache {
            device.pipeline_cache = PipelineCache::open(&device.raw, path)?;
        }
        Ok(Arc::new(device))
    }

    /// Locks the queue, since Vulkan lets one thread at a time use it.
    pub fn queue(&self) -> MutexGuard<'_, vk::Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Locks the queue if the device is validated. Hold it while asking about a fence: the layer then forgets the finished
    /// work with no lock, and a submit on another thread meanwhile makes it report a hazard that is not there.
    pub fn fence_turn(&self) -> Option<MutexGuard<'_, vk::Queue>> {
        self.turn.as_ref().map(|_| self.queue())
    }

    pub fn wait_idle(&self) -> Result<()> {
        // SAFETY: the queue is locked.
        unsafe { self.raw.queue_wait_idle(*self.queue()) }.doing("waiting for the GPU")
    }

    /// Names an object for validation messages and graphics debuggers. A release build names none unless it validates.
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
            for &pass in render_passes.values() {
                self.raw.destroy_render_pass(pass, None);
            }
            for &sampler in &self.samplers {
                self.raw.destroy_sampler(sampler, None);
            }
            self.raw.destroy_pipeline_cache(self.pipeline_cache.raw, None);
            ManuallyDrop::drop(&mut self.allocator);
            self.raw.destroy_device(None);
        }
        if let (Err(unheard), false) = (self.instance.check(), std::thread::panicking()) {
            panic!("{unheard}");
        }
    }
}
