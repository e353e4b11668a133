#!/usr/bin/env bash
# Imports a world into the real Terrain3D, twice, in Godot's editor, and reads back what was saved. Nothing is drawn.
# usage: tests/terrain3d/run.sh SWARD GODOT ADDON [PROJECT]
#   ADDON is an addons/terrain_3d folder. Without a PROJECT it makes a small one.
set -euo pipefail
sward=$1 godot=$2 addon=$3 here=$(dirname "$0")
game=$(mktemp -d)
trap 'rm -rf "$game"' EXIT

project=${4:-$game/world.sward}
if [[ $# -lt 4 ]]; then
    "$sward" new "$project" --size 300x130 --spacing 2
    "$sward" edit "$project" "$here/world.json"
fi
mkdir -p "$game/addons/run_import"
cp -r "$addon" "$game/addons/terrain_3d"
cp "$here/run_import.gd" "$game/addons/run_import"
cp "$here/read_back.gd" "$game"
printf '[plugin]\nname=""\ndescription=""\nauthor=""\nversion=""\nscript="run_import.gd"\n' >"$game/addons/run_import/plugin.cfg"
printf '[gd_scene format=3]\n[node name="Game" type="Node3D"]\n[node name="Camera" type="Camera3D" parent="."]\n' >"$game/game.tscn"
printf '[gd_scene format=3]\n[node name="Mine" type="Marker3D"]\nscale = Vector3(0.5, 0.5, 0.5)\n' >"$game/mine.tscn"
echo 'config_version=5' >"$game/project.godot"
mkdir "$game/expected"
touch "$game/expected/.gdignore"

export_level() {
    "$sward" export "$project" "$game/level" --target godot
    "$sward" export "$project" "$game/expected" --target heightmap
}
run_godot() {
    timeout 1500 "$godot" --headless --path "$game" "$@" 2>&1 | tee "$game/log"
    ! grep -q 'SCRIPT ERROR\|Sward cannot\|ERROR: Terrain3D' "$game/log"
}
import_and_read_back() {
    run_godot --editor res://game.tscn
    run_godot --script read_back.gd
}

export_level
run_godot --import
printf '[editor_plugins]\nenabled=PackedStringArray("res://addons/run_import/plugin.cfg")\n' >>"$game/project.godot"
import_and_read_back
if [[ $# -lt 4 ]]; then
    # The second run must also drop a region, and take another spacing.
    echo '[{"op": "crop", "first": [0, 0], "samples": [240, 130]}, {"op": "set_spacing", "spacing": 3}]' |
        "$sward" edit "$project" -
    export_level
fi
import_and_read_back
