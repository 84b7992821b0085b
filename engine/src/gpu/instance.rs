//! The instance, and the validation layer's messages.

use std::ffi::{CStr, c_void};
use std::sync::{Arc, Mutex, PoisonError};

use ash::{ext, khr, vk};
use crossbeam::queue::SegQueue;

use super::loader::{self, no_driver};
use super::validation_turn::ValidationTurn;
use super::{Doing, GpuSettings, Hook};
use crate::error::{Error, Result};

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

pub struct Instance {
    pub raw: ash::Instance,
    pub entry: ash::Entry,
    pub debug_utils: bool,
    messenger: vk::DebugUtilsMessengerEXT,
    /// It is boxed because the messenger holds its address.
    complaints: Box<SegQueue<String>>,
    /// The optimiser drops the inputs that a fragment shader does not use, which validation notes as waste.
    allows_unread_outputs: bool,
}

impl Instance {
    pub fn new(settings: &GpuSettings, hook: &dyn Hook) -> Result<Arc<Self>> {
        let _turn = settings.validation.then(ValidationTurn::take);
        // The first is never destroyed, which keeps the drivers loaded. NVIDIA's crashes if it is
        // unloaded while another thread loads it, and stops loading after a few dozen times.
        static FIRST: Mutex<Option<Arc<Instance>>> = Mutex::new(None);
        let mut first = FIRST.lock().unwrap_or_else(PoisonError::into_inner);
        let instance = Self::create(settings, hook)?;
        first.get_or_insert_with(|| instance.clone());
        Ok(instance)
    }

    fn create(settings: &GpuSettings, hook: &dyn Hook) -> Result<Arc<Self>> {
        let entry = loader::load()?;
        // SAFETY: a query with no preconditions.
        let offered = unsafe { entry.enumerate_instance_extension_properties(None) }.doing("listing extensions")?;
        let offers = |name: &CStr| offered.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name));

        let mut extensions = hook.instance_extensions();
        let debug_utils = offers(ext::debug_utils::NAME);
        extensions.extend(debug_utils.then_some(ext::debug_utils::NAME));
        let mut flags = vk::InstanceCreateFlags::empty();
        if offers(khr::portability_enumeration::NAME) {
            extensions.push(khr::portability_enumeration::NAME);
            flags |= vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR;
        }
        extensions.extend(settings.validation.then_some(ext::validation_features::NAME));
        let extensions: Vec<_> = extensions.into_iter().map(CStr::as_ptr).collect();

        let application = vk::ApplicationInfo::default().engine_name(c"Firn").api_version(vk::API_VERSION_1_1);
        let mut info = vk::InstanceCreateInfo::default()
            .flags(flags)
            .application_info(&application)
            .enabled_extension_names(&extensions);
        let layers = [VALIDATION_LAYER.as_ptr()];
        let mut features = vk::ValidationFeaturesEXT::default()
            .enabled_validation_features(&[vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION]);
        if settings.validation {
            info = info.enabled_layer_names(&layers).push_next(&mut features);
        }
        // SAFETY: `info` borrows only locals that outlive the call.
        let raw = match unsafe { hook.create_instance(&entry, &info) } {
            Err(vk::Result::ERROR_INCOMPATIBLE_DRIVER) => return Err(no_driver("the loader found none")),
            Err(vk::Result::ERROR_EXTENSION_NOT_PRESENT) => return Err(no_driver("none can draw to this display")),
            Err(vk::Result::ERROR_LAYER_NOT_PRESENT) => {
                return Err(Error::Vulkan(
                    "validation needs the Vulkan SDK, or the package vulkan-validationlayers".into(),
                ));
            }
            other => other.doing("creating the instance")?,
        };
        let mut instance = Self {
            raw,
            entry,
            debug_utils,
            messenger: Default::default(),
            complaints: Box::default(),
            allows_unread_outputs: settings.optimised_shaders,
        };
        if settings.validation {
            instance.listen()?;
        }
        Ok(Arc::new(instance))
    }

    /// Fails with whatever the validation layer has said since the last call.
    pub fn check(&self) -> Result<()> {
        let counts = |complaint: &String| !(self.allows_unread_outputs && complaint.contains("OutputNotConsumed"));
        let complaints: Vec<_> = std::iter::from_fn(|| self.complaints.pop()).filter(counts).collect();
        if complaints.is_empty() { Ok(()) } else { Err(Error::Vulkan(complaints.join("\n"))) }
    }

    fn listen(&mut self) -> Result<()> {
        use vk::{DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Kind};
        let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::WARNING | Severity::ERROR)
            .message_type(Kind::VALIDATION | Kind::PERFORMANCE)
            .pfn_user_callback(Some(note_complaint))
            .user_data(std::ptr::from_ref(&*self.complaints).cast_mut().cast());
        let functions = ext::debug_utils::Instance::new(&self.entry, &self.raw);
        // SAFETY: the queue is boxed, and is dropped only after the messenger is destroyed.
        self.messenger = unsafe { functions.create_debug_utils_messenger(&info, None) }.doing("starting validation")?;
        Ok(())
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: everything made from the instance holds an `Arc` of it, so has already gone.
        unsafe {
            if self.messenger != Default::default() {
                ext::debug_utils::Instance::new(&self.entry, &self.raw)
                    .destroy_debug_utils_messenger(self.messenger, None);
            }
            self.raw.destroy_instance(None);
        }
    }
}

unsafe extern "system" fn note_complaint(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    complaints: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: Vulkan passes valid data, and the pointer that `listen` registered.
    let (message, complaints) = unsafe { ((*data).message_as_c_str(), &*complaints.cast::<SegQueue<String>>()) };
    complaints.push(message.unwrap_or_default().to_string_lossy().into_owned());
    vk::FALSE
}
