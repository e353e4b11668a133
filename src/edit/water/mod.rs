//! Adding, changing and deleting lakes and rivers.

mod network;
mod runoff;

use glam::Vec2;

pub use self::network::usual_catchment_m2;
use crate::edit::{EditError, EditReport, remove_by_id};
use crate::progress::Progress;
use crate::world::{FreshWater, ItemId, Lake, LakeId, LayerId, River, RiverId, RiverSettings, World, by_id_mut};

#[derive(Debug, Clone)]
pub enum WaterEdit {
    /// Under a fresh id.
    AddLake(Lake),
    /// Replaces the lake that has its id.
    SetLake(Lake),
    DeleteLake {
        lake: LakeId,
    },
    AddRiver(River),
    SetRiver(River),
    DeleteRiver {
        river: RiverId,
    },
    SetFreshWater(FreshWater),
    /// A river down the terrain's drainage. It is like `template`, but for its points and sizes.
    TraceRiver {
        from: Vec2,
        template: Box<RiverSettings>,
    },
    /// Rivers wherever this much land drains through one place, and the lakes on their way.
    FindRiversAndLakes {
        catchment_m2: f32,
        ground: Option<LayerId>,
    },
}

impl WaterEdit {
    pub(super) fn label(&self) -> &'static str {
        match self {
            Self::AddLake(_) | Self::SetLake(_) => "Lake",
            Self::DeleteLake { .. } => "Delete Lake",
            Self::AddRiver(_) | Self::SetRiver(_) => "River",
            Self::DeleteRiver { .. } => "Delete River",
            Self::SetFreshWater(_) => "Fresh Water",
            Self::TraceRiver { .. } => "Trace a River",
            Self::FindRiversAndLakes { .. } => "Find Rivers and Lakes",
        }
    }

    pub(super) fn apply(
        &self,
        world: &mut World,
        report: &mut EditReport,
        progress: &Progress,
    ) -> Result<(), EditError> {
        match self {
            Self::AddLake(lake) => report.created.push(ItemId::Lake(world.add_lake(lake.clone()))),
            Self::SetLake(lake) => by_id_mut(&mut world.lakes, lake.id)?.clone_from(lake),
            Self::DeleteLake { lake } => report.deleted.push(ItemId::Lake(remove_by_id(&mut world.lakes, *lake)?.id)),
            Self::AddRiver(river) => report.created.push(ItemId::River(world.add_river(river.clone()))),
            Self::SetRiver(river) => by_id_mut(&mut world.rivers, river.id)?.clone_from(river),
            Self::DeleteRiver { river } => {
                report.deleted.push(ItemId::River(remove_by_id(&mut world.rivers, *river)?.id));
            }
            Self::SetFreshWater(look) => world.environment.fresh_water = *look,
            Self::TraceRiver { from, template } => network::trace(world, *from, template, report, progress)?,
            Self::FindRiversAndLakes { catchment_m2, ground } => {
                network::find(world, *catchment_m2, *ground, report, progress)?
            }
        }
        Ok(())
    }
}
