@tool
extends "visual_streamer.gd"
## Draws the terrain as a quadtree of pages, each with the coarsest grid that looks right.

const TerrainPage := preload("terrain_page.gd")
const HOLED_SHADER := preload("../shaders/terrain_holed.gdshader")

## A page gives way to its four children when a texel is larger than this on screen.
const MAX_TEXEL_PX := 2.0
const MAX_ERROR_PX := 1.5
const GRID_COUNT := 5

var _quads: Vector2i
var _spacing_m: float
var _top_level: int
var _material: ShaderMaterial
var _grids: Array[PlaneMesh] = []


func _read_index(from: Resource) -> void:
	_quads = from.get_meta(&"quads")
	_spacing_m = from.get_meta(&"spacing")
	_top_level = from.get_meta(&"top_level")
	_material = from.get_meta(&"material")
	_grids.clear()
	for number in GRID_COUNT:
		_grids.append(_new_grid(1 << number))


func _decode(file: Resource) -> RefCounted:
	return TerrainPage.new(file, true)


func _stream(around: PackedVector3Array) -> void:
	var pending := _files.fetch_all([file_of(Vector3i(0, 0, _top_level))])
	while not pending.is_empty():
		var page: TerrainPage = pending.pop_back()
		var distance_m := maxf(distance_to_box(around[0], page.bounds) - STEP_M, 0.0)
		var pixel_m := distance_m / (_focal_px * detail)
		if page.key.z > 0 and _texel_m(page) > pixel_m * MAX_TEXEL_PX:
			var children := _files.fetch_all(_child_files(page.key))
			if not children.is_empty():
				pending.append_array(children)
				continue
		_show(page, pixel_m * MAX_ERROR_PX)


func _texel_m(page: TerrainPage) -> float:
	return _spacing_m * (1 << page.key.z)


func _child_files(key: Vector3i) -> PackedStringArray:
	var files := PackedStringArray()
	for child in children_of(key):
		var side := TerrainPage.QUADS << child.z
		if child.x * side < _quads.x and child.y * side < _quads.y:
			files.append(file_of(child))
	return files


func _show(page: TerrainPage, max_error_m: float) -> void:
	var instance := _keep(page.key) as MeshInstance3D
	if instance == null:
		instance = _new_instance(page)
		_add(page.key, instance)
	var grid := 0
	while grid + 1 < GRID_COUNT and page.errors[grid + 1] <= max_error_m:
		grid += 1
	if instance.mesh != _grids[grid]:
		instance.mesh = _grids[grid]


func _new_instance(page: TerrainPage) -> MeshInstance3D:
	var origin := Vector3(page.bounds.position.x, 0.0, page.bounds.position.z)
	var maps := Texture2DArray.new()
	maps.create_from_images(page.maps)
	var material: ShaderMaterial = _material.duplicate()
	if page.has_holes:
		material.shader = HOLED_SHADER
	material.set_shader_parameter(&"heights", ImageTexture.create_from_image(page.heights))
	material.set_shader_parameter(&"maps", maps)
	material.set_shader_parameter(&"palette", page.palette)
	material.set_shader_parameter(&"palette_size", page.palette.size())
	material.set_shader_parameter(&"origin_m", Vector2(origin.x, origin.z))
	material.set_shader_parameter(&"texel_m", _texel_m(page))

	var instance := MeshInstance3D.new()
	instance.position = origin
	instance.material_override = material
	instance.custom_aabb = AABB(page.bounds.position - origin, page.bounds.size).grow(_spacing_m)
	return instance


## A page's quads, in texels, and one more ring of them that the shader folds down as a skirt.
static func _new_grid(stride: int) -> PlaneMesh:
	var grid := PlaneMesh.new()
	grid.size = Vector2.ONE * (TerrainPage.QUADS + 2 * stride)
	grid.center_offset = Vector3(0.5, 0.0, 0.5) * TerrainPage.QUADS
	grid.subdivide_width = roundi(grid.size.x / stride) - 1
	grid.subdivide_depth = grid.subdivide_width
	return grid
