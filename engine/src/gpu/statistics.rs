//! What a driver's compiler says of the code that it made.

use ash::{khr, vk};

use super::{Device, Doing, Pipeline};
use crate::error::{Error, Result};

/// One piece of a pipeline's machine code, with the driver's own names for it and its figures.
#[derive(Clone, Debug)]
pub struct Executable {
    pub name: String,
    pub figures: Vec<(String, f64)>,
}

impl Device {
    pub fn statistics(&self, pipeline: &Pipeline) -> Result<Vec<Executable>> {
        if !self.features.statistics {
            return Err(Error::Vulkan(format!(
                "{} gives no shader statistics: it lacks VK_KHR_pipeline_executable_properties",
                self.info.name
            )));
        }
        let functions = khr::pipeline_executable_properties::Device::new(&self.instance.raw, &self.raw);
        let raw = pipeline.raw[0];
        let action = "asking for shader statistics";
        // SAFETY: the feature is on, so the pipeline was built to capture them.
        let parts =
            unsafe { functions.get_pipeline_executable_properties(&vk::PipelineInfoKHR::default().pipeline(raw)) };
        let describe = |(index, part): (u32, vk::PipelineExecutablePropertiesKHR)| {
            let info = vk::PipelineExecutableInfoKHR::default().pipeline(raw).executable_index(index);
            // SAFETY: as above, for a part that the driver has just listed.
            let figures = unsafe { functions.get_pipeline_executable_statistics(&info) }.doing(action)?;
            let name = part.name_as_c_str().unwrap_or_default().to_string_lossy().into_owned();
            Ok(Executable { name, figures: figures.iter().map(figure).collect() })
        };
        (0..).zip(parts.doing(action)?).map(describe).collect()
    }
}

fn figure(statistic: &vk::PipelineExecutableStatisticKHR) -> (String, f64) {
    use vk::PipelineExecutableStatisticFormatKHR as Format;
    // SAFETY: `format` says which of the union's fields is set.
    let value = unsafe {
        match statistic.format {
            Format::BOOL32 => statistic.value.b32.into(),
            Format::INT64 => statistic.value.i64 as f64,
            Format::UINT64 => statistic.value.u64 as f64,
            _ => statistic.value.f64,
        }
    };
    (statistic.name_as_c_str().unwrap_or_default().to_string_lossy().into_owned(), value)
}
