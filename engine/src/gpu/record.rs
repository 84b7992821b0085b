//! The commands themselves.
//!
//! Each `SAFETY` note rests on the graph, the only caller: it records between `begin` and
//! `submit`, has checked every range, and follows the planner's barriers and layouts.

use std::ops::Range;
use std::sync::Arc;

use ash::vk;
use firn_shaders::interface::TexelFormat;
use glam::{UVec2, UVec3, Vec4};
use smallvec::SmallVec;

use super::render_pass::RenderPassKey;
use super::{Bound, BufferSpan, Commands, CopyRegion, DeviceBuffer, DeviceImage, Pipeline, TargetLayout, flags};
use crate::error::Result;
use crate::math::Rect;
use crate::plan::{Barrier, Layout, Usages};

/// A barrier, with the image and its new layout if it guards one.
pub type Transition<'a> = (Barrier, Option<(&'a Arc<DeviceImage>, Layout)>);

pub struct TargetAttachment<'a> {
    pub image: &'a Arc<DeviceImage>,
    /// Depth is cleared to its `x`.
    pub clear: Option<Vec4>,
    pub load: bool,
    pub store: bool,
}

pub struct DrawCall<'a> {
    pub indices: Option<BufferSpan<'a>>,
    /// It replaces the two counts below.
    pub indirect: Option<BufferSpan<'a>>,
    pub corners: &'a [Range<u32>],
    pub instances: u32,
}

impl Commands {
    /// Records all the transitions in one command. Buffers share a global barrier, which drivers handle best.
    pub fn barriers(&mut self, transitions: &[Transition]) {
        let [mut after, mut before, mut buffers_after, mut buffers_before] = [Usages::default(); 4];
        let mut images = SmallVec::<[_; 4]>::new();
        for &(barrier, image) in transitions {
            after |= barrier.after;
            before |= barrier.before;
            let Some((image, layout)) = image else {
                buffers_after |= barrier.after;
                buffers_before |= barrier.before;
                continue;
            };
            self.held.push(image.clone());
            images.push(
                vk::ImageMemoryBarrier::default()
                    .src_access_mask(flags::access(barrier.after.only_writes()))
                    .dst_access_mask(flags::access(barrier.before))
                    .old_layout(flags::layout(barrier.from))
                    .new_layout(flags::layout(layout))
                    .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
                    .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
                    .image(image.raw)
                    .subresource_range(image.everything()),
            );
        }
        let memory = (!buffers_before.is_empty()).then(|| {
            vk::MemoryBarrier::default()
                .src_access_mask(flags::access(buffers_after.only_writes()))
                .dst_access_mask(flags::access(buffers_before))
        });
        let after = if after.is_empty() { vk::PipelineStageFlags::TOP_OF_PIPE } else { flags::stages(after) };
        let before = flags::stages(before);
        // SAFETY: see the module's note.
        unsafe {
            self.device.raw.cmd_pipeline_barrier(
                self.raw,
                after,
                before,
                Default::default(),
                memory.as_slice(),
                &[],
                &images,
            );
        }
    }

