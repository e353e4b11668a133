//! Rows, so that an import can make them live again. Their objects are among the placed meshes.

use std::io;

use serde_json::{Value, json};

use super::XmlElement;
use crate::export::staging::Staging;
use crate::world::{Row, RowGuide, World};

const FILE: &str = "rows.json";

pub fn write(world: &World, staging: &Staging) -> io::Result<Option<XmlElement>> {
    if world.rows.is_empty() {
        return Ok(None);
    }
    let entry = |row: &Row| {
        let road = world.roads.iter().find(|road| row.guide == RowGuide::Road(road.id));
        let river = world.rivers.iter().find(|river| row.guide == RowGuide::River(river.id));
        json!({
            "settings": row.settings,
            "model": world.scene.model(row.model).map(|model| &model.name),
            "layer": world.scene.layer(row.layer).map(|layer| &layer.name),
            "road": road.map(|road| road.name()),
            "river": river.map(|river| river.name()),
        })
    };
    staging.write(FILE, &serde_json::to_vec(&world.rows.iter().map(entry).collect::<Value>())?)?;
    Ok(Some(XmlElement::new("Rows").with("File", FILE)))
}
