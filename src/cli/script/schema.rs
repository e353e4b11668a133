//! A JSON Schema for scripts, put together from the types that their keys are read into.

use std::collections::BTreeMap;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Map, Value, json};

use crate::edit::{CellChoice, Erode, Generate, Planting, Sculpt, Transform};
use crate::import::{HeightmapOptions, UpAxis};
use crate::starter::{StarterBiome, StarterGround, StarterPlant, StarterRoad};
use crate::world::{
    GroundSettings, LayerSettings, Marker, Pose, RoadSettings, SceneLayerSettings, Sky, Viewpoint, Water,
};

type Point = [f32; 2];

/// One number, or one for each of `N` axes.
fn one_or<const N: usize>() -> Value {
    json!({"type": ["number", "array"], "items": {"type": "number"}, "minItems": N, "maxItems": N})
}

fn of<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
    Schema::to_value(SchemaGenerator::new(settings).subschema_for::<T>())
}

/// The keys of one JSON object.
#[derive(Default)]
struct Form {
    properties: Map<String, Value>,
    required: Vec<Value>,
}

impl Form {
    fn with(mut self, key: &str, schema: Value) -> Self {
        self.properties.insert(key.into(), schema);
        self
    }

    fn takes<T: JsonSchema>(self, keys: &[&str]) -> Self {
        keys.iter().fold(self, |form, key| form.with(key, of::<T>()))
    }

    fn needs<T: JsonSchema>(mut self, keys: &[&str]) -> Self {
        self.required.extend(keys.iter().copied().map(Value::from));
        self.takes::<T>(keys)
    }

    /// Every field of `T`.
    fn fields<T: JsonSchema>(mut self) -> Self {
        let schema = of::<T>();
        self.properties.extend(
            schema["properties"].as_object().into_iter().flatten().map(|(key, field)| (key.clone(), field.clone())),
        );
        self.required.extend(schema["required"].as_array().into_iter().flatten().cloned());
        self
    }

    fn brush(self) -> Self {
        let point = json!({"type": "array", "items": {"type": "number"}, "minItems": 2, "maxItems": 4});
        let form = self
            .with("path", json!({"type": "array", "items": point}))
            .takes::<f32>(&["radius", "hardness", "rotation"]);
        form.takes::<String>(&["shape"]).takes::<bool>(&["everywhere"])
    }

    fn mesh(self) -> Self {
        let form = self.takes::<String>(&["mesh"]).takes::<f32>(&["mesh_scale"]).takes::<UpAxis>(&["up_axis"]);
        form.takes::<bool>(&["pivot_to_base"]).takes::<BTreeMap<String, String>>(&["mesh_textures"])
    }

    fn layer(self) -> Self {
        self.fields::<LayerSettings>().mesh().takes::<String>(&["texture"]).takes::<Option<String>>(&["mask"])
    }

    fn ground(self) -> Self {
        self.fields::<GroundSettings>()
            .with("tiling", one_or::<2>())
            .takes::<String>(&["texture"])
            .takes::<Option<String>>(&["normal_map"])
    }

    fn marker(self) -> Self {
        self.fields::<Marker>().with("pose", pose()).takes::<BTreeMap<String, Option<String>>>(&["properties"])
    }

    fn road(self) -> Self {
        self.fields::<RoadSettings>().takes::<Option<String>>(&["texture"]).takes::<StarterRoad>(&["starter"])
    }

    fn plants(self) -> Self {
        self.with("select", Self::default().takes::<String>(&["layer"]).takes::<Vec<Point>>(&["area", "at"]).close())
    }

    fn objects(self) -> Self {
        self.with(
            "select",
            Self::default()
                .takes::<Vec<u32>>(&["ids"])
                .takes::<Vec<Point>>(&["area"])
                .takes::<Vec<String>>(&["markers"])
                .close(),
        )
    }

    fn close(self) -> Value {
        json!({"type": "object", "properties": self.properties, "required": self.required, "additionalProperties": false})
    }
}

fn pose() -> Value {
    Form::default().fields::<Pose>().with("rotation", one_or::<3>()).with("scale", one_or::<3>()).close()
}

