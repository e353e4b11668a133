//! How densely a live layer is wanted at each point, before its rules have their say.
//!
//! The fill comes first, then the areas in their order, and then the brush work. What an area clears, the fill and the
//! brush cannot plant.

use glam::Vec2;

use super::brush_work::{BrushWork, Subject, Wanted};
use super::seeds::most_density;
use crate::world::{AtlasCellChoice, CropRows, Footprint, GroundShare, Layer, MapRect, World};

/// Allows for the rounding of positions at the edge of a box.
const MARGIN_M: f32 = 0.1;

/// An area that grows the layer.
#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    pub footprint: &'a Footprint,
    /// Of this layer alone.
    pub density: f32,
    pub rows: Option<CropRows>,
}

/// For one box of the map. On a layer that is not live, nothing is wanted.
pub struct Sowing<'a> {
    world: &'a World,
    layer: &'a Layer,
    rect: MapRect,
    fill_ground: Option<GroundShare<'a>>,
    pub(super) fields: Vec<Field<'a>>,
    brush_work: BrushWork<'a>,
    /// What the layer's spacing leaves room for.
    most_density: f32,
}

impl<'a> Sowing<'a> {
    pub fn new(world: &'a World, layer: &'a Layer, rect: MapRect) -> Self {
        let around = rect.grown(MARGIN_M);
        let field = |footprint: &'a Footprint| {
            let crop = footprint.crop().filter(|_| layer.settings.live && footprint.reach().overlaps(around))?;
            let (_, density) = crop.members(world).find(|&(id, _)| id == layer.id)?;
            let share = density / crop.members(world).map(|(_, density)| density).sum::<f32>();
            Some(Field {
                footprint,
                density: crop.rows.map_or(density, |rows| rows.density() * share),
                rows: crop.rows,
            })
        };
        Self {
            world,
            layer,
            rect,
            fill_ground: None,
            fields: world.grading.areas().filter_map(field).collect(),
            brush_work: BrushWork::new(layer.dabs.near(around), around),
            most_density: most_density(layer.settings.rules.spacing),
        }
    }

    /// For a box inside its own.
    pub(super) fn within(&self, rect: MapRect) -> Self {
        let around = rect.grown(MARGIN_M);
        let fields = self.fields.iter().filter(|field| field.footprint.reach().overlaps(around)).copied().collect();
        Self { rect, fill_ground: None, fields, brush_work: self.brush_work.within(around), ..*self }
    }

    /// Makes it ready to be asked about some number of `points`.
    pub fn prepared_for(mut self, points: usize) -> PreparedSowing<'a> {
        let rule = self.layer.settings.fill.and_then(|fill| fill.ground);
        self.fill_ground = GroundShare::new(self.world, rule, self.rect.grown(MARGIN_M));
        self.brush_work.split_for(points);
        PreparedSowing(self)
    }

    /// No more than this is scattered anywhere in the box.
    pub(super) fn peak_density(&self) -> f32 {
        let scattered = self.fields.iter().filter(|field| field.rows.is_none()).map(|field| field.density);
        let under = if self.brush_work.erases_all() { 0.0 } else { scattered.fold(self.fill_density(), f32::max) };
        under.max(self.brush_work.peak_density()).min(self.most_density)
    }

    /// About how many plants the box would grow if the rules allowed all of them. It is 0 only if none can grow.
    pub fn count(&self) -> f32 {
        let in_field = |field: &Field| {
            let density = if field.rows.is_some() { field.density } else { field.density.min(self.most_density) };
            density * field.footprint.reach().intersect(self.rect).area_m2()
        };
        let filled = self.fill_density().min(self.most_density) * self.rect.area_m2();
        let under =
            if self.brush_work.erases_all() { 0.0 } else { filled + self.fields.iter().map(in_field).sum::<f32>() };
        let may_grow = self.peak_density() > 0.0 || !self.fields.is_empty();
        under.max(self.brush_work.painted_count(self.most_density)).max(if may_grow { f32::MIN_POSITIVE } else { 0.0 })
    }

    fn fill_density(&self) -> f32 {
        self.layer.settings.fill.map_or(0.0, |fill| fill.density)
    }

    fn field_of(&self, footprint: &Footprint) -> Option<&Field<'a>> {
        self.fields.iter().find(|field| std::ptr::eq(field.footprint, footprint))
    }

    /// The share that an area or a pad leaves of what lies under it. Rows leave none of their own layer.
    fn left_by(&self, footprint: &Footprint, xz: Vec2) -> f32 {
        let has_rows = self.field_of(footprint).is_some_and(|field| field.rows.is_some());
        if has_rows && footprint.is_inside(xz) { 0.0 } else { 1.0 - footprint.cleared_share(self.layer.id, xz) }
    }
}

