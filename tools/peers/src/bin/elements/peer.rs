//! bevy_elements' side, timed by its own GPU spans, with no camera and so nothing drawn.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use bevy::diagnostic::DiagnosticsStore;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::diagnostic::RenderDiagnosticsPlugin;
use bevy::render::render_resource::PollType;
use bevy::render::renderer::RenderDevice;
use bevy::render::settings::{WgpuFeatures, WgpuSettings};
use bevy::shader::Source;
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use bevy_elements::*;

use crate::{BOX_HALF_M, FIELD_CELL_M, TRACK_CELL_M, TRACK_CELLS, TYRE_M, WHEELS, box_centre, wheel};

const SPANS: [&str; 4] = ["elements_trails", "elements_snow", "elements_wetness", "elements_shelter"];
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Peer {
    app: App,
    cells: u32,
    wheels: Vec<Entity>,
    boxes: Vec<Entity>,
}

impl Peer {
    /// Starts the peer. Only `High` has trails of Firn's size, and only `Ultra` a field of it.
    pub fn open(quality: ElementsQuality, cells: u32) -> Result<Self> {
        let mut app = App::new();
        // Those queries would add a tenth to its spans.
        let gpu = WgpuSettings { disabled_features: Some(WgpuFeatures::PIPELINE_STATISTICS_QUERY), ..default() };
        let render = RenderPlugin { render_creation: gpu.into(), synchronous_pipeline_compilation: true, ..default() };
        let window = WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
        app.add_plugins((
            DefaultPlugins.set(window).set(render).disable::<bevy::log::LogPlugin>(),
            RenderDiagnosticsPlugin,
        ))
        .insert_resource(quality)
        .insert_resource(SnowSettings { max_rate_hz: 0.0, ..default() })
        .insert_resource(HydrologySettings { time_scale: 0.0, ..default() })
        .insert_resource(ElementsReadback { interval: Duration::from_secs(3600) })
        .add_plugins((
            ClimatePlugin,
            CelestialPlugin,
            WindPlugin,
            TerrainPlugin,
            HydrologyPlugin,
            GroundCoverPlugin,
            TrailsPlugin,
        ))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60))
        .add_systems(
            Update,
            (drop_repeated_functions, hold_gale.after(ElementsSystems::Weather).before(ElementsSystems::Simulation)),
        );
        while app.plugins_state() == bevy::app::PluginsState::Adding {
            bevy::tasks::tick_global_task_pools_on_main_thread();
        }
        app.finish();
        app.cleanup();

        let world = app.world_mut();
        world.resource_mut::<WorldClock>().time_scale = 60.0;
        world.spawn(
            Terrain::flat(0.0)
                .with_extent(Vec2::splat(cells as f32 * FIELD_CELL_M))
                .with_resolution(UVec2::splat(cells)),
        );
        let wheels = (0..WHEELS).map(|_| world.spawn(Imprint::new(Vec2::splat(TYRE_M / 2.0), 4000.0)).id()).collect();
        let roof = || (PrecipitationBlocker { half_extents: BOX_HALF_M.to_array().into() }, Transform::default());
        let boxes = (0..256).map(|_| world.spawn(roof()).id()).collect();
        let mut peer = Self { app, cells, wheels, boxes };
        let began = Instant::now();
        for round in (0..8).cycle() {
            match peer.round(round) {
                Ok(_) if peer.app.world().resource::<CoverStats>().steps > 8 => break,
                outcome => ensure!(began.elapsed() < PATIENCE, "its snow never started: {outcome:?}"),
            }
        }
        let trails = peer.app.world().resource::<TrailState>();
        ensure!(
            quality != ElementsQuality::High || (trails.texels, trails.texel_m) == (TRACK_CELLS, TRACK_CELL_M),
            "its trails are not Firn's size"
        );
        ensure!(peer.app.world().resource::<TerrainState>().grid.size.x == cells, "its field is not Firn's size");
        Ok(peer)
    }

    /// Returns the milliseconds of its trails, its weather and its shelter, in the latest frame that it has times for.
    pub fn round(&mut self, round: usize) -> Result<[f64; 3]> {
        let wheels = self
            .wheels
            .iter()
            .enumerate()
            .map(|(index, one)| (one, [wheel(index, round).x, 0.0, wheel(index, round).y]));
        let boxes =
            self.boxes.iter().enumerate().map(|(index, one)| (one, box_centre(index, round, self.cells).to_array()));
        for (&entity, at) in wheels.chain(boxes) {
            self.app.world_mut().entity_mut(entity).insert(Transform::from_translation(at.into()));
        }
        self.app.update();
        self.app.world().resource::<RenderDevice>().poll(PollType::wait_indefinitely())?;
        let spans = self.app.world().resource::<DiagnosticsStore>();
        let [trails, snow, wetness, shelter] = SPANS.map(|name| {
            let span = spans.iter().find(|span| span.path().as_str().ends_with(&format!("{name}/elapsed_gpu")));
            span.and_then(|span| span.value()).ok_or_else(|| anyhow!("{name} never ran"))
        });
        Ok([trails?, snow? + wetness?, shelter?])
    }
}

fn hold_gale(mut weather: ResMut<Weather>) {
    weather.precipitation_mm_h = 2.0;
    weather.temperature_c = -5.0;
    weather.wind_direction = Vec2::X;
    weather.wind_speed_ms = 8.0;
}

/// Mends the peer's shader. Its `noise.wesl` declares two functions twice, and no snow runs until that compiles.
fn drop_repeated_functions(mut shaders: ResMut<Assets<Shader>>, mut is_done: Local<bool>) {
    let noise = shaders.iter().find(|(_, shader)| shader.path.ends_with("bevy_elements/noise.wesl")).map(|(id, _)| id);
    let Some(mut shader) = noise.filter(|_| !*is_done).and_then(|id| shaders.get_mut(id)) else { return };
    let mut names = HashSet::new();
    let is_new = |item: &&str| {
        let name = item.lines().find_map(|line| line.strip_prefix("fn ")?.split('(').next());
        name.is_none_or(|name| names.insert(name.to_owned()))
    };
    shader.source =
        Source::Wesl(shader.source.as_str().split_inclusive("\n}\n").filter(is_new).collect::<String>().into());
    *is_done = true;
}
