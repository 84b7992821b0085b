//! Playing a scene through `firn sim`.

use std::fs;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::rig::{command, succeeds};

pub struct Run(pub TempDir);

impl Run {
    pub fn prepare(scene: &str) -> (Self, Command) {
        let folder = tempfile::tempdir().unwrap();
        let mut firn = command("firn");
        fs::write(folder.path().join("scene.toml"), scene).unwrap();
        firn.arg("sim").arg(folder.path().join("scene.toml")).arg("--out").arg(folder.path().join("out"));
        (Self(folder), firn)
    }

    pub fn of(scene: &str) -> Self {
        let (run, mut firn) = Self::prepare(scene);
        succeeds(&mut firn);
        run
    }

    /// Returns the whole message, which may show a line of the scene.
    pub fn refusal(scene: &str) -> String {
        let (_run, mut firn) = Self::prepare(scene);
        let output = firn.output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        String::from_utf8(output.stderr).unwrap()
    }

    pub fn file(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join("out").join(name)).unwrap()
    }

    pub fn record(&self, name: &str) -> Value {
        serde_json::from_slice::<Value>(&self.file("report.json")).unwrap()["records"][name].take()
    }

    pub fn kg(&self, record: &str, term: &str) -> f64 {
        self.record(record)["mass_kg"][term].as_f64().unwrap()
    }

    /// Runs a scene on a 10 cm grid, with `field` keys besides its size. `record NAME` stands for that step.
    pub fn scene(size: [u32; 2], field: &str, objects: &[&str], steps: &[&str]) -> Self {
        let objects: String = objects.iter().map(|keys| object(keys)).collect();
        let in_full = |keys: &&str| match keys.strip_prefix("record ") {
            Some(name) => step(&format!("do = 'record'; name = '{name}'")),
            None if keys.starts_with("hours") => step(&format!("do = 'weather'; {keys}")),
            None => step(keys),
        };
        let steps: String = steps.iter().map(in_full).collect();
        Self::of(&format!("[field]\nsize = {size:?}\n{}\n{objects}{steps}", field.replace("; ", "\n")))
    }

    /// Returns a map of a 10 cm grid, by metres.
    pub fn at(&self, name: &str) -> impl Fn(f32, f32) -> f32 + use<> {
        let map = self.map(name);
        move |x, z| map[(z * 10.0) as usize][(x * 10.0) as usize]
    }

    pub fn cap(&self, record: &str, object: &str, figure: &str) -> f64 {
        self.record(record)["caps"][object][figure].as_f64().unwrap()
    }

    /// Returns indexed by z, then x.
    pub fn map(&self, name: &str) -> Vec<Vec<f32>> {
        let bytes = self.file(&format!("{name}.npy"));
        let npy = npyz::NpyFile::new(&bytes[..]).unwrap();
        let across = npy.shape()[1] as usize;
        npy.into_vec::<f32>().unwrap().chunks(across).map(<[f32]>::to_vec).collect()
    }
}

pub fn step(keys: &str) -> String {
    format!("\n[[step]]\n{}\n", keys.replace("; ", "\n"))
}

pub fn object(keys: &str) -> String {
    step(keys).replace("[[step]]", "[[object]]")
}
