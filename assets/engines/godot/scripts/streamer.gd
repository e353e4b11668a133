@tool
extends Node3D
## The base of nodes that keep children for what is near some points, and free the rest.
##
## The children have no owner, so the editor neither lists nor saves them.

const FileCache := preload("file_cache.gd")

## A point that moves this far at once has jumped, and the frame waits for what is around it.
const JUMP_M := 64.0
const WATCH_INTERVAL_SECONDS := 1.0

## Sward's list of the files to stream, which lie beside it.
@export var index: Resource

var _files: FileCache
var _points := PackedVector3Array()
var _is_settled := false
var _kept: Dictionary[Variant, Node3D] = {}
var _stale: Dictionary[Variant, Node3D] = {}
var _latest_index: Resource
var _index_time := 0


func _ready() -> void:
	_index_time = FileAccess.get_modified_time(index.resource_path) if _can_be_exported_to() else 0
	_restart(index)
	if _can_be_exported_to():
		var timer := Timer.new()
		timer.timeout.connect(_follow_exports)
		add_child(timer, false, INTERNAL_MODE_BACK)
		timer.start(WATCH_INTERVAL_SECONDS)


func _exit_tree() -> void:
	if _files != null:
		_files.clear()
	_points.clear()


## Whether all that is wanted around the latest points is there.
func is_settled() -> bool:
	return _is_settled


## The file of a cell or a page, whose key is its column, row and level.
static func file_of(key: Vector3i) -> String:
	return "%d/%d_%d.res" % [key.z, key.x, key.y]


static func distance_to_box(point: Vector3, box: AABB) -> float:
	return point.distance_to(point.clamp(box.position, box.end))


## The cells of a level that lie within [param reach_m] of a point on the map.
static func keys_around(
	point: Vector3, reach_m: float, side_m: float, grid_size: Vector2i, level := 0
) -> Array[Vector3i]:
	var centre := Vector2(point.x, point.z)
	var last_cell := grid_size - Vector2i.ONE
	var first := Vector2i((centre - Vector2.ONE * reach_m) / side_m).clamp(Vector2i.ZERO, last_cell)
	var last := Vector2i((centre + Vector2.ONE * reach_m) / side_m).clamp(Vector2i.ZERO, last_cell)
	var keys: Array[Vector3i] = []
	for row in range(first.y, last.y + 1):
		for column in range(first.x, last.x + 1):
			keys.append(Vector3i(column, row, level))
	return keys


static func children_of(key: Vector3i) -> Array[Vector3i]:
	var first := Vector3i(key.x * 2, key.y * 2, key.z - 1)
	return [first, first + Vector3i(1, 0, 0), first + Vector3i(0, 1, 0), first + Vector3i(1, 1, 0)]


## Reads the index. Subclasses implement this and the next two.
func _read_index(_index: Resource) -> void:
	pass


## Runs on a worker thread.
func _decode(_file: Resource) -> RefCounted:
	return null


## Calls [method _keep] for each child that is wanted around the points, which are local.
func _stream(_around: PackedVector3Array) -> void:
	pass


## Streams if a point has moved by [param step_m], or files are still on their way.
func _follow(points: PackedVector3Array, step_m: float) -> void:
	var moved_m := 0.0 if points.size() == _points.size() else INF
	for number in mini(points.size(), _points.size()):
		moved_m = maxf(moved_m, points[number].distance_to(_points[number]))
	if _is_settled and moved_m < step_m:
		return
	_files.begin_pass(_points.is_empty() or (moved_m > JUMP_M and _waits_after_jumps()))
	_points = points
	_stale = _kept
	_kept = {}
	_is_settled = true
	_stream(points)
	for child: Node3D in _stale.values():
		remove_child(child)
		child.queue_free()
	_stale = {}
	_is_settled = _files.end_pass() and _is_settled


func _waits_after_jumps() -> bool:
	return not Engine.is_editor_hint()


## Keeps the child for [param key] through this pass. Returns null if there is none yet.
func _keep(key: Variant) -> Node3D:
	if _stale.has(key):
		_kept[key] = _stale[key]
		_stale.erase(key)
	return _kept.get(key)


func _add(key: Variant, child: Node3D) -> void:
	_kept[key] = child
	add_child(child)


func _restart(from_index: Resource) -> void:
	if _files != null:
		_files.clear()
	for child: Node3D in _kept.values():
		remove_child(child)
		child.queue_free()
	_kept = {}
	_points.clear()
	_is_settled = false
	_files = FileCache.new(index.resource_path.get_base_dir(), _decode)
	_latest_index = from_index
	_read_index(from_index)


func _can_be_exported_to() -> bool:
	return OS.has_feature("editor") and FileAccess.file_exists(index.resource_path)


## Starts again from a new export, once that is old enough to be whole.
func _follow_exports() -> void:
	if not _can_be_exported_to():
		return
	var time := FileAccess.get_modified_time(index.resource_path)
	if time != _index_time and absf(Time.get_unix_time_from_system() - time) > 1.5:
		_index_time = time
		_restart(ResourceLoader.load(index.resource_path, "", ResourceLoader.CACHE_MODE_IGNORE))
