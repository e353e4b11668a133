@tool
extends EditorScript
## Imports the Sward export that this script came with into the open scene, as a Terrain3D node.
##
## Choose File > Run. Each run replaces the terrain, textures, plants and objects of the last,
## and keeps the node with its material, its settings and the children that you gave it.

## Beside this script. It holds all that the script saves, and nothing else.
const DATA_FOLDER: String = "terrain3d"
## On the nodes that the script made. Its value is the export's folder.
const SOURCE_META: StringName = &"sward_export"
const FLOATS_PER_TRANSFORM: int = 10
const BYTES_PER_FLOAT: int = 4
## Terrain3DInstancer.add_transforms() takes time as the square of what it is given at once.
const BATCH_SIZE: int = 512
const SMALLEST_TEXTURE: int = 64
const LARGEST_TEXTURE: int = 2048
## The limits of Terrain3DTextureAsset.uv_scale, as the metres that a texture covers.
const SHORTEST_TILING_M: float = 0.5
const LONGEST_TILING_M: float = 1000.0
## How far a ground texture's tiling may be from Sward's, as a ratio.
const TILING_TOLERANCE: float = 1.05
const BARE_GROUND: Color = Color(0.42, 0.45, 0.33)
## Its alpha is the roughness.
const FLAT_NORMAL: Color = Color(0.5, 0.5, 1.0, 1.0)


func _run() -> void:
	var script: Script = get_script()
	var folder: String = script.resource_path.get_base_dir()
	if import_into(EditorInterface.get_edited_scene_root(), folder):
		EditorInterface.mark_scene_as_unsaved()
		EditorInterface.get_resource_filesystem().scan()
		print("Imported %s. Save the scene to keep its Terrain3D node." % folder)


## Returns whether it worked. [param scene] must be in the tree.
static func import_into(scene: Node, folder: String) -> bool:
	if scene == null:
		return _fail("open or create the scene that is to hold the terrain, and run this again")
	var world: Dictionary = _read_json(folder.path_join("world.json"))
	var layout: Dictionary = _read_json(folder.path_join("regions.json"))
	if world.is_empty() or layout.is_empty():
		return false
	var meshes: Array = world["meshes"]
	var placed: Array = meshes.filter(func(entry: Dictionary) -> bool: return entry["count"] > 0)
	var plants: Array = placed.filter(func(entry: Dictionary) -> bool: return entry["is_plant"])
	var objects: Array = placed.filter(
		func(entry: Dictionary) -> bool: return not entry["is_plant"]
	)
	if not _can_import(folder, world, layout, plants):
		return false

	var terrain: Terrain3D = _emptied_terrain(scene, folder)
	terrain.region_size = layout["region_size"]
	terrain.vertex_spacing = layout["vertex_spacing_m"]
	terrain.assets = Terrain3DAssets.new()
	return (
		_add_regions(terrain, folder, layout)
		and _add_textures(terrain.assets, folder, world)
		and _add_plants(terrain, folder, plants)
		and _add_objects(terrain, scene, folder, objects)
		and _save_terrain(terrain)
	)


static func _fail(reason: String) -> bool:
	push_error("Sward cannot import the level: %s." % reason)
	return false


static func _read_json(path: String) -> Dictionary:
	var parsed: Variant = JSON.parse_string(FileAccess.get_file_as_string(path))
	if parsed is Dictionary:
		return parsed
	_fail("%s is missing or damaged; export it again" % path)
	return {}


## Asked before anything of the last import is removed.
static func _can_import(
	folder: String, world: Dictionary, layout: Dictionary, plants: Array
) -> bool:
	if plants.size() > Terrain3DAssets.MAX_MESHES:
		var counts: Array[int] = [plants.size(), Terrain3DAssets.MAX_MESHES]
		return _fail("it has %d plant meshes and atlas cells, and Terrain3D takes %d" % counts)
	for entry: Dictionary in world["meshes"] + world["ground"] + layout["regions"]:
		for key: String in ["mesh", "transforms", "tints", "texture", "normal_map", "file"]:
			var file: Variant = entry.get(key)
			if file != null and not FileAccess.file_exists(folder.path_join(str(file))):
				return _fail("%s is missing from %s; export it again" % [file, folder])
	return true


