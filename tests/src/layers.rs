//! The rules in `docs/architecture.md`, checked against the source.

use std::fs;
use std::path::{Path, PathBuf};

use crate::rig::in_repo;

const MAY_BE_UNSAFE: &[&str] = &[
    "app/android.rs",
    "app/signals.rs",
    "gpu/",
    "platform/android.rs",
    "platform/desktop/layouts/",
    "platform/desktop/surface.rs",
    "platform/desktop/swapchain.rs",
    "platform/xr/runtime.rs",
    "platform/xr/swapchain.rs",
    "jobs/parallel.rs",
    "jobs/scheduling.rs",
];
const MAX_FILE_LINES: usize = 350;
/// The most lines under a game's `src/`, tests aside. What would take it past this belongs under `engine/`.
const MAX_GAME_LINES: usize = 4_500;
const MAY_NAME_VULKAN: [&str; 3] = ["gpu/", "platform/", "graph/tests.rs"];

/// Returns the modules of each row of the engine's table of layers, from the top.
fn layers() -> Vec<Vec<String>> {
    rows_of("docs/architecture.md", "## Layers")
}

fn rows_of(page: &str, heading: &str) -> Vec<Vec<String>> {
    let page = fs::read_to_string(in_repo(page)).unwrap();
    let table = page.split(heading).nth(1).unwrap().lines().skip_while(|line| !line.starts_with("| `"));
    let names = |row: &str| row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2).map(String::from).collect();
    table.take_while(|line| line.starts_with('|')).map(names).collect()
}

