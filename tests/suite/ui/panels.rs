//! What the panels offer, and where.

use eframe::egui::vec2;

use super::User;
use crate::support::*;

#[test]
fn fill_and_clear_are_in_view_in_a_small_window() {
    let mut user = User::alone_with(&apply(&meadow(flat(33)), ["A", "B", "C", "D"].map(add_layer)));
    user.harness.set_size(vec2(1280.0, 720.0));
    user.settle();
    user.point_and_click("Fill");
    assert!(user.world().plant_count() > 0);
    user.point_and_click("Clear");
    assert_eq!(user.world().plant_count(), 0);
}

#[test]
fn each_tab_folds_its_own_sections() {
    let mut user = User::alone_with(&apply(&meadow(flat(33)), [add_layer("Trees")]));
    user.clicks(&["Tool", "Scene"]);
    assert!(user.control("Marker").is_some());
    user.clicks(&["Vegetation", "Trees"]);
    assert!(user.control("Paint").is_none());
}

#[test]
fn a_library_mesh_can_be_renamed() {
    let mut user = User::alone_with(&meadow(flat(33)));
    user.clicks(&["Scene", "Place", "Add Mesh…", "Rock"]);
    user.enter("Mesh Name", "Cairn");
    assert_eq!(user.world().scene.library[0].name, "Cairn");
}
