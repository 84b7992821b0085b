//! The list of what a pixel-art frame shows.

use firn_shaders::passes::{OVERLAY_COVER, OVERLAY_DEPTH, OVERLAY_SHARE, OVERLAY_SUN, PixelMote};
use glam::{Vec2, Vec3};

use super::{GpuPixelModel, Light};
use crate::geometry::Paint;
use crate::math::{Pose, value_noise};
use crate::render::Powder;
use crate::snow::Snow;
use crate::weather::{Flurry, Weather};

/// A model's list starts with room for this many copies, since growing it costs as much as filling it.
const USUAL_COPIES: usize = 32;
const STEAM_PUFFS: u32 = 9;
const STEAM_SECONDS: f32 = 3.6;

/// A map that is shown in place of the ground's snow, in six bands from violet to orange.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[repr(u32)]
pub enum Overlay {
    /// Shows what is open, under leaves, or sheltered.
    Cover = OVERLAY_COVER,
    /// Shows each spot's share of the fall, from 0 to 2.
    Share = OVERLAY_SHARE,
    /// Shows where the sun reaches now.
    Sun = OVERLAY_SUN,
    /// Shows the depth, from 0 to 0.5 m.
    Depth = OVERLAY_DEPTH,
}

/// One copy of a model that moves. It is drawn at the nearest whole pixel.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Mover {
    /// Where it is.
    pub pose: Pose,
    /// How much it is enlarged. Default: 1.
    pub scale: f32,
    /// The paints of its dyed and its trimmed faces.
    pub dyes: [Paint; 2],
    /// The depth of the snow on its coat faces and its windscreen. Default: 0.
    pub coat_m: f32,
    /// Its glass. Default: clear.
    pub glass: Glass,
    /// Its glowing panes are lit. Default: off.
    pub lit: bool,
    /// It shows through whatever hides it, in every other pixel. Default: off.
    pub shows_through: bool,
    /// It is drawn exactly where it is, so that it lines up with scenery and caps. Default: off.
    pub is_still: bool,
}

/// A [`Mover`]'s glass. Each runs from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Glass {
    /// The frost on all of the glass.
    pub frost: f32,
    /// How much of the windscreen's snow and frost the wipers have taken. They reach all of their arcs by 0.5.
    pub wiped: f32,
    /// How far up the windscreen its frost has gone.
    pub defrosted: f32,
    /// Where the wipers are in their stroke. At 0 they are parked, out of sight.
    pub stroke: f32,
}

