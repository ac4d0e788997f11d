import json
import subprocess
import unittest
from pathlib import Path

import sample
from numpy.testing import assert_allclose

BLENDER = ["blender", "--background", "--factory-startup", "--python-exit-code", "1"]


def in_blender(question, *paths):
    out = sample.scratch() / "found.json"
    script = Path(__file__).with_name("in_blender.py")
    subprocess.run([*BLENDER, "--python", script, "--", out, question, *paths], check=True)
    return json.loads(out.read_text())


class Blender(unittest.TestCase):
    def test_the_cache_moves_the_exported_mesh_and_the_artists_own(self):
        cache = sample.exported() / "pc2/my-patch.pc2"
        for mesh in (cache.with_suffix(".obj"), sample.save({}).with_name("patch.obj")):
            assert_allclose(in_blender("points", mesh, cache), sample.tensors(3)["cloths.my-patch.position"], atol=1e-6)

    def test_a_vertex_that_no_face_uses_keeps_its_number(self):
        points = [[0.1, 0.3, 0.1], [0.3, 0.3, 0.3], [0.2, 0.3, 0.1], [0.1, 0.3, 0.2]]
        scrap = {"shape": {"type": "mesh", "vertices": points, "triangles": [[3, 2, 0]]}}
        path = sample.run({**sample.SCENE, "cloths": {"scrap": scrap}}, "pc2") / "pc2/scrap.obj"
        assert_allclose(in_blender("points", path), points, atol=1e-6)

    def test_uvs_keep_their_seam(self):
        sample.check_patch_uvs(*in_blender("corners", sample.exported() / "pc2/my-patch.obj"))

    def test_the_liquid_is_a_solid(self):
        volume, is_manifold, is_smooth = in_blender("solid", sample.exported() / "obj/liquid_00003.obj")
        self.assertTrue(is_manifold and is_smooth)
        assert_allclose(volume, sample.free_volume(sample.exported(), 3), rtol=0.02)

    def test_the_loader_shows_each_thing_once_in_a_frame(self):
        report = """
import bpy, json
scene = bpy.context.scene
scene.frame_set(3)
shown = [each.evaluated_get(bpy.context.evaluated_depsgraph_get()) for each in scene.objects if not each.hide_render]
points = [[list(vertex.co) for vertex in each.data.vertices] for each in shown if each.type == "MESH"]
print("found", json.dumps([scene.render.fps, scene.frame_end, points]))
"""
        loader = sample.ROOT / "clients/blender/load_run.py"
        command = [*BLENDER, "--python", loader, "--python-expr", report, "--", sample.exported()]
        fps, last, shown = json.loads(subprocess.check_output(command, text=True).split("found")[1].splitlines()[0])
        self.assertEqual((fps, last), (sample.FPS, sample.FRAMES - 1))
        self.assertEqual(len(shown), 1 + 5)  # Blender's own cube, the liquid, two cloths and two obstacles
        towel = sample.tensors(3)["cloths.liquid.position"]
        assert_allclose(next(points for points in shown if len(points) == len(towel)), towel, atol=1e-6)
