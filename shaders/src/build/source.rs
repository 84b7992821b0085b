//! GLSL files: which make a program, what they include, and what their text declares.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use super::{BuildResult, at};

const PRECISION: &str = "precision.glsl";
/// An include that starts with this is one of Firn's own files.
const FIRN: &str = "firn/";
/// The bindings in those are moved up by this, which leaves the lower ones to the game.
pub const FIRST_FIRN_BINDING: u32 = 32;

/// One stage's file, with everything that it includes.
pub struct Source {
    /// Relative to the GLSL folder, with forward slashes. Includes are named the same way.
    pub name: String,
    /// The name of a `StageKind`.
    pub stage: &'static str,
    pub files: BTreeMap<String, String>,
}

impl Source {
    pub fn read(folder: &Path, name: &str) -> BuildResult<Self> {
        let stage = stage_of(name).ok_or_else(|| format!("{name} is not a shader stage"))?;
        let mut files = BTreeMap::new();
        let mut wanted = vec![name.to_owned()];
        while let Some(file) = wanted.pop() {
            let path = folder.join(&file);
            let text = match file.strip_prefix(FIRN) {
                Some(file) => read_from_firn(file)?,
                None if file == PRECISION => include_str!("precision.glsl").to_owned(),
                None => fs::read_to_string(&path).map_err(at(&path))?,
            };
            let included = text.lines().filter_map(|line| between(line, "#include \"", "\""));
            wanted.extend(included.filter(|name| **name != file && !files.contains_key(*name)).map(String::from));
            files.insert(file, text);
        }
        Ok(Self { name: name.to_owned(), stage, files })
    }

    /// Goes by lines, so that a checkout with other line endings is not stale.
    pub fn hash(&self) -> u32 {
        crc32fast::hash(self.lines().collect::<Vec<_>>().join("\n").as_bytes())
    }

    pub fn uses_half(&self) -> bool {
        self.files.contains_key(PRECISION)
    }

    /// Returns whether it includes one of Firn's files, which is named from Firn's own `glsl/` folder.
    pub fn includes_from_firn(&self, file: &str) -> bool {
        self.files.contains_key(&format!("{FIRN}{file}"))
    }

    pub fn includes_any_from_firn(&self) -> bool {
        self.files.keys().any(|file| file.starts_with(FIRN))
    }

    pub fn raster_options(&self) -> impl Iterator<Item = &str> {
        let lists = self.lines().filter_map(|line| between(line, "#pragma raster(", ")"));
        lists.flat_map(|list| list.split(',').map(str::trim))
    }

    /// The `TYPE NAME = VALUE` of each constant that is declared `SHARED` with Rust.
    pub fn shared_constants(&self) -> impl Iterator<Item = &str> {
        self.lines().filter_map(|line| between(line, "SHARED ", ";"))
    }

    fn lines(&self) -> impl Iterator<Item = &str> {
        self.files.values().flat_map(|text| text.lines())
    }
}

/// Reads one of Firn's files for a game's shader. Its constants are not the game's to share with Rust.
fn read_from_firn(file: &str) -> BuildResult<String> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("glsl").join(file);
    let text = fs::read_to_string(&path).map_err(at(&path))?;
    Ok(text
        .replace("#include \"", &format!("#include \"{FIRN}"))
        .replace(&format!("{FIRN}{PRECISION}"), PRECISION)
        .replace("binding = ", &format!("binding = {FIRST_FIRN_BINDING} + "))
        .replace("SHARED ", "const "))
}

/// Stages that share a file stem make one program, which takes that name.
pub fn find_programs(folder: &Path) -> BuildResult<BTreeMap<String, Vec<Source>>> {
    let mut programs = BTreeMap::<String, Vec<Source>>::new();
    let mut prefixes = vec![String::new()];
    while let Some(prefix) = prefixes.pop() {
        let dir = folder.join(&prefix);
        for entry in fs::read_dir(&dir).map_err(at(&dir))? {
            let path = entry.map_err(at(&dir))?.path();
            let name = format!("{prefix}{}", path.file_name().unwrap_or_default().display());
            if path.is_dir() {
                prefixes.push(name + "/");
            } else if stage_of(&name).is_some() {
                let stem = path.file_stem().unwrap_or_default().display().to_string();
                programs.entry(stem).or_default().push(Source::read(folder, &name)?);
            }
        }
    }
    for (name, sources) in &mut programs {
        sources.sort_by_key(|source| source.stage != "Vertex");
        let stages: Vec<_> = sources.iter().map(|source| source.stage).collect();
        if !matches!(stages[..], ["Compute"] | ["Vertex"] | ["Vertex", "Fragment"]) {
            return Err(format!("shader {name}: needs one .comp, or one .vert and at most one .frag"));
        }
    }
    Ok(programs)
}

fn stage_of(name: &str) -> Option<&'static str> {
    match name.rsplit_once('.')?.1 {
        "comp" => Some("Compute"),
        "vert" => Some("Vertex"),
        "frag" => Some("Fragment"),
        _ => None,
    }
}

fn between<'a>(line: &'a str, start: &str, end: &str) -> Option<&'a str> {
    Some(line.trim_start().strip_prefix(start)?.split_once(end)?.0)
}
