//! Finds the plants of one layer that stand in an area.

use glam::{UVec2, Vec2};

use super::StandingPlant;
use super::brush_work::{Subject, Wanted};
use super::held::{self, StoredDensity, TakenGround};
use super::neighbours::{Neighbours, PlantsByLayer};
use super::rows::row_points;
use super::seeds::seeds;
use super::sowing::{PreparedSowing, Sowing};
use crate::world::random::{hash_at, mix, unit};
use crate::world::{
    AtlasCellChoice, GridRect, Layer, MapRect, PlantAttributes, PlantPosition, PlantRandomiser, StandEdge, Suitability,
    World,
};

/// An area is split while it has more points than this to judge, so that empty parts cost nothing.
const POINTS_PER_PATCH: f32 = 8192.0;
/// While a layer has no more pinned plants than this, each has rank 0, so that distance never thins it away.
const MOST_HEROES: u64 = 2000;
/// Ground belongs to a stand while it has this share of the density of the densest place near it.
const STAND_SHARE: f32 = 0.3;
/// The edge of a stand is looked for in these directions.
const EDGE_PROBES: [Vec2; 6] = [
    Vec2::new(1.0, 0.0),
    Vec2::new(0.5, 0.866),
    Vec2::new(-0.5, 0.866),
    Vec2::new(-1.0, 0.0),
    Vec2::new(-0.5, -0.866),
    Vec2::new(0.5, -0.866),
];

/// A plant that is wanted, and has yet to pass the rules.
struct Seedling {
    position: PlantPosition,
    bits: u64,
    wanted: Wanted,
    /// It stands where the rules allow a greater share than this.
    needed_share: f32,
    /// The share that the rules judged so far allow.
    allowed_share: f32,
    /// Only a plant in a row has one that the rules do not change.
    fixed_rank: Option<f32>,
}

impl Seedling {
    fn rank(&self) -> f32 {
        self.fixed_rank.unwrap_or(self.needed_share / self.allowed_share)
    }
}

pub struct Grower<'a> {
    world: &'a World,
    layer: &'a Layer,
    /// Only plants of a lower rank are found.
    share: f32,
    /// The plants of the layers that the rules read, if they have been grown already.
    known: Option<&'a PlantsByLayer>,
}

impl<'a> Grower<'a> {
    pub fn new(world: &'a World, layer: &'a Layer, share: f32, known: Option<&'a PlantsByLayer>) -> Self {
        Self { world, layer, share, known }
    }

    pub fn grow(&self, area: GridRect) -> Vec<StandingPlant> {
        let Self { world, layer, share, .. } = *self;
        let area = area.intersect(world.plant_area());
        if area.is_empty() {
            return Vec::new();
        }
        let rect = PlantPosition::map_rect(area);
        let may_hide = world.hides_any(rect.min, rect.max);
        let mut plants: Vec<StandingPlant> = held::ranked(&layer.plants, layer.seed(), area, share).collect();
        if layer.settings.live {
            let sowing = Sowing::new(world, layer, self.with_margin(rect));
            self.keep_wanted(&mut plants, area, &sowing);
            self.sow(area, sowing, &mut plants);
        } else if may_hide {
            plants.retain(|plant| !world.hides(layer.id, plant.position.xz()));
        }
        let is_each_a_hero = layer.pinned.count() <= MOST_HEROES;
        let pinned = held::ranked(&layer.pinned, layer.seed(), area, if is_each_a_hero { 1.0 } else { share });
        let shown = pinned.filter(|plant| !(may_hide && world.is_bare(plant.position.xz())));
        plants.extend(shown.map(|plant| if is_each_a_hero { StandingPlant { rank: 0.0, ..plant } } else { plant }));
        plants
    }

