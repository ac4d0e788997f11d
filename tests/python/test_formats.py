"""The exports, as NumPy and meshio read them. tests/readers has the heavier readers."""

import unittest
import zipfile
from base64 import b64decode
from xml.etree import ElementTree

import meshio
import numpy as np
import sample
from numpy.testing import assert_allclose, assert_array_equal

LAST = sample.FRAMES - 1
FLAT = {
    "domain": {"size": [1, 1], "cell": 1 / 16},
    "time": {"duration": 0.5, "fps": 10},
    "fills": {"pool": {"shape": {"type": "box", "min": [0, 0], "max": [0.5, 0.25]}}},
    "cloths": {"strip": {"shape": {"type": "strip", "points": [[0.2, 0.9], [0.8, 0.9]], "resolution": 5}}},
    "obstacles": {"disc": {"shape": {"type": "sphere", "center": [0.8, 0.1], "radius": 0.1}}},
}


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def volume_in(path):
    mesh = meshio.read(path)
    return sample.enclosed(mesh.points, mesh.cells_dict["triangle"])


class Formats(unittest.TestCase):
    def test_npz_holds_every_tensor_of_every_frame(self):
        path = sample.exported() / "npz/run.npz"
        with zipfile.ZipFile(path) as archive:
            self.assertIsNone(archive.testzip())
        run = dict(np.load(path))
        self.assertEqual(set(run), {*sample.tensors(0), "frame", "time", "liquid.offsets"})
        assert_array_equal(run["time"], np.arange(sample.FRAMES) / sample.FPS)
        for number in run["frame"]:
            for name, tensor in sample.tensors(number).items():
                rows = slice(*run["liquid.offsets"][number : number + 2]) if name.startswith("liquid.") else number
                assert_array_equal(run[name][rows], tensor, strict=True)

    def test_vtk_files_are_plain_xml(self):
        piece = ElementTree.parse(sample.exported() / f"vtk/liquid_{LAST:05}.vtp")
        data = b64decode(piece.findtext(".//Points/DataArray", ""), validate=True)
        positions = sample.tensors(LAST)["liquid.position"].tobytes()
        self.assertEqual(data, len(positions).to_bytes(8, "little") + positions)

    def test_ply_holds_cloth_with_its_uvs_and_wetness(self):
        cloth, frame = meshio.read(sample.exported() / f"ply/cloth_liquid_{LAST:05}.ply"), sample.tensors(LAST)
        assert_array_equal(cloth.points, frame["cloths.liquid.position"])
        assert_array_equal(cloth.cells_dict["triangle"], frame["cloths.liquid.triangles"])
        assert_array_equal(cloth.point_data["wetness"], frame["cloths.liquid.wetness"])
        assert_array_equal(np.stack([cloth.point_data["s"], cloth.point_data["t"]], 1), frame["cloths.liquid.uv"])

    def test_the_surface_holds_the_free_liquid(self):
        self.assertEqual(len(meshio.read(sample.exported() / "ply/liquid_00000.ply").points), 0)
        for kind in ("ply", "obj"):
            volume = volume_in(sample.exported() / f"{kind}/liquid_{LAST:05}.{kind}")
            assert_allclose(volume, sample.free_volume(sample.exported(), LAST), rtol=0.02)

    def test_an_obstacle_gets_a_file_whenever_it_has_moved(self):
        folder = sample.exported() / "obj"
        self.assertEqual([path.name for path in folder.glob("obstacle_post*")], ["obstacle_post_00000.obj"])
        slider = meshio.read(folder / f"obstacle_slider_{LAST:05}.obj")
        assert_allclose(sample.bounds(slider.points), sample.SLIDER_BOUNDS, atol=1e-6)

    def test_pc2_follows_the_vertex_order_of_the_mesh(self):
        path = sample.exported() / "pc2/my-patch.pc2"
        head = np.fromfile(path, "S12, <i4, <i4, <f4, <f4, <i4", 1)[0]
        self.assertEqual(head.item(), (b"POINTCACHE2", 1, 6, 0, 1, sample.FRAMES))
        samples = np.fromfile(path, "<f4", offset=32).reshape(sample.FRAMES, 6, 3)
        assert_allclose(samples[0], np.add(sample.PATCH_POINTS, [0.1, 0.38, 0.02]), atol=1e-6)
        assert_array_equal(samples[LAST], sample.tensors(LAST)["cloths.my-patch.position"])

    def test_a_flat_scene_is_one_cell_deep(self):
        out = sample.run(FLAT, "ply")
        assert_allclose(volume_in(out / "ply/liquid_00005.ply"), sample.free_volume(out, 5) / 16, rtol=0.01)
        for name in ("liquid_00005", "cloth_strip_00005", "obstacle_disc_00000"):
            assert_allclose(abs(meshio.read(out / f"ply/{name}.ply").points[:, 2]), 1 / 32)

    def test_a_dry_scene_has_no_liquid_files(self):
        out = sample.run({**FLAT, "fills": {}, "obstacles": {}}, "ply")
        self.assertEqual(names(out / "ply"), [f"cloth_strip_{number:05}.ply" for number in range(6)])

    def test_a_thinned_recording_gives_what_it_has(self):
        record = {"tensors": ["cloths.strip.position"], "every": 2}
        out = sample.run({"scene": FLAT, "runs": [{}], "record": record}, "safetensors,npz,pc2,vtk,usd") / "0"
        run = dict(np.load(out / "npz/run.npz"))
        self.assertEqual(set(run), {"frame", "time", "cloths.strip.position"})
        assert_array_equal(run["frame"], [0, 2, 4, 5])
        self.assertEqual(names(out / "safetensors"), [f"frame_{number:05}.safetensors" for number in run["frame"]])
        cache = out / "pc2/strip.pc2"
        self.assertEqual(np.fromfile(cache, "<f4", 1, offset=24), 2)
        assert_array_equal(np.fromfile(cache, "<f4", offset=32), run["cloths.strip.position"][:3].ravel())
        done = sample.drench("export", out / "recording.drench", "--format", "ply", "--out", out / "ply")
        self.assertIn("leaves out what was not recorded, such as liquid.position", done.stderr)
        self.assertEqual(len(meshio.read(out / "ply/cloth_strip_00005.ply").cells_dict["triangle"]), 8)

    def test_a_recording_with_too_little_is_refused_by_name(self):
        for tensors, cause in ((["liquid.velocity"], "needs liquid.position"), ([], "only stats")):
            job, out = sample.save({"scene": FLAT, "runs": [{}], "record": {"tensors": tensors}}), sample.scratch()
            sample.drench("run", job, "--out", out)
            done = sample.drench(
                "export", out / "0/recording.drench", "--format", "usd", "--out", out / "usd", status=2
            )
            self.assertIn(cause, done.stderr)
            out = sample.scratch()
            done = sample.drench("run", job, "--index", 0, "--out", out, "--export", "pc2", status=2)
            self.assertIn("needs cloths.strip.position", done.stderr)
            self.assertEqual(list(out.rglob("*.drench")), [])
