//! Compute and raster pipelines, laid out as their program's reflection says.

use std::io::Cursor;
use std::sync::Arc;

use ash::vk;
use firn_shaders::interface::{BindingKind, Program, RasterState, StageKind};

use super::render_pass::RenderPassKey;
use super::{Device, Doing, TargetLayout, flags};
use crate::error::{Error, Result};

/// Negative because depth is reversed.
const SHADOW_SLOPE_BIAS: f32 = -2.5;

pub struct Pipeline {
    /// A raster program has one for each of [`Device::view_masks`].
    pub(super) raw: Vec<vk::Pipeline>,
    pub(super) layout: vk::PipelineLayout,
    pub(super) set_layout: vk::DescriptorSetLayout,
    pub(super) stages: vk::ShaderStageFlags,
    pub program: &'static Program,
    modules: Vec<vk::ShaderModule>,
    device: Arc<Device>,
}

impl Pipeline {
    /// Builds a pipeline. `spirv` has one module for each of the program's stages. A compute program has no `target`.
    pub fn new(
        device: &Arc<Device>,
        program: &'static Program,
        spirv: &[&[u8]],
        target: Option<TargetLayout>,
    ) -> Result<Arc<Self>> {
        check_storage_buffers(program, device.limits.max_per_stage_descriptor_storage_buffers)?;
        // Built in place, so that `Drop` clears up after a failure part-way.
        let mut pipeline = Self {
            raw: Default::default(),
            layout: Default::default(),
            set_layout: Default::default(),
            stages: stage_flags(program.stages.iter().map(|stage| stage.kind)),
            program,
            modules: Vec::new(),
            device: device.clone(),
        };
        pipeline.create_layout()?;
        let mut stages = Vec::new();
        for (stage, bytes) in program.stages.iter().zip(spirv) {
            let words = ash::util::read_spv(&mut Cursor::new(bytes))
                .map_err(|cause| Error::Vulkan(format!("{}: {cause}", stage.source)))?;
            let info = vk::ShaderModuleCreateInfo::default().code(&words);
            // SAFETY: the words are shaderc's output.
            let module = unsafe { device.raw.create_shader_module(&info, None) }.doing(stage.source)?;
            pipeline.modules.push(module);
            let info = vk::PipelineShaderStageCreateInfo::default().module(module).name(c"main");
            stages.push(info.stage(flags::shader_stage(stage.kind)));
        }
        match target {
            Some(target) => {
                for view_mask in device.view_masks(target) {
                    pipeline.raw.push(pipeline.create_raster(&stages, target, view_mask)?);
                }
            }
            None => pipeline.raw.push(pipeline.create_compute(stages[0])?),
        }
        for &raw in &pipeline.raw {
            device.name(raw, program.name);
        }
        Ok(Arc::new(pipeline))
    }

    pub(super) fn bind_point(&self) -> vk::PipelineBindPoint {
        match self.stages {
            vk::ShaderStageFlags::COMPUTE => vk::PipelineBindPoint::COMPUTE,
            _ => vk::PipelineBindPoint::GRAPHICS,
        }
    }

    fn flags(&self) -> vk::PipelineCreateFlags {
        use vk::PipelineCreateFlags as Flags;
        if self.device.features.statistics { Flags::CAPTURE_STATISTICS_KHR } else { Flags::empty() }
    }

