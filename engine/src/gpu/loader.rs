//! Finding Vulkan's loader, and telling the player how to get it.

use crate::error::{Error, Result};

/// macOS has no Vulkan of its own, and looks in none of the folders where Homebrew, the Vulkan SDK and MacPorts put it.
const MAC_FOLDERS: [&str; 3] = ["/opt/homebrew/lib", "/usr/local/lib", "/opt/local/lib"];
/// MoltenVK also works with no loader in front of it, though then there are no layers.
const MAC_LIBRARIES: [&str; 2] = ["libvulkan.1.dylib", "libMoltenVK.dylib"];

/// Loads the system's Vulkan.
pub fn load() -> Result<ash::Entry> {
    let elsewhere = || {
        let sdk = std::env::var("VULKAN_SDK").ok();
        // SAFETY: as below.
        other_places(std::env::consts::OS, sdk).iter().find_map(|path| unsafe { ash::Entry::load_from(path) }.ok())
    };
    // SAFETY: the Vulkan loader that the player has installed is trusted.
    unsafe { ash::Entry::load() }.or_else(|cause| elsewhere().ok_or_else(|| no_driver(&cause.to_string())))
}

/// Lists the libraries to try, in order, if the system does not find the loader by its name.
fn other_places(system: &str, sdk: Option<String>) -> Vec<String> {
    if system != "macos" {
        return Vec::new();
    }
    let folders: Vec<_> = sdk.map(|sdk| sdk + "/lib").into_iter().chain(MAC_FOLDERS.map(String::from)).collect();
    MAC_LIBRARIES.iter().flat_map(|name| folders.iter().map(move |folder| format!("{folder}/{name}"))).collect()
}

pub fn no_driver(cause: &str) -> Error {
    let advice = match std::env::consts::OS {
        "android" => "The device must have Vulkan 1.1",
        "macos" => "Install MoltenVK with `brew install molten-vk vulkan-loader`, or install the Vulkan SDK",
        "windows" => "Install the newest driver for your graphics card, from AMD, Intel or NVIDIA",
        _ => "Install your GPU's driver, or libvulkan1 and mesa-vulkan-drivers to run in software",
    };
    Error::NoDevice(format!("no Vulkan driver ({cause}). {advice}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mac_tries_its_sdk_first_and_every_loader_before_bare_moltenvk() {
        let places = other_places("macos", Some("/sdk".into()));
        let position = |path: &str| places.iter().position(|place| place == path).unwrap();
        assert_eq!(position("/sdk/lib/libvulkan.1.dylib"), 0);
        assert!(position("/usr/local/lib/libvulkan.1.dylib") < position("/opt/homebrew/lib/libMoltenVK.dylib"));
        assert!(other_places("linux", Some("/sdk".into())).is_empty());
    }
}
