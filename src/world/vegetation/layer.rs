//! Vegetation layers: one kind of plant, how it looks and where it grows.

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3, vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::world::limits::{self, Invalid, require};
use crate::world::{
    Aabb, ContentHash, Cutout, LayerId, Mesh, Picture, PlantAttributes, Plants, Rules, Terrain, linear_from_srgb,
    random,
};

/// What a layer's plants are drawn as.
#[derive(Debug, Clone, PartialEq)]
pub enum PlantArt {
    /// An atlas of equal columns.
    Billboard(Arc<Picture>),
    Mesh(Arc<Mesh>),
}

impl PlantArt {
    pub fn hash(&self) -> ContentHash {
        match self {
            Self::Billboard(picture) => picture.hash(),
            Self::Mesh(mesh) => mesh.hash(),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum BillboardStyle {
    /// One quad that turns to the camera.
    Facing,
    /// Two fixed quads at right angles.
    Crossed,
}

/// How new plants differ from one another. The fields are the keys of scripts.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Variation {
    pub scale: [f32; 2],
    /// Degrees about +Y.
    pub yaw: [f32; 2],
    /// The most that a plant leans at random, in degrees.
    pub tilt: f32,
    /// 0 grows straight up, 1 square to the ground.
    pub lean: f32,
    /// Metres below the ground.
    pub sink: f32,
    /// Two sRGB colours; each plant is multiplied by one between them.
    pub tint: [[u8; 3]; 2],
    /// The relative chance of each atlas cell under Random Cell; cells past the end count 1.
    #[serde(rename = "cell_weights")]
    pub atlas_cell_weights: Vec<f32>,
}

impl Default for Variation {
    fn default() -> Self {
        Self {
            scale: [0.8, 1.2],
            yaw: [0.0, 360.0],
            tilt: 0.0,
            lean: 0.0,
            sink: 0.0,
            tint: [[255; 3]; 2],
            atlas_cell_weights: Vec::new(),
        }
    }
}

impl Variation {
    pub fn atlas_cell_weight(&self, atlas_cell: u32) -> f32 {
        self.atlas_cell_weights.get(atlas_cell as usize).copied().unwrap_or(1.0)
    }

    pub fn linear_tints(&self) -> [Vec3; 2] {
        self.tint.map(|colour| colour.map(linear_from_srgb).into())
    }

    fn check(&self, atlas_cell_count: u32) -> Result<(), Invalid> {
        limits::PLANT_SCALE.check_pair(self.scale)?;
        limits::ANGLE.check_pair(self.yaw)?;
        limits::SLOPE.named("tilt").check(self.tilt)?;
        limits::SHARE.named("lean").check(self.lean)?;
        limits::SINK.check(self.sink)?;
        self.atlas_cell_weights.iter().try_for_each(|&weight| limits::ATLAS_CELL_WEIGHT.check(weight))?;
        require((0..atlas_cell_count).any(|atlas_cell| self.atlas_cell_weight(atlas_cell) > 0.0), || {
            "cell_weights cannot all be 0".into()
        })
    }
}

/// Everything about a layer but its assets and plants. The fields are the keys of scripts.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct LayerSettings {
    pub name: String,
    pub visible: bool,
    /// Metres for a billboard; a scale factor for a mesh.
    pub width: f32,
    pub height: f32,
    pub render_distance: f32,
    #[serde(rename = "cell_count")]
    pub atlas_cell_count: u32,
    pub style: BillboardStyle,
    pub alpha_threshold: f32,
    pub soft_edges: bool,
    pub colour_key: Option<[u8; 3]>,
    pub flip: bool,
    /// How much the wind moves the plants, from 0 to 1.
    pub wind: f32,
    /// Whether games give each plant a cylinder to collide with.
    pub collision: bool,
    /// The cylinder's radius in metres, for a plant of scale 1; `None` measures it at the foot of the art.
    pub collision_radius: Option<f32>,
    /// Plants per square metre for the editor's brush; `None` until the user has chosen.
    pub brush_density: Option<f32>,
    pub rules: Rules,
    pub variation: Variation,
}

impl Default for LayerSettings {
    fn default() -> Self {
        Self {
            name: String::new(),
            visible: true,
            width: 1.0,
            height: 1.0,
            render_distance: 300.0,
            atlas_cell_count: 1,
            style: BillboardStyle::Facing,
            alpha_threshold: 0.5,
            soft_edges: false,
            colour_key: None,
            flip: false,
            wind: 0.5,
            collision: false,
            collision_radius: None,
            brush_density: None,
            rules: Rules::default(),
            variation: Variation::default(),
        }
    }
}

impl LayerSettings {
    /// The settings that a new layer of `art` starts with.
    pub fn for_art(name: &str, art: &PlantArt) -> Self {
        let settings = Self { name: name.to_owned(), ..Self::default() };
        match art {
            PlantArt::Billboard(picture) => Self { colour_key: picture.background_key(), ..settings },
            PlantArt::Mesh(mesh) => {
                // Leaves are cut out of textures; a mesh without any is as likely to be a rock.
                let leafy = mesh.submeshes().iter().any(|submesh| submesh.material.cut_out);
                Self { render_distance: 5000.0, wind: if leafy { settings.wind } else { 0.0 }, ..settings }
            }
        }
    }