    fn create_layout(&mut self) -> Result<()> {
        let bindings = self.program.bindings.iter().map(|binding| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(binding.slot)
                .descriptor_type(flags::descriptor_type(binding.kind))
                .descriptor_count(1)
                .stage_flags(stage_flags(binding.stages.iter().copied()))
        });
        let bindings: Vec<_> = bindings.collect();
        let push = vk::PushConstantRange { stage_flags: self.stages, offset: 0, size: self.program.push_bytes };
        let push = (push.size > 0).then_some(push);
        // SAFETY: the generator has checked that slots are distinct and that the push constants fit.
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            self.set_layout = self.device.raw.create_descriptor_set_layout(&info, None).doing(self.program.name)?;
            let sets = [self.set_layout];
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(push.as_slice());
            self.layout = self.device.raw.create_pipeline_layout(&info, None).doing(self.program.name)?;
        }
        Ok(())
    }

    fn create_compute(&self, stage: vk::PipelineShaderStageCreateInfo) -> Result<vk::Pipeline> {
        let info = vk::ComputePipelineCreateInfo::default().flags(self.flags()).stage(stage).layout(self.layout);
        // SAFETY: the layout was reflected from this very shader.
        let made = unsafe { self.device.raw.create_compute_pipelines(self.device.pipeline_cache.raw, &[info], None) };
        made.map(|made| made[0]).map_err(|(_, code)| code).doing(self.program.name)
    }

    fn create_raster(
        &self,
        stages: &[vk::PipelineShaderStageCreateInfo],
        target: TargetLayout,
        view_mask: u32,
    ) -> Result<vk::Pipeline> {
        let RasterState { blend, two_sided, depth_bias } = self.program.raster;
        let vertices = vk::PipelineVertexInputStateCreateInfo::default();
        let assembly =
            vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let raster = vk::PipelineRasterizationStateCreateInfo::default()
            .cull_mode(if two_sided { vk::CullModeFlags::NONE } else { vk::CullModeFlags::BACK })
            .front_face(vk::FrontFace::COUNTER_CLOCKWISE)
            .depth_bias_enable(depth_bias)
            .depth_bias_slope_factor(SHADOW_SLOPE_BIAS)
            .line_width(1.0);
        let samples = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::from_raw(target.samples));
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(target.depth)
            .depth_write_enable(target.depth && !blend)
            .depth_compare_op(vk::CompareOp::GREATER_OR_EQUAL);
        let colour = target.colour.map(|_| {
            vk::PipelineColorBlendAttachmentState::default()
                .blend_enable(blend)
                .src_color_blend_factor(vk::BlendFactor::ONE)
                .dst_color_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA)
                .src_alpha_blend_factor(vk::BlendFactor::ONE)
                .dst_alpha_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA)
                .color_write_mask(vk::ColorComponentFlags::RGBA)
        });
        let blending = vk::PipelineColorBlendStateCreateInfo::default().attachments(colour.as_slice());
        let dynamic = vk::PipelineDynamicStateCreateInfo::default()
            .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .flags(self.flags())
            .stages(stages)
            .vertex_input_state(&vertices)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .depth_stencil_state(&depth)
            .color_blend_state(&blending)
            .dynamic_state(&dynamic)
            .layout(self.layout)
            // Loads and stores do not affect which render passes a pipeline suits.
            .render_pass(self.device.render_pass(RenderPassKey {
                target,
                view_mask,
                operations: Default::default(),
            })?);
        // SAFETY: the layout was reflected from these shaders, and no optional feature is used.
        let made = unsafe { self.device.raw.create_graphics_pipelines(self.device.pipeline_cache.raw, &[info], None) };
        made.map(|made| made[0]).map_err(|(_, code)| code).doing(self.program.name)
    }
}

impl Drop for Pipeline {
    fn drop(&mut self) {
        let device = &self.device.raw;
        // SAFETY: no commands hold it any more, and null handles are ignored.
        unsafe {
            for &raw in &self.raw {
                device.destroy_pipeline(raw, None);
            }
            for &module in &self.modules {
                device.destroy_shader_module(module, None);
            }
            device.destroy_pipeline_layout(self.layout, None);
            device.destroy_descriptor_set_layout(self.set_layout, None);
        }
    }
}

/// Vulkan guarantees a stage only 4 storage buffers, and the snow needs more.
fn check_storage_buffers(program: &Program, limit: u32) -> Result<()> {
    for stage in program.stages {
        let buffers = program.bindings.iter().filter(|binding| {
            matches!(binding.kind, BindingKind::ReadBuffer | BindingKind::WriteBuffer)
                && binding.stages.contains(&stage.kind)
        });
        let count = buffers.count();
        if count > limit as usize {
            let source = stage.source;
            return Err(Error::NoDevice(format!(
                "{source} binds {count} storage buffers, and this GPU allows {limit}"
            )));
        }
    }
    Ok(())
}

fn stage_flags(kinds: impl Iterator<Item = StageKind>) -> vk::ShaderStageFlags {
    kinds.fold(Default::default(), |all, kind| all | flags::shader_stage(kind))
}

#[cfg(test)]
mod tests {
    use firn_shaders::interface::Shader;
    use firn_shaders::passes::Carve;

    use super::*;

    #[test]
    fn a_gpu_with_too_few_storage_buffers_is_refused_by_name() {
        let error = check_storage_buffers(Carve::program(), 4).unwrap_err().to_string();
        assert!(error.contains("carve.comp binds"), "{error}");
        check_storage_buffers(Carve::program(), 16).unwrap();
    }
}
