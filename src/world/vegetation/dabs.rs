//! The brush work on a live layer: every dab, in the order in which it was made.
//!
//! Dabs are kept as shapes and tested at each plant's own position, so they are as fine as the brush on any terrain.

use std::sync::Arc;

use glam::{UVec2, uvec2};

use crate::world::limits::{self, Invalid, require};
use crate::world::{AtlasCellChoice, BrushPicture, BrushRegion, BrushShape, DirtyRegion, Grid, MapRect};

const DABS_PER_PAGE: u32 = 256;
/// One block wide, so that the grid gives its pages in order.
const PAGES: UVec2 = uvec2(16, 1024);
const MAX_DABS: u32 = DABS_PER_PAGE * PAGES.x * PAGES.y;

/// What a dab does where its coverage is full.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum DabEffect {
    /// Tops the density up.
    Paint {
        density: f32,
        atlas_cell: AtlasCellChoice,
        /// The fill's density when it was painted. What it added to that keeps its atlas cell if the fill is raised.
        over: f32,
    },
    /// Takes this share of the density away. Erasing takes all.
    Thin {
        share: f32,
    },
    SetCell(AtlasCellChoice),
    Resize {
        octaves: f32,
    },
    /// Undoes Resize.
    ResetSize,
    /// Undoes all earlier dabs.
    Reset,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Dab {
    pub region: BrushRegion,
    pub effect: DabEffect,
    /// The dabs of one stroke act as one, with the strongest coverage among them.
    pub stroke: u32,
}

impl Dab {
    fn check(&self) -> Result<(), Invalid> {
        if let BrushRegion::Dab { brush, centre, pressure } = &self.region {
            brush.check()?;
            centre.to_array().into_iter().try_for_each(|metres| limits::COORDINATE.check(metres))?;
            limits::SHARE.named("pressure").check(*pressure)?;
        }
        match self.effect {
            DabEffect::Paint { density, .. } => limits::DENSITY.check(density),
            DabEffect::Thin { share } => limits::SHARE.named("strength").check(share),
            DabEffect::Resize { octaves } => require(octaves.is_finite(), || "factor must be a number".into()),
            DabEffect::SetCell(_) | DabEffect::ResetSize | DabEffect::Reset => Ok(()),
        }
    }
}

/// A run of dabs, which worlds share and files save as one.
#[derive(Debug, Clone)]
pub struct DabPage {
    pub dabs: Vec<Dab>,
    reach: MapRect,
}

#[derive(Debug, Clone)]
pub struct Dabs {
    pages: Grid<DabPage>,
    count: u32,
    last_stroke: u32,
    /// Each one that a brush has used, in the order of its first use.
    pictures: Vec<Arc<BrushPicture>>,
    most_octaves: f32,
}

impl Default for Dabs {
    fn default() -> Self {
        Self { pages: Grid::new(PAGES), count: 0, last_stroke: 0, pictures: Vec::new(), most_octaves: 0.0 }
    }
}

impl Dabs {
    /// None yet, with the pictures that they will use.
    pub fn with_pictures(pictures: Vec<Arc<BrushPicture>>) -> Self {
        Self { pictures, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub fn pages(&self) -> &Grid<DabPage> {
        &self.pages
    }

    pub fn pictures(&self) -> &[Arc<BrushPicture>] {
        &self.pictures
    }

    pub fn last_stroke(&self) -> u32 {
        self.last_stroke
    }

    /// No plant is enlarged by more than this.
    pub fn most_octaves(&self) -> f32 {
        self.most_octaves
    }

    pub fn all(&self) -> impl Iterator<Item = &Dab> {
        self.near(MapRect::EVERYWHERE)
    }

    /// Those that may touch `rect`, in order.
    pub fn near(&self, rect: MapRect) -> impl Iterator<Item = &Dab> {
        let pages = self.pages.tiles().take(self.count.div_ceil(DABS_PER_PAGE) as usize);
        pages.filter(move |(_, page)| page.reach.overlaps(rect)).flat_map(|(_, page)| &page.dabs)
    }

    pub fn push(&mut self, dab: Dab) -> Result<(), Invalid> {
        require(self.count < MAX_DABS, || {
            format!("a live layer holds at most {MAX_DABS} dabs; freeze it, and make it live again")
        })?;
        dab.check()?;
        if let BrushRegion::Dab { brush, .. } = &dab.region
            && let BrushShape::Picture(picture) = &brush.shape
            && !self.pictures.contains(picture)
        {
            self.pictures.push(Arc::clone(picture));
        }
        if let DabEffect::Resize { octaves } = dab.effect
            && dab.stroke != self.last_stroke
        {
            self.most_octaves += octaves.max(0.0);
        }
        self.last_stroke = dab.stroke;

        let number = self.count / DABS_PER_PAGE;
        let at = uvec2(number % PAGES.x, number / PAGES.x);
        let reach = dab.region.reach();
        let mut page = self.pages.set(at, None).map_or(DabPage { dabs: Vec::new(), reach }, Arc::unwrap_or_clone);
        page.reach = page.reach.union(reach);
        page.dabs.push(dab);
        self.pages.set(at, Some(Arc::new(page)));
        self.count += 1;
        Ok(())
    }

    /// Passes each dab through `change`; `None` removes it. If nothing changes, the pages stay shared.
    pub fn revise(&mut self, change: impl Fn(Dab) -> Option<Dab>) -> Result<(), Invalid> {
        let mut revised = Self::default();
        self.all().cloned().filter_map(change).try_for_each(|dab| revised.push(dab))?;
        if !revised.all().eq(self.all()) {
            *self = revised;
        }
        Ok(())
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.pages.changes(&other.pages).is_empty()
    }

    /// Where the two may have another effect.
    pub fn changes(&self, other: &Self) -> DirtyRegion {
        let mut reaches = Vec::new();
        for at in self.pages.changes(&other.pages) {
            let [ours, theirs] = [self, other].map(|dabs| dabs.pages.get(at).map_or(&[][..], |page| &page.dabs));
            let shared = ours.iter().zip(theirs).take_while(|(ours, theirs)| ours == theirs).count();
            reaches.extend(ours[shared..].iter().chain(&theirs[shared..]).map(|dab| dab.region.reach()));
        }
        reaches.into_iter().collect()
    }

    pub(in crate::world) fn bytes_apart_from(&self, other: Option<&Self>) -> usize {
        self.pages.bytes_apart_from(other.map(Self::pages), |page| size_of_val(page.dabs.as_slice()))
    }
}
