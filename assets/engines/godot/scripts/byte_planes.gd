@tool
extends RefCounted
## Unpacks records that are stored as planes: every first byte, then every second, and so on.


## The planes are compressed with Zstandard. [Image] does the interleaving, since it is native.
static func unpack(packed: PackedByteArray, count: int, record_bytes: int) -> PackedByteArray:
	var bytes := packed.decompress(count * record_bytes, FileAccess.COMPRESSION_ZSTD)
	var planes := Image.create_from_data(1, count * record_bytes, false, Image.FORMAT_R8, bytes)
	var records := Image.create_empty(record_bytes, count, false, Image.FORMAT_R8)
	for plane in record_bytes:
		records.blit_rect(planes, Rect2i(0, plane * count, 1, count), Vector2i(plane, 0))
	return records.get_data()
