//! The shaders in `shaders/`, which are WGSL with imports. Rust supplies three more modules: `constants` and
//! `structs`, from [`super::shader_types`], and `variant`, from [`ShaderVariant`].

mod linker;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use self::linker::ShaderSource;
use super::options::RenderOptions;
use super::pass::PassId;
use super::quality::Quality;
use super::shader_types::{SHARED_STRUCTS, constants_module};
use super::wgsl_struct::SharedStruct;

macro_rules! embed_modules {
    ($($name:literal),+ $(,)?) => { &[$(($name, include_str!(concat!("../../../shaders/", $name, ".wesl")))),+] };
}

/// Each module's name and source.
const MODULES: &[(&str, &str)] = embed_modules![
    "billboard",
    "bridge",
    "frame",
    "fresh_water",
    "ground_material",
    "impostor",
    "instancing",
    "lighting",
    "material",
    "mesh",
    "road",
    "shadows",
    "sky",
    "sky_colour",
    "terrain",
    "terrain_lines",
    "terrain_page",
    "terrain_prelight",
    "water",
    "water_surface",
    "wind",
];

/// A module with entry points, and the switches that are its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Shader {
    Sky {
        skybox: bool,
        endless_sea: bool,
    },
    Water {
        skybox: bool,
    },
    /// Lakes and rivers.
    FreshWater {
        skybox: bool,
    },
    /// Ground with a colour alone or with textures, and with holes or without: cutting them costs early depth tests.
    Terrain {
        textured: bool,
        holes: bool,
    },
    /// Lights a terrain page in advance, for low quality.
    TerrainPrelight,
    Road,
    Bridge,
    Billboard,
    /// The blended fringe of a billboard with soft edges.
    SoftEdges,
    Mesh,
    Impostor,
}

impl Shader {
    fn module_name(self) -> &'static str {
        match self {
            Self::Sky { .. } => "sky",
            Self::Water { .. } => "water",
            Self::FreshWater { .. } => "fresh_water",
            Self::Terrain { .. } => "terrain",
            Self::TerrainPrelight => "terrain_prelight",
            Self::Road => "road",
            Self::Bridge => "bridge",
            Self::Billboard | Self::SoftEdges => "billboard",
            Self::Mesh => "mesh",
            Self::Impostor => "impostor",
        }
    }
}

/// The switches that all the shaders of one pass share.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct ShaderVariant {
    pub quality: Quality,
    pub is_shadow_pass: bool,
    pub is_reflection_pass: bool,
    is_lit: bool,
    /// Whether any lines are drawn on the ground.
    has_lines: bool,
}

impl ShaderVariant {
    pub fn new(options: &RenderOptions, pass: PassId) -> Self {
        Self {
            // Casters need no detail, and so all qualities share their pipelines.
            quality: if pass.is_shadow() { Quality::Low } else { options.quality },
            is_shadow_pass: pass.is_shadow(),
            is_reflection_pass: pass == PassId::Reflection,
            is_lit: options.lighting && !pass.is_shadow(),
            has_lines: pass == PassId::Main && (options.wireframe || options.contours || options.grid),
        }
    }

    pub fn msaa_samples(self) -> u32 {
        if self.is_reflection_pass { 1 } else { self.quality.settings().msaa_samples }
    }

    /// The source of the module `variant`.
    fn module(self, shader: Shader) -> String {
        let switches = [
            ("SHADOW_PASS", self.is_shadow_pass),
            ("REFLECTION_PASS", self.is_reflection_pass),
            ("LIT", self.is_lit),
            ("LINES", self.has_lines),
            ("DETAILED", self.quality != Quality::Low),
            ("MULTISAMPLED", self.msaa_samples() > 1),
            ("SOFT_EDGES", shader == Shader::SoftEdges),
            ("ENDLESS_SEA", matches!(shader, Shader::Sky { endless_sea: true, .. })),
            (
                "SKYBOX",
                matches!(
                    shader,
                    Shader::Sky { skybox: true, .. }
                        | Shader::Water { skybox: true }
                        | Shader::FreshWater { skybox: true }
                ),
            ),
            ("TEXTURED", matches!(shader, Shader::Terrain { textured: true, .. })),
            ("HOLES", matches!(shader, Shader::Terrain { holes: true, .. })),
        ];
        let reads_shadows = self.is_lit && !self.is_reflection_pass;
        let cascades = if reads_shadows { self.quality.settings().shadow_cascades } else { 0 };
        let mut source = format!("const CASCADES = {cascades};\n");
        for (name, value) in switches {
            source += &format!("const {name} = {value};\n");
        }
        source
    }
}

/// The name and text of every module, as one variant sees them.
fn module_texts(shader: Shader, variant: ShaderVariant) -> Vec<(&'static str, Cow<'static, str>)> {
    let mut texts: Vec<_> = MODULES.iter().map(|&(name, text)| (name, Cow::Borrowed(text))).collect();
    let structs: String = SHARED_STRUCTS.iter().map(SharedStruct::declaration).collect();
    texts.push(("structs", structs.into()));
    texts.push(("constants", constants_module().into()));
    texts.push(("variant", variant.module(shader).into()));
    texts
}

/// The WGSL of one variant.
pub fn link(shader: Shader, variant: ShaderVariant) -> String {
    let texts = module_texts(shader, variant);
    let modules: Vec<ShaderSource> = texts.iter().map(|(name, text)| ShaderSource::parse(name, text)).collect();
    linker::link(&modules, shader.module_name())
}
