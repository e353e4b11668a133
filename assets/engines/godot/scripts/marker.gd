extends Node3D
## A named place for the game: a [Marker3D] if it is a point, and an [Area3D] if it is a volume.
##
## Every marker is in the group [code]sward_markers[/code].

## Its name in Sward. The node's name has an underscore for each character that Godot forbids.
@export var marker_name := ""
@export var type := ""
## Its scale in Sward, which for a volume is its size in metres.
## The node is not scaled, so that its children keep their own size.
@export var size := Vector3.ONE
## Text by name.
@export var properties := {}
