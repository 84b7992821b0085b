//! The scene file, read and checked whole before the GPU opens.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, anyhow, ensure};
use chrono::DateTime;
use firn_city::City;
use firn_city::osm::Map;
use firn_city::plan::Plan;
use firn_engine::files;
use firn_engine::level::LevelSettings;
use firn_engine::math::Bounds;
use firn_engine::snow::SnowSettings;
use glam::Vec2;
use serde::Deserialize;
use toml::{Spanned, Table, Value};

use super::field::FieldEntry;
use super::layout::Layout;
use super::limits::within;
use super::object::{Object, ObjectEntry};
use super::start::StartingSnow;
use super::step::{Recording, SceneStep, Step};

const VERSION: i64 = 1;
const MAX_MEGABYTES: u64 = 16;
const MAX_OBJECTS: usize = 10_000;
const MAX_TRIANGLES: usize = 5_000_000;

/// The latitude and longitude of Philadelphia.
const DEFAULT_SITE: [f64; 2] = [39.95, -75.17];
/// These are the steps of a level that is opened with no scene file.
const SNOWFALL: &str = "step = [
    { do = 'weather', hours = 4, air = -5, precipitation = 1.5 }, { do = 'record', name = 'snowfall' },
    { do = 'weather', hours = 8, air = -5, precipitation = 2, wind = [5, 1] }, { do = 'record', name = 'storm' },
    { do = 'weather', hours = 24, air = 5, cloud = 0.2 }, { do = 'record', name = 'thaw' },
]";

pub struct SimScene {
    pub field: SnowSettings,
    pub starting_snow: StartingSnow,
    /// What the usual camera looks at.
    pub subject: Bounds,
    pub has_floor: bool,
    /// Its objects and steps stand this far above the file's heights, since snow lies no lower than y = 0.
    pub lift_m: f32,
    pub latitude: f64,
    pub longitude: f64,
    pub start: SystemTime,
    /// Its buildings and its water are the first objects.
    pub map: Option<City>,
    pub objects: Vec<Object>,
    pub steps: Vec<Step>,
    /// Its own file, and those that it names.
    pub inputs: Vec<PathBuf>,
}

/// The files that a scene has read, beginning with its own.
pub struct Inputs(Vec<PathBuf>);

#[derive(Deserialize)]
struct SceneVersion {
    version: Option<i64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    #[serde(default, rename = "version")]
    _version: i64,
    map: Option<PathBuf>,
    #[serde(default)]
    field: FieldEntry,
    #[serde(default)]
    site: SiteEntry,
    #[serde(default)]
    object: Vec<Spanned<Table>>,
    #[serde(default)]
    step: Vec<Spanned<Table>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, default)]
struct SiteEntry {
    latitude: Option<f64>,
    longitude: Option<f64>,
    start: Value,
}

impl Default for SiteEntry {
    fn default() -> Self {
        Self { latitude: None, longitude: None, start: "2026-02-20T17:00:00Z".into() }
    }
}

impl SimScene {
    pub fn read(path: &Path) -> Result<Self> {
        let text = files::read_text(path, MAX_MEGABYTES)?;
        Self::parse(&text, Inputs(vec![path.to_owned()])).with_context(|| path.display().to_string())
    }

    /// Makes a scene in which snow falls on a glTF file, and thaws.
    pub fn of_level(path: &Path) -> Result<Self> {
        let file = Value::from(path.file_name().and_then(|name| name.to_str()).context("the file's name is not text")?);
        let text = format!("object = [{{ name = 'level', model = {file}, at = [0, 0, 0] }}]\n{SNOWFALL}");
        Self::parse(&text, Inputs(vec![path.to_owned()])).map_err(|error| anyhow!("{}", error.root_cause()))
    }

