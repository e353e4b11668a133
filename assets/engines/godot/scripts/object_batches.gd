@tool
extends "visual_streamer.gd"
## Draws a scene layer that has too many objects for each to be a node.

const ObjectCell := preload("object_cell.gd")

var _cells: Dictionary
var _cell_m: float
var _grid: Vector2i
var _draw_distance_m: float
var _overhang_m: float
var _meshes: Array


func _read_index(from: Resource) -> void:
	_cells = from.get_meta(&"cells")
	_cell_m = from.get_meta(&"cell_size")
	_grid = from.get_meta(&"grid")
	_draw_distance_m = from.get_meta(&"draw_distance") * detail
	_overhang_m = from.get_meta(&"overhang")
	_meshes = from.get_meta(&"meshes")


func _decode(file: Resource) -> RefCounted:
	return ObjectCell.new(file)


func _stream(around: PackedVector3Array) -> void:
	var files := PackedStringArray()
	for key in keys_around(around[0], _draw_distance_m + _overhang_m, _cell_m, _grid):
		if _cells.has(key):
			var bounds: AABB = _cells[key]
			if distance_to_box(around[0], bounds) < _draw_distance_m and _keep(key) == null:
				files.append(file_of(key))
				_files.request(files[-1])
	for file in files:
		var cell := _files.fetch(file) as ObjectCell
		if cell != null:
			_add(cell.key, _new_batches(cell))


func _new_batches(cell: ObjectCell) -> Node3D:
	var batches := Node3D.new()
	var start := 0
	for batch in cell.batch_ends.size():
		var end := cell.batch_ends[batch]
		var mesh: Mesh = _meshes[cell.batch_models[batch]]
		var buffer := cell.transforms.slice(
			start * ObjectCell.TRANSFORM_FLOATS, end * ObjectCell.TRANSFORM_FLOATS
		)
		batches.add_child(_new_batch(mesh, buffer, end - start, cell.batch_bounds[batch]))
		start = end
	return batches
