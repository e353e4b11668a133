#!/usr/bin/env bash
# Makes the pictures in this folder again. It needs Xvfb, xdotool and ImageMagick.
set -euo pipefail
pictures=$(cd "$(dirname "$0")" && pwd)
cd "$pictures/../.."
cargo build --release
sward=$(realpath "${CARGO_TARGET_DIR:-target}/release/sward")
work=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null; rm -rf "$work"' EXIT
cd "$work"

"$sward" new valley.sward --preset valley
"$sward" render valley.sward road.png --size 1280x600 --eye 1075.4,31.4,1402 --at 1076,28.5,1350
convert road.png -quality 86 "$pictures/road.jpg"

echo '{"quality": "high", "window": {"size": [1600, 900]}}' > preferences.json
Xvfb -displayfd 3 -screen 0 1600x900x24 -nolisten tcp 3> display &
until [[ -s display ]]; do sleep 0.2; done
DISPLAY=:$(< display)
export DISPLAY
SWARD_HOME=$work "$sward" valley.sward &
timeout 60 xdotool search --sync --name '^valley - Sward$' mousemove 1590 10
# A software renderer takes this long to bake the distant trees and draw a frame.
sleep 30
import -window root -quality 88 "$pictures/editor.jpg"
