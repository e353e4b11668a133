//! What each quality level spends.

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, clap::ValueEnum, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Quality {
    /// No shadows or antialiasing; usable without a GPU
    Low,
    Medium,
    High,
}

pub(super) struct Budget {
    pub samples_per_pixel: u32,
    pub shadow_cascades: usize,
    pub shadow_side: u32,
    /// How far a node's samples may stray from the true ground, and its triangles from those, in pixels.
    pub terrain_error_px: f32,
    pub facet_error_px: f32,
    /// Quads are not split below this size on screen.
    pub smallest_quad_px: f32,
    /// Plants to draw in all directions together; about a third of them are in view at once.
    pub plants: f32,
    /// Whether plants are culled one by one, and not by the square: a software renderer pays dearly for each.
    pub sifts_plants: bool,
    /// A mesh smaller than this on screen becomes an impostor.
    pub impostor_px: f32,
    pub mesh_triangles: usize,
}

impl Quality {
    pub const ALL: [Self; 3] = [Self::Low, Self::Medium, Self::High];

    pub fn for_adapter(adapter: &wgpu::AdapterInfo) -> Self {
        match adapter.device_type {
            wgpu::DeviceType::Cpu => Self::Low,
            wgpu::DeviceType::DiscreteGpu => Self::High,
            _ => Self::Medium,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Low => "Low",
            Self::Medium => "Medium",
            Self::High => "High",
        }
    }

    pub(super) fn budget(self) -> Budget {
        match self {
            Self::Low => Budget {
                samples_per_pixel: 1,
                shadow_cascades: 0,
                shadow_side: 1,
                terrain_error_px: 4.0,
                facet_error_px: 2.0,
                smallest_quad_px: 10.0,
                plants: 30_000.0,
                sifts_plants: true,
                impostor_px: 160.0,
                mesh_triangles: 30_000,
            },
            Self::Medium => Budget {
                samples_per_pixel: 4,
                shadow_cascades: 3,
                shadow_side: 1536,
                terrain_error_px: 2.0,
                facet_error_px: 0.8,
                smallest_quad_px: 5.0,
                plants: 600_000.0,
                sifts_plants: false,
                impostor_px: 140.0,
                mesh_triangles: 1_000_000,
            },
            Self::High => Budget {
                samples_per_pixel: 4,
                shadow_cascades: 4,
                shadow_side: 2048,
                terrain_error_px: 1.0,
                facet_error_px: 0.4,
                smallest_quad_px: 3.0,
                plants: 2_500_000.0,
                sifts_plants: false,
                impostor_px: 100.0,
                mesh_triangles: 4_000_000,
            },
        }
    }
}
