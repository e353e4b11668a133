//! All that Rust and the shaders share. Constants and structs are declared here alone, and the shaders import them;
//! tests check that WGSL lays the structs out as Rust does, and that the vertex layouts fit the shaders' inputs.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, UVec2, UVec4, Vec2, Vec3, Vec4};
use wgpu::VertexFormat;

use super::wgsl_struct::{SharedField, SharedStruct, WgslType};
use crate::bake::{self, Impostor, WaterVertex};
use crate::world::{Vertex, limits};

/// Declares constants, and the source of the shader module `constants` that has the same.
macro_rules! shared_constants {
    ($($(#[$doc:meta])* pub const $name:ident: $rust:ty as $wgsl:ident = $value:expr;)+) => {
        $($(#[$doc])* pub const $name: $rust = $value;)+

        pub fn constants_module() -> String {
            [$(format!("const {}: {} = {:?};\n", stringify!($name), stringify!($wgsl), $name)),+].concat()
        }
    };
}

shared_constants! {
    pub const MAX_CASCADES: usize as u32 = 4;
    /// What is lower has no shadow and no reflection.
    pub const MIN_CASTER_HEIGHT_M: f32 as f32 = 1.0;

    pub const SKY_GRID_COLUMNS: u32 as u32 = 6;
    pub const SKY_GRID_ROWS: u32 as u32 = 24;
    pub const VERTICES_PER_SKY_QUAD: u32 as u32 = 6;

    pub const MAX_GROUND_LAYERS: usize as u32 = limits::MAX_GROUND_LAYERS;
    pub const MAX_SPLAT_MAPS: usize as u32 = bake::PALETTE_SLOTS / WEIGHTS_PER_SPLAT_MAP;
    pub const WEIGHTS_PER_SPLAT_MAP: usize as u32 = bake::WEIGHTS_PER_SPLAT_MAP;

    pub const WETNESS_RANGE_M: f32 as f32 = bake::WETNESS_RANGE_M;

    /// How much wider than its own an instance that survives thinning may be drawn.
    pub const MAX_WIDENING: f32 as f32 = 3.0;
    /// An instance's stretch along one axis is a signed number of this many bits, in which this many steps make 1.
    pub const STRETCH_BITS: u32 as u32 = 10;
    pub const STRETCH_STEPS: f32 as f32 = ((1 << (STRETCH_BITS - 1)) - 1) as f32;
    /// An impostor's views lie on a hemi-octahedral grid with this many along each side.
    pub const IMPOSTOR_VIEWS_PER_SIDE: u32 as u32 = Impostor::VIEWS_PER_SIDE;
}

/// Declares structs, and the descriptions from which the shader module `structs` is made.
/// A field whose name starts with `_` is padding.
macro_rules! shared_structs {
    ($($(#[$doc:meta])* pub struct $name:ident { $($(#[$field_doc:meta])* pub $field:ident: $type:ty,)+ })+) => {
        $(
            $(#[$doc])*
            #[derive(Debug, Clone, Copy, Default, Pod, Zeroable)]
            #[repr(C)]
            pub struct $name { $($(#[$field_doc])* pub $field: $type,)+ }
        )+

        pub const SHARED_STRUCTS: &[SharedStruct] = &[$(SharedStruct {
            name: stringify!($name),
            #[cfg(test)]
            size: size_of::<$name>(),
            fields: &[$(SharedField {
                name: stringify!($field),
                #[cfg(test)]
                offset: offset_of!($name, $field),
                wgsl_type: <$type>::wgsl_name,
            }),+],
        }),+];
    };
}

shared_structs! {
    /// What all the shaders of one pass share. Colours are linear, and flags are 0 or 1.
    pub struct FrameUniform {
        pub clip_from_relative: Mat4,
        pub shadow_clip_from_relative: [Mat4; MAX_CASCADES],
        /// For each cascade.
        pub shadow_texel_m: Vec4,
        pub eye: Vec3,
        pub time_s: f32,
        pub camera_right: Vec3,
        pub tan_half_fov_x: f32,
        pub camera_up: Vec3,
        pub tan_half_fov_y: f32,
        pub camera_forward: Vec3,
        /// How far the terrain's skirts hang, per metre from the eye.
        pub skirt_slope: f32,
        pub towards_sun: Vec3,
        pub haze_per_m: f32,
        pub sun_light: Vec3,
        pub wind_strength: f32,
        pub ambient_light: Vec3,
        /// 1 for an overlay, which unlike the plants' colour does not fade near the camera.
        pub min_tint_strength: f32,
        pub horizon_light: Vec3,
        /// 1 in a pass that draws no meshes.
        pub min_impostor_fade: f32,
        pub zenith_light: Vec3,
        pub sample_spacing_m: f32,
        pub water_colour: Vec3,
        pub water_level_m: f32,
        pub water_clarity_m: f32,
        pub water_ripples: f32,
        pub water_is_endless: f32,
        pub water_reflects_land: f32,
        pub fresh_water_colour: Vec3,
        /// The height of the plane of the reflection pass.
        pub mirror_level_m: f32,
        pub fresh_water_clarity_m: f32,
        pub fresh_water_ripples: f32,
        pub wireframe_opacity: f32,
        /// 0 for no lines.
        pub contour_interval_m: f32,
        pub grid_interval_m: f32,
        pub cloud_cover: f32,
        pub terrain_extent_m: Vec2,
        /// The frame's pixel at the top-left corner of the target, which may hold only a tile of it.
        pub tile_origin_px: Vec2,
        pub _end: Vec2,
    }

    pub struct PageUniform {
        /// The place on the map of texture coordinate 0.
        pub uv_origin_m: Vec2,
        pub uv_per_m: f32,
        pub splat_map_count: i32,
        /// The index of the ground layer that each channel of each splat map weighs.
        pub palette: [UVec4; MAX_SPLAT_MAPS],
    }

    pub struct GroundLayerUniform {
        /// Along X and Z.
        pub repeats_per_m: Vec2,
        pub _before_tint: Vec2,
        /// Gamma-encoded.
        pub tint: Vec3,
        pub _after_tint: f32,
        /// Of the untinted texture, gamma-encoded.
        pub mean_colour: Vec3,
        pub _end: f32,
    }

    pub struct MaterialUniform {
        /// Linear.
        pub base_colour: Vec3,
        pub is_foliage: f32,
    }

    /// What the instances of one group share. `GroupStyle` describes most of it.
    pub struct GroupUniform {
        pub stretch: Vec3,
        pub height_m: f32,
        pub tint_from: Vec3,
        pub draw_distance_m: f32,
        pub tint_to: Vec3,
        pub thinning_distance_m: f32,
        pub impostor_centre: Vec3,
        /// From here on an instance of scale 1 is wholly an impostor.
        pub impostor_distance_m: f32,
        /// The radius and half the height of the upright cylinder around the mesh, and the radius of the sphere.
        pub impostor_extents: Vec3,
        pub alpha_threshold: f32,
        pub wind: f32,
        pub quads_per_instance: u32,
        pub last_atlas_cell: u32,
        pub has_soft_edges: u32,
        pub has_stretch_per_instance: u32,
        pub _end: Vec3,
    }

    pub struct PackedInstance {
        pub position: Vec3,
        pub scale: f32,
        /// A quaternion, as four signed, normalised 16-bit numbers.
        pub rotation: UVec2,
        /// See `CustomData`.
        pub custom_data: u32,
        /// The instance is drawn while the share that thinning keeps is above this.
        pub rank: f32,
    }
}

#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TerrainVertex {
    /// W is the node's stride, negated at the bottom of its skirt.
    pub position_and_stride: Vec4,
}

pub const TERRAIN_VERTICES: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<TerrainVertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &[attribute(0, VertexFormat::Float32x4, offset_of!(TerrainVertex, position_and_stride))],
};

pub const MESH_VERTICES: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<Vertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &[
        attribute(0, VertexFormat::Float32x3, offset_of!(Vertex, position)),
        attribute(1, VertexFormat::Float32x3, offset_of!(Vertex, normal)),
        attribute(2, VertexFormat::Float32x2, offset_of!(Vertex, uv)),
        attribute(3, VertexFormat::Unorm8x4, offset_of!(Vertex, colour)),
    ],
};

/// Each attribute holds two fields.
pub const WATER_VERTICES: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<WaterVertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &[
        attribute(0, VertexFormat::Float32x4, offset_of!(WaterVertex, position)),
        attribute(1, VertexFormat::Float32x4, offset_of!(WaterVertex, velocity)),
        attribute(2, VertexFormat::Float32x2, offset_of!(WaterVertex, foam)),
    ],
};

const fn attribute(shader_location: u32, format: VertexFormat, offset: usize) -> wgpu::VertexAttribute {
    wgpu::VertexAttribute { format, offset: offset as u64, shader_location }
}
