# shellcheck shell=bash
# Machine set-up shared by tools/play and tools/test. Source it from the repository's root.

play_packages=(gcc libc6-dev libvulkan1 mesa-vulkan-drivers libx11-6 libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0
    pkg-config libasound2-dev libudev-dev libopenxr-loader1)
shaderc_packages=(g++ libshaderc-dev glslang-dev spirv-tools)
window_test_packages=(xvfb xdotool imagemagick openbox x11-xkb-utils)
apk_packages=(clang lld aapt zipalign apksigner android-framework-res android-libnativehelper-dev default-jre-headless)
android_target=aarch64-linux-android
windows_target=x86_64-pc-windows-gnu
# shellcheck disable=SC2034 # read by the scripts that source this one
readonly play_packages shaderc_packages window_test_packages apk_packages android_target windows_target

# Installs whichever of the named Debian packages are missing. Without apt, it lists them.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "No apt here. If a later step fails, install your system's equivalents of: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *"ok installed"* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

debian_release() { sed -n 's/^VERSION_CODENAME=//p' /etc/os-release; }

# Prints the address that apt gets this system's packages from.
debian_mirror() {
    # shellcheck disable=SC2016 # these are apt's placeholders
    apt-get indextargets --no-release-info --format '$(RELEASE) $(REPO_URI)' |
        awk -v host="$(debian_release)" '$1 == host && !n++ { print $2 }'
}

require_cargo() {
    command -v cargo >/dev/null && return
    echo "Firn needs Rust 1.93 or newer: see https://rustup.rs" >&2
    exit 1
}

# Debian's libshaderc.so crashes and its "combined" archive combines nothing, so make one that does.
prepare_shaderc() {
    install_packages "${shaderc_packages[@]}"
    command -v apt-get >/dev/null || return 0
    export SHADERC_LIB_DIR="$PWD/target/shaderc"
    [[ -f $SHADERC_LIB_DIR/libshaderc_combined.a ]] && return
    mkdir -p "$SHADERC_LIB_DIR"
    local name archive
    {
        echo "create partial.a"
        for name in shaderc_combined glslang MachineIndependent OSDependent OGLCompiler \
            GenericCodeGen SPIRV SPIRV-Tools-opt SPIRV-Tools; do
            archive=$(gcc -print-file-name="lib$name.a")
            [[ ! -f $archive ]] || echo "addlib $archive"
        done
        echo save
    } | (cd "$SHADERC_LIB_DIR" && ar -M && mv partial.a libshaderc_combined.a)
}

# Finds a Rust that can build for Android. If it is not the usual one, FIRN_ANDROID_TOOLCHAIN names its folder.
prepare_android_rust() {
    local conda_rust=$HOME/.cache/firn-android-rust
    [[ ! -d $(rustc --print target-libdir --target $android_target) ]] || return 0
    if ! command -v micromamba >/dev/null; then
        rustup target add $android_target
        return
    fi
    # This is also the oldest Rust that Firn supports.
    [[ -d $conda_rust/lib/rustlib/$android_target ]] ||
        micromamba create -y -q -p "$conda_rust" -c conda-forge rust=1.93.1 "rust-std-$android_target=1.93.1"
    export FIRN_ANDROID_TOOLCHAIN=$conda_rust/bin
}

# `firn apk` builds OpenXR's loader with zig, which Debian 12 lacks. Without conda-forge, it says where to get one.
prepare_zig() {
    local folder=$HOME/.cache/firn-zig
    if command -v zig >/dev/null || ! command -v micromamba >/dev/null; then return 0; fi
    [[ -x $folder/bin/zig ]] || micromamba create -y -q -p "$folder" -c conda-forge zig=0.15.2
    export PATH=$PATH:$folder/bin
}

# Finds a Rust that can build for Windows. If it is not the usual one, FIRN_WINDOWS_TOOLCHAIN names its folder.
# conda-forge has no standard library for this target, so that Rust comes with its source, and must build it.
prepare_windows_rust() {
    local conda_rust=$HOME/.cache/firn-windows-rust name
    [[ ! -d $(rustc --print target-libdir --target $windows_target) ]] || return 0
    if ! command -v micromamba >/dev/null; then
        rustup target add $windows_target
        return
    fi
    local rustlib=$conda_rust/lib/rustlib
    [[ -d $rustlib/src ]] || micromamba create -y -q -p "$conda_rust" -c conda-forge rust=1.93.1 rust-src=1.93.1
    mkdir -p "$rustlib/$windows_target/lib"
    # Cargo leaves these two out when it builds the standard library.
    for name in rsbegin rsend; do
        [[ -f $rustlib/$windows_target/lib/$name.o ]] ||
            RUSTC_BOOTSTRAP=1 "$conda_rust/bin/rustc" --target $windows_target --emit=obj \
                -o "$rustlib/$windows_target/lib/$name.o" "$rustlib/src/rust/library/rtstartup/$name.rs"
    done
    export FIRN_WINDOWS_TOOLCHAIN=$conda_rust/bin
}
