extends Node3D
## A scene layer, or an object in a group, whose meshes are drawn only within a distance.

@export_range(1.0, 10000.0, 1.0, "or_greater", "suffix:m") var draw_distance := 1000.0


func _ready() -> void:
	for node in find_children("*", "GeometryInstance3D", true, false):
		var geometry := node as GeometryInstance3D
		if geometry.visibility_range_end == 0.0:
			geometry.visibility_range_end = draw_distance