## The node of the last import or a new one, with no regions and an empty data folder.
static func _emptied_terrain(scene: Node, folder: String) -> Terrain3D:
	var terrain: Terrain3D = _find_imported(scene, "Terrain3D", folder)
	if terrain == null:
		terrain = Terrain3D.new()
		terrain.name = "Terrain3D"
		terrain.set_meta(SOURCE_META, folder)
		_add_child(scene, terrain, scene)
		terrain.material.world_background = Terrain3DMaterial.NONE
	# This drops the regions that are loaded, and their plants.
	terrain.data_directory = ""
	var data_folder: String = folder.path_join(DATA_FOLDER)
	DirAccess.make_dir_recursive_absolute(data_folder)
	for file: String in DirAccess.get_files_at(data_folder):
		if file.match("terrain3d*.res") or file.match("sward_*"):
			DirAccess.remove_absolute(data_folder.path_join(file))
	terrain.data_directory = data_folder
	return terrain


static func _find_imported(parent: Node, type: String, folder: String) -> Node:
	for node: Node in parent.find_children("*", type):
		if node.get_meta(SOURCE_META, "") == folder:
			return node
	return null


static func _add_child(parent: Node, child: Node, scene: Node) -> void:
	parent.add_child(child, true)
	child.owner = scene


static func _add_regions(terrain: Terrain3D, folder: String, layout: Dictionary) -> bool:
	var side: int = terrain.region_size
	var map_bytes: int = side * side * BYTES_PER_FLOAT
	for entry: Dictionary in layout["regions"]:
		var path: String = folder.path_join(str(entry["file"]))
		var packed: PackedByteArray = FileAccess.get_file_as_bytes(path)
		var maps: PackedByteArray = packed.decompress(2 * map_bytes, FileAccess.COMPRESSION_ZSTD)
		if maps.size() != 2 * map_bytes:
			return _fail("%s is damaged; export it again" % path)
		var region: Terrain3DRegion = Terrain3DRegion.new()
		region.location = Vector2i(_vector2(entry["location"]))
		region.region_size = side
		region.vertex_spacing = terrain.vertex_spacing
		region.height_map = _float_image(side, maps.slice(0, map_bytes))
		region.control_map = _float_image(side, maps.slice(map_bytes))
		if terrain.data.add_region(region, false) != OK:
			return _fail("Terrain3D refused the region %s" % region.location)
	terrain.data.update_maps(Terrain3DRegion.TYPE_MAX, true, true)
	return true


static func _float_image(side: int, bytes: PackedByteArray) -> Image:
	return Image.create_from_data(side, side, false, Image.FORMAT_RF, bytes)


static func _vector2(numbers: Variant) -> Vector2:
	var pair: PackedFloat32Array = numbers
	return Vector2(pair[0], pair[1])


## Terrain3D needs all textures in one size and format, and has one tiling for both axes.
static func _add_textures(assets: Terrain3DAssets, folder: String, world: Dictionary) -> bool:
	var layers: Array = world["ground"]
	if layers.is_empty():
		layers = [{"name": "Ground", "texture": null, "normal_map": null, "tiling": [1, 1]}]
	var albedos: Array[Image] = []
	var side: int = SMALLEST_TEXTURE
	for layer: Dictionary in layers:
		var albedo: Image = _read_image(folder, layer["texture"], BARE_GROUND)
		albedos.append(albedo)
		side = clampi(
			nearest_po2(maxi(albedo.get_width(), albedo.get_height())), side, LARGEST_TEXTURE
		)

	for id: int in layers.size():
		var layer: Dictionary = layers[id]
		var tiling_m: Vector2 = _vector2(layer["tiling"])
		var repeats: Vector2i = _repeats_in_square(tiling_m, side)
		var square_m: float = sqrt(tiling_m.x * repeats.x * tiling_m.y * repeats.y)
		if square_m > LONGEST_TILING_M:
			push_warning("Terrain3D repeats %s every %d m." % [layer["name"], LONGEST_TILING_M])
		var normal_map: Image = _read_image(folder, layer["normal_map"], FLAT_NORMAL)
		var asset: Terrain3DTextureAsset = Terrain3DTextureAsset.new()
		asset.name = layer["name"]
		asset.uv_scale = 1.0 / square_m
		asset.albedo_texture = _tiled(albedos[id], repeats, side)
		asset.normal_texture = _tiled(normal_map, repeats, side)
		if not (
			_save(asset.albedo_texture, folder, "sward_albedo_%d.res" % id)
			and _save(asset.normal_texture, folder, "sward_normal_%d.res" % id)
		):
			return false
		assets.set_texture(id, asset)
	return true


