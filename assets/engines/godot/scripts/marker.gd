extends Marker3D
## A named point for the game, such as a spawn point or a trigger.
##
## Every marker is in the group [code]sward_markers[/code].

## Its name in Sward. The node's name has an underscore for each character that Godot forbids.
@export var marker_name := ""
@export var type := ""
## Its scale in Sward. The node is not scaled, so that its children keep their own size.
@export var size := Vector3.ONE
## Text by name.
@export var properties := {}
