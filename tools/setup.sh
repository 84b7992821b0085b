# shellcheck shell=bash
# Machine set-up shared by tools/play and tools/test. Source it from the repository's root.

play_packages=(gcc libc6-dev libvulkan1 mesa-vulkan-drivers libx11-6 libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0
    pkg-config libasound2-dev libudev-dev libopenxr-loader1)
shaderc_packages=(g++ libshaderc-dev glslang-dev spirv-tools)
android_target=aarch64-linux-android
# shellcheck disable=SC2034 # read by the scripts that source this one
readonly play_packages shaderc_packages android_target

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
