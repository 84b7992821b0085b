//! What a `record` step writes: maps, a picture, and an entry in the report.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Result, ensure};
use firn_engine::files;
use firn_engine::geometry::{Model, Paint};
use firn_engine::graph::Frame;
use firn_engine::math::Pose;
use firn_engine::render::{GpuModel, Lighting, RenderSettings, Renderer, Scene, View};
use firn_engine::snow::{Cap, Snow, SnowSettings, Survey};
use firn_engine::weather::{Sun, Weather, spell_time};
use glam::{Affine3A, UVec2, Vec3};
use npyz::WriterBuilder;
use serde_json::{Map, Value, json};

use super::object::Object;

const PICTURE_SIZE: UVec2 = UVec2::new(800, 560);
const VIEW_HEIGHT_RADIANS: f32 = 0.5;
/// From the south-south-east, and high enough to see into a trench.
const TO_CAMERA: Vec3 = Vec3::new(0.25, 0.75, 0.7);

pub struct Records {
    folder: PathBuf,
    entries: Map<String, Value>,
    series: String,
    renderer: Renderer,
}

impl Records {
    pub fn new(frame: &mut Frame, snow: &Snow, folder: &Path) -> Result<Self> {
        frame.use_offscreen(PICTURE_SIZE, 1)?;
        let renderer = Renderer::new(frame, &RenderSettings::default(), &[snow])?;
        Ok(Self { folder: folder.to_owned(), entries: Map::new(), series: String::new(), renderer })
    }

    pub fn add(
        &mut self,
        frame: &mut Frame,
        name: &str,
        snow: &mut Snow,
        field: &SnowSettings,
        objects: &[Option<&Object>],
        sun: Sun,
    ) -> Result<()> {
        let Survey { sunlit, water_mm, frost, .. } = snow.survey(frame, sun)?;
        let maps = [
            ("depth", snow.depth_map()),
            ("mass", snow.mass_map()),
            ("sun", sunlit),
            ("water", water_mm),
            ("frost", frost),
        ];
        for (kind, map) in maps {
            self.write(&format!("{name}.{kind}.npy"), npy(snow.cells(), map)?)?;
        }
        self.draw(frame, snow, field, objects)?;
        let picture = frame.screenshot();
        frame.wait_for(picture)?.save(self.path_of(&format!("{name}.png")))?;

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
        let entry = |(object, cap): (&Option<&Object>, Option<Cap>)| {
            let Cap { area_m2, thickest_m, longest_icicle_m, plaster_m, frost, .. } = cap?;
            let figures = json!({
                "area_m2": area_m2,
                "thickest_m": thickest_m,
                "longest_icicle_m": longest_icicle_m,
                "plaster_m": plaster_m,
                "frost": frost,
            });
            Some((object.as_ref()?.name.clone(), figures))
        };
        let caps: Map<_, _> = objects.iter().zip(snow.caps(frame)?).filter_map(entry).collect();
        self.entries.insert(
            name.to_owned(),
            json!({ "sun": [sun.azimuth_degrees, sun.elevation_degrees], "mass_kg": mass_kg, "caps": caps }),
        );
        Ok(())
    }

    /// For an hour of a replay, which began at `time`.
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

    pub fn write_report(&self, device: &str) -> Result<PathBuf> {
        if !self.series.is_empty() {
            self.write("series.csv", format!("time,air_c,precipitation_mm,depth_m\n{}", self.series).into_bytes())?;
        }
        self.write("report.json", format!("{:#}\n", json!({ "device": device, "records": self.entries })).into_bytes())
    }

    /// The light is fixed and low, to show the snow's shape at any hour.
    fn draw(
        &mut self,
        frame: &mut Frame,
        snow: &Snow,
        field: &SnowSettings,
        objects: &[Option<&Object>],
    ) -> Result<()> {
        let extent = snow.cells().as_vec2() * field.cell_m;
        let far_corner = Vec3::new(extent.x, 0.0, extent.y);
        let mut model = Model::default();
        model.add_box(Vec3::NEG_Y * extent.length() / 50.0, far_corner, Paint::hex(0x45474e));
        objects.iter().flatten().for_each(|object| model.add(&object.model, Affine3A::IDENTITY));
        let model = GpuModel::new(frame, &model)?;

        let (middle, radius_m) = ((far_corner / 2.0).with_y(field.depth_m), extent.length() / 2.0);
        let eye = middle + TO_CAMERA.normalize() * radius_m * 0.9 / (VIEW_HEIGHT_RADIANS / 2.0).tan();
        let view = View::perspective(
            Pose::looking_at(eye, middle),
            VIEW_HEIGHT_RADIANS,
            PICTURE_SIZE.x as f32 / PICTURE_SIZE.y as f32,
        );
        let mut lighting = Lighting::default();
        lighting.haze_colour = Vec3::new(0.035, 0.05, 0.085);
        let mut scene = Scene::new(&lighting, middle, radius_m * 1.3);
        Ok(self.renderer.draw(frame, scene.surface(snow).model(&model, &[Pose::default()]), &[view])?)
    }

    pub fn path_of(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    fn write(&self, name: &str, bytes: Vec<u8>) -> Result<PathBuf> {
        let path = self.path_of(name);
        files::write(&path, &bytes)?;
        Ok(path)
    }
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
