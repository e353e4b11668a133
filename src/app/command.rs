//! Everything that menus, the toolbar, shortcuts and the palette can do. Labels and keys are given once, here.

use eframe::egui::{Key, KeyboardShortcut, Modifiers};

use super::ui::icons::Icon;

macro_rules! commands {
    ($($name:ident: $label:literal, $icon:expr, $shortcut:expr;)+) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Command { $($name),+ }

        impl Command {
            pub const ALL: &[Self] = &[$(Self::$name),+];

            pub fn label(self) -> &'static str {
                match self { $(Self::$name => $label),+ }
            }

            pub(super) fn icon(self) -> Option<Icon> {
                match self { $(Self::$name => $icon.into()),+ }
            }

            pub fn shortcut(self) -> Option<KeyboardShortcut> {
                match self { $(Self::$name => $shortcut.into()),+ }
            }
        }
    };
}

fn key(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::NONE, key)
}

fn control(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND, key)
}

fn control_shift(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND | Modifiers::SHIFT, key)
}

commands! {
    New: "New Terrain…", Icon::NewFile, control(Key::N);
    Open: "Open…", Icon::Folder, control(Key::O);
    Save: "Save", Icon::Save, control(Key::S);
    SaveAs: "Save As…", None, control_shift(Key::S);
    ImportHeightmap: "Import Heightmap…", None, None;
    ImportFreeworld: "Import Freeworld3D World…", None, None;
    Export: "Export…", Icon::Export, control(Key::E);
    ExportAgain: "Export Again", None, control_shift(Key::E);
    Quit: "Quit", None, control(Key::Q);

    Undo: "Undo", Icon::Undo, control(Key::Z);
    Redo: "Redo", Icon::Redo, control_shift(Key::Z);
    DuplicateSelection: "Duplicate Selection", Icon::Duplicate, control(Key::D);
    DeleteSelection: "Delete Selection", Icon::Bin, key(Key::Delete);
    SmallerBrush: "Smaller Brush", None, key(Key::OpenBracket);
    LargerBrush: "Larger Brush", None, key(Key::CloseBracket);

    Generate: "Generate…", Icon::Mountain, control(Key::G);
    Erode: "Erode…", Icon::Drop, None;
    Resize: "Resize…", Icon::Resize, None;

    NewLayer: "New Vegetation Layer…", None, control(Key::L);
    NewGround: "New Ground Layer…", None, None;
    NewModel: "Add Library Mesh…", None, None;
    LoadPlants: "Load Plants into Layer…", None, None;
    ImportDensityMap: "Import Density Map…", None, None;
    ExportDensityMap: "Export Density Map…", None, None;
    LoadBiome: "Load Biome…", None, None;
    Fill: "Fill with Plants", None, None;
    Skybox: "Skybox…", None, None;
    BakeLightmap: "Bake Lightmap", None, None;
    SaveViewpoint: "Save This View", None, None;

    TerrainTab: "Go to Terrain", None, key(Key::Num1);
    GroundTab: "Go to Ground", None, key(Key::Num2);
    VegetationTab: "Go to Vegetation", None, key(Key::Num3);
    SceneTab: "Go to Scene", None, key(Key::Num4);
    SkyTab: "Go to Sky", None, key(Key::Num5);
    CameraTab: "Go to Camera", None, key(Key::Num6);
    FocusPanel: "Focus the Panel", None, key(Key::F6);
    TopDown: "Top-down", Icon::Down, key(Key::T);
    Walk: "Walk", Icon::Walker, key(Key::V);
    Screenshot: "Screenshot…", Icon::Camera, key(Key::F12);
    Minimap: "Minimap", Icon::Map, key(Key::M);
    Contours: "Contours", Icon::Contours, key(Key::C);
    Grid: "Grid", None, key(Key::G);
    FrameAll: "Frame All", Icon::Frame, key(Key::F);
    Wireframe: "Wireframe", Icon::Wireframe, key(Key::X);
    Lighting: "Lighting", Icon::Sun, key(Key::L);
    Wind: "Wind", Icon::Wind, None;
    Statistics: "Statistics", None, key(Key::F3);
    History: "History", Icon::Clock, control(Key::H);
    Messages: "Message Log", None, None;
    LightTheme: "Light Theme", None, None;
    LargerInterface: "Larger Interface", None, control(Key::Equals);
    SmallerInterface: "Smaller Interface", None, control(Key::Minus);
    UsualInterface: "Interface at 100%", None, control(Key::Num0);

    Palette: "Command Palette…", Icon::Search, control(Key::P);
    Shortcuts: "Shortcuts", None, key(Key::F1);
}

impl Command {
    /// More words that find it in the palette.
    pub(super) fn leads_to(self) -> &'static str {
        match self {
            Self::Export => "gltf godot unity unreal obj csv heightmap maps freeworld3d",
            Self::Resize => "resample crop extend stretch rescale heights spacing",
            Self::NewLayer => "plants grass flowers trees billboards",
            Self::NewGround => "texture",
            Self::VegetationTab => "rules variation biomes density",
            Self::SkyTab => "water sea sun time of day haze clouds",
            Self::CameraTab => "quality viewpoints colour by slope field of view",
            Self::SaveViewpoint => "viewpoints",
            Self::Messages => "messages errors warnings",
            Self::LargerInterface | Self::SmallerInterface | Self::UsualInterface => "zoom scale text size",
            _ => "",
        }
    }

    /// Takes the shortcuts that were pressed. While `typing`, keys that a text field uses are left to it.
    pub(super) fn pressed(input: &mut eframe::egui::InputState, typing: bool) -> Vec<Self> {
        let mut bound: Vec<_> = Self::ALL.iter().filter_map(|&command| Some((command, command.shortcut()?))).collect();
        bound.extend([(Self::Redo, control(Key::Y)), (Self::LargerInterface, control(Key::Plus))]);
        bound.retain(|(command, shortcut)| {
            !typing || shortcut.modifiers.command && !matches!(command, Self::Undo | Self::Redo)
        });
        // Alt and a letter is not that letter, though some keyboards need Alt for a bracket.
        bound.retain(|(_, shortcut)| !input.modifiers.alt || shortcut.logical_key.name().len() > 1);
        // A shortcut also matches with Shift held, so those that ask for Shift go first.
        bound.sort_by_key(|(_, shortcut)| !shortcut.modifiers.shift);
        let presses = bound.into_iter().map(|(command, shortcut)| {
            (command, input.count_and_consume_key(shortcut.modifiers, shortcut.logical_key))
        });
        presses.flat_map(|(command, count)| std::iter::repeat_n(command, count)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_commands_share_a_label_or_a_shortcut() {
        for (index, one) in Command::ALL.iter().enumerate() {
            for other in &Command::ALL[..index] {
                assert_ne!(one.label(), other.label());
                assert!(one.shortcut().is_none() || one.shortcut() != other.shortcut(), "{one:?} and {other:?}");
            }
        }
    }
}