    /// A live layer's stored plants lie under its areas and its brush work. Rules hide them only where they forbid
    /// all, since soft rules thinned them when they were planted.
    fn keep_wanted(&self, stored: &mut Vec<StandingPlant>, area: GridRect, sowing: &Sowing) {
        let Self { world, layer, .. } = *self;
        if stored.is_empty() {
            return;
        }
        let rect = PlantPosition::map_rect(area);
        let sowing = sowing.within(rect).prepared_for(stored.len());
        let densities = StoredDensity::new(layer, area);
        let site = Suitability::of_site(world, layer, &layer.settings.rules, rect);
        stored.retain(|plant| {
            let xz = plant.position.xz();
            let density = densities.at(plant.position);
            let left = sowing.left_of_stored(xz, density);
            (left >= density || plant.rank * density < left) && site.at(xz) > 0.0 && !world.is_bare(xz)
        });
        if let Some(neighbours) = self.neighbours(rect, stored.len()) {
            stored.retain(|plant| neighbours.share_at(plant.position.xz()) > 0.0);
        }
    }

    fn sow(&self, area: GridRect, sowing: Sowing, plants: &mut Vec<StandingPlant>) {
        let rect = PlantPosition::map_rect(area);
        let in_rows: f32 = sowing.fields.iter().filter_map(|field| Some(field.rows?.density())).sum();
        let points = (sowing.peak_density() + in_rows) * self.share * rect.area_m2();
        if points > POINTS_PER_PATCH {
            for quarter in area.quarters().into_iter().filter(|quarter| !quarter.is_empty()) {
                self.sow(quarter, sowing.within(self.with_margin(PlantPosition::map_rect(quarter))), plants);
            }
        } else if sowing.peak_density() + in_rows > 0.0 {
            self.sow_patch(area, sowing, points as usize, plants);
        }
    }

    fn sow_patch(&self, area: GridRect, sowing: Sowing, points: usize, plants: &mut Vec<StandingPlant>) {
        let Self { world, layer, .. } = *self;
        let rect = PlantPosition::map_rect(area);
        let site = Suitability::of_site(world, layer, &layer.settings.rules, self.with_margin(rect));
        if site.forbids_all(rect) {
            return;
        }
        let (mut seedlings, sowing) = self.seedlings(area, sowing, points);
        if seedlings.is_empty() {
            return;
        }
        let may_hide = world.hides_any(rect.min, rect.max);
        self.judge(&mut seedlings, |xz| if may_hide && world.is_bare(xz) { 0.0 } else { site.at(xz) });
        if let Some(neighbours) = self.neighbours(rect, seedlings.len()) {
            self.judge(&mut seedlings, |xz| neighbours.share_at(xz));
        }

        let randomiser = PlantRandomiser::with_random_cells(layer);
        let density_at = |xz: Vec2| sowing.density_at(xz) * site.at(xz);
        plants.extend(seedlings.iter().map(|seedling| {
            let xz = seedling.position.xz();
            let mut attributes = randomiser.attributes_from(seedling.bits, &world.terrain, xz);
            if let AtlasCellChoice::Index(index) = seedling.wanted.atlas_cell {
                attributes = attributes.with_atlas_cell(index.min(u8::MAX.into()) as u8);
            }
            let edge = layer.settings.variation.edge;
            let octaves =
                seedling.wanted.octaves + edge.map_or(0.0, |edge| self.edge_octaves(edge, seedling, density_at));
            if octaves != 0.0 {
                let code = f32::from(attributes.scale) + octaves * PlantAttributes::SCALE_STEPS_PER_OCTAVE;
                attributes.scale = code.round() as u8;
            }
            StandingPlant { position: seedling.position, attributes, rank: seedling.rank() }
        }));
    }

