//! Framebuffers, each kept until one of its images goes. Making them is slow on a tiler.

use std::sync::{MutexGuard, PoisonError};

use ash::vk;
use glam::UVec2;
use rustc_hash::FxHashMap;

use super::{Device, Doing};
use crate::error::Result;

/// The views are colour, depth, resolve and density at the most. Those that are not needed are null.
pub(super) type Framebuffers = FxHashMap<(vk::RenderPass, [vk::ImageView; 4]), vk::Framebuffer>;

impl Device {
    /// Returns the framebuffer of these views, which all have `size`, and whether it had to be made.
    pub(super) fn framebuffer(
        &self,
        render_pass: vk::RenderPass,
        views: &[vk::ImageView],
        size: UVec2,
    ) -> Result<(vk::Framebuffer, bool)> {
        let key = (render_pass, std::array::from_fn(|index| views.get(index).copied().unwrap_or_default()));
        let mut made = self.lock_framebuffers();
        if let Some(&framebuffer) = made.get(&key) {
            return Ok((framebuffer, false));
        }
        let info = vk::FramebufferCreateInfo::default().render_pass(render_pass).attachments(views);
        // SAFETY: the views are live, and come in the render pass's order.
        let framebuffer = unsafe { self.raw.create_framebuffer(&info.width(size.x).height(size.y).layers(1), None) };
        let framebuffer = framebuffer.doing("creating a framebuffer")?;
        made.insert(key, framebuffer);
        Ok((framebuffer, true))
    }

    /// # Safety
    /// No unfinished commands may use `view`.
    pub(super) unsafe fn destroy_framebuffers_of(&self, view: vk::ImageView) {
        let is_of_view = |views: &[vk::ImageView]| view != vk::ImageView::null() && views.contains(&view);
        for (_, framebuffer) in self.lock_framebuffers().extract_if(|(_, views), _| is_of_view(views)) {
            // SAFETY: commands that use a framebuffer use all of its views.
            unsafe { self.raw.destroy_framebuffer(framebuffer, None) };
        }
    }

    fn lock_framebuffers(&self) -> MutexGuard<'_, Framebuffers> {
        self.framebuffers.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
