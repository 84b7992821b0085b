//! Drawing a scene as it stands, for a record, a film or the window.

use firn_engine::geometry::{Model, Paint};
use firn_engine::graph::Frame;
use firn_engine::math::Pose;
use firn_engine::render::{Clods, GpuModel, RenderSettings, Renderer, Scene, View};
use firn_engine::snow::Snow;
use firn_engine::weather::Weather;
use firn_engine::{Picture, Result};
use glam::{Affine3A, Vec3, Vec3Swizzles, Vec4};

use super::object::{Object, Standing};
use super::scene::SimScene;
use super::shot::{Camera, Shot};

/// A caption is written this far before the eye, in lines of this share of the picture's height.
const CAPTION_M: f32 = 0.1;
const CAPTION_LINE: f32 = 0.035;

/// A scene at one moment.
#[derive(Clone, Copy)]
pub struct Stage<'s, 'a> {
    pub snow: &'s Snow,
    pub objects: &'s [Option<Standing<'a>>],
    pub weather: Weather,
}

pub struct Painter<'a> {
    scene: &'a SimScene,
    renderer: Renderer,
    /// The ground and the objects as one model, and where each object was when that was made.
    model: Option<GpuModel>,
    poses: Vec<(&'a Object, Pose)>,
    /// A film has these, and then shows the flakes too.
    pub clods: Option<Clods>,
}

impl<'a> Painter<'a> {
    /// The frame must have a screen.
    pub fn new(frame: &mut Frame, scene: &'a SimScene, snow: &Snow) -> Result<Self> {
        let renderer = Renderer::new(frame, &RenderSettings::default(), &[snow])?;
        Ok(Self { scene, renderer, model: None, poses: Vec::new(), clods: None })
    }

    /// Draws off the screen, and waits for the picture.
    pub fn photograph(&mut self, frame: &mut Frame, stage: Stage<'_, 'a>, shot: &Shot) -> Result<Picture> {
        if frame.screen_size() != shot.size() {
            frame.use_offscreen(shot.size(), 1)?;
        }
        self.draw(frame, stage, shot, shot.camera(self.scene.subject, frame.screen_aspect()), None)?;
        let picture = frame.screenshot();
        frame.wait_for(picture)
    }

    /// Draws to the screen, in the shot's light.
    pub fn draw(
        &mut self,
        frame: &mut Frame,
        stage: Stage<'_, 'a>,
        shot: &Shot,
        Camera { eye, target, height_radians }: Camera,
        caption: Option<&str>,
    ) -> Result<()> {
        self.renew_model(frame, stage)?;
        let lighting = shot.lighting(&stage.weather);
        let subject = self.scene.subject;
        // From near by, the shadows are kept sharp around what is looked at.
        let whole_m = subject.size().length() / 2.0 * 1.3;
        let near_m = eye.distance(target) * 2.0;
        let mut scene = if near_m < whole_m {
            Scene::new(&lighting, target, near_m)
        } else {
            Scene::new(&lighting, subject.centre(), whole_m)
        };
        scene.surface(stage.snow);
        if let Some(model) = &self.model {
            scene.model(model, &[Pose::default()]);
        }
        if let Some(clods) = &self.clods {
            scene.clods(clods).flakes(stage.snow.flurry(), 1.0);
        }
        let head = Pose::looking_at(eye, target);
        if let Some(caption) = caption {
            let height_m = 2.0 * CAPTION_M * (height_radians / 2.0).tan();
            let line_m = height_m * CAPTION_LINE * frame.screen_aspect().min(1.0);
            // A dark copy behind it keeps it legible over snow.
            for (offset, colour) in [(0.06, Vec4::W), (0.0, Vec4::ONE)] {
                let place = Vec3::new(line_m * offset, height_m / 2.0 - line_m * (1.0 + offset), -CAPTION_M);
                scene.text(caption, Pose { position: head.point(place), ..head }, line_m, colour);
            }
        }
        self.renderer.draw(frame, &scene, &[View::perspective(head, height_radians, frame.screen_aspect())])
    }

    fn renew_model(&mut self, frame: &mut Frame, Stage { snow, objects, .. }: Stage<'_, 'a>) -> Result<()> {
        let poses: Vec<_> = objects.iter().flatten().map(|standing| (standing.object, standing.motion())).collect();
        let is_same = |(old, new): (&(&Object, Pose), &(&Object, Pose))| std::ptr::eq(old.0, new.0) && old.1 == new.1;
        if self.model.is_some() && self.poses.len() == poses.len() && self.poses.iter().zip(&poses).all(is_same) {
            return Ok(());
        }
        let extent = snow.cells().as_vec2() * self.scene.field.cell_m;
        let [near, far] = [snow.corner_m(), snow.corner_m() + extent].map(|corner| corner.extend(0.0).xzy());
        // It sinks a little under a level's floor, or the two would flicker.
        let sunk_m = if self.scene.has_floor { extent.length() / 2000.0 } else { 0.0 };
        let mut model = Model::default();
        if snow.terrain().is_level() {
            model.add_box(near.with_y(-extent.length() / 50.0), far.with_y(0.0 - sunk_m), Paint::hex(0x45474e));
        }
        for (object, pose) in &poses {
            model.add(&object.model, Affine3A::from_rotation_translation(pose.orientation, pose.position));
        }
        self.model = Some(GpuModel::new(frame, &model)?);
        self.poses = poses;
        Ok(())
    }
}
