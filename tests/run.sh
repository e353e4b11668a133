#!/usr/bin/env bash
# Runs every test. On Debian and Ubuntu it first installs what is missing of Mesa's software Vulkan driver,
# the tools that drive a real window, and what the gamepad feature needs. Arguments go to `cargo test`.
set -euo pipefail
cd "$(dirname "$0")/.."

packages=(mesa-vulkan-drivers xvfb xauth xdotool libxcursor1 libxi6 libxkbcommon-x11-0 libudev-dev pkg-config)
if command -v dpkg-query >/dev/null; then
    missing=()
    for package in "${packages[@]}"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    if ((${#missing[@]})); then
        as_root=()
        ((EUID == 0)) || as_root=(sudo)
        "${as_root[@]}" apt-get update -qq
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
    fi
fi

# Mesa complains at every start without a runtime folder.
[[ $OSTYPE != linux* ]] || export WGPU_BACKEND=vulkan XDG_RUNTIME_DIR=${XDG_RUNTIME_DIR:-${TMPDIR:-/tmp}}
cargo test --locked "$@"
