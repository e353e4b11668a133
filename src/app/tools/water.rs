//! What the Lake, River and Trace tools have selected.

use std::sync::Arc;

use eframe::egui;
use glam::Vec3;

use crate::app::background::{BackgroundValue, ByAddress};
use crate::world::{Lake, LakeId, River, RiverId, World, by_id};

/// A lake, and where it would spill.
type LakePass = (LakeId, Vec3);

#[derive(Default)]
pub struct WaterToolSettings {
    pub lake: Option<LakeId>,
    /// With none, the next click starts a river, or selects the one under it.
    pub river: Option<RiverId>,
    /// The river's point that was last pressed.
    pub point: Option<usize>,
    /// For Find Rivers and Lakes. Without it, one that suits the terrain is used.
    pub catchment_m2: Option<f32>,
    pass: BackgroundValue<(ByAddress<World>, LakeId), Option<LakePass>>,
}

impl WaterToolSettings {
    pub fn lake<'a>(&self, world: &'a World) -> Option<&'a Lake> {
        by_id(&world.lakes, self.lake?).ok()
    }

    pub fn river<'a>(&self, world: &'a World) -> Option<&'a River> {
        by_id(&world.rivers, self.river?).ok()
    }

    pub fn choose_river(&mut self, river: Option<RiverId>) {
        if std::mem::replace(&mut self.river, river) != river {
            self.point = None;
        }
    }

    pub fn forget_deleted(&mut self, world: &World) {
        self.lake = self.lake(world).map(|lake| lake.id);
        self.choose_river(self.river(world).map(|river| river.id));
    }

    /// Looks for where the selected lake would spill, in the background, since that may flood much of the terrain.
    pub fn seek_pass(&mut self, context: &egui::Context, world: &Arc<World>) {
        let Some(lake) = self.lake else { return };
        self.pass.update(context, &(ByAddress(Arc::clone(world)), lake), |(ByAddress(world), lake), _| {
            Some((lake, world.waters.basin(lake)?.lowest_pass(world.grading.surface())?))
        });
    }

    /// Where the selected lake spills or would spill, as far as is known.
    pub fn pass(&self, world: &World) -> Option<Vec3> {
        let basin = world.waters.basin(self.lake?)?;
        let found = self.pass.latest().copied().flatten().filter(|&(lake, _)| lake == basin.lake);
        basin.spill.or(found.map(|(_, pass)| pass))
    }
}
