//! The render passes of a frame, and sets of them.

use super::shader_types::MAX_CASCADES;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum PassId {
    Main,
    /// The world upside down, for the water's planar reflection.
    Reflection,
    /// The shadow map of the cascade with this index.
    Shadow(usize),
}

impl PassId {
    /// The passes that are sharp enough to show a mesh's detail. The others draw only impostors.
    pub const WITH_MESHES: [Self; 3] = [Self::Main, Self::Shadow(0), Self::Shadow(1)];
    const FIRST_SHADOW_INDEX: usize = 2;

    /// In the order of [`Self::index`].
    pub fn all(cascade_count: usize) -> impl Iterator<Item = Self> {
        [Self::Main, Self::Reflection].into_iter().chain((0..cascade_count).map(Self::Shadow))
    }

    pub fn index(self) -> usize {
        match self {
            Self::Main => 0,
            Self::Reflection => 1,
            Self::Shadow(cascade) => Self::FIRST_SHADOW_INDEX + cascade,
        }
    }

    pub fn is_shadow(self) -> bool {
        matches!(self, Self::Shadow(_))
    }

    pub fn label(self) -> String {
        match self {
            Self::Main => "main pass".into(),
            Self::Reflection => "reflection pass".into(),
            Self::Shadow(cascade) => format!("shadow pass {cascade}"),
        }
    }
}

/// A set of passes, one bit each.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PassMask(u8);

const _: () = assert!(PassId::FIRST_SHADOW_INDEX + MAX_CASCADES <= u8::BITS as usize);

impl PassMask {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(u8::MAX);

    pub fn insert(&mut self, pass: PassId) {
        self.0 |= 1 << pass.index();
    }

    pub fn contains(self, pass: PassId) -> bool {
        self.0 & (1 << pass.index()) != 0
    }

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub fn has_colour_pass(self) -> bool {
        self.contains(PassId::Main) || self.contains(PassId::Reflection)
    }
}
