@tool
extends EditorPlugin
## Does what a user does: runs the export's script on the open scene, saves the scene and quits.


func _process(_delta: float) -> void:
	var is_scanning: bool = EditorInterface.get_resource_filesystem().is_scanning()
	if is_scanning or EditorInterface.get_edited_scene_root() == null:
		return
	set_process(false)
	var script: GDScript = load("res://level/sward_import.gd")
	var importer: EditorScript = script.new()
	importer._run()
	EditorInterface.save_scene_as("res://game.tscn", false)
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
	get_tree().quit()
