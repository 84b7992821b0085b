//! The scenery's shadows, kept until the sun steps, the view moves on, or the scenery changes.

use firn_shaders::passes::{
    LAMP_SLOTS_WIDE, LAMP_SPREAD, LAMP_TEXELS, PixelCaster, PixelLampShadow, PixelVertex, SUN_TEXELS,
};
use glam::{IVec2, Mat4, UVec2, Vec2, Vec3, Vec4};
use smallvec::SmallVec;

use super::camera::Lens;
use super::lights::Lamp;
use super::{GpuPixelModel, Light};
use crate::error::Result;
use crate::graph::{Depth, Draw, Frame, Image, R32f, Target};
use crate::math::{Bounds, Rect};
use crate::weather::{Sun, Weather};

/// The map follows the view in steps of this many texels.
const SUN_STRIDE: i32 = 128;
/// The sun moves by steps, so that edges do not fizz.
const SUN_STEP_DEGREES: f64 = 0.5;
const LOWEST_SUN_DEGREES: f64 = 3.0;
/// Shadows fall on what is up to this high.
const RECEIVING_M: f32 = 12.0;
/// A lamp's own head, within this far below it, casts nothing.
const LAMP_HEAD_M: f32 = 0.5;

pub struct Shadows {
    pub sun: Image<Depth>,
    pub lamps: Image<R32f>,
    /// What `sun` was drawn with, and of.
    sun_drawn: Option<(Lens, Rect, Vec<u64>)>,
    slots: Vec<LampSlot>,
    frames: u64,
}

#[derive(Clone, Default)]
struct LampSlot {
    /// The lamp, and the scenery in its reach.
    drawn: Option<(Vec3, SmallVec<[u64; 4]>)>,
    last_used: u64,
}

/// Returns the way to the sun that shadows are drawn from, if it casts any.
pub fn stepped_sun(weather: &Weather) -> Option<Vec3> {
    let Sun { azimuth_degrees, elevation_degrees } = weather.sun;
    let step = |degrees: f64| (degrees / SUN_STEP_DEGREES).round() * SUN_STEP_DEGREES;
    let elevation = step(elevation_degrees).clamp(LOWEST_SUN_DEGREES, 89.0);
    (elevation_degrees > 0.0 && weather.cloud < 1.0).then(|| Sun::new(step(azimuth_degrees), elevation).direction())
}

impl Shadows {
    pub fn new(frame: &mut Frame) -> Result<Self> {
        let mut sun = frame.image("sun shadows", UVec2::splat(SUN_TEXELS as u32))?;
        let mut lamps = frame.image("lamp shadows", UVec2::splat((LAMP_TEXELS * LAMP_SLOTS_WIDE) as u32))?;
        frame.load_for::<PixelCaster>(&Target::depth_only(&mut sun))?;
        frame.load_for::<PixelLampShadow>(&Target::colour(&mut lamps).with_depth())?;
        let slots = vec![LampSlot::default(); LAMP_SLOTS_WIDE.pow(2) as usize];
        Ok(Self { sun, lamps, sun_drawn: None, slots, frames: 0 })
    }

    /// Returns the map's lens, and its first texel.
    pub fn draw_sun(
        &mut self,
        frame: &mut Frame,
        scenery: &[&GpuPixelModel],
        to_sun: Vec3,
        (eye, picture): (Lens, Rect),
    ) -> (Lens, IVec2) {
        // This comes from the picture's size alone, so that the texels stay put as it moves.
        let seen_m = picture.size().as_vec2() / eye.per_m * Vec2::new(1.0, 2.0) + Vec2::Y * RECEIVING_M * 1.75;
        let lens = Lens::along(to_sun, (SUN_TEXELS - SUN_STRIDE) as f32 / seen_m.length());
        let middle = lens.pixel(eye.position((picture.min + picture.max).as_vec2() / 2.0, RECEIVING_M / 2.0));
        let min = (middle / SUN_STRIDE as f32).round().as_ivec2() * SUN_STRIDE - SUN_TEXELS / 2;
        let texels = Rect { min, max: min + SUN_TEXELS };
        let casting = scenery.iter().filter(|model| lens.may_touch(model.bounds, texels));
        let wanted = Some((lens, texels, casting.map(|model| model.number).collect()));
        if self.sun_drawn != wanted {
            self.sun_drawn = wanted;
            frame.count(|counters| counters.sun_shadow_redraws += 1);
            let mut pass = frame.raster("sun shadows", Target::depth_only(&mut self.sun));
            for pane in lens.panes(texels, texels.size()) {
                pass.keep_within(pane.scissor);
                for model @ GpuPixelModel { vertices, .. } in scenery.iter().copied() {
                    pass.draw(
                        model.draw_of(|bounds| pane.may_show(bounds)),
                        PixelCaster { vertices, clip_from_world: pane.clip_from_world },
                    );
                }
            }
        }
        (lens, min)
    }

