@tool
extends RefCounted
## One square of the terrain, at one level of detail.

const BytePlanes := preload("byte_planes.gd")

const QUADS := 128
const TEXELS := QUADS + 1
const FLOAT_BYTES := 4

## Its column, row and level. The texels of level n are 2ⁿ samples apart.
var key: Vector3i
var bounds: AABB
## In units of the terrain's spacing, since collision shapes scale evenly.
var heights: Image
## How far a grid of every texel, every second, every fourth... strays from the ground, in metres.
var errors: PackedFloat32Array
## The ground layer of each weight in [member maps].
var palette: PackedInt32Array
var has_holes: bool
## The quads that are not holes, as the column, row, width and height of each rectangle.
var solid_rects: PackedInt32Array
## The relief, the plants' colour, the wetness, and then four weights to a picture.
var maps: Array[Image] = []


func _init(file: Resource, with_maps: bool) -> void:
	key = file.get_meta(&"key")
	bounds = file.get_meta(&"bounds")
	errors = file.get_meta(&"errors")
	palette = file.get_meta(&"palette")
	has_holes = file.get_meta(&"has_holes")
	solid_rects = file.get_meta(&"solid_rects")
	var planes: PackedByteArray = file.get_meta(&"heights")
	var floats := BytePlanes.unpack(planes, TEXELS * TEXELS, FLOAT_BYTES)
	heights = Image.create_from_data(TEXELS, TEXELS, false, Image.FORMAT_RF, floats)
	if with_maps:
		for webp: PackedByteArray in file.get_meta(&"maps"):
			var map := Image.new()
			map.load_webp_from_buffer(webp)
			map.convert(Image.FORMAT_RGBA8)
			maps.append(map)
