#!/usr/bin/env bash
# Makes the pictures in this folder again. It needs Xvfb, xdotool, ImageMagick, and Godot 4 in GODOT.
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

"$sward" render valley.sward sward.png --size 720x405 --eye 1432,43,1292 --at 1387,38,1271
"$sward" export valley.sward level --target godot-scene
cp "$pictures/../../tests/godot/probe.gd" level
stop='{"eye": [1432, 43, 1292], "at": [1387, 38, 1271], "picture": "res://godot.png"}'
echo "{\"scene\": \"res://world.tscn\", \"stops\": [$stop]}" > level/request.json
xvfb-run -a "$GODOT" --path level --resolution 720x405 --script probe.gd -- request.json > /dev/null
convert sward.png -background white -gravity east -splice 4x0 level/godot.png +append -quality 84 "$pictures/godot.jpg"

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
