//! Colours, type and spacing, dark and light.

use eframe::egui::{self, Color32, CornerRadius, FontId, Stroke, TextStyle, Theme, vec2};

pub const ROW_HEIGHT: f32 = 24.0;

/// Drawn over the viewport, where the theme makes no difference.
pub const HIGHLIGHT: Color32 = Color32::from_rgb(255, 214, 92);

struct ThemeColours {
    panel: u32,
    sunken: u32,
    raised: u32,
    hovered: u32,
    line: u32,
    text: u32,
    strong_text: u32,
    weak_text: u32,
    accent: u32,
    selected: u32,
}

const DARK: ThemeColours = ThemeColours {
    panel: 0x22_2629,
    sunken: 0x17_1a1c,
    raised: 0x32_383c,
    hovered: 0x40_484d,
    line: 0x36_3c40,
    text: 0xd3_d8d6,
    strong_text: 0xf5_f8f6,
    weak_text: 0x92_9b99,
    accent: 0x8f_d06e,
    selected: 0x39_5a35,
};

const LIGHT: ThemeColours = ThemeColours {
    panel: 0xf3_f4f1,
    sunken: 0xff_ffff,
    raised: 0xe0_e3de,
    hovered: 0xd0_d5ce,
    line: 0xd2_d6d0,
    text: 0x2b_302c,
    strong_text: 0x0e_110f,
    weak_text: 0x64_6c65,
    accent: 0x33_7a22,
    selected: 0xc3_e3b3,
};

fn colour(rgb: u32) -> Color32 {
    let [_, r, g, b] = rgb.to_be_bytes();
    Color32::from_rgb(r, g, b)
}

pub fn accent(ui: &egui::Ui) -> Color32 {
    ui.visuals().hyperlink_color
}

pub fn install(context: &egui::Context) {
    super::icons::install(context);
    for (theme, palette) in [(Theme::Dark, DARK), (Theme::Light, LIGHT)] {
        context.style_mut_of(theme, |style| {
            colour_in(&mut style.visuals, &palette);
            let sizes = [
                (TextStyle::Body, 13.5),
                (TextStyle::Button, 13.5),
                (TextStyle::Small, 11.5),
                (TextStyle::Heading, 18.0),
            ];
            style.text_styles.extend(sizes.map(|(text_style, size)| (text_style, FontId::proportional(size))));
            style.spacing.item_spacing = vec2(6.0, 4.0);
            style.spacing.button_padding = vec2(9.0, 3.0);
            style.spacing.interact_size.y = ROW_HEIGHT;
            style.spacing.menu_margin = 6.into();
            // Always in sight, so that it shows that there is more.
            style.spacing.scroll = egui::style::ScrollStyle {
                floating_width: 4.0,
                bar_width: 8.0,
                dormant_handle_opacity: 0.45,
                ..egui::style::ScrollStyle::floating()
            };
            style.spacing.icon_width = 16.0;
            style.interaction.selectable_labels = false;
        });
    }
}

fn colour_in(visuals: &mut egui::Visuals, palette: &ThemeColours) {
    let line = Stroke::new(1.0, colour(palette.line));
    visuals.panel_fill = colour(palette.panel);
    visuals.window_fill = colour(palette.panel);
    visuals.extreme_bg_color = colour(palette.sunken);
    visuals.faint_bg_color = colour(palette.raised).gamma_multiply(0.5);
    visuals.hyperlink_color = colour(palette.accent);
    visuals.weak_text_color = Some(colour(palette.weak_text));
    visuals.window_stroke = line;
    visuals.window_corner_radius = CornerRadius::same(8);
    visuals.selection.bg_fill = colour(palette.selected);
    visuals.selection.stroke = Stroke::new(1.0, colour(palette.strong_text));
    if visuals.dark_mode {
        visuals.warn_fg_color = colour(0xf0_be5a);
        visuals.error_fg_color = colour(0xff_8578);
    }

    let widgets = &mut visuals.widgets;
    let states = [
        (&mut widgets.noninteractive, palette.panel, palette.text),
        (&mut widgets.inactive, palette.raised, palette.text),
        (&mut widgets.hovered, palette.hovered, palette.strong_text),
        (&mut widgets.active, palette.hovered, palette.strong_text),
        (&mut widgets.open, palette.hovered, palette.strong_text),
    ];
    for (state, fill, text) in states {
        state.bg_fill = colour(fill);
        state.weak_bg_fill = colour(fill);
        state.bg_stroke = Stroke::NONE;
        state.fg_stroke = Stroke::new(1.5, colour(text));
        state.corner_radius = CornerRadius::same(4);
        state.expansion = 0.0;
    }
    widgets.noninteractive.bg_stroke = line;
    widgets.active.bg_stroke = Stroke::new(1.0, colour(palette.accent));
}
