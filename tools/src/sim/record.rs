//! What a `record` step writes: maps, a picture, and an entry in the report. Films go with them.

use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::{Result, ensure};
use firn_engine::Picture;
use firn_engine::graph::Frame;
use firn_engine::render::Clods;
use firn_engine::snow::{Cap, Snow, Survey};
use firn_engine::weather::{Weather, spell_time};
use glam::UVec2;
use npyz::WriterBuilder;
use serde_json::{Map, Value, json};

use super::chart;
use super::export::{self, Subject};
use super::film::{Film, Reel};
use super::object::Standing;
use super::painter::{Painter, Stage};
use super::results::{CHART_ENDING, MAP_ENDINGS, PICTURE_ENDING, REPORT, Results, SERIES, SERIES_HEADER, SNOW_ENDING};
use super::shot::USUAL_SIZE;
use super::step::{Recording, SceneStep};

pub struct SimRecorder<'a> {
    scene: &'a super::SimScene,
    results: Results,
    entries: Map<String, Value>,
    series: String,
    /// It is `None` if no pictures are wanted.
    painter: Option<Painter<'a>>,
    /// The film of the step that is playing.
    reel: Option<Reel<'a>>,
}

/// Returns the names of all the files that a scene writes, besides its report.
pub fn file_names(scene: &super::SimScene, with_pictures: bool) -> Vec<String> {
    let mut endings = MAP_ENDINGS.to_vec();
    endings.extend(with_pictures.then_some(PICTURE_ENDING));
    endings.extend((with_pictures && scene.map.is_some()).then_some(CHART_ENDING));
    let mut names = Vec::new();
    let mut has_series = false;
    for step in &scene.steps {
        names.extend(step.film.iter().filter(|_| with_pictures).flat_map(Film::file_names));
        match &step.action {
            SceneStep::Record(Recording { name, export, keep, .. }) => {
                let exported = export::ENDINGS.iter().filter(|_| *export).chain(keep.then_some(&SNOW_ENDING));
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
        let mut painter = None;
        if with_pictures {
            frame.use_offscreen(USUAL_SIZE, 1)?;
            painter = Some(Painter::new(frame, scene, snow)?);
        }
        Ok(Self { scene, results, entries: Map::new(), series: String::new(), painter, reel: None })
    }

    /// Starts a step's film, unless no pictures are wanted.
    pub fn begin_film(&mut self, frame: &mut Frame, film: &'a Film) -> Result<()> {
        if let Some(painter) = &mut self.painter {
            painter.clods = Some(Clods::new(frame)?);
            self.reel = Some(Reel::new(film)?);
        }
        Ok(())
    }

    /// Follows the snow through `seconds` of action time, and takes the pictures that are due once `share` of the
    /// step is done. A share above 1 ends the film.
    pub fn film(&mut self, frame: &mut Frame, stage: Stage<'_, 'a>, seconds: f32, share: f64) -> Result<()> {
        let Some((reel, painter)) = self.reel.as_mut().zip(self.painter.as_mut()) else { return Ok(()) };
        if let Some(clods) = &mut painter.clods {
            clods.tick(stage.snow, seconds);
        }
        let due = reel.due(share);
        if due > 0 {
            let picture = credited(self.scene, painter.photograph(frame, stage, &reel.film.shot)?);
            (0..due).try_for_each(|_| reel.add(&picture, &self.results))?;
        }
        if let Some(reel) = self.reel.take_if(|_| share > 1.0) {
            painter.clods = None;
            reel.finish(&self.results)?;
        }
        Ok(())
    }

    /// Returns how many pictures the film that is being shot has in all.
    pub fn film_frames(&self) -> Option<u32> {
        self.reel.as_ref().map(|reel| reel.film.frames)
    }

    pub fn add(
        &mut self,
        frame: &mut Frame,
        Recording { name, export: exports, keep, shot }: &Recording,
        snow: &mut Snow,
        objects: &[Option<Standing<'a>>],
        weather: Weather,
    ) -> Result<()> {
        let sun = weather.sun;
        let lift_m = self.scene.lift_m;
        let write = |ending: &str, bytes: Vec<u8>| self.results.write(&format!("{name}.{ending}"), &bytes);
        let cell_m = self.scene.field.cell_m;
        let survey = snow.survey(frame, sun)?;
        let mut terrain = None;
        if *exports {
            let credit = self.scene.map.as_ref().and_then(|city| city.plan().credit);
            let export = export::export(frame, snow, &Subject { cell_m, lift_m, survey: &survey, objects, credit })?;
            export::ENDINGS.into_iter().zip(export.files).try_for_each(|(ending, bytes)| write(ending, bytes))?;
            terrain = Some(export.terrain);
        }
        let Survey { sunlit, water_mm, frost, .. } = survey;
        let maps =
            [snow.depth_map(), snow.mass_map(), sunlit, water_mm, frost, export::ground_map(snow, cell_m, lift_m)];
        for (ending, map) in MAP_ENDINGS.into_iter().zip(maps) {
            write(ending, npy(snow.cells(), map)?)?;
        }
        if let Some(painter) = &mut self.painter {
            let picture = painter.photograph(frame, Stage { snow, objects, weather }, shot)?;
            write(PICTURE_ENDING, credited(self.scene, picture).to_png()?)?;
            if let Some(city) = &self.scene.map {
                write(CHART_ENDING, chart::draw(city, snow, cell_m).to_png()?)?;
            }
        }
        if *keep {
            snow.save(frame, self.results.path_of(&format!("{name}.{SNOW_ENDING}")))?;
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
        let caps = caps_by_name(objects, snow.caps(frame)?);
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
        let field = &self.scene.field;
        let in_metres = |metres: f32| (f64::from(metres) * 1e6).round() / 1e6;
        let field = json!({
            "corner": field.corner_m.to_array().map(in_metres),
            "cell": in_metres(field.cell_m),
            "cells": field.cells()?,
        });
        let report =
            json!({ "device": device, "field": field, "files": self.results.names(), "records": self.entries });
        self.results.write(REPORT, format!("{report:#}\n").as_bytes())?;
        self.results.keep()
    }
}

fn credited(scene: &super::SimScene, picture: Picture) -> Picture {
    match &scene.map {
        Some(city) => chart::with_credit(&picture, city.plan()),
        None => picture,
    }
}

/// The parts of a level count together: their areas and masses are summed, and of the rest the greatest is given.
fn caps_by_name(objects: &[Option<Standing>], caps: Vec<Option<Cap>>) -> Map<String, Value> {
    let named = objects.iter().zip(caps).filter_map(|(standing, cap)| Some((&standing.as_ref()?.object.name, cap?)));
    let named: Vec<_> = named.collect();
    let entry = |parts: &[(&String, Cap)]| {
        let sum = |figure: fn(&Cap) -> f64| parts.iter().map(|(_, cap)| figure(cap)).sum::<f64>();
        let greatest = |figure: fn(&Cap) -> f32| parts.iter().map(|(_, cap)| figure(cap)).fold(0.0, f32::max);
        let figures = json!({
            "area_m2": sum(|cap| cap.area_m2),
            "kg": sum(|cap| cap.kg),
            "thickest_m": greatest(|cap| cap.thickest_m),
            "longest_icicle_m": greatest(|cap| cap.longest_icicle_m),
            "cornice_m": greatest(|cap| cap.cornice_m),
            "plaster_m": greatest(|cap| cap.plaster_m),
            "frost": greatest(|cap| cap.frost),
        });
        (parts[0].0.clone(), figures)
    };
    named.chunk_by(|a, b| a.0 == b.0).map(entry).collect()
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
