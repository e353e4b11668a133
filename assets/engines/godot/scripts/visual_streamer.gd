@tool
extends "streamer.gd"
## The base of streamers that draw what the current camera can see.

## Streaming happens each time the camera has moved this far, and looks this far ahead.
const STEP_M := 4.0
## After the nodes that move cameras.
const PRIORITY := 1000

## Scales the distances at which things get simpler. Lower is faster.
@export_range(0.1, 4.0, 0.05) var detail := 1.0:
	set(value):
		detail = value
		if is_node_ready():
			_restart(_latest_index)

## The pixels that one metre covers at a distance of one metre.
var _focal_px := 0.0


func _init() -> void:
	# The editor would save it in every scene that has the level.
	if not Engine.is_editor_hint():
		process_priority = PRIORITY


func _process(_delta: float) -> void:
	var viewport := _viewport()
	var camera := viewport.get_camera_3d()
	if camera == null or not is_visible_in_tree():
		return
	var focal_px := viewport.get_visible_rect().size.y / 2.0 / tan(deg_to_rad(camera.fov) / 2.0)
	if not is_equal_approx(focal_px, _focal_px):
		_focal_px = focal_px
		_is_settled = false
	_follow([to_local(camera.global_position)], STEP_M)


func _viewport() -> Viewport:
	if Engine.is_editor_hint():
		# Games have no such class, so it cannot be named.
		return Engine.get_singleton(&"EditorInterface").call(&"get_editor_viewport_3d")
	return get_viewport()


## A batch of instances, from [param buffer] in the layout of [member MultiMesh.buffer].
func _new_batch(
	mesh: Mesh, buffer: PackedFloat32Array, count: int, bounds: AABB
) -> MultiMeshInstance3D:
	const TRANSFORM_FLOATS := 12
	var multimesh := MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.use_custom_data = buffer.size() > count * TRANSFORM_FLOATS
	multimesh.custom_aabb = bounds
	multimesh.mesh = mesh
	multimesh.instance_count = count
	multimesh.buffer = buffer
	var batch := MultiMeshInstance3D.new()
	batch.multimesh = multimesh
	batch.gi_mode = GeometryInstance3D.GI_MODE_DISABLED
	return batch
