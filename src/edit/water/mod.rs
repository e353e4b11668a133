//! Adding, changing and deleting lakes and rivers.

pub(super) mod carry;

use crate::edit::{EditError, EditReport, remove_by_id};
use crate::world::{FreshWater, ItemId, Lake, LakeId, River, RiverId, World, by_id_mut};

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
}

impl WaterEdit {
    pub(super) fn label(&self) -> &'static str {
        match self {
            Self::AddLake(_) | Self::SetLake(_) => "Lake",
            Self::DeleteLake { .. } => "Delete Lake",
            Self::AddRiver(_) | Self::SetRiver(_) => "River",
            Self::DeleteRiver { .. } => "Delete River",
            Self::SetFreshWater(_) => "Fresh Water",
        }
    }

    pub(super) fn apply(&self, world: &mut World, report: &mut EditReport) -> Result<(), EditError> {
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
        }
        Ok(())
    }
}
