@tool
extends RefCounted
## The objects of one crowded scene layer in one square of the map, by model and then by tile.

const TRANSFORM_FLOATS := 12

var key: Vector3i
## For each batch: its model, the box around its meshes, and where its objects end.
var batch_models: PackedInt32Array
var batch_bounds: Array[AABB] = []
var batch_ends: PackedInt32Array
## The same for each tile.
var tile_models: PackedInt32Array
var tile_bounds: Array[AABB] = []
var tile_ends: PackedInt32Array
var ids: PackedInt64Array
## In the layout of [member MultiMesh.buffer].
var transforms: PackedFloat32Array


func _init(file: Resource) -> void:
	key = file.get_meta(&"key")
	batch_models = file.get_meta(&"batch_models")
	var boxes: Array = file.get_meta(&"batch_bounds")
	batch_bounds.assign(boxes)
	batch_ends = file.get_meta(&"batch_ends")
	tile_models = file.get_meta(&"tile_models")
	boxes = file.get_meta(&"tile_bounds")
	tile_bounds.assign(boxes)
	tile_ends = file.get_meta(&"tile_ends")
	ids = file.get_meta(&"ids")
	transforms = file.get_meta(&"transforms")


func object_transform(object: int) -> Transform3D:
	var rows := transforms.slice(object * TRANSFORM_FLOATS, (object + 1) * TRANSFORM_FLOATS)
	return Transform3D(
		Vector3(rows[0], rows[4], rows[8]),
		Vector3(rows[1], rows[5], rows[9]),
		Vector3(rows[2], rows[6], rows[10]),
		Vector3(rows[3], rows[7], rows[11])
	)
