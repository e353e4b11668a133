//! Exports in the real Godot 4. `tests/godot.sh` gets it and runs these.

mod collision;
mod game;
mod looks;
mod scenes;