    /// Gives slots to the lamps that cast shadows, as far as they go round, and draws those that are new.
    pub fn draw_lamps(&mut self, frame: &mut Frame, scenery: &[&GpuPixelModel], lamps: &mut [Lamp]) {
        self.frames += 1;
        let near = |light: &Light| {
            let reach = reach_of(light);
            scenery.iter().copied().filter(move |model| model.bounds.meets(reach))
        };
        let mut homeless = Vec::new();
        let mut stale = Vec::new();
        for Lamp { light, slot, .. } in lamps.iter_mut().filter(|lamp| lamp.light.casts_shadows) {
            let wanted = Some((light.position, near(light).map(|model| model.number).collect()));
            match (0..).zip(&mut self.slots).find(|(_, known)| known.drawn == wanted) {
                Some((index, known)) => {
                    known.last_used = self.frames;
                    *slot = Some(index);
                }
                None => homeless.push((&*light, slot, wanted)),
            }
        }
        for (light, slot, drawn) in homeless {
            let idle = (0..).zip(&mut self.slots).filter(|(_, known)| known.last_used < self.frames);
            let Some((index, free)) = idle.min_by_key(|(_, known)| known.last_used) else { break };
            *free = LampSlot { drawn, last_used: self.frames };
            *slot = Some(index);
            stale.push((light, index));
        }
        if stale.is_empty() {
            return;
        }
        frame.count(|counters| counters.lamp_shadow_redraws += stale.len() as u64);
        let mut pass = frame.raster("lamp shadows", Target::colour(&mut self.lamps).with_depth());
        for (light, slot) in stale {
            let square = IVec2::new(slot % LAMP_SLOTS_WIDE, slot / LAMP_SLOTS_WIDE);
            let clip_from_world = looking_down(light.position, square);
            pass.keep_within(Rect::at(square).refined(LAMP_TEXELS));
            // A floor wipes out the slot's last lamp.
            let corner = |[x, z]: [f32; 2]| {
                let at =
                    light.position.with_y(-1.0) + Vec3::new(x, 0.0, z) * (light.position.y + 1.0) * LAMP_SPREAD as f32;
                PixelVertex { x: at.x, y: at.y, z: at.z, look: 0, traits: 0 }
            };
            let floor = pass.stage(&[[-1.1, -1.1], [3.4, -1.1], [-1.1, 3.4]].map(corner));
            pass.draw(Draw::vertices(3), PixelLampShadow { vertices: &floor, clip_from_world });
            for model @ GpuPixelModel { vertices, .. } in near(light) {
                let draw = model.draw_of(|bounds| bounds.meets(reach_of(light)));
                pass.draw(draw, PixelLampShadow { vertices, clip_from_world });
            }
        }
    }
}

fn reach_of(light: &Light) -> Bounds {
    Bounds { min: light.position - light.reach_m, max: light.position + light.reach_m }
}

/// Returns the projection from a lamp into one square of the atlas.
fn looking_down(lamp: Vec3, square: IVec2) -> Mat4 {
    let below = Vec4::new(0.0, -1.0, 0.0, lamp.y);
    let half = (LAMP_SLOTS_WIDE as f32).recip();
    let middle = (square * 2 + 1).as_vec2() / LAMP_SLOTS_WIDE as f32 - 1.0;
    let across = |axis: Vec3, middle: f32| axis.extend(-axis.dot(lamp)) * half / LAMP_SPREAD as f32 + below * middle;
    Mat4::from_cols(across(Vec3::X, middle.x), across(Vec3::Z, middle.y), Vec4::W * LAMP_HEAD_M, below).transpose()
}
