//! Finished worlds: generated, eroded, textured and planted, by the same edits that a user has.

use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3, vec2};

use super::{StarterBiome, StarterGround as Ground, StarterPlant as Plant, StarterRoad, biomes};
use crate::edit::{
    Action, CellChoice, Edit, EditError, Erode, Erosion, Generate, GroundEdit, Landform, Planting, SceneEdit,
    TerrainEdit,
};
use crate::progress::Progress;
use crate::world::{
    Clumps, GridRect, GroundRule, GroundSettings, LayerSettings, Road, RoadSettings, Rules, Terrain, Viewpoint, Water,
    World,
};

/// Larger maps are planted more thinly, so that a preset stays within tens of millions of plants.
const FULLY_PLANTED_M2: f32 = 4096.0 * 4096.0;
const ANY_HEIGHT: f32 = 100_000.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Preset {
    Valley,
    Hills,
    Mountains,
    Island,
    Canyon,
    Dunes,
}

impl Preset {
    pub const ALL: [Self; 6] = [Self::Valley, Self::Hills, Self::Mountains, Self::Island, Self::Canyon, Self::Dunes];
    pub const DEFAULT_SAMPLES: UVec2 = UVec2::splat(1025);
    pub const DEFAULT_SPACING_M: f32 = 2.0;
    pub const DEFAULT_SEED: u32 = 1;

    pub fn landform(self) -> Landform {
        [Landform::Valley, Landform::Hills, Landform::Mountains, Landform::Island, Landform::Canyon, Landform::Dunes]
            [self as usize]
    }

    pub fn world(self, samples: UVec2, spacing_m: f32, seed: u32, progress: &Progress) -> Result<World, EditError> {
        let mut builder = Builder { world: World::new(Terrain::flat(samples, spacing_m)?), progress };
        // The art is made while the land is shaped.
        let (shaped, ()) =
            rayon::join(|| builder.shape(self, seed), || Plant::ALL.into_iter().map(Plant::art).for_each(drop));
        shaped?;
        builder.water_and_road(self)?;
        match self {
            Self::Canyon | Self::Dunes => builder.desert(self)?,
            _ => builder.greenery(self)?,
        }
        Ok(builder.world)
    }
}

/// Looks across the lake from over its south-eastern shore.
fn lakeside(terrain: &Terrain, level: f32) -> Viewpoint {
    let (outwards, is_wet) = (vec2(0.59, 0.81), |map: &Vec2| terrain.contains(*map) && terrain.height_at(*map) < level);
    let probes = GridRect::from_size(UVec2::splat(96)).coords().map(|at| at.as_vec2() / 95.0 * terrain.extent_m());
    let wet: Vec<Vec2> = probes.filter(is_wet).collect();
    let middle = wet.iter().sum::<Vec2>() / wet.len().max(1) as f32;
    let shore = (0..400).map(|step| middle + outwards * step as f32 * 2.0).take_while(is_wet).last().unwrap_or(middle);
    let eye = terrain.point_at(shore + outwards * 108.0) + Vec3::Y * 24.0;
    Viewpoint { name: "Lakeside".into(), eye, at: eye + Vec3::new(-72.0, -2.0, -68.0) }
}

struct Builder<'a> {
    world: World,
    progress: &'a Progress,
}

