extends Marker3D
## A view that was saved in Sward.
##
## Godot makes the first camera in a scene current, so this has none until it is asked for one.

@export_range(1.0, 179.0, 0.1, "degrees") var fov := 60.0
@export var far := 4000.0

var _camera: Camera3D


func make_current() -> void:
	if _camera == null:
		_camera = Camera3D.new()
		add_child(_camera)
	_camera.fov = fov
	_camera.far = far
	_camera.make_current()