fn keys_of(op: &str) -> Form {
    let naming = |keys: &[&str]| Form::default().needs::<String>(keys).with("op", json!({"const": op}));
    match op {
        "add_layer" => naming(&["name"]).layer().takes::<StarterPlant>(&["starter"]),
        "set_layer" => naming(&["layer"]).layer(),
        "duplicate_layer" => naming(&["layer"]).takes::<String>(&["name"]),
        "delete_layer" | "delete_scene_layer" => naming(&["layer"]),
        "paint" => naming(&[]).fields::<Planting>().brush(),
        "fill" => naming(&[]).fields::<Planting>(),
        "erase" => keys_of("clear").with("op", json!({"const": op})).brush(),
        "clear" => naming(&[]).takes::<String>(&["layer"]).takes::<bool>(&["all"]),
        "thin" => naming(&["layer"]).needs::<f32>(&["strength"]).brush(),
        "set_cell" => naming(&["layer"]).needs::<CellChoice>(&["cell"]).brush(),
        "resize" => naming(&["layer"]).needs::<f32>(&["factor"]).brush(),
        "reapply" => naming(&["layer"]).brush(),
        "place" => naming(&["layer"]).needs::<Point>(&["at"]).takes::<CellChoice>(&["cell"]),
        "load_plants" => naming(&["layer", "file"]),
        "density_map" => naming(&["layer", "picture"]).needs::<f32>(&["density"]).takes::<CellChoice>(&["cell"]),
        "transform_plants" => naming(&[]).plants().fields::<Transform>(),
        "delete_plants" => naming(&[]).plants(),
        "set_biome" => naming(&["name"]).needs::<BTreeMap<String, f32>>(&["layers"]),
        "rename_biome" => naming(&["biome", "name"]),
        "delete_biome" => naming(&["biome"]),
        "load_biome" => naming(&[]).takes::<String>(&["file"]).takes::<StarterBiome>(&["starter"]),

        "sculpt" => naming(&[]).fields::<Sculpt>().brush(),
        "generate" => naming(&[]).fields::<Generate>(),
        "erode" => naming(&[]).fields::<Erode>(),
        "import_heightmap" => naming(&["file"]).fields::<HeightmapOptions>().takes::<String>(&["raw"]),
        "resample" => naming(&[]).needs::<[u32; 2]>(&["samples"]),
        "crop" => naming(&[]).needs::<[u32; 2]>(&["first", "samples"]),
        "extend" => naming(&[]).takes::<i32>(&["west", "north", "east", "south"]),
        "set_spacing" => naming(&[]).needs::<f32>(&["spacing"]),
        "rescale_heights" => naming(&[]).needs::<[f32; 2]>(&["heights"]),
        "add_ground" => naming(&["name"]).ground().takes::<StarterGround>(&["starter"]),
        "set_ground" => naming(&["ground"]).ground(),
        "move_ground" => naming(&["ground"]).needs::<u32>(&["to"]),
        "paint_ground" => naming(&["ground"]).needs::<f32>(&["strength"]).takes::<bool>(&["erase"]).brush(),
        "fill_ground" | "delete_ground" => naming(&["ground"]),

        "add_model" => naming(&["name"]).mesh().takes::<StarterPlant>(&["starter"]),
        "set_model" => naming(&["model"]).mesh().takes::<StarterPlant>(&["starter"]).takes::<String>(&["name"]),
        "delete_model" => naming(&["model"]),
        "add_scene_layer" => naming(&[]).fields::<SceneLayerSettings>(),
        "set_scene_layer" => naming(&["layer"]).fields::<SceneLayerSettings>(),
        "place_objects" => {
            naming(&["model"]).takes::<String>(&["layer"]).with("poses", json!({"type": "array", "items": pose()}))
        }
        "set_object" => naming(&[]).needs::<u32>(&["id"]).with("pose", pose()),
        "transform_objects" => naming(&[]).objects().fields::<Transform>(),
        "move_objects_to_layer" => naming(&["layer"]).objects(),
        "delete_objects" => naming(&[]).objects(),
        "add_marker" => naming(&["name", "type"]).marker(),
        "set_marker" => naming(&["marker"]).marker(),
        "add_road" => naming(&["name"]).road(),
        "set_road" => naming(&["road"]).road(),
        "delete_road" => naming(&["road"]),
        "set_water" => naming(&[]).fields::<Water>(),
        "set_sky" => naming(&[]).fields::<Sky>().takes::<Option<BTreeMap<String, String>>>(&["skybox"]),
        "bake_lightmap" => naming(&[]).takes::<u32>(&["size"]),
        "save_viewpoint" => naming(&[]).fields::<Viewpoint>(),
        "delete_viewpoint" => naming(&["viewpoint"]),
        _ => naming(&[]),
    }
}

pub fn schema() -> Value {
    let ops: Vec<&str> = super::op_names().collect();
    let by_op = |&op: &&str| json!({"if": {"properties": {"op": {"const": op}}}, "then": keys_of(op).close()});
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Sward script",
        "type": "array",
        "items": {
            "type": "object",
            "required": ["op"],
            "properties": {"op": {"enum": ops}},
            "allOf": ops.iter().map(by_op).collect::<Value>(),
        },
    })
}
