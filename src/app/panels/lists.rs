//! Sunken lists, and rows for them with a picture, a name and a remark.
//!
//! Buttons that add or remove rows go above their list, where they stay put as it grows and shrinks.

use eframe::egui::{self, Color32, Rect, Response, TextStyle, TextureHandle, Ui, vec2};

use crate::app::ui::widgets;

const ROW_HEIGHT: f32 = 34.0;
const ROWS_SHOWN: f32 = 4.5;

#[derive(Clone, Copy, PartialEq)]
pub enum Height {
    FitRows,
    /// For a list whose rows are added or removed by controls below it.
    Fixed,
}

/// Only the rows in view are laid out, so `count` may be large. A newly `selected` row is brought into view.
pub fn list(
    ui: &mut Ui,
    height: Height,
    count: usize,
    selected: Option<usize>,
    when_empty: &str,
    mut row: impl FnMut(&mut Ui, usize),
) {
    egui::Frame::new().fill(ui.visuals().extreme_bg_color).corner_radius(6).inner_margin(3).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.spacing_mut().item_spacing.y = 0.0;
        if height == Height::Fixed {
            ui.set_min_height(ROW_HEIGHT * ROWS_SHOWN);
        }
        if count == 0 {
            egui::Frame::new().inner_margin(10).show(ui, |ui| widgets::note(ui, when_empty));
        }
        let height = ROW_HEIGHT * ROWS_SHOWN.min(count as f32);
        let area = egui::ScrollArea::vertical().id_salt(when_empty).max_height(height).min_scrolled_height(height);
        let memory = egui::Id::unique(when_empty);
        let was_selected = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(memory), selected));
        area.show_rows(ui, ROW_HEIGHT, count, |ui, rows| {
            if let Some(index) =
                selected.filter(|_| selected != was_selected && !ui.rect_contains_pointer(ui.clip_rect()))
            {
                let first = ui.max_rect().with_max_y(ui.max_rect().top() + ROW_HEIGHT);
                ui.scroll_to_rect(first.translate(vec2(0.0, (index as f32 - rows.start as f32) * ROW_HEIGHT)), None);
            }
            for index in rows {
                ui.push_id(index, |ui| row(ui, index));
            }
            widgets::follow_focus(ui, 0.0);
        });
    });
}

/// Where a row was until its own button removed it.
#[derive(Clone)]
struct Gap {
    name: String,
    index: usize,
    rect: Rect,
}

/// A row for each of `names`; `row` returns whether it has removed itself. That leaves a gap until the pointer moves
/// off, so that the next row does not slide under it.
pub fn removable_rows(ui: &mut Ui, names: &[&str], mut row: impl FnMut(&mut Ui, usize) -> bool) {
    let id = ui.scope_id().with("gap");
    let mut gap =
        ui.data(|data| data.get_temp::<Option<Gap>>(id)).flatten().filter(|gap| ui.rect_contains_pointer(gap.rect));
    for index in 0..=names.len() {
        if let Some(gap) = gap.as_ref().filter(|gap| gap.index == index && !names.contains(&gap.name.as_str())) {
            ui.allocate_space(gap.rect.size());
        }
        let Some(&name) = names.get(index) else { break };
        let shown = widgets::keyed(ui, name, |ui| ui.horizontal(|ui| row(ui, index)));
        if shown.inner {
            gap = Some(Gap { name: name.to_owned(), index, rect: shown.response.rect });
        }
    }
    ui.data_mut(|data| data.insert_temp(id, gap));
}

pub struct Item {
    pub response: Response,
    pub colour: Color32,
    /// What is left of the row for text.
    pub room: Rect,
}

/// `picture` is a texture and its number of columns, of which the first is shown.
pub fn item(ui: &mut Ui, name: &str, is_selected: bool, picture: Option<(TextureHandle, u32)>) -> Item {
    let (response, colour) = widgets::flat_button(ui, vec2(ui.available_width(), ROW_HEIGHT), name, Some(is_selected));
    let frame = Rect::from_min_size(response.rect.min, vec2(ROW_HEIGHT, ROW_HEIGHT)).shrink(3.0);
    let left = if picture.is_some() { frame.right() } else { response.rect.left() };
    if let Some((texture, columns)) = picture {
        ui.painter().rect_filled(frame, 3.0, widgets::BACKDROP);
        widgets::picture(ui, frame, &texture, 0, columns);
    }
    Item { room: response.rect.with_min_x(left + 8.0), response, colour }
}

impl Item {
    /// Takes the right end of the row for a control.
    pub fn split_off(&mut self, ui: &mut Ui, width: f32) -> Ui {
        let (room, end) = self.room.split_left_right_at_x(self.room.right() - width);
        self.room = room;
        ui.new_child(egui::UiBuilder::new().max_rect(end).layout(egui::Layout::left_to_right(egui::Align::Center)))
    }

    pub fn label(&self, ui: &Ui, name: &str, remark: &str) {
        let small = TextStyle::Small.resolve(ui.style());
        let weak = self.colour.gamma_multiply(0.7);
        let remark = ui.painter().text(
            self.room.right_center() - vec2(6.0, 0.0),
            egui::Align2::RIGHT_CENTER,
            remark,
            small,
            weak,
        );
        let galley = egui::WidgetText::from(name).into_galley(
            ui,
            Some(egui::TextWrapMode::Truncate),
            remark.left() - self.room.left() - 8.0,
            TextStyle::Body,
        );
        ui.painter().galley(self.room.left_center() - vec2(0.0, galley.size().y / 2.0), galley, self.colour);
    }
}
