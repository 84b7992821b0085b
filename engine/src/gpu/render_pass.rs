//! Classic render passes of one multiview subpass. Barriers outside them change the layouts.

use std::sync::PoisonError;

use ash::vk;
use firn_shaders::interface::TexelFormat;

use super::{Device, Doing, flags};
use crate::error::Result;

/// All that a pipeline must know of its target. Attachments come as colour, depth, resolve.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TargetLayout {
    pub colour: Option<TexelFormat>,
    pub depth: bool,
    /// Above 1, colour is resolved into a further attachment.
    pub samples: u32,
    pub views: u32,
    /// A fragment density map comes last.
    pub foveated: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct RenderPassKey {
    pub target: TargetLayout,
    pub view_mask: u32,
    pub operations: [(vk::AttachmentLoadOp, vk::AttachmentStoreOp); 3],
}

impl Device {
    /// Returns the views of each render pass that a target takes: all of them in one, except in software. Debian 12's
    /// lavapipe draws a clipped triangle's later views into the first view's layer.
    pub fn view_masks(&self, target: TargetLayout) -> Vec<u32> {
        if self.info.software {
            (0..target.views).map(|view| 1 << view).collect()
        } else {
            vec![(1 << target.views) - 1]
        }
    }

    pub(super) fn render_pass(&self, key: RenderPassKey) -> Result<vk::RenderPass> {
        let mut made = self.render_passes.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&pass) = made.get(&key) {
            return Ok(pass);
        }
        let pass = self.create_render_pass(key)?;
        made.insert(key, pass);
        Ok(pass)
    }

    fn create_render_pass(
        &self,
        RenderPassKey { target, view_mask, operations }: RenderPassKey,
    ) -> Result<vk::RenderPass> {
        let mut attachments = Vec::new();
        let mut attach = |format: TexelFormat, samples: u32| {
            let layout = match format {
                TexelFormat::Depth => vk::ImageLayout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
                _ => vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL,
            };
            let (load, store) = operations[attachments.len()];
            attachments.push(
                vk::AttachmentDescription::default()
                    .format(flags::format(format))
                    .samples(vk::SampleCountFlags::from_raw(samples))
                    .load_op(load)
                    .store_op(store)
                    .stencil_load_op(vk::AttachmentLoadOp::DONT_CARE)
                    .stencil_store_op(vk::AttachmentStoreOp::DONT_CARE)
                    .initial_layout(layout)
                    .final_layout(layout),
            );
            vk::AttachmentReference { attachment: attachments.len() as u32 - 1, layout }
        };
        let colour = target.colour.map(|format| attach(format, target.samples));
        let depth = target.depth.then(|| attach(TexelFormat::Depth, target.samples));
        let resolve = target.colour.filter(|_| target.samples > 1).map(|format| attach(format, 1));

        let mut subpass = vk::SubpassDescription::default().color_attachments(colour.as_slice());
        if resolve.is_some() {
            subpass = subpass.resolve_attachments(resolve.as_slice());
        }
        if let Some(depth) = &depth {
            subpass = subpass.depth_stencil_attachment(depth);
        }
        let subpasses = [subpass];
        let views = [view_mask];
        let mut multiview = vk::RenderPassMultiviewCreateInfo::default().view_masks(&views).correlation_masks(&views);
        let layout = vk::ImageLayout::FRAGMENT_DENSITY_MAP_OPTIMAL_EXT;
        let mut density = vk::RenderPassFragmentDensityMapCreateInfoEXT::default()
            .fragment_density_map_attachment(vk::AttachmentReference { attachment: attachments.len() as u32, layout });
        attachments.extend(target.foveated.then(|| {
            vk::AttachmentDescription::default()
                .format(flags::DENSITY_FORMAT)
                .samples(vk::SampleCountFlags::TYPE_1)
                .load_op(vk::AttachmentLoadOp::LOAD)
                .store_op(vk::AttachmentStoreOp::DONT_CARE)
                .stencil_load_op(vk::AttachmentLoadOp::DONT_CARE)
                .stencil_store_op(vk::AttachmentStoreOp::DONT_CARE)
                .initial_layout(layout)
                .final_layout(layout)
        }));
        let mut info = vk::RenderPassCreateInfo::default()
            .attachments(&attachments)
            .subpasses(&subpasses)
            .push_next(&mut multiview);
        if target.foveated {
            info = info.push_next(&mut density);
        }
        // SAFETY: every reference indexes `attachments`, and all that `info` borrows outlives the call.
        unsafe { self.raw.create_render_pass(&info, None) }.doing("creating a render pass")
    }
}
