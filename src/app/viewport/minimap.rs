//! A small map in the viewport's corner, to jump with.

use std::sync::Arc;

use eframe::egui::{self, Color32, Rect, Sense, Stroke, TextureHandle, Ui, vec2};
use glam::{Vec2, Vec3Swizzles};

use crate::app::background::{BackgroundValue, ByAddress};
use crate::app::previews;
use crate::app::ui::theme::HIGHLIGHT;
use crate::app::ui::widgets;
use crate::render::Camera;
use crate::world::World;

const SIDE: f32 = 160.0;

#[derive(Default)]
pub struct Minimap(BackgroundValue<ByAddress<World>, TextureHandle>);

impl Minimap {
    /// Returns the place on the map that is being pressed.
    pub fn show(&mut self, ui: &Ui, viewport: Rect, world: &Arc<World>, camera: Camera) -> Option<Vec2> {
        let context = ui.ctx().clone();
        self.0.update(ui.ctx(), &ByAddress(Arc::clone(world)), move |world, _| {
            previews::texture(&context, &previews::world_map(&world.0, 2 * SIDE as u32))
        });
        let extent = world.terrain.extent_m();
        let size = vec2(extent.x, extent.y) * SIDE / extent.max_element();
        let area =
            egui::Area::new(egui::Id::unique("minimap")).fixed_pos(viewport.right_top() + vec2(-size.x - 12.0, 12.0));
        let contents = |ui: &mut Ui| {
            let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
            response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "Map"));
            ui.painter().rect_filled(rect.expand(2.0), 3.0, Color32::from_black_alpha(170));
            if let Some(map) = self.0.latest() {
                widgets::picture(ui, rect, map, 0, 1);
            }
            let share = (camera.eye.xz() / extent).clamp(Vec2::ZERO, Vec2::ONE);
            let eye = rect.lerp_inside([share.x, share.y]);
            let edge = |turn: f32| eye - vec2((camera.yaw + turn).sin(), (camera.yaw + turn).cos()) * 20.0;
            ui.painter().add(egui::Shape::convex_polygon(
                vec![eye, edge(0.5), edge(-0.5)],
                Color32::from_white_alpha(90),
                Stroke::NONE,
            ));
            ui.painter().circle(eye, 3.5, HIGHLIGHT, Stroke::new(1.0, Color32::BLACK));
            let pressed = (rect.clamp(response.interact_pointer_pos()?) - rect.min) / size;
            Some(Vec2::new(pressed.x, pressed.y) * extent)
        };
        area.show(ui.ctx(), contents).inner
    }
}