## Opaque, since Terrain3D reads height and roughness from alpha. With no file, a plain colour.
static func _read_image(folder: String, file: Variant, plain: Color) -> Image:
	var image: Image = Image.create_empty(1, 1, false, Image.FORMAT_RGB8)
	image.fill(plain)
	if file != null:
		image.load_png_from_buffer(FileAccess.get_file_as_bytes(folder.path_join(str(file))))
	image.convert(Image.FORMAT_RGB8)
	image.convert(Image.FORMAT_RGBA8)
	return image


## The fewest repeats along each axis that make up a square of a size that Terrain3D can tile.
static func _repeats_in_square(tiling_m: Vector2, most: int) -> Vector2i:
	var longer_m: float = maxf(tiling_m.x, tiling_m.y)
	var count: int = ceili(SHORTEST_TILING_M / longer_m)
	var repeats: Vector2 = (Vector2.ONE * longer_m * count / tiling_m).round()
	while absf(log((tiling_m * repeats).aspect())) > 2.0 * log(TILING_TOLERANCE):
		count += 1
		repeats = (Vector2.ONE * longer_m * count / tiling_m).round()
	return Vector2i(repeats).mini(most)


## [param source] repeated over a square, and moved by the half that Terrain3D moves it back.
static func _tiled(source: Image, repeats: Vector2i, side: int) -> ImageTexture:
	var tile_size: Vector2i = Vector2i((Vector2.ONE * side / Vector2(repeats)).ceil())
	var tile: Image = source.duplicate()
	tile.resize(tile_size.x, tile_size.y, Image.INTERPOLATE_LANCZOS)
	var size: Vector2i = tile_size * repeats
	var image: Image = Image.create_empty(size.x, size.y, false, Image.FORMAT_RGBA8)
	var shift: Vector2i = Vector2i(size * 0.5) % tile_size
	for row: int in repeats.y + 1:
		for column: int in repeats.x + 1:
			var corner: Vector2i = Vector2i(column, row) * tile_size - shift
			image.blit_rect(tile, Rect2i(Vector2i.ZERO, tile_size), corner)
	image.resize(side, side)
	image.generate_mipmaps()
	return ImageTexture.create_from_image(image)


static func _add_plants(terrain: Terrain3D, folder: String, plants: Array) -> bool:
	for id: int in plants.size():
		var entry: Dictionary = plants[id]
		var mesh_scene: PackedScene = _mesh_scene(folder, entry, "sward_plant_%d.scn" % id)
		if mesh_scene == null:
			return false
		var asset: Terrain3DMeshAsset = Terrain3DMeshAsset.new()
		asset.name = entry["name"]
		asset.id = id
		asset.scene_file = mesh_scene
		asset.lod0_range = entry["draw_distance_m"]
		terrain.assets.set_mesh_asset(id, asset)

	for id: int in plants.size():
		var entry: Dictionary = plants[id]
		var transforms: FileAccess = _open(folder, entry["transforms"])
		var tints: FileAccess = _open(folder, entry["tints"])
		while transforms.get_position() < transforms.get_length():
			var batch: Array[Transform3D] = _read_transforms(transforms)
			terrain.instancer.add_transforms(id, batch, _read_tints(tints, entry), false)
	terrain.instancer.update_mmis(true)
	return true


## As nodes, since they may stand beyond the terrain, where Terrain3D has no region to keep them in.
static func _add_objects(terrain: Terrain3D, scene: Node, folder: String, objects: Array) -> bool:
	var old_group: Node = _find_imported(terrain, "Node3D", folder)
	if old_group != null:
		old_group.get_parent().remove_child(old_group)
		old_group.queue_free()
	var group: Node3D = Node3D.new()
	group.name = "Objects"
	group.set_meta(SOURCE_META, folder)
	_add_child(terrain, group, scene)
	for id: int in objects.size():
		var entry: Dictionary = objects[id]
		var source: PackedScene = _users_scene(entry)
		if source == null:
			source = _mesh_scene(folder, entry, "sward_object_%d.scn" % id)
		if source == null:
			return false
		var transforms: FileAccess = _open(folder, entry["transforms"])
		var count: int = 0
		while transforms.get_position() < transforms.get_length():
			for transform: Transform3D in _read_transforms(transforms):
				count += 1
				var object: Node = source.instantiate()
				object.name = "%s %d" % [entry["name"], count]
				if object is Node3D:
					var spatial: Node3D = object
					spatial.transform = transform * spatial.transform
				_add_child(group, object, scene)
	return true


