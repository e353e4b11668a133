//! The starter biomes: which plants, how densely, and under what rules.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::StarterPlant::{self, *};
use crate::edit::BiomeKit;
use crate::world::{Clumps, Interval, KeepAway, LayerSettings, Rules, Terrain, World};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum StarterBiome {
    Meadow,
    Forest,
    Alpine,
}

impl StarterBiome {
    pub const ALL: [Self; 3] = [Self::Meadow, Self::Forest, Self::Alpine];

    pub fn label(self) -> &'static str {
        ["Meadow", "Forest", "Alpine"][self as usize]
    }

    /// Each plant with its density.
    fn members(self) -> &'static [(StarterPlant, f32)] {
        match self {
            Self::Meadow => &[(Grass, 5.0), (Flowers, 1.2), (Bush, 0.004), (Rock, 0.003)],
            Self::Forest => {
                &[(Broadleaf, 0.005), (Conifer, 0.024), (Bush, 0.01), (Fern, 0.35), (Grass, 0.6), (Rock, 0.004)]
            }
            Self::Alpine => &[(Conifer, 0.003), (Boulder, 0.002), (Rock, 0.02), (Grass, 1.5), (Flowers, 0.3)],
        }
    }

    pub fn kit(self) -> BiomeKit {
        let mut world = World::new(Terrain::default());
        let mut members = Vec::new();
        for &(plant, density) in self.members() {
            let rules = rules_in(&world, plant);
            members.push((world.add_layer(plant.art(), LayerSettings { rules, ..plant.live_settings() }).id, density));
        }
        world.add_biome(self.label().into(), members);
        BiomeKit::from_world(Arc::new(world)).expect("it has a biome")
    }
}

/// The rules that keep a plant natural among the starter layers that `world` already has.
pub(super) fn rules_in(world: &World, plant: StarterPlant) -> Rules {
    let clumps = |size: f32, cover: f32| Some(Clumps { size, cover });
    let (steepest, spacing, clumps, from_trees) = match plant {
        Grass | Reeds | Wheat => (42.0, 0.0, None, 0.0),
        Flowers => (32.0, 0.0, clumps(9.0, 0.22), 2.0),
        Fern => (42.0, 0.6, clumps(12.0, 0.5), 0.7),
        Bush => (40.0, 1.5, clumps(40.0, 0.45), 1.5),
        Conifer => (46.0, 3.2, None, 4.5),
        Broadleaf => (30.0, 7.0, clumps(90.0, 0.55), 0.0),
        Rock | Boulder => (50.0, 1.0, clumps(30.0, 0.45), 1.5),
    };
    let trees = [Conifer, Broadleaf]
        .into_iter()
        .filter(|_| from_trees > 0.0)
        .filter_map(|tree| world.layer_named(tree.label()));
    Rules {
        slope: Some(Interval::at_most(steepest)),
        slope_softness: 9.0,
        keep_away: trees.map(|layer| KeepAway { layer: layer.id, distance: from_trees }).collect(),
        spacing,
        clumps,
        ..clearances(plant)
    }
}

/// How far a plant keeps from water, roads and buildings.
pub(super) fn clearances(plant: StarterPlant) -> Rules {
    let (above_water, road_distance, object_distance) = match plant {
        Conifer | Broadleaf => (1.5, 2.5, 7.0),
        Bush | Boulder => (0.6, 2.5, 5.0),
        _ => (0.6, 0.0, 0.0),
    };
    Rules { above_water: Some(Interval::at_least(above_water)), road_distance, object_distance, ..Rules::default() }
}
