#!/usr/bin/env bash
# Lints the GDScript, and tests exports in the real Godot 4. Arguments go to `cargo test`.
# GODOT names the Godot to use. Without it, on Debian for x86-64, one is unpacked under the build folder.
set -euo pipefail
cd "$(dirname "$0")/.."
tools=$(realpath -m "${CARGO_TARGET_DIR:-target}/godot")

# Debian 12 has only Godot 3. The next release's Godot runs from a folder of its own, with that release's C library
# and software Vulkan driver, and nothing is installed.
unpack_godot() {
    local apt_root=$tools/apt root=$tools/root mirror
    mkdir -p "$root" "$apt_root"/{etc/apt/preferences.d,var/lib/apt/lists/partial,var/cache/apt/archives/partial}
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
    [[ $mirror ]] || mirror=http://deb.debian.org/debian
    cat >"$apt_root/etc/apt/sources.list" <<<"deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror forky main"
    local apt=(apt-get -qq -o "Dir=$apt_root" -o Dir::State::status=/dev/null -o "APT::Sandbox::User=$(id -un)")
    "${apt[@]}" update
    "${apt[@]}" --yes --download-only --no-install-recommends install godot mesa-vulkan-drivers
    find "$apt_root" -name '*.deb' -print0 | xargs -0 -I{} dpkg-deb --extract {} "$root"
    rm -rf "$apt_root"

    cat >"$tools/godot4" <<'LAUNCHER'
#!/bin/sh
usr=$(dirname "$0")/root/usr
libraries=$usr/lib/x86_64-linux-gnu
VK_DRIVER_FILES=$(ls "$usr"/share/vulkan/icd.d/lvp_icd*.json)
export VK_DRIVER_FILES GODOT_SILENCE_ROOT_WARNING=1
exec "$libraries/ld-linux-x86-64.so.2" --library-path "$libraries:$libraries/pulseaudio" \
    "$usr/bin/godot" --audio-driver Dummy "$@"
LAUNCHER
    chmod +x "$tools/godot4"
}

if [[ -z ${GODOT:-} ]]; then
    [[ -x $tools/godot4 ]] || unpack_godot
    export GODOT=$tools/godot4
fi

if ! command -v gdlint >/dev/null; then
    [[ -d $tools/gdtoolkit ]] || python3 -m pip install --quiet --target "$tools/gdtoolkit" 'gdtoolkit==4.*'
    export PYTHONPATH=$tools/gdtoolkit PATH=$tools/gdtoolkit/bin:$PATH
fi
gdlint assets/engines tests
gdformat --check assets/engines tests

tests/run.sh "$@" --test suite -- --ignored godot::
