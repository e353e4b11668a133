//! Rows. Those that come back take the place of their objects among the placed meshes.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use anyhow::Context;
use serde::Deserialize;

use super::{Element, FreeworldReader};
use crate::import::read_text;
use crate::world::{ObjectId, Row, RowGuide, RowId, RowSettings, World, by_name};

/// The objects that say that they belong to a row, by its name.
pub type RowMembers = HashMap<String, Vec<ObjectId>>;

/// One entry of `rows.json`.
#[derive(Deserialize)]
struct RowEntry {
    settings: RowSettings,
    model: String,
    layer: String,
    road: Option<String>,
    river: Option<String>,
}

impl FreeworldReader<'_> {
    /// After the roads, the rivers and the scene.
    pub(super) fn rows(&mut self, root: Element, mut members: RowMembers, world: &mut World) {
        let Some(file) = root.child("Rows").and_then(|rows| rows.file("File")) else { return };
        let entries = self.row_entries(file);
        let mut replaced: HashSet<ObjectId> = HashSet::new();
        for entry in self.tolerate(entries, "the rows are plain objects").unwrap_or_default() {
            let outcome = format!("the row {:?} is plain objects", entry.settings.name);
            if let Some(row) = self.tolerate(entry.into_row(world), &outcome) {
                replaced.extend(members.remove(row.name()).unwrap_or_default());
                world.add_row(row);
            }
        }
        world.scene.objects.take(|object| replaced.contains(&object.id));
    }

    fn row_entries(&self, file: &str) -> anyhow::Result<Vec<RowEntry>> {
        serde_json::from_str(&read_text(&self.find_data(file)?)?).with_context(|| format!("cannot read {file}"))
    }
}

impl RowEntry {
    fn into_row(self, world: &World) -> anyhow::Result<Row> {
        self.settings.check()?;
        anyhow::ensure!(by_name(&world.rows, &self.settings.name).is_err(), "another row has its name");
        let guide = match (&self.road, &self.river) {
            (Some(road), _) => RowGuide::Road(by_name(&world.roads, road)?.id),
            (None, Some(river)) => RowGuide::River(by_name(&world.rivers, river)?.id),
            (None, None) => RowGuide::OwnPoints,
        };
        Ok(Row {
            id: RowId::default(),
            model: by_name(&world.scene.library, &self.model)?.id,
            layer: by_name(&world.scene.layers, &self.layer)?.id,
            guide,
            settings: Arc::new(self.settings),
        })
    }
}
