//! Where Android enters a game.

/// Makes the entry point of a Quest build, from a `fn(Options, &Path) -> ExitCode`. That is given
/// the options to run with, and a folder that holds the APK's assets. Elsewhere it makes nothing.
///
/// It needs the `xr` feature. Standard error goes to logcat, under the tag `RustStdoutStderr`.
#[macro_export]
macro_rules! android_main {
    ($main:path) => {
        #[cfg(target_os = "android")]
        #[unsafe(no_mangle)]
        fn android_main(activity: $crate::app::android::AndroidApp) {
            $crate::app::android::enter(activity, $main);
        }
        const _: fn($crate::app::Options, &::std::path::Path) -> ::std::process::ExitCode = $main;
    };
}

#[cfg(all(target_os = "android", feature = "xr"))]
pub use entry::*;

#[cfg(all(target_os = "android", feature = "xr"))]
mod entry {
    use std::path::Path;
    use std::process::ExitCode;

    use crate::app::Options;
    use crate::platform::android;
    pub use crate::platform::android::AndroidApp;

    pub fn enter(activity: AndroidApp, main: fn(Options, &Path) -> ExitCode) {
        android::adopt(Some(activity));
        match android::data_folder().and_then(|data| Ok((data, android::unpack_assets()?))) {
            Ok((data, assets)) => _ = main(Options { data: Some(data), ..Options::default() }, &assets),
            Err(error) => eprintln!("error: {error}"),
        }
        android::adopt(None);
    }
}
