//! The GPU's models of people, vehicles and signal lights.

use firn_engine::Result;
use firn_engine::geometry::Model;
use firn_engine::graph::Frame;
use firn_engine::render::pixel::GpuPixelModel;
use glam::Vec2;

use super::figure::FigureModels;
use super::{bodywork, clocks, signals};
use crate::plan::Make;

/// The models that street life is drawn with. One set serves any city.
pub struct StreetModels {
    pub(super) figures: FigureModels,
    /// One model for each of [`Make::ALL`].
    pub(super) vehicles: Vec<GpuPixelModel>,
    pub(super) bulb: GpuPixelModel,
    pub(super) clock_hands: Vec<GpuPixelModel>,
}

impl StreetModels {
    /// Builds and uploads them.
    pub fn new(frame: &mut Frame) -> Result<Self> {
        let mut upload = |model: Model| GpuPixelModel::new(frame, &(&model).into());
        Ok(Self {
            vehicles: Make::ALL.into_iter().map(|make| upload(bodywork::of(make))).collect::<Result<_>>()?,
            bulb: upload(signals::bulb())?,
            clock_hands: clocks::hands().into_iter().map(upload).collect::<Result<_>>()?,
            figures: FigureModels::new(frame)?,
        })
    }
}

/// Returns the yaw of the nearest of `count` headings, so that a model has only so many pictures.
pub fn quantised_yaw(facing: Vec2, count: f32) -> f32 {
    let step = std::f32::consts::TAU / count;
    (facing.x.atan2(facing.y) / step).round() * step
}
