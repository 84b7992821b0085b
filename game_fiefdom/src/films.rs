//! The clip of the last few seconds, and the time-lapse of the street as the player left it.

use std::path::{Path, PathBuf};

use firn_engine::Result;
use firn_engine::app::Clip;
use firn_engine::graph::Frame;
use firn_engine::input::Key;
use firn_engine::jobs::Job;
use glam::Vec3Swizzles;

use crate::controls::KeyNames;
use crate::game::{Fiefdom, LoadedCity};
use crate::life::Orders;
use crate::storm::{self, ACTION_SECONDS, WEATHER_SECONDS};

const CLIP_SECONDS: f64 = 6.0;

pub struct Films {
    pub recent: Clip,
    pub time_lapse: Option<TimeLapse>,
    writing: Vec<Job<Result<PathBuf>>>,
}

/// A copy of the city that lives through a storm and a thaw, while the real one waits.
pub struct TimeLapse {
    pub city: LoadedCity,
    pub clip: Clip,
    /// The pictures that have been taken, and the steps of weather that have passed.
    pub taken: u64,
    pub passed: u64,
}

impl Default for Films {
    fn default() -> Self {
        Self { recent: Clip::new(CLIP_SECONDS), time_lapse: None, writing: Vec::new() }
    }
}

impl Films {
    /// Ends a time-lapse early, and returns whether there was one.
    pub fn stop(&mut self) -> bool {
        self.time_lapse.as_mut().map(|film| film.taken = storm::PICTURES).is_some()
    }

    pub fn progress(&self, names: &KeyNames) -> Option<String> {
        let hours = self.time_lapse.as_ref()?.passed as f64 * WEATHER_SECONDS / 3600.0;
        Some(format!(
            "Filming a storm and a thaw on a copy of your street: hour {hours:2.0} of 48 · {} stop here",
            names.of(Key::Escape)
        ))
    }
}

impl Fiefdom {
    pub(crate) fn save_clip(&mut self, frame: &mut Frame, data: &Path) -> Result<String> {
        let job = self.films.recent.write(frame, self.free_film_name(data, "clip"), self.city.plan().credit)?;
        self.films.writing.push(job);
        Ok("Saving the last few seconds…".into())
    }

    pub(crate) fn begin_time_lapse(&mut self, frame: &mut Frame) -> Result<()> {
        let mut city = self.copy(frame)?;
        city.world.settle(frame, self.focus())?;
        self.films.time_lapse = Some(TimeLapse { city, clip: Clip::new(f64::INFINITY), taken: 0, passed: 0 });
        Ok(())
    }

    /// Moves a time-lapse on to its next picture, once the last has been drawn, and writes it when it has them all.
    pub(crate) fn advance_time_lapse(&mut self, frame: &mut Frame, seconds: f32) -> Result<()> {
        if let Some(mut film) = self.films.time_lapse.take_if(|film| film.taken >= storm::PICTURES) {
            let path = self.free_film_name(self.saves.data_folder().unwrap_or(Path::new("")), "time-lapse");
            let job = film.clip.write(frame, path, self.city.plan().credit);
            let news = job.map(|job| self.films.writing.push(job)).map(|()| "Saving the time-lapse…".to_owned());
            self.tell(news);
        }
        let focus = self.focus();
        let watched = self.watched(1.0).xz();
        let Some(film) = self.films.time_lapse.as_mut().filter(|film| film.taken > film.passed) else { return Ok(()) };
        let LoadedCity { world, sky, life, .. } = &mut film.city;
        sky.held = storm::air_at(film.passed);
        sky.pass(world, WEATHER_SECONDS)?;
        life.viewpoint = Some(watched);
        life.weather(world, &sky.weather()?, WEATHER_SECONDS)?;
        life.tick(world, &sky.weather()?, &Orders::default(), seconds, ACTION_SECONDS / seconds)?;
        life.use_tools(frame, world, &sky.weather()?, &Orders::default(), seconds)?;
        life.feedback();
        world.tick(frame, focus, ACTION_SECONDS)?;
        film.passed += 1;
        world.settle(frame, focus)
    }

    /// Tells the player of each film that has been written. If it `waits`, that is all of them.
    pub fn tend_films(&mut self, waits: bool) {
        let done: Vec<_> = self.films.writing.extract_if(.., |job| waits || job.is_done()).collect();
        for job in done {
            self.tell(job.wait().flatten().map(|path| format!("Saved to {}", path.display())));
        }
    }

    /// A file that is still being written does not exist yet, so as many free names are passed over.
    fn free_film_name(&self, data: &Path, kind: &str) -> PathBuf {
        let names = (1..).map(|number| data.join(format!("clips/{kind}-{number}.gif")));
        let last_used = names.clone().take(10_000).enumerate().filter(|(_, path)| path.exists()).last();
        let first_free = last_used.map_or(0, |(index, _)| index + 1);
        names.skip(first_free + self.films.writing.len()).find(|path| !path.exists()).unwrap_or_default()
    }
}
