//! What a `record` step writes: maps, a picture, and an entry in the report.

use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::{Result, ensure};
use firn_engine::Picture;
use firn_engine::geometry::{Model, Paint};
use firn_engine::graph::Frame;
use firn_engine::math::Pose;
use firn_engine::render::{GpuModel, Lighting, RenderSettings, Renderer, Scene, View};
use firn_engine::snow::{Cap, Snow, SnowSettings, Survey};
use firn_engine::weather::{Sun, Weather, spell_time};
use glam::{Affine3A, UVec2, Vec3};
use npyz::WriterBuilder;
use serde_json::{Map, Value, json};

use super::chart;
use super::export::{self, Subject};
use super::object::Standing;
use super::results::{CHART_ENDING, MAP_ENDINGS, PICTURE_ENDING, REPORT, Results, SERIES, SERIES_HEADER};
use super::step::SceneStep;

const PICTURE_SIZE: UVec2 = UVec2::new(800, 560);
const VIEW_HEIGHT_RADIANS: f32 = 0.5;
/// The camera looks from the south-south-east, high enough to see into a trench.
const TO_CAMERA: Vec3 = Vec3::new(0.25, 0.75, 0.7);

pub struct SimRecorder<'a> {
    scene: &'a super::SimScene,
    results: Results,
    entries: Map<String, Value>,
    series: String,
    /// It is `None` if no pictures are wanted.
    renderer: Option<Renderer>,
}

/// Returns the names of all the files that a scene writes, besides its report.
pub fn file_names(scene: &super::SimScene, with_pictures: bool) -> Vec<String> {
    let mut endings = MAP_ENDINGS.to_vec();
    endings.extend(with_pictures.then_some(PICTURE_ENDING));
    endings.extend((with_pictures && scene.map.is_some()).then_some(CHART_ENDING));
    let mut names = Vec::new();
    let mut has_series = false;
    for (_, step) in &scene.steps {
        match step {
            SceneStep::Record { name, export } => {
                let exported = export::ENDINGS.iter().filter(|_| *export);
                names.extend(endings.iter().chain(exported).map(|ending| format!("{name}.{ending}")));
            }
            SceneStep::Replay(replay) => has_series |= replay.opened.as_ref().is_some_and(|&(_, hours)| hours > 0.0),
            _ => {}
        }
    }
    names.extend(has_series.then(|| SERIES.to_owned()));
    names
}

impl<'a> SimRecorder<'a> {
    pub fn new(
        frame: &mut Frame,
        scene: &'a super::SimScene,
        snow: &Snow,
        results: Results,
        with_pictures: bool,
    ) -> Result<Self> {
        let mut renderer = None;
        if with_pictures {
            frame.use_offscreen(PICTURE_SIZE, 1)?;
            renderer = Some(Renderer::new(frame, &RenderSettings::default(), &[snow])?);
        }
        Ok(Self { scene, results, entries: Map::new(), series: String::new(), renderer })
    }

    pub fn add(
        &mut self,
        frame: &mut Frame,
        (name, exports): (&str, bool),
        snow: &mut Snow,
        objects: &[Option<Standing>],
        sun: Sun,
    ) -> Result<()> {
        let write = |ending: &str, bytes: Vec<u8>| self.results.write(&format!("{name}.{ending}"), &bytes);
        let cell_m = self.scene.field.cell_m;
        let survey = snow.survey(frame, sun)?;
        let mut terrain = None;
        if exports {
            let credit = self.scene.map.as_ref().and_then(|city| city.plan().credit);
            let export = export::export(frame, snow, &Subject { cell_m, survey: &survey, objects, credit })?;
            export::ENDINGS.into_iter().zip(export.files).try_for_each(|(ending, bytes)| write(ending, bytes))?;
            terrain = Some(export.terrain);
        }
        let Survey { sunlit, water_mm, frost, .. } = survey;
        let maps = [snow.depth_map(), snow.mass_map(), sunlit, water_mm, frost, export::ground_map(snow, cell_m)];
        for (ending, map) in MAP_ENDINGS.into_iter().zip(maps) {
            write(ending, npy(snow.cells(), map)?)?;
        }
        if let Some(renderer) = &mut self.renderer {
            let mut picture = draw(renderer, frame, snow, &self.scene.field, objects)?;
            if let Some(city) = &self.scene.map {
                picture = chart::with_credit(&picture, city.plan());
                write(CHART_ENDING, chart::draw(city, snow, self.scene.field.cell_m).to_png()?)?;
            }
            write(PICTURE_ENDING, picture.to_png()?)?;
        }

        let ledger = snow.ledger();
        ensure!(ledger.balanced, "the ledger does not balance, which is a fault in Firn or the driver: {ledger:?}");
        let mass_kg = json!({
            "start": ledger.start_kg,
            "fallen": ledger.fallen_kg,
            "added": ledger.added_kg,
            "lying": ledger.lying_kg,
            "carried": ledger.carried_kg,
            "airborne": ledger.airborne_kg,
            "melted": ledger.melted_kg,
            "lost": ledger.lost_kg,
        });
        let moved_kg = json!({
            "blown_in": ledger.blown_in_kg,
            "blown_out": ledger.blown_out_kg,
            "from_caps": ledger.from_caps_kg,
            "onto_caps": ledger.onto_caps_kg,
        });
        let entry = |(standing, cap): (&Option<Standing>, Option<Cap>)| {
            let Cap { area_m2, kg, thickest_m, longest_icicle_m, cornice_m, plaster_m, frost, .. } = cap?;
            let figures = json!({
                "area_m2": area_m2,
                "kg": kg,
                "thickest_m": thickest_m,
                "longest_icicle_m": longest_icicle_m,
                "cornice_m": cornice_m,
                "plaster_m": plaster_m,
                "frost": frost,
            });
            Some((standing.as_ref()?.object.name.clone(), figures))
        };
        let caps: Map<_, _> = objects.iter().zip(snow.caps(frame)?).filter_map(entry).collect();
        let sun = [sun.azimuth_degrees, sun.elevation_degrees];
        let mut entry = json!({ "sun": sun, "mass_kg": mass_kg, "moved_kg": moved_kg, "caps": caps });
        if let Some(terrain) = terrain {
            entry["terrain"] = terrain;
        }
        self.entries.insert(name.to_owned(), entry);
        Ok(())
    }

