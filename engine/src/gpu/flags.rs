//! The planner's and the shaders' vocabulary in Vulkan's terms.

use ash::vk::{self, AccessFlags as Access, PipelineStageFlags as Stage};
use firn_shaders::interface::{BindingKind, StageKind, TexelFormat};

use crate::plan::{Layout, Usage, Usages};

pub const DENSITY_FORMAT: vk::Format = vk::Format::R8G8_UNORM;

pub fn stages(usages: Usages) -> Stage {
    usages.iter().fold(Stage::empty(), |all, usage| all | stage_and_access(usage).0)
}

pub fn access(usages: Usages) -> Access {
    usages.iter().fold(Access::empty(), |all, usage| all | stage_and_access(usage).1)
}

fn stage_and_access(usage: Usage) -> (Stage, Access) {
    match usage {
        Usage::ComputeRead | Usage::ComputeSample => (Stage::COMPUTE_SHADER, Access::SHADER_READ),
        Usage::ComputeWrite => (Stage::COMPUTE_SHADER, Access::SHADER_READ | Access::SHADER_WRITE),
        Usage::Indirect => (Stage::DRAW_INDIRECT, Access::INDIRECT_COMMAND_READ),
        Usage::Index => (Stage::VERTEX_INPUT, Access::INDEX_READ),
        Usage::VertexRead | Usage::VertexSample => (Stage::VERTEX_SHADER, Access::SHADER_READ),
        Usage::FragmentRead | Usage::FragmentSample => (Stage::FRAGMENT_SHADER, Access::SHADER_READ),
        Usage::ColourTarget => {
            (Stage::COLOR_ATTACHMENT_OUTPUT, Access::COLOR_ATTACHMENT_READ | Access::COLOR_ATTACHMENT_WRITE)
        }
        Usage::DepthTarget => (
            Stage::EARLY_FRAGMENT_TESTS | Stage::LATE_FRAGMENT_TESTS,
            Access::DEPTH_STENCIL_ATTACHMENT_READ | Access::DEPTH_STENCIL_ATTACHMENT_WRITE,
        ),
        Usage::CopyFrom => (Stage::TRANSFER, Access::TRANSFER_READ),
        Usage::CopyTo => (Stage::TRANSFER, Access::TRANSFER_WRITE),
        Usage::Present => (Stage::BOTTOM_OF_PIPE, Access::empty()),
    }
}

pub fn layout(layout: Layout) -> vk::ImageLayout {
    match layout {
        Layout::Undefined => vk::ImageLayout::UNDEFINED,
        Layout::General => vk::ImageLayout::GENERAL,
        Layout::Sampled => vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL,
        Layout::ColourTarget => vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL,
        Layout::DepthTarget => vk::ImageLayout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
        Layout::CopyFrom => vk::ImageLayout::TRANSFER_SRC_OPTIMAL,
        Layout::CopyTo => vk::ImageLayout::TRANSFER_DST_OPTIMAL,
        Layout::Present => vk::ImageLayout::PRESENT_SRC_KHR,
    }
}

pub fn format(format: TexelFormat) -> vk::Format {
    match format {
        TexelFormat::Srgba8 => vk::Format::R8G8B8A8_SRGB,
        TexelFormat::Sbgra8 => vk::Format::B8G8R8A8_SRGB,
        TexelFormat::Rgba8 => vk::Format::R8G8B8A8_UNORM,
        TexelFormat::Rgba16f => vk::Format::R16G16B16A16_SFLOAT,
        TexelFormat::R32f => vk::Format::R32_SFLOAT,
        TexelFormat::R32u => vk::Format::R32_UINT,
        TexelFormat::Rgba16u => vk::Format::R16G16B16A16_UINT,
        TexelFormat::Depth => vk::Format::D32_SFLOAT,
    }
}

pub fn texel_bytes(format: TexelFormat) -> u64 {
    if matches!(format, TexelFormat::Rgba16f | TexelFormat::Rgba16u) { 8 } else { 4 }
}

pub fn shader_stage(kind: StageKind) -> vk::ShaderStageFlags {
    match kind {
        StageKind::Compute => vk::ShaderStageFlags::COMPUTE,
        StageKind::Vertex => vk::ShaderStageFlags::VERTEX,
        StageKind::Fragment => vk::ShaderStageFlags::FRAGMENT,
    }
}

pub fn descriptor_type(kind: BindingKind) -> vk::DescriptorType {
    match kind {
        BindingKind::Uniform => vk::DescriptorType::UNIFORM_BUFFER,
        BindingKind::ReadBuffer | BindingKind::WriteBuffer => vk::DescriptorType::STORAGE_BUFFER,
        BindingKind::ReadImage | BindingKind::WriteImage => vk::DescriptorType::STORAGE_IMAGE,
        BindingKind::Sampler => vk::DescriptorType::COMBINED_IMAGE_SAMPLER,
    }
}