impl Builder<'_> {
    fn apply(&mut self, edit: Edit) -> Result<(), EditError> {
        edit.apply(&self.world, self.progress).map(|world| self.world = world)
    }

    /// The height that this share of the terrain lies below.
    fn height_over(&self, share: f32) -> f32 {
        let terrain = &self.world.terrain;
        let mut heights: Vec<f32> = GridRect::from_size(UVec2::splat(96))
            .coords()
            .map(|at| terrain.height_at(at.as_vec2() / 95.0 * terrain.extent_m()))
            .collect();
        heights.sort_by(f32::total_cmp);
        heights[((heights.len() - 1) as f32 * share) as usize]
    }

    fn shape(&mut self, preset: Preset, seed: u32) -> Result<(), EditError> {
        use Erosion::{Rivers, Sediment, Thermal};
        self.apply(Edit::Terrain(TerrainEdit::Generate(Generate::new(preset.landform(), seed))))?;
        // Coarse to fine: the kind, the samples in one cell, the steps, the strength, and the talus.
        let passes: &[(Erosion, u32, u32, f32, f32)] = match preset {
            Preset::Dunes => &[(Thermal, 1, 10, 0.8, 32.0)],
            Preset::Canyon => &[
                (Rivers, 3, 6, 0.3, 62.0),
                (Rivers, 1, 4, 0.4, 65.0),
                (Thermal, 1, 6, 0.6, 55.0),
                (Sediment, 1, 3, 0.5, 36.0),
            ],
            Preset::Hills => &[
                (Rivers, 4, 16, 0.4, 18.0),
                (Rivers, 2, 5, 0.3, 24.0),
                (Sediment, 2, 8, 0.6, 36.0),
                (Sediment, 1, 2, 0.4, 36.0),
            ],
            _ => &[
                (Rivers, 6, 14, 0.5, 34.0),
                (Rivers, 3, 10, 0.5, 37.0),
                (Rivers, 1, 5, 0.45, 42.0),
                (Thermal, 1, 10, 0.7, 44.0),
                (Sediment, 2, 8, 0.6, 36.0),
                (Sediment, 1, 2, 0.5, 36.0),
            ],
        };
        passes.iter().try_for_each(|&(kind, scale, steps, strength, talus)| {
            self.apply(Edit::Terrain(TerrainEdit::Erode(Erode { kind, scale, steps, strength, talus })))
        })
    }

    fn water_and_road(&mut self, preset: Preset) -> Result<(), EditError> {
        let water = match preset {
            Preset::Valley => Water { level: self.height_over(0.055), ..Water::default() },
            Preset::Island => {
                Water { level: 0.0, colour: [14, 66, 92], clarity: 14.0, endless: true, ..Water::default() }
            }
            Preset::Canyon => {
                Water { level: self.height_over(0.03), colour: [40, 74, 66], clarity: 2.0, ..Water::default() }
            }
            _ => return Ok(()),
        };
        let level = water.level;
        self.apply(Edit::Scene(SceneEdit::SetWater(Some(water))))?;
        if preset != Preset::Valley {
            return Ok(());
        }

        // The road keeps a little above the valley's floor and its lake, on their western side.
        let terrain = &self.world.terrain;
        let point = |step: u8| {
            let across = (20..=180)
                .map(|share| terrain.point_at(vec2(share as f32 / 200.0, f32::from(step) / 20.0) * terrain.extent_m()));
            let floor = across.clone().min_by(|a, b| a.y.total_cmp(&b.y)).unwrap_or_default();
            let bank =
                across.rev().find(|point| point.x < floor.x && point.y > floor.y.max(level) + 4.0).unwrap_or(floor);
            vec2(bank.x, bank.z)
        };
        let points: Vec<Vec2> = (0..=20).map(point).collect();
        let viewpoint = lakeside(terrain, level);

        let settings = Arc::new(RoadSettings {
            name: "Valley Road".into(),
            points,
            width: 5.0,
            clearance: 0.0,
            ..RoadSettings::default()
        });
        self.apply(Edit::Scene(SceneEdit::SetRoad {
            road: None,
            value: Road { settings, texture: Some(StarterRoad::Track.texture()) },
        }))?;
        self.apply(Edit::Scene(SceneEdit::SaveViewpoint(viewpoint)))
    }

    /// Adds a ground layer, and fills it by its rules unless it is the first.
    fn lay(&mut self, ground: Ground, name: &str, tint: [u8; 3], rules: Rules) -> Result<(), EditError> {
        self.apply(ground.add_with(GroundSettings { name: name.into(), tint, rules, ..ground.settings() }))?;
        if self.world.ground.len() > 1 {
            self.apply(Edit::Ground(GroundEdit::Fill { ground: name.into() }))
        } else {
            Ok(())
        }
    }

    /// Adds a layer and fills it. `on` names a ground layer, and whether to avoid it.
    fn grow(
        &mut self,
        plant: Plant,
        density: f32,
        on: Option<(&str, bool)>,
        adjust: impl FnOnce(&mut LayerSettings),
    ) -> Result<(), EditError> {
        let ground = on.and_then(|(name, avoid)| {
            Some(GroundRule { layer: self.world.ground.iter().find(|layer| layer.name() == name)?.id, avoid })
        });
        let mut settings =
            LayerSettings { rules: Rules { ground, ..biomes::rules_in(&self.world, plant) }, ..plant.settings() };
        adjust(&mut settings);
        self.apply(Edit::AddLayer { art: plant.art(), settings: Box::new(settings) })?;
        let density =
            (density * (FULLY_PLANTED_M2 / self.world.terrain.extent_m().element_product()).min(1.0)).max(0.000_001);
        self.apply(Edit::Everywhere(Action::Paint(Planting::of_layer(plant.label(), density, CellChoice::Random))))?;
        // The ground rule placed them; a user's brush should not be held to it.
        self.world
            .layers
            .last_mut()
            .into_iter()
            .for_each(|layer| Arc::make_mut(&mut layer.settings).rules.ground = None);
        Ok(())
    }

    fn greenery(&mut self, preset: Preset) -> Result<(), EditError> {
        const WHITE: [u8; 3] = [255; 3];
        let (relief, side_m, none) =
            (self.world.terrain.range().span(), self.world.terrain.extent_m().max_element(), Rules::default);
        let (tree_line, snow_line, wooded) = match preset {
            Preset::Mountains => (self.height_over(0.52), self.height_over(0.78), 0.72),
            Preset::Valley => (self.height_over(0.76), self.height_over(0.925), 0.66),
            Preset::Island => (self.height_over(0.97), ANY_HEIGHT, 0.55),
            _ => (ANY_HEIGHT, ANY_HEIGHT, 0.42),
        };
        let (softness, steeper_than) = ((relief * 0.09).min(1000.0), |degrees: f32| Rules {
            slope: Some([degrees, 90.0]),
            slope_softness: 9.0,
            ..none()
        });
        let between =
            |low: f32, high: f32| Rules { altitude: Some([low, high]), altitude_softness: softness, ..none() };
        let woods = Some(Clumps { size: (side_m * 0.11).clamp(0.5, 400.0), cover: wooded });

        self.lay(Ground::Grass, "Grass", WHITE, none())?;
        self.lay(
            Ground::ForestFloor,
            "Forest Floor",
            WHITE,
            Rules { clumps: woods, ..between(-ANY_HEIGHT, tree_line) },
        )?;
        if snow_line < ANY_HEIGHT {
            self.lay(
                Ground::Rock,
                "Scree",
                [235, 228, 218],
                Rules {
                    slope: Some([22.0, 90.0]),
                    slope_softness: 14.0,
                    ..between(tree_line - softness / 2.0, ANY_HEIGHT)
                },
            )?;
        }
        self.lay(Ground::Dirt, "Dirt", WHITE, Rules { flow: Some([0.66, 1.0]), ..none() })?;
        if self.world.environment.water.is_some() {
            let beach = if preset == Preset::Island { 5.0 } else { 1.8 };
            self.lay(
                Ground::Sand,
                "Sand",
                WHITE,
                Rules { above_water: Some([-ANY_HEIGHT, beach]), altitude_softness: beach * 0.6, ..none() },
            )?;
        }
        self.lay(Ground::Rock, "Rock", WHITE, steeper_than(38.0))?;
        if snow_line < ANY_HEIGHT {
            self.lay(
                Ground::Snow,
                "Snow",
                WHITE,
                Rules {
                    slope: Some([0.0, 48.0]),
                    slope_softness: 12.0,
                    curvature: Some([-1.0, 0.55]),
                    ..between(snow_line - softness / 2.0, ANY_HEIGHT)
                },
            )?;
        }

        let (forest, meadow, lowland) = (
            Some(("Forest Floor", false)),
            Some(("Grass", false)),
            self.height_over(if snow_line < ANY_HEIGHT { 0.3 } else { 0.85 }),
        );
        self.grow(Plant::Broadleaf, if snow_line < ANY_HEIGHT { 0.007 } else { 0.014 }, forest, |tree| {
            tree.rules.altitude = Some([-ANY_HEIGHT, lowland])
        })?;
        self.grow(Plant::Conifer, 0.03, forest, |_| {})?;
        self.grow(Plant::Bush, 0.006, Some(("Snow", true)), |bush| {
            bush.rules.altitude = Some([-ANY_HEIGHT, tree_line])
        })?;
        self.grow(Plant::Boulder, 0.0007, Some(("Snow", true)), |_| {})?;
        self.grow(Plant::Rock, 0.006, Some(("Snow", true)), |_| {})?;
        self.grow(Plant::Fern, 0.25, forest, |_| {})?;
        self.grow(Plant::Flowers, 0.9, meadow, |_| {})?;
        self.grow(Plant::Grass, 3.2, meadow, |_| {})?;
        StarterBiome::ALL.into_iter().try_for_each(|biome| self.apply(Edit::AddBiomeKit(biome.kit())))
    }

    fn desert(&mut self, preset: Preset) -> Result<(), EditError> {
        let (none, is_canyon) = (Rules::default, preset == Preset::Canyon);
        let (warm, dry) = ([255, 200, 158], [[255, 228, 170], [230, 195, 150]]);
        self.lay(Ground::Sand, "Sand", if is_canyon { [240, 196, 160] } else { [255, 236, 205] }, none())?;
        let hollows = Rules { altitude: Some([-ANY_HEIGHT, self.height_over(0.14)]), altitude_softness: 5.0, ..none() };
        let washes = Rules { flow: Some([0.3, 1.0]), ..none() };
        self.lay(Ground::Dirt, "Dirt", [255, 240, 215], if is_canyon { washes } else { hollows })?;
        if is_canyon {
            self.lay(Ground::Rock, "Rock", warm, Rules { slope: Some([24.0, 90.0]), slope_softness: 14.0, ..none() })?;
            self.lay(
                Ground::Grass,
                "Grass",
                [255, 245, 210],
                Rules { above_water: Some([0.2, 7.0]), altitude_softness: 1.5, slope: Some([0.0, 25.0]), ..none() },
            )?;
            self.grow(Plant::Broadleaf, 0.008, Some(("Grass", false)), |_| {})?;
            self.grow(Plant::Boulder, 0.0012, None, |boulder| boulder.variation.tint = [warm; 2])?;
        }
        self.grow(Plant::Bush, 0.012, Some(("Dirt", false)), |bush| bush.variation.tint = dry)?;
        self.grow(Plant::Rock, 0.01, Some(("Dirt", false)), |rock| rock.variation.tint = [warm; 2])?;
        self.grow(Plant::Grass, 0.5, Some(("Dirt", false)), |grass| {
            (grass.variation.tint, grass.variation.cell_weights, grass.rules.clumps) =
                (dry, vec![0.0, 1.0, 3.0, 0.0], Some(Clumps { size: 7.0, cover: 0.35 }));
        })
    }
}
