//! The 3D view: it takes the pointer for the camera and the tools, and shows the renderer's frame.

mod gamepad;
mod minimap;
mod navigation;
mod pointer;

use std::sync::{Arc, Weak};
use std::time::Instant;

use eframe::egui::{self, Rect, Sense, Ui, pos2};
use eframe::egui_wgpu::RenderState;
use glam::{UVec2, Vec3};
pub use navigation::{CameraController, CameraMode};

use self::gamepad::Gamepad;
use self::minimap::Minimap;
use self::pointer::PointerReader;
use super::EditorContext;
use super::background::POLL;
use super::dialogs::ScreenshotDialog;
use super::document::Work;
use super::projection::Projection;
use super::tools::{self, Gesture};
use super::ui::widgets::grouped;
use crate::render::{Camera, Gpu, Options, Quality, Renderer, Stats};
use crate::world::World;

/// What the texture shows. While nothing in it changes, nothing is drawn.
struct Shown {
    world: Weak<World>,
    settings: (Camera, UVec2, Options),
    stats: Stats,
    /// The time it took to prepare and submit.
    cpu_ms: f32,
}

pub struct Viewport {
    state: RenderState,
    renderer: Renderer,
    texture: Option<(egui::TextureId, wgpu::TextureView)>,
    shown: Option<Shown>,
    rect: Rect,
    pub controller: CameraController,
    pointer: PointerReader,
    gamepad: Gamepad,
    minimap: Minimap,
    gesture: Gesture,
    /// The ground under the pointer.
    pub hovered: Option<Vec3>,
}

impl Viewport {
    pub fn new(context: &egui::Context, state: RenderState, gpu: Gpu) -> Self {
        Self {
            state,
            renderer: Renderer::new(gpu),
            texture: None,
            shown: None,
            rect: Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
            controller: CameraController::default(),
            pointer: PointerReader::default(),
            gamepad: Gamepad::watch(context),
            minimap: Minimap::default(),
            gesture: Gesture::Idle,
            hovered: None,
        }
    }

    pub fn camera(&self) -> Camera {
        self.controller.camera
    }

    pub fn projection(&self) -> Projection {
        Projection::new(self.rect, self.camera())
    }

    pub fn gesture(&self) -> &Gesture {
        &self.gesture
    }

    pub fn is_in_gesture(&self) -> bool {
        !matches!(self.gesture, Gesture::Idle)
    }

    /// Lets go of the gesture; what it has done is the document's to keep.
    pub fn end_gesture(&mut self) {
        self.gesture = Gesture::Idle;
    }

    pub fn frame_all(&mut self) {
        self.controller.frame_all();
    }

    /// Starts afresh, for another world.
    pub fn reset(&mut self) {
        (self.controller, self.gesture) = (CameraController::default(), Gesture::Idle);
    }

    /// Takes the rest of `ui`, and the input that falls on it.
    pub fn interact(&mut self, ui: &mut Ui, cx: &mut EditorContext, is_blocked: bool) {
        self.rect = ui.available_rect_before_wrap();
        self.rect.max = self.rect.max.max(self.rect.min + egui::vec2(16.0, 16.0));
        let response = ui.interact(self.rect, egui::Id::unique("viewport"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "Viewport"));

        let mut input = self.pointer.read(ui, self.rect, is_blocked);
        if !is_blocked && ui.input(|input| input.focused) {
            input.sticks = self.gamepad.sticks();
        }
        if cx.preferences.toggles.minimap
            && let Some(map) = self.minimap.show(ui, self.rect, cx.document.history().world(), self.camera())
        {
            self.controller.jump_to(map, &self.projection(), &cx.world.terrain);
        }
        let tool = cx.tools.tool(cx.world, input.modifiers);
        self.controller.steer(ui, &input, self.rect, &cx.world.terrain, tool.is_none());
        let projection = self.projection();
        for event in &input.tool_events {
            self.gesture = std::mem::take(&mut self.gesture).next(event, &projection, cx);
        }
        if input.is_escaping && !self.is_in_gesture() && cx.document.running().is_some() {
            cx.work(Work::Abort);
        }
        if self.is_in_gesture() {
            ui.ctx().request_repaint();
        }
        // A stroke is aimed at the ground as it was when it began, so that it does not climb what it raises.
        let aimed_at = &cx.document.history().world().terrain;
        let picked = input.hover.and_then(|position| aimed_at.pick(projection.ray(position)));
        self.hovered = picked.map(|point| cx.world.terrain.point_at(glam::Vec3Swizzles::xz(point)));
    }

