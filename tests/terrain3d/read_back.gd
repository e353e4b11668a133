extends SceneTree
## Loads the saved scene as a game does, and compares what Terrain3D holds with the export.

const PROBES: int = 2000
const LARGEST_SCENE_BYTES: int = 100_000

var _failures: int = 0


func _initialize() -> void:
	var packed: PackedScene = load("res://game.tscn")
	var game: Node = packed.instantiate()
	var terrains: Array[Node] = game.find_children("*", "Terrain3D")
	_expect(terrains.size() == 1, "%d Terrain3D nodes" % terrains.size())
	var terrain: Terrain3D = terrains[0]
	terrain.free_editor_textures = false
	root.add_child(game)
	await process_frame
	var world: Dictionary = _read_json("res://level/world.json")
	_check_heights(terrain)
	_check_textures(terrain, world["ground"])
	_check_instances(terrain, world["meshes"])
	var scene_bytes: int = FileAccess.get_file_as_bytes("res://game.tscn").size()
	_expect(scene_bytes < LARGEST_SCENE_BYTES, "the scene file has %d bytes" % scene_bytes)
	quit(_failures)


func _expect(holds: bool, finding: String) -> void:
	print("ok      " if holds else "FAILED  ", finding)
	_failures += 0 if holds else 1


func _read_json(path: String) -> Dictionary:
	return JSON.parse_string(FileAccess.get_file_as_string(path))


func _check_heights(terrain: Terrain3D) -> void:
	var facts: Dictionary = _read_json("res://expected/heightmap.json")
	var levels: PackedByteArray = FileAccess.get_file_as_bytes("res://expected/heightmap.raw")
	var size: Vector2i = Vector2i(facts["size"][0], facts["size"][1])
	var spacing: float = facts["spacing"]
	var samples: Array[Vector2i] = [Vector2i.ZERO, size - Vector2i.ONE]
	seed(1)
	for _probe: int in PROBES:
		samples.append(Vector2i(randi() % size.x, randi() % size.y))
	var worst_m: float = 0.0
	var holes: int = 0
	for sample: Vector2i in samples:
		var level: int = levels.decode_u16(2 * (sample.y * size.x + sample.x))
		var wanted: float = lerpf(facts["heights"][0], facts["heights"][1], level / 65535.0)
		var height: float = terrain.data.get_height(Vector3(sample.x, 0, sample.y) * spacing)
		if is_nan(height):
			holes += 1
		else:
			worst_m = maxf(worst_m, absf(height - wanted))
	_expect(worst_m < 0.01, "heights are within %f m" % worst_m)
	_expect(holes < PROBES * 0.1, "%d of %d probes are in holes" % [holes, PROBES])
	var beyond: Array[Vector3] = [Vector3(size.x, 0, 1), Vector3(1, 0, size.y), Vector3(-1, 0, 1)]
	var is_empty: Callable = func(at: Vector3) -> bool:
		return is_nan(terrain.data.get_height(at * spacing))
	var has_background: bool = terrain.material.world_background != Terrain3DMaterial.NONE
	_expect(beyond.all(is_empty) and not has_background, "no ground lies beyond the edges")


func _check_textures(terrain: Terrain3D, layers: Array) -> void:
	var count: int = terrain.assets.get_texture_count()
	_expect(count == maxi(layers.size(), 1), "%d textures" % count)
	var first: Image = terrain.assets.get_texture(0).albedo_texture.get_image()
	for id: int in layers.size():
		var asset: Terrain3DTextureAsset = terrain.assets.get_texture(id)
		var is_alike: Callable = func(texture: Texture2D) -> bool:
			var image: Image = texture.get_image()
			return image.has_mipmaps() and image.get_data_size() == first.get_data_size()
		var tiling: Array = layers[id]["tiling"]
		var repeats: Vector2 = Vector2.ONE / asset.uv_scale / Vector2(tiling[0], tiling[1])
		var is_tiled: bool = (repeats / repeats.round()).distance_to(Vector2.ONE) < 0.08
		_expect(
			[asset.albedo_texture, asset.normal_texture].all(is_alike) and is_tiled,
			"%s is %s, and holds %s repeats" % [asset.name, first.get_size(), repeats]
		)


func _check_instances(terrain: Terrain3D, meshes: Array) -> void:
	var id: int = 0
	var objects: int = 0
	for entry: Dictionary in meshes:
		if not entry["is_plant"]:
			objects += entry["count"]
		elif entry["count"] > 0:
			_check_plants(terrain, id, entry)
			id += 1
	var nodes: Array[Node] = terrain.get_node("Objects").get_children()
	var scenes: Array = nodes.map(func(node: Node) -> String: return node.scene_file_path)
	_expect(nodes.size() == objects and not scenes.has(""), "the objects are %s" % [scenes])
	for node: Node3D in nodes:
		if node.scene_file_path == "res://mine.tscn":
			_expect(
				is_equal_approx(node.scale.y, 0.5), "the user's scene has scale %s" % node.scale
			)


func _check_plants(terrain: Terrain3D, id: int, entry: Dictionary) -> void:
	var count: int = 0
	var tints: Dictionary[Color, bool] = {}
	var highest_m: float = 0.0
	for region: Terrain3DRegion in terrain.data.get_regions_active():
		var corner: Vector2 = region.location * region.region_size * region.vertex_spacing
		for cell: Array in region.instances.get(id, {}).values():
			count += cell[0].size()
			tints[cell[1][0]] = true
			var foot: Vector3 = cell[0][0].origin + Vector3(corner.x, 0, corner.y)
			var above_m: float = absf(foot.y - terrain.data.get_height(foot))
			highest_m = highest_m if is_nan(above_m) else maxf(highest_m, above_m)
	var asset: Terrain3DMeshAsset = terrain.assets.get_mesh_asset(id)
	var material: BaseMaterial3D = asset.get_mesh(0).surface_get_material(0)
	var is_dressed: bool = material.albedo_texture.get_image().has_mipmaps()
	var is_tinted: bool = (tints.size() > 1) == (entry["tints"] != null)
	var is_whole: bool = count == entry["count"] and asset.lod0_range == entry["draw_distance_m"]
	_expect(
		is_whole and is_dressed and is_tinted and highest_m < 1.0,
		"%s has %d plants, within %.2f m of the ground" % [asset.name, count, highest_m]
	)
