@tool
extends EditorPlugin
## Waits for the editor's scene to show its terrain, saves it as a user would, and quits.


func _process(_delta: float) -> void:
	var scene := EditorInterface.get_edited_scene_root()
	if scene == null or EditorInterface.get_resource_filesystem().is_scanning():
		return
	if scene.get_node(^"Terrain").find_children("*", "MeshInstance3D", false, false).is_empty():
		return
	set_process(false)
	EditorInterface.save_scene_as(scene.scene_file_path, false)
	print("SAVED")
	get_tree().quit()