    pub fn paint(&mut self, ui: &Ui, cx: &mut EditorContext) {
        self.render(ui.ctx(), cx);
        let painter = ui.painter().with_clip_rect(self.rect);
        if let Some((texture, _)) = self.texture {
            painter.image(texture, self.rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), egui::Color32::WHITE);
        }
        let hovered = self.hovered.filter(|_| !self.controller.is_moving());
        tools::paint_overlay(&painter, &self.projection(), cx, &self.gesture, hovered);
        if let Some(shown) = self.shown.as_ref().filter(|_| cx.preferences.toggles.statistics) {
            self.paint_statistics(&painter, shown, cx);
        }
    }

    /// A dialog that saves this view.
    pub fn screenshot(&self, cx: &EditorContext) -> ScreenshotDialog {
        let options = Options { quality: Quality::High, wind_seconds: None, wait_for_art: true, ..Self::options(cx) };
        ScreenshotDialog { gpu: self.renderer.gpu().clone(), camera: self.camera(), options, size: [1920, 1080] }
    }

    fn options(cx: &EditorContext) -> Options {
        let toggles = &cx.preferences.toggles;
        Options {
            quality: cx.preferences.quality.unwrap_or(Quality::Low),
            lighting: toggles.lighting,
            wireframe: toggles.wireframe,
            contours: toggles.contours,
            grid: toggles.grid,
            overlay: cx.tools.overlay(cx.world),
            wind_seconds: toggles.wind.then_some(0.0),
            wait_for_art: false,
        }
    }

    fn render(&mut self, context: &egui::Context, cx: &EditorContext) {
        let (toggles, size) = (&cx.preferences.toggles, self.rect.size() * context.pixels_per_point());
        let size = glam::vec2(size.x, size.y).round().as_uvec2().min(UVec2::splat(self.renderer.gpu().max_side()));
        let still = Self::options(cx);
        let settings = (self.camera(), size, still);
        let is_lively = |stats: Stats| stats.incomplete || stats.animated && toggles.wind;
        let is_current =
            |shown: &Shown| shown.settings == settings && std::ptr::eq(shown.world.as_ptr(), Arc::as_ptr(cx.world));
        if self.shown.as_ref().is_some_and(|shown| is_current(shown) && !is_lively(shown.stats)) {
            return;
        }

        let (start, seconds) = (Instant::now(), (context.input(|input| input.time) % 3600.0) as f32);
        let stats = self.renderer.render(
            cx.world,
            &settings.0,
            size,
            &Options { wind_seconds: still.wind_seconds.map(|_| seconds), ..still },
        );
        self.shown = Some(Shown {
            world: Arc::downgrade(cx.world),
            settings,
            stats,
            cpu_ms: start.elapsed().as_secs_f32() * 1000.0,
        });
        self.hand_to_egui();
        if stats.incomplete {
            context.request_repaint_after(POLL * 4);
        } else if is_lively(stats) && context.input(|input| input.focused) {
            context.request_repaint();
        }
    }

    fn hand_to_egui(&mut self) {
        let Some(output) =
            self.renderer.output().filter(|&output| self.texture.as_ref().is_none_or(|(_, known)| known != output))
        else {
            return;
        };
        let mut egui_renderer = self.state.renderer.write();
        self.texture.take().into_iter().for_each(|(old, _)| egui_renderer.free_texture(&old));
        self.texture = Some((
            egui_renderer.register_native_texture(&self.state.device, output, wgpu::FilterMode::Nearest),
            output.clone(),
        ));
    }

    fn paint_statistics(&self, painter: &egui::Painter, shown: &Shown, cx: &EditorContext) {
        let megabytes = |bytes: usize| grouped((bytes >> 20) as u64);
        let text = format!(
            "Frame      {:.1} ms\nPreparing  {:.1} ms\nTriangles  {}\nPlants     {}\nWorld      {} MB\nUndo       {} MB\n{}",
            painter.ctx().input(|input| input.stable_dt) * 1000.0,
            shown.cpu_ms,
            grouped(shown.stats.triangles),
            grouped(shown.stats.plants_drawn),
            megabytes(cx.world.bytes()),
            megabytes(cx.document.history().bytes()),
            self.renderer.gpu().adapter.name,
        );
        let galley = painter.layout_no_wrap(text, egui::FontId::monospace(12.0), egui::Color32::WHITE);
        let corner = self.rect.min + egui::vec2(16.0, 14.0);
        painter.rect_filled(
            galley.rect.translate(corner.to_vec2()).expand(7.0),
            5.0,
            egui::Color32::from_black_alpha(170),
        );
        painter.galley(corner, galley, egui::Color32::WHITE);
    }
}
