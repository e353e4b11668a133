//! The size and shape of the open tab's brush.

use std::sync::Arc;

use eframe::egui::{self, Ui};
use glam::UVec2;

use crate::app::background::ByAddress;
use crate::app::picker::FileUse;
use crate::app::ui::{fields, widgets};
use crate::app::{EditorContext, files, previews};
use crate::edit::Shape;
use crate::world::{Field, Picture, byte_of, limits};

const PICTURE_SIDE: u32 = 64;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Round,
    Square,
    Picture,
}

pub fn show(ui: &mut Ui, cx: &mut EditorContext) {
    let brush = cx.tools.brush_mut();
    fields::number(ui, "Radius", &mut brush.radius_m, limits::RADIUS).on_hover_text("[ and ] change it");
    fields::number(ui, "Hardness", &mut brush.hardness, limits::SHARE)
        .on_hover_text("The share of the radius at full effect");
    let mut kind = match brush.shape {
        Shape::Round => Kind::Round,
        Shape::Square => Kind::Square,
        Shape::Picture(_) => Kind::Picture,
    };
    let mut wants_picture = false;
    if fields::choice(
        ui,
        "Shape",
        &mut kind,
        &[(Kind::Round, "Round"), (Kind::Square, "Square"), (Kind::Picture, "Picture")],
    ) {
        match kind {
            Kind::Round => brush.shape = Shape::Round,
            Kind::Square => brush.shape = Shape::Square,
            Kind::Picture => wants_picture = true,
        }
    }
    if let Shape::Picture(field) = &brush.shape {
        wants_picture |= fields::row(ui, "Picture", |ui| picture_button(ui, field));
    }
    let mut degrees = brush.turn();
    if brush.shape != Shape::Round && fields::number(ui, "Turn", &mut degrees, limits::ANGLE).changed() {
        *brush = brush.clone().turned_to(degrees);
    }
    if wants_picture {
        files::pick(cx, FileUse::BrushShape);
    }
}

/// Returns whether it was clicked.
fn picture_button(ui: &mut Ui, field: &Arc<Field>) -> bool {
    let (id, shown) = (egui::Id::unique("brush picture"), ByAddress(Arc::clone(field)));
    let kept =
        ui.data(|data| data.get_temp::<(ByAddress<Field>, egui::TextureHandle)>(id)).filter(|kept| kept.0 == shown);
    let draw = || {
        let step = (field.size - 1).as_vec2() / (PICTURE_SIDE - 1) as f32;
        let grey = |at: UVec2| byte_of(field.interpolate(at.as_vec2() * step));
        let picture = Picture::from_fn(UVec2::splat(PICTURE_SIDE), |at| [grey(at), grey(at), grey(at), 255]);
        previews::texture(ui.ctx(), &picture)
    };
    let texture = kept.map_or_else(draw, |kept| kept.1);
    let (response, _) = widgets::flat_button(ui, egui::Vec2::splat(52.0), "Choose Another Picture", None);
    widgets::picture(ui, response.rect.shrink(2.0), &texture, 0, 1);
    ui.data_mut(|data| data.insert_temp(id, (shown, texture)));
    response.on_hover_text("Choose another picture").clicked()
}
