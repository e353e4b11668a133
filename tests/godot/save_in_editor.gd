@tool
extends EditorPlugin
## Waits for the editor's scene to show its terrain, saves it as a user would, and quits.
##
## A command after [code]--[/code] runs first, as if the user had left the editor for it.


func _process(_delta: float) -> void:
	var scene := EditorInterface.get_edited_scene_root()
	var files := EditorInterface.get_resource_filesystem()
	if scene == null or files.is_scanning():
		return
	if scene.get_node(^"Terrain").find_children("*", "MeshInstance3D", false, false).is_empty():
		return
	set_process(false)
	var command := OS.get_cmdline_user_args()
	if not command.is_empty():
		OS.execute(command[0], command.slice(1))
		files.scan_sources.call_deferred()
		await files.resources_reload
		await get_tree().process_frame
	EditorInterface.save_scene_as(scene.scene_file_path, false)
	print("SAVED")
	get_tree().quit()
