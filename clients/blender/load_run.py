"""Usage: blender --python load_run.py -- RUN

Adds a run to Blender's scene: each cloth from RUN/pc2, and the liquid and obstacles from RUN/obj, if that is there.
"""

import csv
import struct
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

import bpy


def load_mesh(path: Path) -> Any:
    bpy.ops.object.select_all(action="DESELECT")
    bpy.ops.wm.obj_import(filepath=str(path))
    return next(iter(bpy.context.selected_objects), None)


def load_cloth(cache: Path) -> None:
    modifier = load_mesh(cache.with_suffix(".obj")).modifiers.new("Drench", "MESH_CACHE")
    modifier.cache_format, modifier.filepath = "PC2", str(cache)
    with cache.open("rb") as file:
        modifier.frame_scale = 1 / struct.unpack("<24xf", file.read(28))[0]


def load_series(label: str, files: dict[int, Path]) -> None:
    """One object for each file, in a collection and with a material of their own, shown until the next one's frame."""
    group, material = bpy.data.collections.new(label), bpy.data.materials.new(label)
    bpy.context.scene.collection.children.link(group)
    frames = sorted(files)
    for start, end in zip(frames, [*frames[1:], None], strict=True):
        if not (thing := load_mesh(files[start])):
            continue
        thing.users_collection[0].objects.unlink(thing)
        group.objects.link(thing)
        thing.data.materials.append(material)
        for frame, hidden in ((start - 1, True), (start, False), (end, True)):
            for switch in ("hide_viewport", "hide_render") if frame is not None else ():
                setattr(thing, switch, hidden)
                thing.keyframe_insert(switch, frame=frame)


def set_times(table: Path) -> None:
    with table.open() as file:
        *_, last = csv.DictReader(file)
    scene = bpy.context.scene
    scene.frame_start, scene.frame_end = 0, int(last["frame"])
    if scene.frame_end:
        fps = scene.frame_end / float(last["time"])
        scene.render.fps = max(round(fps), 1)
        scene.render.fps_base = scene.render.fps / fps


def load_run(folder: Path) -> None:
    caches = sorted(folder.glob("pc2/*.pc2"))
    series: dict[str, dict[int, Path]] = defaultdict(dict)
    for path in folder.glob("obj/*_[0-9]*.obj"):
        label, _, frame = path.stem.rpartition("_")
        if not (caches and label.startswith("cloth_")):
            series[label][int(frame)] = path
    if not caches and not series:
        raise FileNotFoundError(f"{folder} has no pc2 or obj folder: run the scene with --export pc2,obj")
    set_times(folder / "stats.csv")
    for cache in caches:
        load_cloth(cache)
    for label, files in sorted(series.items()):
        load_series(label, files)
    bpy.context.scene.frame_set(0)


load_run(Path(sys.argv[-1]).absolute())