    pub fn cutout(&self) -> Cutout {
        Cutout { colour_key: self.colour_key, flip: self.flip }
    }

    pub fn check(&self) -> Result<(), Invalid> {
        limits::check_name(&self.name)?;
        limits::PLANT_SIZE.named("width").check(self.width)?;
        limits::PLANT_SIZE.named("height").check(self.height)?;
        limits::RENDER_DISTANCE.check(self.render_distance)?;
        limits::ATLAS_CELL_COUNT.check(self.atlas_cell_count as f32)?;
        limits::ALPHA_THRESHOLD.check(self.alpha_threshold)?;
        limits::SHARE.named("wind").check(self.wind)?;
        if let Some(radius_m) = self.collision_radius {
            limits::TRUNK_RADIUS.check(radius_m)?;
        }
        if let Some(density) = self.brush_density {
            limits::DENSITY.named("brush_density").check(density)?;
        }
        self.rules.check()?;
        self.variation.check(self.atlas_cell_count)
    }
}

#[derive(Debug, Clone)]
pub struct Layer {
    pub id: LayerId,
    pub art: PlantArt,
    /// Where the art is a placeholder, the mesh file that could not be read. Exports name it again.
    pub missing_file: Option<String>,
    pub settings: Arc<LayerSettings>,
    /// Stretched over the terrain; its brightness scales the density of new plants.
    pub mask: Option<Arc<Picture>>,
    pub plants: Plants,
}

impl Layer {
    pub fn name(&self) -> &str {
        &self.settings.name
    }

    /// Makes this layer's scatter and variation differ from every other's.
    pub fn seed(&self) -> u64 {
        random::mix(self.id.0)
    }

    /// Atlas columns; a mesh has one.
    pub fn atlas_cell_count(&self) -> u32 {
        match self.art {
            PlantArt::Billboard(_) => self.settings.atlas_cell_count,
            PlantArt::Mesh(_) => 1,
        }
    }

    /// The column that a plant shows. The stored one is kept, so lowering Cell Count loses nothing.
    #[inline]
    pub fn shown_atlas_cell(&self, attributes: PlantAttributes) -> u8 {
        attributes.atlas_cell().min((self.atlas_cell_count() - 1) as u8)
    }

    /// How many plants show each atlas cell.
    pub fn plants_per_atlas_cell(&self) -> Vec<u64> {
        let mut counts = vec![0; self.atlas_cell_count() as usize];
        self.plants.all().for_each(|(_, attributes)| counts[usize::from(self.shown_atlas_cell(attributes))] += 1);
        counts
    }

    /// The factor on the art along each axis.
    pub fn stretch(&self) -> Vec3 {
        vec3(self.settings.width, self.settings.height, self.settings.width)
    }

    /// From the art's own space to the world, for the plant at `xz`.
    #[inline]
    pub fn transform(&self, terrain: &Terrain, xz: Vec2, attributes: PlantAttributes) -> Affine3A {
        let foot = terrain.point_at(xz) + Vec3::Y * attributes.offset_m();
        Affine3A::from_scale_rotation_translation(
            self.stretch() * attributes.scale_factor(),
            attributes.rotation(),
            foot,
        )
    }

    /// The box around an upright plant of scale 1, from its foot, in metres.
    pub fn plant_bounds(&self) -> Aabb {
        let unit = match &self.art {
            PlantArt::Billboard(_) => Aabb { min: vec3(-0.5, 0.0, -0.5), max: vec3(0.5, 1.0, 0.5) },
            PlantArt::Mesh(mesh) => mesh.bounds(),
        };
        Aabb { min: unit.min * self.stretch(), max: unit.max * self.stretch() }
    }

    /// One number for how large its plants look.
    pub fn apparent_size_m(&self) -> f32 {
        /// A flat plant counts as this tall, for each metre of its longest side.
        const MIN_HEIGHT_PER_LENGTH: f32 = 0.25;
        let size = self.plant_bounds().size();
        (size.x.max(size.z) * size.y.max(size.max_element() * MIN_HEIGHT_PER_LENGTH)).sqrt()
    }

    /// Whether everything but the plants is the same.
    pub fn has_setup_of(&self, other: &Self) -> bool {
        (self.id, &self.art, &self.missing_file, &self.mask, &self.settings)
            == (other.id, &other.art, &other.missing_file, &other.mask, &other.settings)
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.has_setup_of(other) && self.plants.is_same(&other.plants)
    }

    pub(in crate::world) fn bytes_apart_from(&self, other: Option<&Self>) -> usize {
        let plants = self.plants.bytes_apart_from(other.map(|other| &other.plants));
        size_of::<Self>() + size_of::<LayerSettings>() + plants
    }
}
