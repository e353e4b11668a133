//! Where two worlds may have other plants standing, found by the identity of what growing reads.

use std::cell::LazyCell;
use std::collections::HashMap;

use crate::world::{CELL_M, DirtyRegion, Layer, LayerId, OBJECT_CELL_M, PlantSet, Suitability, TILE, Variation, World};

/// Where what layers read of the land differs between two worlds.
struct LandChanges {
    heights: DirtyRegion,
    hiding: DirtyRegion,
    erosion: DirtyRegion,
    ground: DirtyRegion,
    water: DirtyRegion,
}

impl LandChanges {
    fn between(old: &World, new: &World) -> Self {
        let mut erosion = new.mask_differences(&new.flow, &old.flow);
        erosion.add(&new.mask_differences(&new.deposit, &old.deposit), 0.0);
        let mut ground = DirtyRegion::default();
        for (layer, old_layer) in new.ground.iter().zip(&old.ground) {
            ground.add(&new.mask_differences(&layer.cover, &old_layer.cover), 0.0);
        }
        let water = DirtyRegion::of_tiles(&new.water_changes(old), TILE as f32 * new.terrain.spacing_m());
        Self { heights: new.height_differences(old), hiding: new.hiding_differences(old), erosion, ground, water }
    }

    /// All but hiding.
    fn read_by(&self, layer: &Layer) -> impl Iterator<Item = &DirtyRegion> {
        let rules = &layer.settings.rules;
        let all = [
            (true, &self.heights),
            (rules.flow.or(rules.deposit).is_some(), &self.erosion),
            (reads_ground(layer), &self.ground),
            (rules.reads_water(), &self.water),
        ];
        all.into_iter().filter_map(|(is_read, region)| is_read.then_some(region))
    }
}

impl World {
    /// For each layer whose plants may differ from those in `old`, a world of the same layout. Stored and pinned plants
    /// also move with the ground and are hidden by what lies on it, which this leaves out.
    pub fn plant_changes(&self, old: &Self) -> HashMap<LayerId, DirtyRegion> {
        let mut changes = HashMap::new();
        let land = LazyCell::new(|| LandChanges::between(old, self));
        // A checked world has no circle.
        for layer in self.growing_order(self.layers.iter().map(|layer| layer.id)).unwrap_or_default() {
            let region = match old.layer(layer.id) {
                Some(old_layer) if !layer.settings.live && !old_layer.settings.live => held_changes(layer, old_layer),
                Some(old_layer) if self.grows_like(layer, old, old_layer) => {
                    self.local_changes(layer, old, old_layer, &land, &changes)
                }
                _ => DirtyRegion::everywhere(),
            };
            if !region.rects().is_empty() {
                changes.insert(layer.id, region);
            }
        }
        let deleted = old.layers.iter().filter(|layer| self.layer(layer.id).is_none());
        changes.extend(deleted.map(|layer| (layer.id, DirtyRegion::everywhere())));
        changes
    }

    /// Whether everything is the same that the layer reads all over the map.
    fn grows_like(&self, layer: &Layer, old: &Self, old_layer: &Layer) -> bool {
        let setup = |world: &Self, layer: &Layer| {
            let settings = &layer.settings;
            let untinted = Variation { tint: Default::default(), ..settings.variation.clone() };
            let reaches: Vec<_> = world.neighbour_reaches(&settings.rules).collect();
            let ground: Vec<_> = world.ground.iter().filter(|_| reads_ground(layer)).map(|ground| ground.id).collect();
            let origins = (world.pattern_origin, world.clump_origin);
            (settings.live, settings.fill, untinted, layer.atlas_cell_count(), reaches, ground, origins)
        };
        (&layer.settings.rules, &layer.mask) == (&old_layer.settings.rules, &old_layer.mask)
            && setup(self, layer) == setup(old, old_layer)
    }

    /// `earlier` has the changes of the layers that this one reads.
    fn local_changes(
        &self,
        layer: &Layer,
        old: &Self,
        old_layer: &Layer,
        land: &LandChanges,
        earlier: &HashMap<LayerId, DirtyRegion>,
    ) -> DirtyRegion {
        let rules = &layer.settings.rules;
        let spacing_m = self.terrain.spacing_m();
        let hiding = &land.hiding;

        let mut site = layer.dabs.changes(&old_layer.dabs);
        for changed in land.read_by(layer) {
            site.add(changed, Suitability::REACH_SAMPLES as f32 * spacing_m);
        }
        site.add(hiding, rules.road_distance + spacing_m);
        if rules.object_distance > 0.0 {
            let cells = self.objects().cells().changes(old.objects().cells());
            site.add(&DirtyRegion::of_tiles(&cells, OBJECT_CELL_M), rules.object_distance);
        }
        if self.biomes != old.biomes {
            let fields = self.grading.areas().filter(|area| area.crop().is_some_and(|crop| crop.biome.is_some()));
            site.add(&fields.map(|area| area.reach()).collect(), 0.0);
        }

        let mut region = DirtyRegion::default();
        region.add(hiding, rules.spacing + spacing_m);
        region.add(&site, layer.settings.variation.edge.map_or(0.0, |edge| edge.width) + spacing_m);
        region.add(&held_changes(layer, old_layer), rules.spacing + spacing_m);
        for (id, reach_m) in self.neighbour_reaches(rules) {
            region.add(hiding, reach_m + spacing_m);
            region.add(earlier.get(&id).unwrap_or(&DirtyRegion::default()), reach_m + spacing_m);
        }
        region
    }
}

fn reads_ground(layer: &Layer) -> bool {
    layer.settings.rules.ground.or(layer.settings.fill.and_then(|fill| fill.ground)).is_some()
}

fn held_changes(layer: &Layer, old: &Layer) -> DirtyRegion {
    let cells = PlantSet::ALL.map(|set| layer.set(set).cells().changes(old.set(set).cells()));
    DirtyRegion::of_tiles(&cells.concat(), CELL_M)
}
