//! A JSON Schema for scripts, put together from the types that their keys are read into.

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Map, Value, json};

/// The keys of one op. Of two descriptions of a key, the first holds.
#[derive(Default)]
pub struct OpSchema {
    properties: Map<String, Value>,
    required: Vec<Value>,
}

impl OpSchema {
    pub fn add<T: JsonSchema>(&mut self, key: &str, is_required: bool) {
        self.properties.entry(key).or_insert_with(schema_of::<T>);
        self.required.extend(is_required.then(|| key.into()));
    }

    pub fn add_fields<T: JsonSchema>(&mut self) {
        let schema = schema_of::<T>();
        for (key, field) in schema["properties"].as_object().into_iter().flatten() {
            self.properties.entry(key).or_insert_with(|| field.clone());
        }
        self.required.extend(schema["required"].as_array().into_iter().flatten().cloned());
    }
}

fn schema_of<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
    SchemaGenerator::new(settings).subschema_for::<T>().to_value()
}

pub fn schema() -> Value {
    let by_op = |op: &super::Op| {
        let mut form = OpSchema::default();
        form.add::<String>("op", true);
        (op.describe)(&mut form);
        let keys = json!({"properties": form.properties, "required": form.required, "additionalProperties": false});
        json!({"if": {"properties": {"op": {"const": op.name}}}, "then": keys})
    };
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Sward script",
        "type": "array",
        "items": {
            "type": "object",
            "required": ["op"],
            "properties": {"op": {"enum": super::op_names()}},
            "allOf": super::all_ops().map(by_op).collect::<Value>(),
        },
    })
}