    /// Those that the fill, the areas and the brush work want.
    fn seedlings<'s>(&self, area: GridRect, sowing: Sowing<'s>, points: usize) -> (Vec<Seedling>, PreparedSowing<'s>) {
        let Self { world, layer, share, .. } = *self;
        let seeds = seeds(world, layer, area, sowing.peak_density() * share);
        let fields = sowing.fields.clone();
        let sowing = sowing.prepared_for(points);
        let taken = TakenGround::new(layer, area, |xz| sowing.open_at(xz) > 0.0);
        let stored = StoredDensity::new(layer, area);
        // Stored plants count towards the density.
        let is_stood_in_for = |position: PlantPosition, density: f32| {
            let stored = stored.at(position);
            stored >= density && stored * sowing.open_at(position.xz()) >= density
        };
        let bits_of = |identity: UVec2| hash_at(layer.seed(), identity);
        let lot_of = |bits: u64| unit(bits >> 48);

        let mut seedlings = Vec::with_capacity(seeds.len());
        for seed in seeds {
            let position = seed.position;
            let bits = bits_of(seed.identity);
            let wanted = sowing.scattered(Subject { xz: position.xz(), density: seed.density, lot: lot_of(bits) });
            let needed_share = seed.density / wanted.density;
            if needed_share < share && taken.has_room(position) && !is_stood_in_for(position, seed.density) {
                seedlings.push(Seedling { position, bits, wanted, needed_share, allowed_share: 1.0, fixed_rank: None });
            }
        }
        for (field, rows) in fields.iter().filter_map(|field| Some((field, field.rows?))) {
            for point in row_points(world, layer.id, field, rows, area, share) {
                let position = point.position;
                let bits = bits_of(point.identity);
                let density = unit(mix(!bits));
                let wanted = sowing.in_rows(field, Subject { xz: position.xz(), density, lot: lot_of(bits) });
                if density < wanted.density && !taken.has_plant_at(position) {
                    let needed_share = density / wanted.density;
                    let fixed_rank = Some(point.rank);
                    seedlings.push(Seedling { position, bits, wanted, needed_share, allowed_share: 1.0, fixed_rank });
                }
            }
        }
        (seedlings, sowing)
    }

    /// Keeps those that still stand once a rule has allowed `share_at` each place.
    fn judge(&self, seedlings: &mut Vec<Seedling>, share_at: impl Fn(Vec2) -> f32) {
        seedlings.retain_mut(|seedling| {
            seedling.allowed_share *= share_at(seedling.position.xz());
            seedling.needed_share < seedling.allowed_share && seedling.rank() < self.share
        });
    }

    fn neighbours(&self, rect: MapRect, points: usize) -> Option<Neighbours<'a>> {
        let rules = &self.layer.settings.rules;
        match self.known {
            Some(known) => Neighbours::among(self.world, rules, rect, known),
            None => Neighbours::new(self.world, rules, rect, points),
        }
    }

    /// All that is read for the plants in `rect`.
    fn with_margin(&self, rect: MapRect) -> MapRect {
        let settings = &self.layer.settings;
        rect.grown(settings.variation.edge.map_or(0.0, |edge| edge.width).max(settings.rules.spacing))
    }

    /// On a straight edge half of the probes find no stand, and well inside it all of them find one.
    fn edge_octaves(&self, edge: StandEdge, seedling: &Seedling, density_at: impl Fn(Vec2) -> f32) -> f32 {
        let xz = seedling.position.xz();
        // A turn of its own for each plant hides the steps between one probe and the next.
        let turn = Vec2::new(1.0, unit(mix(seedling.bits) >> 32) - 0.5).normalize();
        let terrain = &self.world.terrain;
        let probe = |direction: Vec2| (xz + turn.rotate(direction) * edge.width).clamp(Vec2::ZERO, terrain.extent_m());
        let densities = EDGE_PROBES.map(|direction| density_at(probe(direction)));
        let densest = densities.into_iter().fold(density_at(xz), f32::max);
        let enough = (densest * STAND_SHARE).max(f32::MIN_POSITIVE);
        let filled =
            densities.iter().map(|density| (density / enough).min(1.0)).sum::<f32>() / EDGE_PROBES.len() as f32;
        libm::log2f(edge.scale) * (2.0 - 2.0 * filled).min(1.0)
    }
}