fn sources(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

/// Lists a file's breaches of the rules. `file` is named from `engine/src`.
fn faults(layers: &[Vec<String>], file: &str, source: &str) -> Vec<String> {
    let code = source.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
    // In a macro, these name the caller's view of the crate.
    let code = code.replace("$crate::", "");
    let module = file.split(['/', '.']).next().unwrap();
    let row = |module: &str| layers.iter().position(|layer| layer.iter().any(|name| name == module));
    let mut faults = Vec::new();
    // As many `super`s as it takes to climb out of the module reach the root too.
    let to_root = "super::".repeat(file.trim_end_matches("/mod.rs").split('/').count());
    let paths = code.split("crate::").skip(1).chain(code.split(&to_root).skip(1).filter(|rest| !rest.starts_with('*')));
    for used in paths.map(|rest| rest.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap())
    {
        if used != module && !matches!((row(used), row(module)), (Some(used), Some(module)) if used < module) {
            faults.push(format!("{file} uses `{used}`, which is not in a row above `{module}`"));
        }
    }
    for (word, allowed) in [("unsafe", MAY_BE_UNSAFE), ("ash::", &MAY_NAME_VULKAN), ("gpu_allocator", &MAY_NAME_VULKAN)]
    {
        let is_word = |(at, _): (usize, &str)| !code[..at].ends_with(char::is_alphanumeric);
        if code.match_indices(word).any(is_word) && !allowed.iter().any(|place| file.starts_with(place)) {
            faults.push(format!("{file} has `{word}`"));
        }
    }
    faults.extend(row(module).is_none().then(|| format!("`{module}` is in no row")));
    faults
}

#[test]
fn each_module_uses_only_the_rows_above_it() {
    let layers = layers();
    let root = in_repo("engine/src");
    let files: Vec<_> = sources(&root).into_iter().filter(|path| !path.ends_with("lib.rs")).collect();
    let check = |path: &PathBuf| {
        faults(&layers, path.strip_prefix(&root).unwrap().to_str().unwrap(), &fs::read_to_string(path).unwrap())
    };
    assert!(files.len() > 50);
    assert_eq!(files.iter().flat_map(check).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_check_catches_each_kind_of_breach() {
    for (file, source) in [
        ("snow/view.rs", "use crate::render::View;"),
        ("render/mesh.rs", "use crate::world::World;"),
        ("render/mesh.rs", "use crate::{math, snow};"),
        ("render/mod.rs", "use super::world::World;"),
        ("snow/heap.rs", "unsafe { slide() }"),
        ("graph/raster.rs", "use ash::vk;"),
        ("util.rs", ""),
    ] {
        assert_eq!(faults(&layers(), file, source).len(), 1, "{source}");
    }
}

/// Lists a file's uses of the snow's other modules that are not in a row above its own. `file` is named from `snow/`.
fn faults_in_snow(rows: &[Vec<String>], file: &str, source: &str) -> Vec<String> {
    let code = source.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
    let module = file.split(['/', '.']).next().unwrap();
    let row = |module: &str| rows.iter().position(|row| row.iter().any(|name| name == module));
    let Some(module_row) = row(module) else { return vec![format!("`{module}` is in no row")] };
    let to_snow = "super::".repeat(file.trim_end_matches("/mod.rs").split('/').count());
    let paths =
        code.split("crate::snow::").skip(1).chain(code.split(&to_snow).skip(1).filter(|rest| !rest.starts_with('*')));
    let used = paths.map(|rest| rest.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap());
    // Only the front, which is the last row, may name `Snow` itself.
    let is_allowed =
        |used: &str| used == module || row(used).map_or(module_row + 1 == rows.len(), |row| row < module_row);
    used.filter(|used| !is_allowed(used)).map(|used| format!("{file} uses `{used}`")).collect()
}

#[test]
fn the_snows_parts_keep_to_their_rows_too_and_its_front_is_four_files() {
    let rows = rows_of("docs/snow.md", "## Parts");
    let root = in_repo("engine/src/snow");
    let mut fronts = 0;
    for path in sources(&root) {
        let file = path.strip_prefix(&root).unwrap().to_str().unwrap();
        let source = fs::read_to_string(&path).unwrap();
        fronts += usize::from(source.contains("impl Snow {"));
        if !["mod.rs", "tests.rs"].contains(&file) {
            assert_eq!(faults_in_snow(&rows, file, &source), [""; 0]);
        }
    }
    assert_eq!(fronts, 4);
    for (file, source) in [
        ("mirror/mod.rs", "use crate::snow::edit::Editor;"),
        ("edit/heap.rs", "use crate::snow::weather::Log;"),
        ("edit/heap.rs", "use crate::snow::Snow;"),
        ("edit/heap.rs", "use super::super::Snow;"),
        ("ledger.rs", "use super::pages::Pages;"),
        ("extra.rs", ""),
    ] {
        assert_eq!(faults_in_snow(&rows, file, source).len(), 1, "{source}");
    }
}

/// Counts the lines of a source file that are not its tests.
fn lines_in(path: &Path) -> usize {
    let is_test = path.file_stem().is_some_and(|name| name == "tests") || path.parent().unwrap().ends_with("tests");
    let source = fs::read_to_string(path).unwrap();
    if is_test { 0 } else { source.split("#[cfg(test)]\nmod tests {").next().unwrap().lines().count() }
}

#[test]
fn no_source_file_is_long() {
    let folders = [
        "engine/src",
        "engine/city/src",
        "shaders/src",
        "shaders/glsl",
        "tools/src",
        "game_fiefdom/src",
        "game_hohohunt/src",
        "game_hohohunt/event/src",
    ];
    let files = folders.iter().flat_map(|folder| sources(&in_repo(folder)));
    let long: Vec<_> = files.filter(|path| lines_in(path) > MAX_FILE_LINES).collect();
    assert!(long.is_empty(), "split these by their jobs: {long:?}");
}

#[test]
fn games_are_thin() {
    let folders = fs::read_dir(in_repo("")).unwrap().map(|entry| entry.unwrap().path());
    let games: Vec<_> =
        folders.filter(|folder| folder.file_name().unwrap().to_str().unwrap().starts_with("game_")).collect();
    assert_eq!(games.len(), 2);
    for game in games {
        let lines: usize = sources(&game.join("src")).iter().map(|path| lines_in(path)).sum();
        assert!((MAX_GAME_LINES / 4..=MAX_GAME_LINES).contains(&lines), "{} has {lines} lines", game.display());
        let manifest: toml::Table = fs::read_to_string(game.join("Cargo.toml")).unwrap().parse().unwrap();
        for name in ["ash", "ash-window", "openxr", "winit", "gpu-allocator"] {
            assert!(manifest["dependencies"].get(name).is_none(), "{} depends on {name}", game.display());
        }
        for root in ["src/lib.rs", "src/main.rs"] {
            assert!(fs::read_to_string(game.join(root)).unwrap().contains("#![forbid(unsafe_code)]"));
        }
    }
}
