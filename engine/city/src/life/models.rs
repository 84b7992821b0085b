//! The GPU's models of people, vehicles and signal lights.

use firn_engine::Result;
use firn_engine::geometry::{Finish, Model, Paint};
use firn_engine::graph::Frame;
use firn_engine::render::pixel::GpuPixelModel;
use glam::{Vec2, Vec3};

use super::figure::FigureModels;
use super::{Blade, bodywork, clocks, salt, signals};
use crate::plan::Make;

/// The models that street life is drawn with. One set serves any city.
pub struct StreetModels {
    pub(super) figures: FigureModels,
    /// There is one for each make, and a plough has one for each setting of its blade.
    vehicles: Vec<(Make, Blade, GpuPixelModel)>,
    pub(super) salt: GpuPixelModel,
    pub(super) lump: GpuPixelModel,
    pub(super) bulb: GpuPixelModel,
    pub(super) clock_hands: Vec<GpuPixelModel>,
}

impl StreetModels {
    /// Builds and uploads them.
    pub fn new(frame: &mut Frame) -> Result<Self> {
        let mut upload = |model: Model| GpuPixelModel::new(frame, &(&model).into());
        let mut lump = Model::default();
        lump.add_ball(Vec3::ZERO, Vec3::ONE, 8, 0.3, Paint::hex(0).finished(Finish::Coat));
        let mut vehicles = Vec::new();
        for make in Make::ALL {
            for blade in Blade::all().filter(|&blade| make == Make::Plough || blade == Blade::default()) {
                vehicles.push((make, blade, upload(bodywork::of(make, blade))?));
            }
        }
        Ok(Self {
            vehicles,
            lump: upload(lump)?,
            salt: upload(salt::grains())?,
            bulb: upload(signals::bulb())?,
            clock_hands: clocks::hands().into_iter().map(upload).collect::<Result<_>>()?,
            figures: FigureModels::new(frame)?,
        })
    }

    pub(super) fn vehicle(&self, make: Make, blade: Blade) -> &GpuPixelModel {
        let is_it = |known: &&(Make, Blade, _)| known.0 == make && (known.1 == blade || make != Make::Plough);
        &self.vehicles.iter().find(is_it).unwrap_or(&self.vehicles[0]).2
    }
}

/// Returns the yaw of the nearest of `count` headings, so that a model has only so many pictures.
pub fn quantised_yaw(facing: Vec2, count: f32) -> f32 {
    let step = std::f32::consts::TAU / count;
    (facing.x.atan2(facing.y) / step).round() * step
}
