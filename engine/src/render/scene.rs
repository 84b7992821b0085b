//! The list of what a frame shows.

use firn_shaders::passes::{INSPECT_DEPTH, INSPECT_NORMALS, INSPECT_WIREFRAME};
use glam::{Vec3, Vec4};

use super::custom::CustomDraw;
use super::mesh::Placed;
use super::text::Label;
use super::{Clods, GpuModel, Lighting, Powder, SceneShader};
use crate::geometry::Paint;
use crate::graph::Draw;
use crate::math::Pose;
use crate::snow::Snow;
use crate::weather::Flurry;

/// This takes a sky out to 90 km.
const SKY_SCALE: f32 = 300.0;
const SOIL: u32 = 0x6b6444;
const ROCK: u32 = 0x67625f;

/// What the snow on the ground can be drawn as, to see how it is made.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
#[repr(u32)]
pub enum Inspection {
    /// Its triangles
    Wireframe = INSPECT_WIREFRAME,
    /// Its normals, with x, y and z as red, green and blue
    Normals = INSPECT_NORMALS,
    /// Its depth, from violet at 0 to yellow at 80 cm, with a contour at each 5 cm
    Depth = INSPECT_DEPTH,
}

impl Inspection {
    /// Returns the one after `current`, and `None` after the last.
    pub fn after(current: Option<Self>) -> Option<Self> {
        [Self::Wireframe, Self::Normals, Self::Depth].get(current.map_or(0, |current| current as usize)).copied()
    }
}

/// What to draw. Make it afresh each frame.
pub struct Scene<'a> {
    pub(super) lighting: &'a Lighting,
    pub(super) focus: Vec3,
    pub(super) radius_m: f32,
    pub(super) models: Vec<Placed<'a>>,
    pub(super) snow_models: Vec<Placed<'a>>,
    pub(super) backdrops: Vec<Placed<'a>>,
    pub(super) customs: Vec<CustomDraw<'a>>,
    pub(super) inspection: Option<Inspection>,
    pub(super) fields: Vec<&'a Snow>,
    pub(super) ground_colours: [Vec3; 2],
    pub(super) labels: Vec<Label>,
    pub(super) powder: Vec<&'a Powder>,
    /// What is falling, with the blend between its last two ticks.
    pub(super) flurry: (Flurry, f32),
}

impl<'a> Scene<'a> {
    /// Makes an empty scene. Shadows and flakes are drawn within `radius_m` of `focus`. A smaller radius gives sharper
    /// shadows.
    pub fn new(lighting: &'a Lighting, focus: Vec3, radius_m: f32) -> Self {
        Self {
            lighting,
            focus,
            radius_m,
            models: Vec::new(),
            snow_models: Vec::new(),
            backdrops: Vec::new(),
            customs: Vec::new(),
            inspection: None,
            fields: Vec::new(),
            ground_colours: [SOIL, ROCK].map(|rgb| Paint::hex(rgb).linear()),
            labels: Vec::new(),
            powder: Vec::new(),
            flurry: Default::default(),
        }
    }

    /// Draws `model` once at each pose.
    pub fn model(&mut self, model: &'a GpuModel, poses: &[Pose]) -> &mut Self {
        self.scaled_model(model, poses.iter().map(|&pose| (pose, Vec3::ONE)))
    }

    /// Draws as [`Self::model`] does, with each copy scaled along its own axes. Scales must be positive.
    pub fn scaled_model(&mut self, model: &'a GpuModel, copies: impl IntoIterator<Item = (Pose, Vec3)>) -> &mut Self {
        self.models.push(Placed::new(model, copies));
        self
    }

    /// Draws as [`Self::scaled_model`] does, but shaded as snow is. The model's own paints are not used.
    pub fn snow_model(&mut self, model: &'a GpuModel, copies: impl IntoIterator<Item = (Pose, Vec3)>) -> &mut Self {
        self.snow_models.push(Placed::new(model, copies));
        self
    }

    /// Draws with a shader of the game's own, among the models and with their depth, light and shadows. It casts shadows
    /// too, unless it blends. The snow that it may read is that of the first [surface](Self::surface).
    pub fn draw(&mut self, draw: Draw<'a>, shader: impl SceneShader + 'a) -> &mut Self {
        self.customs.push(CustomDraw::new(draw, shader));
        self
    }

    /// Draws the lumps that are in the air, and those that lie about.
    pub fn clods(&mut self, clods: &'a Clods) -> &mut Self {
        self.snow_models.push(Placed { model: &clods.model, placements: clods.placements() });
        self
    }

    /// Draws a model such as a [`Sky`](super::Sky) in its own colours, with no light, shadow or haze.
    pub fn backdrop(&mut self, model: &'a GpuModel) -> &mut Self {
        self.backdrops.push(Placed::new(model, [(Pose::default(), Vec3::ONE)]));
        self
    }

    /// Draws as [`Self::backdrop`] does, but around the focus and behind the furthest hills.
    pub fn far_backdrop(&mut self, model: &'a GpuModel) -> &mut Self {
        let pose = Pose { position: self.focus, ..Pose::default() };
        self.backdrops.push(Placed::new(model, [(pose, Vec3::splat(SKY_SCALE))]));
        self
    }

    /// Colours the terrain that shows through the snow: its gentle slopes, and its steep ones. Default: dry grass and grey rock.
    pub fn bare_ground(&mut self, soil: Paint, rock: Paint) -> &mut Self {
        self.ground_colours = [soil, rock].map(Paint::linear);
        self
    }

    /// Draws the snow on level ground as this, or with `None` as snow.
    pub fn inspect(&mut self, inspection: Option<Inspection>) -> &mut Self {
        self.inspection = inspection;
        self
    }

    /// Writes lines of `text`, each centred and `line_m` high, the first with its middle at `pose`.
    /// They read from the side that +z points to, and are not lit. `colour` is linear, with
    /// opacity. It has Latin, Greek and Cyrillic letters, and others show as �.
    pub fn text(&mut self, text: impl Into<String>, pose: Pose, line_m: f32, colour: Vec4) -> &mut Self {
        self.labels.push(Label { text: text.into(), pose, line_m, colour });
        self
    }

    /// Returns whether [`Self::text`] has this letter.
    pub fn can_write(letter: char) -> bool {
        crate::lettering::can_write(letter)
    }

    /// Draws spray.
    pub fn powder(&mut self, powder: &'a Powder) -> &mut Self {
        self.powder.push(powder);
        self
    }

    /// Draws a field of snow, and any terrain that it lies on.
    pub fn surface(&mut self, snow: &'a Snow) -> &mut Self {
        self.fields.push(snow);
        self
    }

    /// Fills the open air with what is falling. `blend` runs from 0, a tick ago, to 1, now.
    pub fn flakes(&mut self, flurry: &Flurry, blend: f32) -> &mut Self {
        self.flurry = (*flurry, blend);
        self
    }
}