    /// Adds a row for an hour of a replay, which began at `time`.
    pub fn add_hour(&mut self, time: SystemTime, weather: &Weather, snow: &Snow) {
        let depths = snow.depth_map();
        let depth_m = depths.iter().copied().map(f64::from).sum::<f64>() / depths.len() as f64;
        self.series += &format!(
            "{},{:.2},{:.3},{depth_m:.5}\n",
            spell_time(time),
            weather.air_c,
            weather.precipitation_mm_per_hour
        );
    }

    /// Puts all the results in their place, and returns the report's path.
    pub fn keep(self, device: &str) -> Result<PathBuf> {
        if !self.series.is_empty() {
            self.results.write(SERIES, [SERIES_HEADER, &self.series].concat().as_bytes())?;
        }
        let report = json!({ "device": device, "files": self.results.names(), "records": self.entries });
        self.results.write(REPORT, format!("{report:#}\n").as_bytes())?;
        self.results.keep()
    }
}

/// Draws the scene. The light is fixed and low, to show the snow's shape at any hour.
fn draw(
    renderer: &mut Renderer,
    frame: &mut Frame,
    snow: &Snow,
    field: &SnowSettings,
    objects: &[Option<Standing>],
) -> Result<Picture> {
    let extent = snow.cells().as_vec2() * field.cell_m;
    let far_corner = Vec3::new(extent.x, 0.0, extent.y);
    let mut model = Model::default();
    model.add_box(Vec3::NEG_Y * extent.length() / 50.0, far_corner, Paint::hex(0x45474e));
    for standing in objects.iter().flatten() {
        let Pose { position, orientation } = standing.motion();
        model.add(&standing.object.model, Affine3A::from_rotation_translation(orientation, position));
    }
    let model = GpuModel::new(frame, &model)?;

    let middle = (far_corner / 2.0).with_y(field.depth_m);
    let radius_m = extent.length() / 2.0;
    let eye = middle + TO_CAMERA.normalize() * radius_m * 0.9 / (VIEW_HEIGHT_RADIANS / 2.0).tan();
    let view = View::perspective(
        Pose::looking_at(eye, middle),
        VIEW_HEIGHT_RADIANS,
        PICTURE_SIZE.x as f32 / PICTURE_SIZE.y as f32,
    );
    let mut lighting = Lighting::default();
    lighting.haze_colour = Vec3::new(0.035, 0.05, 0.085);
    let mut scene = Scene::new(&lighting, middle, radius_m * 1.3);
    renderer.draw(frame, scene.surface(snow).model(&model, &[Pose::default()]), &[view])?;
    let picture = frame.screenshot();
    Ok(frame.wait_for(picture)?)
}

fn npy(cells: UVec2, values: Vec<f32>) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut writer = npyz::WriteOptions::new()
        .default_dtype()
        .shape(&[cells.y.into(), cells.x.into()])
        .writer(&mut bytes)
        .begin_nd()?;
    writer.extend(values)?;
    writer.finish()?;
    Ok(bytes)
}
