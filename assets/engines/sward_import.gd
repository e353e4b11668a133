@tool
extends EditorScript
## Adds the meshes that world.json lists to the open scene, as one MultiMesh for each square of the map.

const SQUARE := 128.0
const FLOATS_PER_TRANSFORM := 10


func _run() -> void:
	var folder: String = get_script().resource_path.get_base_dir()
	var world: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(folder.path_join("world.json")))
	for entry: Dictionary in world["meshes"]:
		var source: Node = load(folder.path_join(entry["mesh"])).instantiate()
		var mesh: Mesh = source.find_children("*", "MeshInstance3D")[0].mesh
		source.free()
		for transforms: Array in _read_squares(folder.path_join(entry["transforms"])).values():
			_add_batch(entry, mesh, transforms)


func _read_squares(path: String) -> Dictionary:
	var f := FileAccess.get_file_as_bytes(path).to_float32_array()
	var squares := {}
	for i in range(0, f.size(), FLOATS_PER_TRANSFORM):
		var turn := Basis(Quaternion(f[i + 3], f[i + 4], f[i + 5], f[i + 6]))
		var stretch := Basis.from_scale(Vector3(f[i + 7], f[i + 8], f[i + 9]))
		var square := Vector2i(Vector2(f[i], f[i + 2]) / SQUARE)
		squares.get_or_add(square, []).append(Transform3D(turn * stretch, Vector3(f[i], f[i + 1], f[i + 2])))
	return squares


func _add_batch(entry: Dictionary, mesh: Mesh, transforms: Array) -> void:
	var batch := MultiMeshInstance3D.new()
	batch.name = entry["name"]
	batch.visibility_range_end = entry["draw_distance_m"]
	batch.multimesh = MultiMesh.new()
	batch.multimesh.transform_format = MultiMesh.TRANSFORM_3D
	batch.multimesh.mesh = mesh
	batch.multimesh.instance_count = transforms.size()
	for i in transforms.size():
		batch.multimesh.set_instance_transform(i, transforms[i])
	get_scene().add_child(batch, true)
	batch.owner = get_scene()
