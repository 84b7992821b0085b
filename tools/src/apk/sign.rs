//! Signing, with the user's release key or with a debug key that is made once and kept.

use std::env;
use std::io::{IsTerminal, stdin};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use super::programs::Programs;
use super::{ApkArguments, turn};
use crate::private;
use crate::programs::run;

const PASSWORD_VARIABLE: &str = "FIRN_KEYSTORE_PASSWORD";
/// Android's own debug keys have this one, and it guards nothing.
const DEBUG_PASSWORD: &str = "android";

pub struct SigningKey {
    store: PathBuf,
    alias: Option<String>,
    /// Where the password comes from, as apksigner takes it.
    password_source: String,
}

impl SigningKey {
    pub fn find(arguments: &ApkArguments, programs: &Programs) -> Result<Self> {
        let Some(store) = arguments.keystore.clone() else {
            let folder = crate::data_folder("apk")?;
            let _turn = turn::wait_for(&folder)?;
            private::restrict(&folder).with_context(|| folder.display().to_string())?;
            let store = folder.join("debug.keystore");
            if let Some(keytool) = programs.keytool.as_ref().filter(|_| !store.exists()) {
                make_debug_key(keytool, &store).with_context(|| store.display().to_string())?;
            }
            private::restrict(&store).with_context(|| store.display().to_string())?;
            return Ok(Self { store, alias: None, password_source: format!("pass:{DEBUG_PASSWORD}") });
        };
        ensure!(store.is_file(), "{}: there is no such keystore", store.display());
        let is_set = env::var_os(PASSWORD_VARIABLE).is_some();
        ensure!(
            is_set || stdin().is_terminal(),
            "there is no terminal to ask for the keystore's password: set {PASSWORD_VARIABLE}"
        );
        let password_source = if is_set { format!("env:{PASSWORD_VARIABLE}") } else { "stdin".into() };
        Ok(Self { store, alias: arguments.key_alias.clone(), password_source })
    }

    pub fn sign(&self, apk: &Path, programs: &Programs) -> Result<PathBuf> {
        let signed = apk.with_file_name("signed.apk");
        let mut apksigner = Command::new(&programs.apksigner);
        // From API 28 it would leave v2 out, which Meta's store wants.
        apksigner
            .args(["sign", "--min-sdk-version", "24", "--ks-pass", &self.password_source, "--ks"])
            .arg(&self.store);
        apksigner.args(self.alias.iter().flat_map(|alias| ["--ks-key-alias", alias]));
        if self.password_source == "stdin" {
            apksigner.stdin(Stdio::inherit()).stdout(Stdio::inherit());
        }
        run(apksigner.arg("--out").arg(&signed).arg(apk))?;
        run(Command::new(&programs.apksigner).args(["verify", "--min-sdk-version", "24"]).arg(&signed))?;
        Ok(signed)
    }
}

fn make_debug_key(keytool: &Path, store: &Path) -> Result<()> {
    let flags = "-genkeypair -alias debug -keyalg RSA -keysize 2048 -validity 10000 -dname CN=Debug -storepass";
    run(Command::new(keytool).args(flags.split(' ')).args([DEBUG_PASSWORD, "-keystore"]).arg(store))?;
    tracing::info!("made a debug key, {}", store.display());
    Ok(())
}
