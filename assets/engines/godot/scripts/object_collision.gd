extends "collision_streamer.gd"
## Gives the near objects of a crowded scene layer their named bodies.

const ObjectCell := preload("object_cell.gd")

## Bodies that are not urgent wait for the next frame once this many have been made.
const BODIES_PER_PASS := 64

var _cells: Dictionary
var _cell_m: float
var _grid: Vector2i
var _overhang_m: float
var _shapes: Array
var _model_names: Array
var _bodies_made := 0


func _read_index(from: Resource) -> void:
	_cells = from.get_meta(&"cells")
	_cell_m = from.get_meta(&"cell_size")
	_grid = from.get_meta(&"grid")
	_overhang_m = from.get_meta(&"overhang")
	_shapes = from.get_meta(&"shapes")
	_model_names = from.get_meta(&"model_names")


func _decode(file: Resource) -> RefCounted:
	return ObjectCell.new(file)


func _stream(around: PackedVector3Array) -> void:
	_bodies_made = 0
	for point in around:
		for key in keys_around(point, distance + _overhang_m, _cell_m, _grid):
			if not _cells.has(key):
				continue
			var bounds: AABB = _cells[key]
			var distance_m := map_distance_to_box(point, bounds)
			if distance_m < distance:
				var cell := _files.fetch(file_of(key), distance_m < URGENT_M) as ObjectCell
				if cell != null:
					_keep_tiles_near(point, cell)


func _keep_tiles_near(point: Vector3, cell: ObjectCell) -> void:
	for tile in cell.tile_ends.size():
		var distance_m := map_distance_to_box(point, cell.tile_bounds[tile])
		var key := Vector3i(cell.key.x, cell.key.y, tile)
		if distance_m >= distance or _keep(key) != null:
			continue
		if _bodies_made < BODIES_PER_PASS or distance_m < URGENT_M or _files.is_blocking:
			_add(key, _new_bodies(cell, tile))
		else:
			_is_settled = false


func _new_bodies(cell: ObjectCell, tile: int) -> Node3D:
	var bodies := Node3D.new()
	var model := cell.tile_models[tile]
	var shape: Shape3D = _shapes[model]
	for object in range(cell.tile_ends[tile - 1] if tile > 0 else 0, cell.tile_ends[tile]):
		var body := _new_body()
		body.name = "%s %d" % [_model_names[model], cell.ids[object]]
		body.transform = cell.object_transform(object)
		add_shape(body, shape, Transform3D.IDENTITY)
		bodies.add_child(body)
		_bodies_made += 1
	return bodies
