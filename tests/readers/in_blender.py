"""Usage: blender -b -P in_blender.py -- OUT QUESTION OBJ [PC2]. Writes what Blender makes of the files to OUT."""

import json
import sys
from pathlib import Path

import bmesh
import bpy

out, question, mesh_path, *cache_paths = sys.argv[sys.argv.index("--") + 1 :]

bpy.ops.wm.obj_import(filepath=mesh_path)
thing = bpy.context.selected_objects[0]
for path in cache_paths:
    cache = thing.modifiers.new("cache", "MESH_CACHE")
    cache.cache_format, cache.filepath = "PC2", path
bpy.context.scene.frame_set(3)
mesh = thing.evaluated_get(bpy.context.evaluated_depsgraph_get()).data


def points():
    return [list(vertex.co) for vertex in mesh.vertices]


def corners():
    return [points()[loop.vertex_index] for loop in mesh.loops], [list(each.uv) for each in mesh.uv_layers[0].data]


def solid():
    body = bmesh.new()
    body.from_mesh(mesh)
    is_manifold = all(edge.is_manifold for edge in body.edges)
    return body.calc_volume(signed=True), is_manifold, all(face.smooth for face in body.faces)


Path(out).write_text(json.dumps({"points": points, "corners": corners, "solid": solid}[question]()))
