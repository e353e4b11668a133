@tool
extends RefCounted
## Loads and decodes a folder's files on worker threads, and forgets those that go unused.

const KEEP_UNUSED_MSEC := 5000
## Each new file becomes nodes and buffers on the main thread, so only a few arrive in a frame.
const ARRIVALS_PER_PASS := 2
const NO_TASK := -1

## Whether [method fetch] waits for its file.
var is_blocking := false

var _folder: String
var _decode: Callable
var _entries: Dictionary[String, Entry] = {}
var _arrivals := 0
var _is_complete := true
var _pass_msec := 0


class Entry:
	var task := NO_TASK
	var value: RefCounted
	var used_msec := 0


## [param decode] turns a [Resource] into what [method fetch] returns.
func _init(folder: String, decode: Callable) -> void:
	_folder = folder
	_decode = decode


func begin_pass(blocking: bool) -> void:
	is_blocking = blocking
	_arrivals = 0
	_is_complete = true
	_pass_msec = Time.get_ticks_msec()


## Returns whether every file that the pass fetched had arrived.
func end_pass() -> bool:
	for file: String in _entries.keys():
		var entry := _entries[file]
		if _pass_msec - entry.used_msec > KEEP_UNUSED_MSEC and not _is_loading(entry):
			_finish(entry)
			_entries.erase(file)
	return _is_complete


## Starts to load a file that will be fetched.
func request(file: String) -> void:
	if not _entries.has(file):
		var entry := Entry.new()
		entry.task = WorkerThreadPool.add_task(_load.bind(file, entry), is_blocking)
		_entries[file] = entry
	_entries[file].used_msec = _pass_msec


## Returns null while the file is on its way, or if it cannot be read.
func fetch(file: String, is_urgent := false) -> RefCounted:
	request(file)
	var entry := _entries[file]
	if entry.task != NO_TASK:
		var must_wait := is_blocking or is_urgent
		if not must_wait and (_is_loading(entry) or _arrivals >= ARRIVALS_PER_PASS):
			_is_complete = false
			return null
		_arrivals += 1
		_finish(entry)
	return entry.value


## Returns all of the files, or none until all are there.
func fetch_all(files: PackedStringArray) -> Array[RefCounted]:
	for file in files:
		request(file)
	var values: Array[RefCounted] = []
	for file in files:
		values.append(fetch(file))
	if values.has(null):
		values.clear()
	return values


## Must be called before the cache is dropped, since its tasks refer to it.
func clear() -> void:
	for entry: Entry in _entries.values():
		_finish(entry)
	_entries.clear()


func _is_loading(entry: Entry) -> bool:
	return entry.task != NO_TASK and not WorkerThreadPool.is_task_completed(entry.task)


func _finish(entry: Entry) -> void:
	if entry.task != NO_TASK:
		WorkerThreadPool.wait_for_task_completion(entry.task)
		entry.task = NO_TASK


func _load(file: String, entry: Entry) -> void:
	var path := _folder.path_join(file)
	var resource := ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
	if resource != null:
		entry.value = _decode.call(resource)
