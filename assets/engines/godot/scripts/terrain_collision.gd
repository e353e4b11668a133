extends "collision_streamer.gd"
## The ground's collision, triangle for triangle as Sward has it.

const TerrainPage := preload("terrain_page.gd")

## Whether all of the terrain has collision, and not only what is within [member distance].
@export var everywhere := false

var _spacing_m: float
var _page_m: float
var _pages: Vector2i


func _read_index(from: Resource) -> void:
	var quads: Vector2i = from.get_meta(&"quads")
	_spacing_m = from.get_meta(&"spacing")
	_page_m = _spacing_m * TerrainPage.QUADS
	_pages = Vector2i((Vector2(quads) / TerrainPage.QUADS).ceil())


func _decode(file: Resource) -> RefCounted:
	return TerrainPage.new(file, false)


func _anchor_points() -> PackedVector3Array:
	return PackedVector3Array([Vector3.ZERO]) if everywhere else super()


func _stream(around: PackedVector3Array) -> void:
	var reach_m := _page_m * maxi(_pages.x, _pages.y) if everywhere else distance
	for point in around:
		var missing: Array[Vector3i] = []
		for key in keys_around(point, reach_m, _page_m, _pages):
			if _keep(key) == null:
				_files.request(file_of(key))
				missing.append(key)
		var urgent := keys_around(point, URGENT_M, _page_m, _pages)
		for key in missing:
			var page := _files.fetch(file_of(key), urgent.has(key)) as TerrainPage
			if page != null:
				_add(key, _new_ground(page))


## A height map cannot leave out single quads, so each rectangle between holes has its own.
func _new_ground(page: TerrainPage) -> StaticBody3D:
	var body := _new_body()
	body.position = Vector3(page.key.x, 0.0, page.key.y) * _page_m
	var rects := page.solid_rects
	for first in range(0, rects.size(), 4):
		var quads := Rect2i(rects[first], rects[first + 1], rects[first + 2], rects[first + 3])
		var samples := quads.grow_individual(0, 0, 1, 1)
		var shape := HeightMapShape3D.new()
		shape.map_width = samples.size.x
		shape.map_depth = samples.size.y
		shape.map_data = page.heights.get_region(samples).get_data().to_float32_array()
		var centre := Rect2(quads).get_center() * _spacing_m
		var placement := Basis.from_scale(Vector3.ONE * _spacing_m)
		add_shape(body, shape, Transform3D(placement, Vector3(centre.x, 0.0, centre.y)))
	return body
