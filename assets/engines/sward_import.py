"""Imports the meshes that world.json lists into Unreal, and places them as foliage."""

import json
import struct
from pathlib import Path

import unreal

FOLDER: Path = Path(__file__).parent
DESTINATION: str = "/Game/Sward"


def import_foliage(path: Path, draw_distance_m: float) -> unreal.FoliageType:
    task = unreal.AssetImportTask()
    task.filename, task.destination_path, task.automated = str(path), f"{DESTINATION}/{path.stem}", True
    tools = unreal.AssetToolsHelpers.get_asset_tools()
    tools.import_asset_tasks([task])
    mesh = next(asset for asset in task.get_objects() if isinstance(asset, unreal.StaticMesh))
    kind, factory = unreal.FoliageType_InstancedStaticMesh, unreal.FoliageType_InstancedStaticMeshFactory()
    foliage = tools.create_asset(f"{path.stem}_Foliage", DESTINATION, kind, factory)
    foliage.set_editor_property("mesh", mesh)
    foliage.set_editor_property("cull_distance", unreal.Int32Interval(0, int(draw_distance_m * 100)))
    return foliage


def read_transforms(path: Path) -> list[unreal.Transform]:
    return [
        unreal.Transform(unreal.Vector(*f[:3]), unreal.Quat(*f[3:7]).rotator(), unreal.Vector(*f[7:]))
        for f in struct.iter_unpack("<10f", path.read_bytes())
    ]


def main() -> None:
    level = unreal.get_editor_subsystem(unreal.UnrealEditorSubsystem).get_editor_world()
    for entry in json.loads((FOLDER / "world.json").read_text(encoding="utf-8"))["meshes"]:
        foliage = import_foliage(FOLDER / entry["mesh"], entry["draw_distance_m"])
        unreal.InstancedFoliageActor.add_instances(level, foliage, read_transforms(FOLDER / entry["transforms"]))


main()
