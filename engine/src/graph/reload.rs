//! Hot reload: a background job watches the sources of the programs in use.

use std::path::Path;
use std::time::{Duration, Instant};

use firn_shaders::interface::Program;
use firn_shaders::{Recompiled, recompile_if_changed};

use super::Frame;
use super::pipelines::key;
use crate::jobs::{Job, Priority};

const LOOK_EVERY: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct Watcher {
    watched: Vec<Watched>,
    looking: Option<Job<Vec<Watched>>>,
    last_look: Option<Instant>,
}

struct Watched {
    program: &'static Program,
    seen: Vec<(&'static str, u32)>,
    news: Option<Recompiled>,
}

impl Frame {
    /// Takes in the last look's findings, and starts another when one is due.
    pub(super) fn watch_shaders(&mut self) {
        let watcher = &mut self.pipelines.watcher;
        if watcher.looking.is_none() && watcher.last_look.is_none_or(|last| last.elapsed() >= LOOK_EVERY) {
            self.look_at_shaders();
        } else if watcher.looking.as_ref().is_some_and(Job::is_done) {
            self.adopt_shaders();
        }
    }

    pub(super) fn look_at_shaders(&mut self) {
        let mut watched = std::mem::take(&mut self.pipelines.watcher.watched);
        for program in self.pipelines.built.values().map(|pipeline| pipeline.program) {
            if !watched.iter().any(|known| key(known.program) == key(program)) {
                let seen = program.stages.iter().map(|stage| (stage.source, stage.source_hash)).collect();
                watched.push(Watched { program, seen, news: None });
            }
        }
        let half = self.gpu().half_precision;
        self.pipelines.watcher.last_look = Some(Instant::now());
        self.pipelines.watcher.looking = Some(self.jobs.spawn(Priority::Background, move || {
            for Watched { program, seen, news } in &mut watched {
                *news = recompile_if_changed(Path::new(program.source_dir), seen, program.interface_hash, half);
            }
            watched
        }));
    }

    pub(super) fn adopt_shaders(&mut self) {
        let Some(Ok(mut watched)) = self.pipelines.watcher.looking.take().map(Job::wait) else { return };
        for Watched { program, news, .. } in &mut watched {
            match news.take() {
                Some(Ok(spirv)) => {
                    self.pipelines.reloaded.insert(key(program), spirv);
                    self.pipelines.built.retain(|(built, _), _| *built != key(program));
                    tracing::info!("reloaded shader {}", program.name);
                }
                Some(Err(cause)) => tracing::warn!("kept the old shader {}: {cause}", program.name),
                None => {}
            }
        }
        self.pipelines.watcher.watched = watched;
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::sync::LazyLock;

    use firn_shaders::interface::{Binder, ComputeShader, Shader};
    use firn_shaders::passes::{Cell, Ground, Summarise, TILE_CELLS, TileWord};

    use super::*;
    use crate::graph::Dispatch;
    use crate::graph::tests::validated;

    /// The engine's own `summarise` shader, with its source moved to where the test may edit it.
    struct Editable<'a>(Summarise<'a>);

    static EDITABLE: LazyLock<Program> = LazyLock::new(|| {
        let folder = tempfile::tempdir().unwrap().keep();
        Program { source_dir: folder.display().to_string().leak(), ..*Summarise::program() }
    });

    impl ComputeShader for Editable<'_> {}
    impl Shader for Editable<'_> {
        fn program() -> &'static Program {
            &EDITABLE
        }

        fn bind(self, binder: &mut impl Binder) {
            self.0.bind(binder);
        }
    }

    #[test]
    fn an_edit_takes_effect_and_a_broken_one_leaves_the_last_good_shader() {
        let original = Path::new(Summarise::program().source_dir).join("snow");
        let copy = Path::new(EDITABLE.source_dir).join("snow");
        fs::create_dir(&copy).unwrap();
        for included in ["field.glsl", "span.glsl", "tile_group.glsl", "tile_list.glsl"] {
            fs::copy(original.join(included), copy.join(included)).unwrap();
        }
        let source = fs::read_to_string(original.join("summarise.comp")).unwrap();
        let copying = "= cells[start + within];";
        assert!(source.contains(copying));

        let mut frame = validated(0);
        frame.load::<Editable>().unwrap();
        let mut mass_after = |text: String| {
            fs::write(copy.join("summarise.comp"), text).unwrap();
            frame.adopt_shaders();
            frame.look_at_shaders();
            frame.adopt_shaders();
            let cells = frame.stage(&[Cell { mass: 7, depth: 0, loose: 0, change: 0 }; TILE_CELLS as usize]);
            let tiles = frame.stage(&[TileWord { first: 0, bits: 1, before: 0 }]);
            let grounds = frame.stage(&[Ground { height: 0, traits: 0 }; TILE_CELLS as usize]);
            let mut sums = frame.buffer("sums", 1).unwrap();
            let mut snapshot = frame.buffer("snapshot", cells.len()).unwrap();
            frame.compute(
                Dispatch::groups(1),
                Editable(Summarise {
                    cells: &cells,
                    grounds: &grounds,
                    tiles: &tiles,
                    sums: &mut sums,
                    details: &mut snapshot,
                    detailed: &tiles,
                }),
            );
            let mass = frame.read_back(&snapshot, 0..1).then(|cells| cells[0].mass);
            frame.wait_for(mass).unwrap()
        };
        assert_eq!(mass_after(source.clone()), 7);
        assert_eq!(mass_after(source.replace(copying, "= Cell(8, 0, 0, 0);")), 8);
        assert_eq!(mass_after(source.replace(copying, "= Cell(9, 0, 0, 0) oops")), 8);
        assert_eq!(mass_after(source.replace("binding = 0", "binding = 9")), 8);
        assert_eq!(mass_after(source.replace(copying, "= Cell(10, 0, 0, 0);")), 10);
        fs::remove_dir_all(EDITABLE.source_dir).unwrap();
    }
}
