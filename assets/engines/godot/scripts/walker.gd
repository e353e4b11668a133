extends CharacterBody3D
## Walks and flies through the level, in the first person.
##
## It starts at the level's [code]start[/code], or where [code]-- --start=X,Y,Z,YAW[/code] says.

const HELP := "WASD to walk, Shift to run, Space to jump, F to fly, Escape to free the mouse"
const EYE_HEIGHT_M := 1.7
const WALK_SPEED := 4.5
const FLY_SPEED := 30.0
const RUN_FACTOR := 3.0
const JUMP_SPEED := 5.0
const RADIANS_PER_PIXEL := 0.0025
const MAX_PITCH := PI / 2.0 - 0.01
## Falling for this long means that it went over the edge or down a hole.
const MAX_FALL_SECONDS := 12.0
const START_OPTION := "--start="

@export var level: Node3D

var is_flying := false

var _fall_seconds := 0.0

@onready var _camera: Camera3D = $Camera


func _ready() -> void:
	print(HELP)
	_camera.far = level.get_meta(&"view_distance")
	_go_to_start()
	Input.mouse_mode = Input.MOUSE_MODE_CAPTURED


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	if motion != null and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		var turn := -motion.screen_relative * RADIANS_PER_PIXEL
		rotate_y(turn.x)
		_camera.rotation.x = clampf(_camera.rotation.x + turn.y, -MAX_PITCH, MAX_PITCH)
	if event is InputEventMouseButton and event.is_pressed():
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	var key := event as InputEventKey
	if key != null and key.pressed and not key.echo:
		if key.physical_keycode == KEY_ESCAPE:
			Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
		elif key.physical_keycode == KEY_F:
			is_flying = not is_flying


func _physics_process(delta: float) -> void:
	var wish := Vector3(_axis(KEY_A, KEY_D), 0.0, _axis(KEY_W, KEY_S)).normalized()
	if Input.is_physical_key_pressed(KEY_SHIFT):
		wish *= RUN_FACTOR
	if is_flying:
		velocity = (_camera.global_basis * wish + Vector3.UP * _axis(KEY_C, KEY_SPACE)) * FLY_SPEED
	else:
		var rise := velocity.y + get_gravity().y * delta
		if is_on_floor():
			rise = JUMP_SPEED if Input.is_physical_key_pressed(KEY_SPACE) else 0.0
		velocity = global_basis * wish * WALK_SPEED + Vector3.UP * rise
	move_and_slide()
	var is_falling := not (is_flying or is_on_floor() or is_on_wall())
	_fall_seconds = _fall_seconds + delta if is_falling else 0.0
	if _fall_seconds > MAX_FALL_SECONDS:
		_go_to_start()


func _axis(negative: Key, positive: Key) -> float:
	var forwards := Input.is_physical_key_pressed(positive)
	var backwards := Input.is_physical_key_pressed(negative)
	return float(forwards) - float(backwards)


func _go_to_start() -> void:
	var start: Transform3D = level.get_meta(&"start")
	for argument in OS.get_cmdline_user_args():
		var numbers := argument.trim_prefix(START_OPTION).split_floats(",")
		if argument.begins_with(START_OPTION) and numbers.size() == 4:
			var eye := Vector3(numbers[0], numbers[1], numbers[2])
			start.basis = Basis(Vector3.UP, deg_to_rad(numbers[3]))
			start.origin = eye + Vector3.DOWN * EYE_HEIGHT_M
	global_transform = level.global_transform * start
	velocity = Vector3.ZERO
	_fall_seconds = 0.0