    fn parse(text: &str, mut inputs: Inputs) -> Result<Self> {
        // A newer scene is refused for its version, and not for the first key that is new in it.
        let version = toml::from_str::<SceneVersion>(text)?.version.unwrap_or(VERSION);
        ensure!(version == VERSION, files::unknown_version(version, VERSION));
        let written: Written = toml::from_str(text)?;
        let line_ends: Vec<_> = text.match_indices('\n').map(|(offset, _)| offset).collect();
        let line = |offset: usize| line_ends.partition_point(|&end| end < offset) + 1;
        ensure!(written.object.len() <= MAX_OBJECTS, "it has more than the limit of {MAX_OBJECTS} objects");
        let place = |kind: &str, index: usize, table: &Spanned<Table>| {
            format!("{kind} {} (line {})", index + 1, line(table.span().start))
        };

        let map = written.map.map(|file| Map::read(&inputs.add(&file))).transpose().context("`map`")?;
        let map = map.inspect(|map| map.report.warn()).map(|map| map.plan);
        let terrain = written.field.terrain(&mut inputs).context("[field]")?;
        ensure!(map.is_none() || terrain.is_level(), "a `map` is level, and cannot stand on `terrain`");
        let (site @ [latitude, longitude], start) = written.site.check(map.as_ref()).context("[site]")?;
        let mut objects = map.as_ref().map(Object::of_map).unwrap_or_default();
        let mut standing: HashMap<_, _> = objects.iter().map(|object| (object.name.clone(), true)).collect();
        let mut triangles = 0;
        let mut read_objects = Vec::new();
        let kept = written.field.kept(&terrain, &mut inputs).context("[field]")?;
        // A kept field that starts at the origin is taken to have had a `size`, so that the same floors are found.
        let kept_size = kept.as_ref().filter(|(field, _)| field.corner_m == Vec2::ZERO).map(|(field, _)| field.size_m);
        let size = kept_size.or(written.field.size_m(map.as_ref(), &terrain));
        for (index, table) in written.object.into_iter().enumerate() {
            let place = place("object", index, &table);
            let mut level = LevelSettings::default();
            level.floor_may_be_high = size.is_none() && index == 0;
            level.min_bare_floor_m2 = size.map_or(0.0, |size| size.element_product() / 2.0);
            level.lifts = false;
            let object = from_table::<ObjectEntry>(table.into_inner())
                .and_then(|entry| entry.read(level, &terrain, &mut inputs))
                .context(place.clone())?;
            let ObjectEntry { name, later, .. } = &object.entry;
            ensure!(
                standing.insert(name.clone(), !later).is_none(),
                "{place}: another object has the `name` \"{name}\""
            );
            triangles += object.parts.iter().map(|(model, _)| model.triangles().count()).sum::<usize>();
            ensure!(triangles <= MAX_TRIANGLES, "{place}: the objects pass the limit of {MAX_TRIANGLES} triangles");
            read_objects.push(object);
        }
        let layout = Layout::of(&read_objects, size.is_none(), terrain);
        let (field, starting_snow) =
            kept.map_or_else(|| written.field.fresh(map.as_ref(), &layout, &mut inputs), Ok).context("[field]")?;
        layout.warn_of_floors_outside(&field);
        objects.extend(read_objects.into_iter().flat_map(|object| object.into_objects(layout.lift_m)));

        let mut steps = Vec::new();
        let mut recorded = HashSet::new();
        let mut filmed = HashSet::new();
        for (index, table) in written.step.into_iter().enumerate() {
            let place = place("step", index, &table);
            let mut step = Step::read(table.into_inner(), place.clone()).context(place.clone())?;
            if let Some(name) = step.film.as_ref().map(|film| &film.name) {
                ensure!(filmed.insert(name.to_lowercase()), "{place}: another film has the `name` \"{name}\"");
            }
            match &mut step.action {
                SceneStep::Stamp(stamping) => {
                    triangles += stamping.open(&mut inputs).context(place.clone())?;
                    ensure!(
                        triangles <= MAX_TRIANGLES,
                        "{place}: the scene passes the limit of {MAX_TRIANGLES} triangles"
                    );
                }
                SceneStep::Replay(replay) => replay.open(&mut inputs, site).context(place.clone())?,
                SceneStep::Remove { name } => {
                    ensure!(
                        standing.insert(name.clone(), false) == Some(true),
                        "{place}: no object with the `name` \"{name}\" is there to remove"
                    )
                }
                SceneStep::Place { name } => {
                    ensure!(
                        standing.insert(name.clone(), true) == Some(false),
                        "{place}: no object with the `name` \"{name}\" is waiting to be placed"
                    )
                }
                SceneStep::Move(moving) => {
                    let name = &moving.name;
                    let is_there = standing.get(name) == Some(&true);
                    ensure!(is_there, "{place}: no object with the `name` \"{name}\" is there to move");
                }
                // Some file systems ignore case.
                SceneStep::Record(Recording { name, .. }) => {
                    ensure!(recorded.insert(name.to_lowercase()), "{place}: another record has the `name` \"{name}\"")
                }
                _ => {}
            }
            step.lift(layout.lift_m);
            steps.push(step);
        }
        Ok(Self {
            subject: layout.subject(&field)?,
            has_floor: layout.has_floor(),
            lift_m: layout.lift_m,
            field,
            starting_snow,
            latitude,
            longitude,
            start,
            map: map.map(City::new),
            objects,
            steps,
            inputs: inputs.0,
        })
    }
}

impl Inputs {
    /// Notes a file that the scene names, and returns its path, which is relative to the scene's folder.
    pub fn add(&mut self, file: &Path) -> PathBuf {
        let path = self.0[0].with_file_name("").join(file);
        if !self.0.contains(&path) {
            self.0.push(path.clone());
        }
        path
    }
}

impl SiteEntry {
    /// Returns the latitude and longitude, and the start.
    fn check(&self, map: Option<&Plan>) -> Result<([f64; 2], SystemTime)> {
        let usual = map.map_or(DEFAULT_SITE, Plan::origin);
        let site = [self.latitude.unwrap_or(usual[0]), self.longitude.unwrap_or(usual[1])];
        within("latitude", site[0], -90.0..=90.0)?;
        within("longitude", site[1], -180.0..=180.0)?;
        let written = as_written(&self.start);
        let start = DateTime::parse_from_rfc3339(&written).map_err(|_| {
            anyhow!("`start` is {written}, but needs a date, a time and a zone, as in 2026-02-20T17:00:00Z")
        })?;
        within("start's year", chrono::Datelike::year(&start), 1800.0..=2500.0)?;
        Ok((site, start.into()))
    }
}

/// Returns a time, whether or not it was put in quotes.
pub fn as_written(time: &Value) -> String {
    match time {
        Value::String(text) => text.clone(),
        Value::Datetime(time) => time.to_string(),
        other => other.to_string(),
    }
}

/// Reads a table, with an error of one line that names the key.
pub fn from_table<T: serde::de::DeserializeOwned>(table: Table) -> Result<T> {
    Value::Table(table)
        .try_into()
        .map_err(|error: toml::de::Error| anyhow!("{}", error.to_string().trim().replace('\n', " ")))
}
