extends "streamer.gd"
## The base of streamers that keep collision around the current camera and around anchors.

## Add a [Node3D] to this group to have collision around it, wherever the camera is.
const ANCHOR_GROUP := &"sward_anchors"
const STEP_M := 4.0
## Physics waits for collision that is this near to the camera or an anchor.
const URGENT_M := 16.0
## Before the nodes that move bodies.
const PRIORITY := -1000

## How far from the camera and each anchor there is collision.
@export_range(16.0, 4096.0, 1.0, "or_greater", "suffix:m") var distance := 64.0
@export_flags_3d_physics var collision_layer := 1


func _init() -> void:
	process_physics_priority = PRIORITY


func _ready() -> void:
	super()
	_follow(_anchor_points(), STEP_M)


func _physics_process(_delta: float) -> void:
	_follow(_anchor_points(), STEP_M)


## What is urgent is waited for in any case.
func _waits_after_jumps() -> bool:
	return false


func _anchor_points() -> PackedVector3Array:
	var points := PackedVector3Array()
	var camera := get_viewport().get_camera_3d()
	if camera != null:
		points.append(to_local(camera.global_position))
	for node in get_tree().get_nodes_in_group(ANCHOR_GROUP):
		var anchor := node as Node3D
		if anchor != null:
			points.append(to_local(anchor.global_position))
	return points


func _new_body() -> StaticBody3D:
	var body := StaticBody3D.new()
	body.collision_layer = collision_layer
	body.collision_mask = 0
	return body


## Gives a body a shape without the cost of a node.
static func add_shape(body: StaticBody3D, shape: Shape3D, placement: Transform3D) -> void:
	var shape_owner := body.create_shape_owner(body)
	body.shape_owner_set_transform(shape_owner, placement)
	body.shape_owner_add_shape(shape_owner, shape)


## Height does not count, so that what falls or casts a ray from above finds collision.
static func map_distance_to_box(point: Vector3, box: AABB) -> float:
	return distance_to_box(Vector3(point.x, box.position.y, point.z), box)