static func _users_scene(entry: Dictionary) -> PackedScene:
	if entry["godot_scene"] == null:
		return null
	var path: String = entry["godot_scene"]
	if not ResourceLoader.exists(path):
		push_warning("%s is not in this project, so %s keeps its mesh." % [path, entry["name"]])
		return null
	return load(path)


## Godot's own import would add LODs, which leave distant trees without their leaves.
static func _mesh_scene(folder: String, entry: Dictionary, file: String) -> PackedScene:
	var path: String = folder.path_join(str(entry["mesh"]))
	var state: GLTFState = GLTFState.new()
	state.set_handle_binary_image(GLTFState.HANDLE_BINARY_EMBED_AS_UNCOMPRESSED)
	if GLTFDocument.new().append_from_buffer(FileAccess.get_file_as_bytes(path), "", state) != OK:
		_fail("%s is damaged; export it again" % path)
		return null
	var mesh: ArrayMesh = state.meshes[0].mesh.get_mesh()
	for surface: int in mesh.get_surface_count():
		var material: BaseMaterial3D = mesh.surface_get_material(surface)
		_finish_material(material)
	var root: Node3D = Node3D.new()
	root.name = "Sward"
	var instance: MeshInstance3D = MeshInstance3D.new()
	instance.mesh = mesh
	instance.visibility_range_end = entry["draw_distance_m"]
	_add_child(root, instance, root)
	var mesh_scene: PackedScene = PackedScene.new()
	mesh_scene.pack(root)
	root.free()
	return mesh_scene if _save(mesh_scene, folder, file) else null


static func _finish_material(material: BaseMaterial3D) -> void:
	# The instancer's tints arrive as vertex colours.
	material.vertex_color_use_as_albedo = true
	material.vertex_color_is_srgb = false
	material.metallic_specular = 0.0
	if material.albedo_texture != null:
		var image: Image = material.albedo_texture.get_image()
		image.generate_mipmaps()
		material.albedo_texture = ImageTexture.create_from_image(image)


static func _open(folder: String, file: Variant) -> FileAccess:
	return null if file == null else FileAccess.open(folder.path_join(str(file)), FileAccess.READ)


## The next batch.
static func _read_transforms(file: FileAccess) -> Array[Transform3D]:
	var bytes: PackedByteArray = file.get_buffer(
		BATCH_SIZE * FLOATS_PER_TRANSFORM * BYTES_PER_FLOAT
	)
	var floats: PackedFloat32Array = bytes.to_float32_array()
	var transforms: Array[Transform3D] = []
	for at: int in range(0, floats.size(), FLOATS_PER_TRANSFORM):
		var origin: Vector3 = Vector3(floats[at], floats[at + 1], floats[at + 2])
		var turn: Quaternion = Quaternion(
			floats[at + 3], floats[at + 4], floats[at + 5], floats[at + 6]
		)
		var scale: Vector3 = Vector3(floats[at + 7], floats[at + 8], floats[at + 9])
		transforms.append(Transform3D(Basis(turn) * Basis.from_scale(scale), origin))
	return transforms


## The next batch, or none for a mesh whose plants are all of one colour.
static func _read_tints(file: FileAccess, entry: Dictionary) -> PackedColorArray:
	var tints: PackedColorArray = []
	if file == null:
		return tints
	var from: PackedFloat32Array = entry["tint_range"][0]
	var to: PackedFloat32Array = entry["tint_range"][1]
	for byte: int in file.get_buffer(BATCH_SIZE):
		tints.append(
			Color(from[0], from[1], from[2]).lerp(Color(to[0], to[1], to[2]), byte / 255.0)
		)
	return tints


static func _save_terrain(terrain: Terrain3D) -> bool:
	for region: Terrain3DRegion in terrain.data.get_regions_active():
		var file: String = Terrain3DUtil.location_to_filename(region.location)
		var path: String = terrain.data_directory.path_join(file)
		region.modified = true
		if not _was_saved(path, region.save(path, terrain.save_16_bit)):
			return false
	return _save(terrain.assets, terrain.data_directory.get_base_dir(), "sward_assets.tres")


static func _save(resource: Resource, folder: String, file: String) -> bool:
	var path: String = folder.path_join(DATA_FOLDER).path_join(file)
	resource.take_over_path(path)
	return _was_saved(path, ResourceSaver.save(resource, path, ResourceSaver.FLAG_COMPRESS))


static func _was_saved(path: String, error: Error) -> bool:
	return error == OK or _fail("%s cannot be saved (%s)" % [path, error_string(error)])
