//! The Android activity that a headset's game lives in.
#![allow(unsafe_code, reason = "OpenXR and Java take the activity as raw pointers")]

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering};
use std::time::Duration;

pub use android_activity::AndroidApp;
use android_activity::{InputStatus, MainEvent, PollEvent};
use jni::objects::JObject;
use jni::refs::Global;
use jni::{Env, JavaVM, jni_sig, jni_str};
use openxr as xr;

use crate::error::{Error, Result};
use crate::files;

const ANSWERING: Duration = Duration::from_millis(50);

/// There is only ever one, since the process ends with it.
static ACTIVITY: OnceLock<AndroidApp> = OnceLock::new();
static DESTROYED: AtomicBool = AtomicBool::new(false);
static BATTERY_PERCENT: AtomicU8 = AtomicU8::new(u8::MAX);

/// Returns `false` if the process has an activity already.
pub fn adopt(activity: AndroidApp) -> bool {
    ACTIVITY.set(activity).is_ok()
}

fn activity() -> Result<&'static AndroidApp> {
    ACTIVITY.get().ok_or(Error::Invalid("there is no activity: start the game with `android_main!`".into()))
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

/// Answers Android's events, which its own thread blocks on, for a moment. Only `android_main`'s thread may call it.
pub fn answer_events(activity: &AndroidApp) {
    activity.poll_events(Some(ANSWERING), |event| {
        DESTROYED.fetch_or(matches!(event, PollEvent::Main(MainEvent::Destroy)), Ordering::Relaxed);
    });
    // Input comes through OpenXR, but a key left unread would count as a hang.
    if !is_destroyed()
        && let Ok(mut inputs) = activity.input_events_iter()
    {
        while inputs.next(|_| InputStatus::Unhandled) {}
    }
}

/// Returns whether Android is waiting for the game to end.
pub fn is_destroyed() -> bool {
    DESTROYED.load(Ordering::Relaxed)
}

/// Makes this thread known to Java for as long as it lives. A runtime may expect that of any thread that calls it.
pub fn attach_thread() -> Result<()> {
    with_java(|_, _| Ok(()))
}

/// Asks Android to close the activity.
pub fn finish() -> Result<()> {
    with_java(|java, activity| java.call_method(activity, jni_str!("finish"), jni_sig!("()V"), &[]).map(drop))
}

/// Ends the process without the C++ destructors of the runtime and the driver, whose threads may still be running.
pub fn exit(is_success: bool) -> ! {
    // SAFETY: it may be called at any time.
    unsafe { libc::_exit((!is_success).into()) }
}

pub fn battery_percent() -> Option<u8> {
    Some(BATTERY_PERCENT.load(Ordering::Relaxed)).filter(|&percent| percent <= 100)
}

/// Asks Android for what [`battery_percent`] gives. It waits for another process.
pub fn read_battery() {
    const CAPACITY_PROPERTY: i32 = 4;
    let percent = with_java(|java, activity| {
        let name = java.new_string("batterymanager")?;
        let signature = jni_sig!("(Ljava/lang/String;)Ljava/lang/Object;");
        let manager = java.call_method(activity, jni_str!("getSystemService"), signature, &[(&name).into()])?.l()?;
        java.call_method(&manager, jni_str!("getIntProperty"), jni_sig!("(I)I"), &[CAPACITY_PROPERTY.into()])?.i()
    });
    BATTERY_PERCENT
        .store(percent.ok().and_then(|percent| percent.try_into().ok()).unwrap_or(u8::MAX), Ordering::Relaxed);
}

fn with_java<T>(call: impl FnOnce(&mut Env, &JObject) -> jni::errors::Result<T>) -> Result<T> {
    let activity = activity()?;
    let object = activity.activity_as_ptr().cast();
    // SAFETY: the pointer is that of the process's one Java machine.
    let machine = unsafe { JavaVM::from_raw(activity.vm_as_ptr().cast()) };
    let called = machine.attach_current_thread(|java| {
        // SAFETY: it is a global reference, which `activity` keeps.
        let object = unsafe { java.as_cast_raw::<Global<JObject>>(&object)? };
        call(java, &object)
    });
    called.map_err(|cause| Error::Headset(format!("calling Android failed: {cause}")))
}

pub fn openxr_host() -> Result<xr::AndroidPlatformInfo> {
    let activity = activity()?;
    // SAFETY: both stay valid until the process ends.
    Ok(unsafe { xr::AndroidPlatformInfo::new(activity.vm_as_ptr(), activity.activity_as_ptr()) })
}

/// Asks the runtime to schedule this thread as the one that draws. It may refuse.
pub fn claim_frame_thread(session: &xr::Session<xr::Vulkan>) {
    if let Some(settings) = session.instance().exts().khr_android_thread_settings {
        let role = xr::sys::AndroidThreadTypeKHR::RENDERER_MAIN;
        // SAFETY: the session is live, and the thread is the caller's.
        unsafe { (settings.set_android_application_thread)(session.as_raw(), role, libc::gettid() as u32) };
    }
}
