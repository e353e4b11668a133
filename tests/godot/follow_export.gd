extends SceneTree
## Plays the level, exports it again with the command after [code]--[/code], and prints the ground's
## height at the camera before and after.

const POINT := Vector3(20.0, 100.0, 20.0)


func _initialize() -> void:
	var level: PackedScene = load("res://level/world.tscn")
	var camera := Camera3D.new()
	camera.position = POINT
	root.add_child(level.instantiate())
	root.add_child(camera)
	await physics_frame
	var before := _ground_height()
	var command := OS.get_cmdline_user_args()
	# Godot knows when a file was changed only to the second.
	await create_timer(1.5).timeout
	OS.execute(command[0], command.slice(1))
	while _ground_height() == before or is_nan(_ground_height()):
		await physics_frame
	print("REPORT ", JSON.stringify([before, _ground_height()]))
	quit()


func _ground_height() -> float:
	var ray := PhysicsRayQueryParameters3D.create(POINT, POINT + Vector3.DOWN * 200.0)
	var hit := root.world_3d.direct_space_state.intersect_ray(ray)
	var position: Vector3 = hit.get("position", Vector3(NAN, NAN, NAN))
	return position.y