    /// Lets the CPU see what copies have written, once the fence has signalled.
    pub fn publish_copies(&mut self) {
        let barrier = vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::TRANSFER_WRITE)
            .dst_access_mask(vk::AccessFlags::HOST_READ);
        let after = vk::PipelineStageFlags::TRANSFER;
        let before = vk::PipelineStageFlags::HOST;
        // SAFETY: see the module's note.
        unsafe {
            self.device.raw.cmd_pipeline_barrier(self.raw, after, before, Default::default(), &[barrier], &[], &[])
        };
    }

    pub fn zero_buffer(&mut self, buffer: &Arc<DeviceBuffer>) {
        self.held.push(buffer.clone());
        // SAFETY: see the module's note.
        unsafe { self.device.raw.cmd_fill_buffer(self.raw, buffer.raw, 0, vk::WHOLE_SIZE, 0) };
    }

    pub fn zero_image(&mut self, image: &Arc<DeviceImage>) {
        self.held.push(image.clone());
        let device = &self.device.raw;
        let layout = flags::layout(Layout::CopyTo);
        let all = [image.everything()];
        // SAFETY: see the module's note.
        unsafe {
            match image.shape.format {
                TexelFormat::Depth => {
                    device.cmd_clear_depth_stencil_image(self.raw, image.raw, layout, &Default::default(), &all)
                }
                _ => device.cmd_clear_color_image(self.raw, image.raw, layout, &Default::default(), &all),
            }
        }
    }

    pub fn copy(&mut self, from: &Arc<DeviceBuffer>, to: &Arc<DeviceBuffer>, regions: &[CopyRegion]) {
        self.held.extend([from.clone() as _, to.clone() as _]);
        let raw =
            |region: &CopyRegion| vk::BufferCopy { src_offset: region.from, dst_offset: region.to, size: region.bytes };
        let regions: SmallVec<[_; 1]> = regions.iter().map(raw).collect();
        // SAFETY: see the module's note.
        unsafe { self.device.raw.cmd_copy_buffer(self.raw, from.raw, to.raw, &regions) };
    }

    /// Copies a buffer into an image. `from` holds every mip level in turn.
    pub fn fill_image(&mut self, from: BufferSpan, to: &Arc<DeviceImage>) {
        self.held.extend([from.buffer.clone() as _, to.clone() as _]);
        let mut offset = from.offset;
        let levels = (0..to.shape.mips).map(|mip| {
            let size = (to.shape.size >> mip).max(UVec2::ONE);
            let region = region(to, mip, UVec2::ZERO, size).buffer_offset(offset);
            offset += size.as_u64vec2().element_product() * flags::texel_bytes(to.shape.format);
            region
        });
        let levels = levels.collect::<Vec<_>>();
        let layout = flags::layout(Layout::CopyTo);
        // SAFETY: see the module's note.
        unsafe { self.device.raw.cmd_copy_buffer_to_image(self.raw, from.buffer.raw, to.raw, layout, &levels) };
    }

    /// Copies the rectangle of each layer in turn.
    pub fn read_image(
        &mut self,
        from: &Arc<DeviceImage>,
        corner: UVec2,
        size: UVec2,
        to: &Arc<DeviceBuffer>,
        offset: u64,
    ) {
        self.held.extend([from.clone() as _, to.clone() as _]);
        let regions = [region(from, 0, corner, size).buffer_offset(offset)];
        let layout = flags::layout(Layout::CopyFrom);
        // SAFETY: see the module's note.
        unsafe { self.device.raw.cmd_copy_image_to_buffer(self.raw, from.raw, layout, to.raw, &regions) };
    }

    /// Binds a pipeline and its arguments. `round` is as given to [`Self::begin_raster`], or 0 for compute.
    pub fn bind(&mut self, pipeline: &Arc<Pipeline>, round: usize, arguments: &[Bound], push: &[u8]) -> Result<()> {
        let (set, is_new) = self.descriptors.set_of(pipeline, arguments)?;
        if is_new {
            self.held.push(pipeline.clone());
            self.held.extend(arguments.iter().map(|argument| match *argument {
                Bound::Buffer(span) => span.buffer.clone() as _,
                Bound::Image(image, _) => image.clone() as _,
            }));
        }
        let device = &self.device.raw;
        let point = pipeline.bind_point();
        let (last_pipeline, last_set) = std::mem::replace(&mut self.bound, (pipeline.raw[round], set));
        // SAFETY: the set and the push constants were made for this pipeline's layout.
        unsafe {
            if last_pipeline != pipeline.raw[round] {
                device.cmd_bind_pipeline(self.raw, point, pipeline.raw[round]);
            }
            if last_set != set && !arguments.is_empty() {
                device.cmd_bind_descriptor_sets(self.raw, point, pipeline.layout, 0, &[set], &[]);
            }
            if !push.is_empty() {
                device.cmd_push_constants(self.raw, pipeline.layout, pipeline.stages, 0, push);
            }
        }
        Ok(())
    }

    pub fn dispatch(&mut self, groups: UVec3) {
        // SAFETY: see the module's note.
        unsafe { self.device.raw.cmd_dispatch(self.raw, groups.x, groups.y, groups.z) };
    }

    pub fn dispatch_indirect(&mut self, command: BufferSpan) {
        self.held.push(command.buffer.clone());
        // SAFETY: see the module's note.
        unsafe { self.device.raw.cmd_dispatch_indirect(self.raw, command.buffer.raw, command.offset) };
    }

    /// Returns how many times a raster pass must be recorded to cover all of its views.
    pub fn rounds(&self, target: TargetLayout) -> usize {
        self.device.view_masks(target).len()
    }

    /// Begins to draw on an `area` of a viewport of `size`, and returns whether a framebuffer had to be made.
    pub fn begin_raster(
        &mut self,
        target: TargetLayout,
        round: usize,
        (size, area): (UVec2, Rect),
        attachments: &[TargetAttachment],
    ) -> Result<bool> {
        use vk::{AttachmentLoadOp as Load, AttachmentStoreOp as Store};
        let mut key =
            RenderPassKey { target, view_mask: self.device.view_masks(target)[round], operations: Default::default() };
        let mut views = Vec::new();
        let mut clears = Vec::new();
        for (attachment, operations) in attachments.iter().zip(&mut key.operations) {
            let load = match attachment {
                TargetAttachment { clear: Some(_), .. } => Load::CLEAR,
                TargetAttachment { load: true, .. } => Load::LOAD,
                _ => Load::DONT_CARE,
            };
            *operations = (load, if attachment.store { Store::STORE } else { Store::DONT_CARE });
            views.push(attachment.image.view);
            let float32 = attachment.clear.unwrap_or_default().to_array();
            clears.push(vk::ClearValue { color: vk::ClearColorValue { float32 } });
            self.held.push(attachment.image.clone());
        }
        views.extend(attachments.iter().find_map(|attachment| attachment.image.density_view));
        let render_pass = self.device.render_pass(key)?;
        // Multiview forgets what was bound.
        self.bound = Default::default();
        let (framebuffer, is_new) = self.device.framebuffer(render_pass, &views, attachments[0].image.shape.size)?;
        let UVec2 { x: width, y: height } = size;
        let area = raw_rect(area);
        let viewport = vk::Viewport::default().width(width as f32).height(height as f32).max_depth(1.0);
        let device = &self.device.raw;
        // SAFETY: the attachments share one size and come in the target's order.
        unsafe {
            let info = vk::RenderPassBeginInfo::default().render_pass(render_pass).framebuffer(framebuffer);
            device.cmd_begin_render_pass(self.raw, &info.render_area(area).clear_values(&clears), Default::default());
            device.cmd_set_viewport(self.raw, 0, &[viewport]);
            device.cmd_set_scissor(self.raw, 0, &[area]);
        }
        Ok(is_new)
    }

    /// Sets the scissor. `area` must lie within the target.
    pub fn scissor(&mut self, area: Rect) {
        // SAFETY: see the module's note.
        unsafe { self.device.raw.cmd_set_scissor(self.raw, 0, &[raw_rect(area)]) };
    }

    pub fn draw(&mut self, DrawCall { indices, indirect, corners, instances }: DrawCall) {
        self.held.extend(indices.iter().chain(&indirect).map(|span| span.buffer.clone() as _));
        let device = &self.device.raw;
        // SAFETY: see the module's note.
        unsafe {
            if let Some(span) = indices {
                device.cmd_bind_index_buffer(self.raw, span.buffer.raw, span.offset, vk::IndexType::UINT32);
            }
            match (indices, indirect) {
                (Some(_), Some(span)) => device.cmd_draw_indexed_indirect(self.raw, span.buffer.raw, span.offset, 1, 0),
                (None, Some(span)) => device.cmd_draw_indirect(self.raw, span.buffer.raw, span.offset, 1, 0),
                (Some(_), None) => {
                    for run in corners {
                        device.cmd_draw_indexed(self.raw, run.len() as u32, instances, run.start, 0, 0);
                    }
                }
                (None, None) => {
                    for run in corners {
                        device.cmd_draw(self.raw, run.len() as u32, instances, run.start, 0);
                    }
                }
            }
        }
    }

    pub fn end_raster(&mut self) {
        // SAFETY: see the module's note.
        unsafe { self.device.raw.cmd_end_render_pass(self.raw) };
    }
}

fn raw_rect(area: Rect) -> vk::Rect2D {
    let UVec2 { x: width, y: height } = area.size().as_uvec2();
    vk::Rect2D { offset: vk::Offset2D { x: area.min.x, y: area.min.y }, extent: vk::Extent2D { width, height } }
}

fn region(image: &DeviceImage, mip: u32, corner: UVec2, size: UVec2) -> vk::BufferImageCopy {
    let layers = vk::ImageSubresourceLayers::default()
        .aspect_mask(image.everything().aspect_mask)
        .mip_level(mip)
        .layer_count(image.shape.layers);
    vk::BufferImageCopy::default()
        .image_subresource(layers)
        .image_offset(vk::Offset3D { x: corner.x as i32, y: corner.y as i32, z: 0 })
        .image_extent(vk::Extent3D { width: size.x, height: size.y, depth: 1 })
}