impl Mover {
    /// Makes a mover that is bare, unlit and grey.
    pub fn new(pose: Pose) -> Self {
        let dyes = [Paint::hex(0x808080); 2];
        Self {
            pose,
            scale: 1.0,
            dyes,
            coat_m: 0.0,
            glass: Glass::default(),
            lit: false,
            shows_through: false,
            is_still: false,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Shadow {
    pub centre: Vec3,
    pub half_size: Vec3,
    /// A box's length lies along it. An egg has none.
    pub facing: Option<Vec2>,
}

/// What to draw. Make it afresh each frame.
pub struct PixelScene<'a> {
    pub(super) weather: Weather,
    pub(super) seconds: f64,
    pub(super) scenery: Vec<&'a GpuPixelModel>,
    pub(super) movers: Vec<(&'a GpuPixelModel, Vec<Mover>)>,
    pub(super) fields: Vec<&'a Snow>,
    pub(super) lights: Vec<Light>,
    pub(super) shadows: Vec<Shadow>,
    pub(super) motes: Vec<PixelMote>,
    pub(super) flurry: (Flurry, f32),
    pub(super) opening: Option<(Vec3, f32)>,
    pub(super) overlay: Option<Overlay>,
}

impl<'a> PixelScene<'a> {
    /// Makes an empty scene, lit by this weather's sun and sky, at this action time.
    pub fn new(weather: &Weather, seconds: f64) -> Self {
        Self {
            weather: *weather,
            seconds,
            scenery: Vec::new(),
            movers: Vec::new(),
            fields: Vec::new(),
            lights: Vec::new(),
            shadows: Vec::new(),
            motes: Vec::new(),
            flurry: Default::default(),
            opening: None,
            overlay: None,
        }
    }

    /// Returns whether it is dark enough for lamps and windows to be lit.
    pub(crate) fn lights_are_on(&self) -> bool {
        super::palette::darkness(&self.weather) > 0.0
    }

    /// Draws a model that is in world space and never moves, with its lights. Its shadows are cached.
    pub fn scenery(&mut self, model: &'a GpuPixelModel) -> &mut Self {
        self.scenery.push(model);
        self
    }

    /// Draws a copy of a model. It casts no shadow unless it is given one.
    pub fn mover(&mut self, model: &'a GpuPixelModel, mover: Mover) -> &mut Self {
        match self.movers.iter_mut().find(|(known, _)| known.number == model.number) {
            Some((_, copies)) => copies.push(mover),
            None => {
                let mut copies = Vec::with_capacity(USUAL_COPIES);
                copies.push(mover);
                self.movers.push((model, copies));
            }
        }
        self
    }

    /// Casts the shadows of an upright egg, in the sun and under lamps.
    pub fn round_shadow(&mut self, centre: Vec3, half_size: Vec3) -> &mut Self {
        self.shadows.push(Shadow { centre, half_size, facing: None });
        self
    }

    /// Casts the shadows of a box whose z lies along `facing`.
    pub fn box_shadow(&mut self, centre: Vec3, half_size: Vec3, facing: Vec2) -> &mut Self {
        self.shadows.push(Shadow { centre, half_size, facing: Some(facing) });
        self
    }

    /// Adds a light that may move.
    pub fn light(&mut self, light: Light) -> &mut Self {
        self.lights.push(light);
        self
    }

    /// Draws a field of snow. All of a scene's must have the same cell, and corners at whole tiles of 16 cells.
    pub fn surface(&mut self, snow: &'a Snow) -> &mut Self {
        self.fields.push(snow);
        self
    }

    /// Fills the open air with what is falling. `blend` runs from 0, a tick ago, to 1, now.
    pub fn flakes(&mut self, flurry: &Flurry, blend: f32) -> &mut Self {
        self.flurry = (*flurry, blend);
        self
    }

    /// Draws spray.
    pub fn powder(&mut self, powder: &Powder) -> &mut Self {
        let mote = |mote: firn_shaders::passes::Mote| PixelMote {
            position: mote.position,
            radius_m: mote.radius_m * 3.0,
            unused: Vec3::ZERO,
            opacity: (mote.opacity * 3.0).min(1.0),
        };
        self.motes.extend(powder.motes().map(mote));
        self
    }

    /// Draws steam that rises from a spot and leans with the wind.
    pub fn steam(&mut self, from: Vec3) -> &mut Self {
        let drift = self.weather.wind.clamp_length_max(3.0) * 0.7;
        for puff in 0..STEAM_PUFFS {
            let lives = (self.seconds % 8192.0) as f32 / STEAM_SECONDS + puff as f32 / STEAM_PUFFS as f32;
            let age = lives.fract();
            let seed = Vec2::new(lives.floor() + from.x.round(), puff as f32 * 7.0);
            let aside = drift * age * age + (Vec2::new(value_noise(seed), value_noise(seed + 3.0)) - 0.5) * (0.4 + age);
            self.motes.push(PixelMote {
                position: from + Vec3::new(aside.x, age * 2.4, aside.y),
                radius_m: 0.18 + age * 0.45,
                unused: Vec3::ZERO,
                opacity: (age * 6.0).min(1.0) * (1.0 - age) * 0.62,
            });
        }
        self
    }

    /// Cuts away the scenery that stands before someone, in an oval of this radius around them, which may be 0.
    /// A blizzard's haze thickens away from them.
    pub fn opening(&mut self, feet: Vec3, radius_m: f32) -> &mut Self {
        self.opening = Some((feet, radius_m));
        self
    }

    /// Shows a map in place of the ground's snow.
    pub fn overlay(&mut self, overlay: Option<Overlay>) -> &mut Self {
        self.overlay = overlay;
        self
    }
}