/// Answers for points in its box.
pub struct PreparedSowing<'a>(Sowing<'a>);

impl PreparedSowing<'_> {
    /// Plants per square metre, scattered and in rows.
    pub fn density_at(&self, xz: Vec2) -> f32 {
        let subject = Subject::none_at(xz);
        let rows = self.0.fields.iter().filter(|field| field.rows.is_some() && field.footprint.is_inside(xz));
        let in_rows = rows.map(|field| field.density * self.in_rows(field, subject).density);
        self.scattered(subject).density + in_rows.sum::<f32>()
    }

    /// By how much the brush work has changed the scattered density at `xz`, from -1 for all gone to 1 for all new.
    pub fn brush_change_at(&self, xz: Vec2) -> f32 {
        let subject = Subject::none_at(xz);
        let before = self.under_brush_work(subject).0.density;
        let after = self.scattered(subject).density;
        (after - before) / after.max(before).max(f32::MIN_POSITIVE)
    }

    #[inline]
    pub(super) fn scattered(&self, subject: Subject) -> Wanted {
        let (under, open) = self.under_brush_work(subject);
        self.0.brush_work.play(subject, under, |density| density.min(self.0.most_density) * open)
    }

    /// For a point on the rows of `field`. Its density is the share of the rows' plants that is wanted there.
    pub(super) fn in_rows(&self, field: &Field, subject: Subject) -> Wanted {
        let near = self.0.world.grading.near(subject.xz);
        let later = near.skip_while(|footprint| !std::ptr::eq(footprint.as_ref(), field.footprint)).skip(1);
        let open = later.map(|footprint| self.0.left_by(footprint, subject.xz)).product();
        let under = Wanted { density: open, atlas_cell: AtlasCellChoice::Random, octaves: 0.0 };
        self.0.brush_work.play(subject, under, |_| open)
    }

    /// What the areas and the brush work leave of the `density` of the stored plants around `xz`.
    pub(super) fn left_of_stored(&self, xz: Vec2, density: f32) -> f32 {
        let open = self.open_at(xz);
        let under = Wanted { density: density * open, atlas_cell: AtlasCellChoice::Random, octaves: 0.0 };
        self.0.brush_work.play(Subject::none_at(xz), under, |density| density * open).density
    }

    /// The share of the ground at `xz` that no area or pad clears.
    pub(super) fn open_at(&self, xz: Vec2) -> f32 {
        self.0.world.grading.near(xz).map(|footprint| self.0.left_by(footprint, xz)).product()
    }

    /// What the fill and the areas want, and the share of the ground that is not cleared.
    #[inline]
    fn under_brush_work(&self, subject: Subject) -> (Wanted, f32) {
        let sowing = &self.0;
        let mut open = 1.0;
        let mut of_fields = 0.0;
        for footprint in sowing.world.grading.near(subject.xz) {
            let left = sowing.left_by(footprint, subject.xz);
            open *= left;
            of_fields *= left;
            if let Some(field) = sowing.field_of(footprint).filter(|field| field.rows.is_none()) {
                of_fields = f32::max(of_fields, field.density.min(sowing.most_density) * footprint.weight(subject.xz));
            }
        }
        let on_ground = sowing.fill_ground.as_ref().map_or(1.0, |ground| ground.at(subject.xz));
        let filled = sowing.fill_density().min(sowing.most_density) * on_ground * open;
        let fill = sowing.layer.settings.fill.filter(|_| subject.density < filled);
        let atlas_cell = fill.map_or(AtlasCellChoice::Random, |fill| fill.atlas_cell);
        (Wanted { density: filled.max(of_fields), atlas_cell, octaves: 0.0 }, open)
    }
}
