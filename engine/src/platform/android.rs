//! The Android activity that a headset's game lives in.
#![allow(unsafe_code, reason = "OpenXR takes the activity as raw pointers")]

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

pub use android_activity::AndroidApp;
use android_activity::{InputStatus, MainEvent, PollEvent};
use openxr as xr;

use crate::error::{Error, Result};
use crate::files;

/// Android may start a second activity in the same process, once the first has ended.
static ACTIVITY: Mutex<Option<AndroidApp>> = Mutex::new(None);

unsafe extern "C" {
    safe fn gettid() -> i32;
}

pub fn adopt(activity: Option<AndroidApp>) {
    *ACTIVITY.lock().unwrap_or_else(PoisonError::into_inner) = activity;
}

fn activity() -> Result<AndroidApp> {
    let activity = ACTIVITY.lock().unwrap_or_else(PoisonError::into_inner).clone();
    activity.ok_or(Error::Invalid("there is no activity: start the game with `android_main!`".into()))
}

/// Returns the data folder that adb and a USB cable reach, where there is one.
pub fn data_folder() -> Result<PathBuf> {
    let activity = activity()?;
    let folder = activity.external_data_path().or(activity.internal_data_path());
    folder.ok_or(Error::Invalid("Android gave no folder for data".into()))
}

/// Copies the APK's assets into an empty folder, so that games read them as plain files.
pub fn unpack_assets() -> Result<PathBuf> {
    let activity = activity()?;
    let folder = activity.internal_data_path().map_or_else(data_folder, Ok)?.join("assets");
    if folder.exists() {
        std::fs::remove_dir_all(&folder).map_err(Error::in_file(&folder))?;
    }
    let assets = activity.asset_manager();
    for name in assets.open_dir(c"").into_iter().flatten() {
        let path = folder.join(Path::new(&*name.to_string_lossy()));
        let mut bytes = Vec::new();
        let mut asset = assets.open(&name).ok_or_else(|| Error::in_file(&path)("it is not in the APK"))?;
        asset.read_to_end(&mut bytes).map_err(Error::in_file(&path))?;
        files::write(&path, &bytes)?;
    }
    Ok(folder)
}

/// Answers Android's events, which its own thread blocks on. It returns `false` once the activity is to end.
pub fn answer_events() -> Result<bool> {
    let activity = activity()?;
    let mut lives = true;
    let mut may_have_more = true;
    while std::mem::take(&mut may_have_more) && lives {
        activity.poll_events(Some(Duration::ZERO), |event| {
            may_have_more = matches!(event, PollEvent::Main(_));
            lives &= !matches!(event, PollEvent::Main(MainEvent::Destroy));
        });
        // Input comes through OpenXR, but a key left unread would count as a hang.
        if let Ok(mut inputs) = activity.input_events_iter() {
            while inputs.next(|_| InputStatus::Unhandled) {}
        }
    }
    Ok(lives)
}

pub fn openxr_host() -> Result<xr::AndroidPlatformInfo> {
    let activity = activity()?;
    // SAFETY: both stay valid until `android_main` returns, by when OpenXR's instance has gone.
    Ok(unsafe { xr::AndroidPlatformInfo::new(activity.vm_as_ptr(), activity.activity_as_ptr()) })
}

/// Asks the runtime to schedule this thread as the one that draws. It may refuse.
pub fn claim_frame_thread(session: &xr::Session<xr::Vulkan>) {
    if let Some(settings) = session.instance().exts().khr_android_thread_settings {
        let role = xr::sys::AndroidThreadTypeKHR::RENDERER_MAIN;
        // SAFETY: the session is live, and the thread is the caller's.
        unsafe { (settings.set_android_application_thread)(session.as_raw(), role, gettid() as u32) };
    }
}
