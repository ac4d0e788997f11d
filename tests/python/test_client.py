"""clients/python and its examples, against the real daemon."""

import filecmp
import hashlib
import http.server
import importlib.util
import json
import os
import pickle
import re
import resource
import shutil
import socket
import sqlite3
import subprocess
import sys
import threading
import unittest
from contextlib import closing
from unittest import mock

import drench
import numpy as np
import sample
from numpy.testing import assert_allclose, assert_array_equal

_, URL = sample.start_daemon("--max-particles", "600")
client = drench.Client(URL, token=sample.TOKEN)

BALL = {"type": "sphere", "center": [0.5, 0.7], "radius": 0.1}
ENDLESS = {"domain": {"size": [1, 1], "cell": 1 / 16}, "time": {"fps": 50}, "fills": {"ball": {"shape": BALL}}}
SHORT = ENDLESS | {"time": {"fps": 50, "duration": 0.2}}


def example(name, *words):
    command = [sys.executable, sample.ROOT / f"clients/python/examples/{name}.py", *words]
    return subprocess.check_output(
        command, env={**os.environ, "DRENCH_SERVER": URL, "DRENCH_TOKEN": sample.TOKEN}, text=True
    )


class Sessions(unittest.TestCase):
    def test_a_file_with_a_mesh_gives_the_frames_and_exports_of_a_local_run(self):
        session = client.create(sample.save(sample.SCENE), pace="fast")
        frames = list(session.stream(0, delivery="all"))
        self.assertEqual(frames, list(drench.Recording(sample.exported())))
        self.assertEqual(session.stats(), [frame.stats for frame in frames])
        for name, tensor in sample.tensors(3).items():
            assert_array_equal(frames[3][name], tensor, strict=True)
        for kind in ("safetensors", "npz", "vtk", "usd", "ply", "obj", "pc2"):
            local, fetched = sample.exported() / kind, session.export(kind, sample.scratch() / "new" / kind)
            names = sorted(os.listdir(local))
            self.assertEqual(sorted(os.listdir(fetched)), [f".drench-exported-{kind}", *names])
            self.assertEqual(filecmp.cmpfiles(local, fetched, names, shallow=False)[0], names)
        self.assertEqual(list(drench.Recording(session.export("drench", sample.scratch() / "a.drench"))), frames)

    def test_an_export_takes_the_place_of_a_longer_one_and_of_nothing_else(self):
        one_cloth = {"my-patch": sample.SCENE["cloths"]["my-patch"]}  # type: ignore[index]
        scene = sample.SCENE | {"time": {"duration": 0.05, "fps": 20}, "cloths": one_cloth, "seed": 5}
        session = client.create(sample.save(scene), pace="fast")
        session.wait()
        longer = client.create(sample.save(sample.SCENE), pace="fast")
        longer.wait()
        mine = ["notes.txt", "frame_00009.safetensors", "mine.pc2", "mine.obj"]
        mine += [f"liquid_00009.{extension}" for extension in ("vtp", "ply", "obj")]
        for kind in ("safetensors", "vtk", "ply", "obj", "pc2"):
            folders = [longer.export(kind, sample.scratch())]
            if kind not in ("vtk", "pc2"):  # whose files of the whole run are set aside, unless they are listed
                folders.append(shutil.copytree(sample.exported() / kind, sample.scratch() / kind))
            for folder in folders:
                for name in mine:
                    (folder / name).write_text("mine")
                session.export(kind, folder)
                fresh = session.export(kind, sample.scratch())
                names = sorted(os.listdir(fresh))
                self.assertEqual(sorted(os.listdir(folder)), sorted(names + mine))
                self.assertEqual(filecmp.cmpfiles(fresh, folder, names, shallow=False)[0], names)

    def test_an_export_changes_nothing_if_a_file_of_the_users_is_in_the_way(self):
        session = client.create(sample.save(sample.SCENE), pace="fast")
        session.wait()
        folder = sample.scratch()
        (folder / "my-patch.obj").write_text(sample.PATCH)
        self.assertRaisesRegex(drench.Error, "my-patch.obj is in the way", session.export, "pc2", folder)
        self.assertRaisesRegex(drench.Error, "not a recording", session.export, "drench", folder / "my-patch.obj")
        self.assertEqual({path.name: path.read_text() for path in folder.iterdir()}, {"my-patch.obj": sample.PATCH})
        session.export("drench", session.export("drench", folder / "a.drench"))
        for kind, name in (("usd", "run.usda"), ("obj", "liquid_00001.obj")):
            with (session.export(kind, folder) / name).open("a") as file:
                file.write("# mine\n")
            before = {path: path.read_bytes() for path in folder.iterdir()}
            self.assertRaisesRegex(drench.Error, f"{name} has been changed", session.export, kind, folder)
            self.assertEqual({path: path.read_bytes() for path in folder.iterdir()}, before)

    def test_a_copy_of_a_frame_outlasts_the_next_export(self):
        session = client.create(sample.save(sample.SCENE), pace="fast")
        session.wait()
        for kind, extension in (("obj", "obj"), ("ply", "ply"), ("vtk", "vtp")):
            folder = shutil.copytree(sample.exported() / kind, sample.scratch() / kind)
            for number in (2, 0):  # before the folder has a list, and after
                frame = folder / f"cloth_my-patch_0000{number}.{extension}"
                copy = shutil.copy(frame, folder / f"cloth_my-patch_keep_0000{number}.{extension}")
                session.export(kind, folder)
                self.assertTrue(filecmp.cmp(frame, copy, shallow=False))

    def test_a_whole_run_that_another_program_exported_is_set_aside(self):
        session = client.create(SHORT, pace="fast")
        session.wait()
        for kind, extension in (("usd", "usda"), ("npz", "npz"), ("vtk", "pvd")):
            folder = shutil.copytree(sample.exported() / kind, sample.scratch() / kind)
            self.assertWarnsRegex(UserWarning, f"kept as run.old.{extension}", session.export, kind, folder)
            old = sample.exported() / kind / f"run.{extension}"
            self.assertTrue(filecmp.cmp(folder / f"run.old.{extension}", old, shallow=False))
            recording = sample.exported() / "recording.drench"
            sample.drench("export", recording, "--format", kind, "--out", folder, "--replace")
            self.assertWarnsRegex(UserWarning, f"kept as run.old.old.{extension}", session.export, kind, folder)

    def test_an_export_that_does_not_fit_leaves_the_old_one_whole(self):
        session = client.create(SHORT, pace="fast")
        session.wait()
        folder = shutil.copytree(sample.exported() / "npz", sample.scratch() / "npz")
        room = (session.export("npz", sample.scratch()) / "run.npz").stat().st_size - 1  # enough for the zip
        before = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, before[1]))
        try:
            self.assertRaisesRegex(OSError, "File too large", session.export, "npz", folder)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)
        self.assertEqual(os.listdir(folder), ["run.npz"])
        self.assertTrue(filecmp.cmp(folder / "run.npz", sample.exported() / "npz/run.npz", shallow=False))

    def test_stepping_editing_and_forking(self):
        session = client.create(SHORT, paused=True)
        falling = session.step(frames=2)
        self.assertEqual((falling.number, falling.time), (2, 0.04))
        assert_allclose(falling["liquid.velocity"][:, 1], -9.81 * 0.04, rtol=0.01)
        session.edit({"gravity": np.zeros(2)})
        assert_allclose(session.step()["liquid.velocity"][:, 1], -9.81 * 0.04, rtol=0.01)
        self.assertEqual(session.scene()["gravity"], [0, 0])
        self.assertEqual(session.scene("written"), SHORT | {"gravity": [0, 0]})
        twin = session.fork(1)
        self.assertEqual(twin.step(), falling)
        self.assertNotEqual(twin.step(), session.frame())
        twin.resume()
        twin.wait()
        self.assertEqual(client.session(twin.id).info()["state"], "finished")

    def test_liquid_that_an_edit_brings_is_exported(self):
        session = client.create({**SHORT, "fills": {}}, paused=True)
        session.step({"sources": {"tap": {"shape": BALL, "rate": 0.5}}}, frames=2)
        out = session.export("obj", sample.scratch())
        self.assertEqual(["\nf " in path.read_text() for path in sorted(out.glob("*.obj"))], [False, True, True])

    def test_a_stream_may_be_left_and_a_wait_may_time_out(self):
        session = client.create(ENDLESS)
        stream = session.stream()
        self.assertLess(next(stream).number, next(stream).number)
        self.assertRaises(TimeoutError, session.wait, 0.01)
        session.pause()
        session.wait()
        session.delete()
        self.assertLess(len(list(stream)), 1000)

    def test_a_job_keeps_its_order(self):
        job = client.submit({"scene": SHORT, "sweep": {"fills.ball.shape.radius": np.array([0.1, 0.2])}})
        client.job(job.id).wait()
        self.assertEqual(job.info()["counts"]["finished"], 2)
        volumes = [session.frame().stats["liquid"]["free"] for session in job.sessions]
        assert_allclose(volumes, [np.pi * 0.01, np.pi * 0.04], rtol=0.1)
        job.delete()

    def test_a_job_reads_its_files_key_and_records_the_scene_of_a_local_run(self):
        folder = sample.scratch()
        mesh = sample.PATCH + "# the other one\n"
        (folder / "a.obj").write_text(sample.PATCH.replace("0.2", "0.3"))
        (folder / "b.obj").write_text(mesh)
        shape = {"type": "mesh", "file": "a.obj", "offset": [0.1, 0.2, 0.1]}
        scene = {"domain": sample.SCENE["domain"], "time": {"duration": 0.03}, "cloths": {"c": {"shape": shape}}}
        job: dict = {"scene": scene, "runs": [{}], "files": {"a.obj": "b.obj"}}
        (folder / "job.json").write_text(json.dumps(job))
        sample.drench("run", folder / "job.json", "--out", folder / "out")
        local = drench.Recording(folder / "out/0")
        asked = []
        for document in (folder / "job.json", {**job, "files": {"a.obj": folder / "b.obj"}}):
            with mock.patch.object(client._link, "_send", wraps=client._link._send) as ask:
                session = client.submit(document).sessions[0]
            asked.append([call.args[:2] for call in ask.call_args_list[:-1]])
            session.wait()
            self.assertEqual((session.scene(), session.frame()), (local.scene, local[-1]))
        asset = f"v1/assets/{hashlib.sha1(mesh.encode()).hexdigest()}"
        self.assertEqual(asked, [[("HEAD", asset), ("PUT", asset)], [("HEAD", asset)]])
        command = [sample.DRENCH, "submit", folder / "job.json", "--server", URL, "--token", sample.TOKEN]
        self.assertNotIn(b"uploading", subprocess.check_output(command, stderr=subprocess.STDOUT))

    def test_only_the_metadata_at_the_top_names_no_mesh(self):
        shape = {"type": "mesh", "file": "patch.obj", "offset": [0.1, 0.2, 0.1]}
        scene = {"domain": sample.SCENE["domain"], "time": {"duration": 0.03}, "cloths": {"metadata": {"shape": shape}}}
        session = client.create(sample.save(scene | {"metadata": {"file": "notes.txt"}}), paused=True)
        self.assertIn("cloths.metadata.position", session.frame())
        self.assertEqual(session.scene()["metadata"], {"file": "notes.txt"})
        job = client.submit(sample.save({"scene": scene, "sweep": {"metadata.file": ["notes.txt"]}}))
        self.assertEqual(job.sessions[0].scene()["metadata"], {"file": "notes.txt"})
        job.delete()

    def test_no_proxy_is_used_and_a_token_is_trimmed(self):
        with socket.socket() as deaf:
            deaf.bind(("127.0.0.1", 0))
            proxy = f"http://127.0.0.1:{deaf.getsockname()[1]}"
            with mock.patch.dict(os.environ, http_proxy=proxy, no_proxy="other.invalid"):
                session = drench.Client(URL, token=sample.TOKEN + "\n").create(SHORT, paused=True)
                self.assertEqual(next(session.stream()).number, 0)


class Uploads(unittest.TestCase):
    TRIANGLE = np.array([[0.1, 0.2, 0.1], [0.3, 0.2, 0.1], [0.1, 0.2, 0.3]], "<f4")
    POINTS = tuple(" ".join(map(str, point)) for point in TRIANGLE)
    OBJ = "v {}\nv {}\nv {}\nf 1 2 3\n".format(*POINTS)
    STL = "solid a\nfacet normal 0 1 0\nouter loop\nvertex {}\nvertex {}\nvertex {}\nendloop\nendfacet\nendsolid\n"
    FACET = bytes(12) + TRIANGLE.tobytes() + bytes(2)
    PLY = (
        "ply\nformat {} 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
        "element face 1\nproperty list uchar uchar vertex_indices\nend_header\n"
    )

    def scene_with(self, content):
        shape = {"type": "mesh", "file": "../thing"}
        scene = {"domain": sample.SCENE["domain"], "time": {"duration": 0.03}, "obstacles": {"o": {"shape": shape}}}
        folder = sample.scratch()
        (folder / "thing").write_bytes(content.encode() if isinstance(content, str) else content)
        (folder / "in").mkdir()
        (folder / "in/scene.json").write_text(json.dumps(scene))
        (folder / "in/job.json").write_text(json.dumps({"scene": scene, "runs": [{}]}))
        return folder / "in/scene.json"

    def test_meshes_go_up_as_people_save_them(self):
        for content in (
            "\ufeff" + self.OBJ.replace("\n", "\r\n"),
            "# é\rmtllib a b.mtl\r" + self.OBJ.replace("\n", "\r").replace(".", ",").replace(" ", "\t") + "\x1a",
            self.OBJ.upper().replace("F 1 2 3", "f -3/1 \\\n -2/1 -1/1 # last"),
            self.STL.format(*self.POINTS).replace("\n", "\n\n  "),
            self.STL.format(*self.POINTS).replace("solid a", "solid\xa0a").upper(),
            self.OBJ.replace(" ", "\u202f"),
            b"solid".ljust(80) + b"\1\0\0\0" + self.FACET,
            bytes(84) + self.FACET,
            self.PLY.format("ascii") + "\n".join([*self.POINTS, "3 0 1 2"]),
            self.PLY.format("binary_little_endian").encode() + self.TRIANGLE.tobytes() + b"\3\0\1\2",
        ):
            with self.subTest(content):
                client.create(self.scene_with(content), paused=True).delete()

    def test_no_client_sends_anything_else(self):
        key = "-----BEGIN PRIVATE KEY-----\nbm90IGEga2V5\n-----END PRIVATE KEY-----\n"
        before = client._link.ask("GET", "v1/assets")
        for content in (
            "",
            key,
            key + self.OBJ,
            "password hunter\nv 1 2 3\n",
            "v 1 2 3\nf 1 2 3\n",
            "solid advice\nkeep it secret\n",
            "ply\nwood, end_header\n",
            bytes(134),
            bytes(84) + b"\x7f" * 50,
            b"secret".ljust(80) + b"\2\0\0\0" + self.FACET,
        ):
            with self.subTest(content):
                scene = self.scene_with(content)
                shape = {"type": "mesh", "file": scene.parent / "../thing"}
                self.assertRaisesRegex(drench.Error, "thing was not sent", client.create, scene)
                self.assertRaisesRegex(drench.Error, "not sent", client.create, {"obstacles": {"o": {"shape": shape}}})
                self.assertRaisesRegex(drench.Error, "not sent", client.submit, scene.with_name("job.json"))
                for path in (scene, scene.with_name("job.json")):
                    sample.drench("submit", path, "--server", URL, "--token", sample.TOKEN, status=2)
        os.mkfifo(pipe := sample.scratch() / "pipe")
        self.assertRaisesRegex(drench.Error, "not sent", client.create, {"file": pipe})
        self.assertEqual(client._link.ask("GET", "v1/assets"), before)

    def test_an_asset_is_never_replaced(self):
        mesh, other = self.OBJ + "# mine\n", (self.OBJ + "# theirs\n").encode()
        asset = f"v1/assets/{hashlib.sha1(mesh.encode()).hexdigest()}"
        client._link.ask("PUT", asset, other)
        with mock.patch.object(client._link, "has", return_value=False):  # as if theirs had come just afterwards
            client.create(self.scene_with(mesh), paused=True).delete()
        self.assertEqual(client._link.ask("GET", asset), other)


class Errors(unittest.TestCase):
    def refusal(self, status, words, action, *arguments):
        with self.assertRaisesRegex(drench.Error, words) as caught:
            action(*arguments)
        self.assertEqual(caught.exception.status, status)
        return caught.exception

    def test_they_carry_the_daemons_words(self):
        error = self.refusal(422, "/gravty: .*gravity", client.create, {**SHORT, "gravty": [0, 0]})
        self.assertEqual(pickle.loads(pickle.dumps(error)).errors[0]["pointer"], "/gravty")
        path = sample.scratch() / "broken.json"
        path.write_text('{\n"domain": }')
        self.refusal(400, "line 2", client.create, path)
        self.refusal(401, "token", drench.Client(URL, token="wrong").example, "tarp")
        self.refusal(404, "no session", client.session, "none")

    def test_a_malformed_token_is_not_shown(self):
        error = self.refusal(None, "the token must", lambda: drench.Client(URL, token="secret\nword"))
        self.assertNotIn("secret", str(error))

    def test_submit_waits_long_only_for_the_type_of_a_daemon_that_is_stopping(self):
        problems: list[dict] = []

        class Daemon(http.server.BaseHTTPRequestHandler):
            def do_HEAD(self, status=200):
                self.send_response_only(status)
                self.end_headers()

            def do_POST(self):
                self.rfile.read(int(self.headers["Content-Length"]))
                self.do_HEAD(503 if problems else 422)
                self.wfile.write(json.dumps(problems.pop() if problems else {}).encode())

        with http.server.HTTPServer(("127.0.0.1", 0), Daemon) as server:
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            command = [sample.DRENCH, "submit", sample.save(SHORT), "--server", f"127.0.0.1:{server.server_port}"]
            for problem in ({"type": "urn:drench:stopping", "detail": "bye"}, {"detail": "stopping.obj is too much"}):
                problems.append(problem)
                said = subprocess.run(command, capture_output=True, text=True, check=False).stderr
                self.assertEqual("trying again for up to 600 s" in said, "type" in problem)
            server.shutdown()

    def test_an_unrecorded_session_says_so(self):
        session = client.create(ENDLESS, paused=True)
        self.refusal(409, "needs a recorded", list, session.stream(delivery="all"))
        folder = sample.scratch()
        self.refusal(409, "not recorded", session.export, "npz", folder)
        self.assertEqual(os.listdir(folder), [])

    def test_a_failed_run_gives_its_cause(self):
        flood = {"tap": {"shape": BALL, "rate": 1}}
        session = client.create({**ENDLESS, "sources": flood}, pace="fast")
        self.refusal(None, "the run failed: .*particles", session.wait)
        self.refusal(None, "the run failed: .*particles", list, session.stream())

    def test_a_daemon_that_stops(self):
        process, url = sample.start_daemon()
        session = drench.Client(url, token=sample.TOKEN).create(ENDLESS, paused=True)
        stream = session.stream()
        next(stream)
        process.terminate()
        self.refusal(None, "closed the stream", next, stream)
        process.wait()
        self.refusal(None, f"daemon at {url}", session.info)

    def test_an_edits_warnings_are_pythons(self):
        session = client.create(SHORT, paused=True)
        away = {"shape": {"type": "sphere", "center": [5, 5], "radius": 0.1}}
        with self.assertWarnsRegex(UserWarning, "^/sinks/edited.* outside"):
            session.edit({"sinks": {"edited": away}})
        with self.assertWarnsRegex(UserWarning, "^/sinks/stepped.* outside") as caught:
            session.step({"sinks": {"stepped": away}})
        self.assertEqual(caught.filename, __file__)

    def test_a_scenes_warnings_are_pythons(self):
        with self.assertWarnsRegex(UserWarning, "/obstacles/post"):
            client.create({**SHORT, "obstacles": {"post": {"shape": {**BALL, "center": [5, 5]}}}}, paused=True)


class Recordings(unittest.TestCase):
    def test_one_of_each_version_opens(self):
        for path in (sample.ROOT / "tests/fixtures").glob("*.drench"):
            recording = drench.Recording(path)
            self.assertEqual(recording[-1].stats, recording.stats()[-1])
            self.assertRegex(recording.releases()[0], r"^0\.\d")
            self.assertIn("domain", recording.scene)
            self.assertRaises(IndexError, recording.__getitem__, len(recording))

    def changed(self, source, *statements):
        path = shutil.copy(source, sample.scratch())
        with closing(sqlite3.connect(path)) as file, file:
            for statement in statements:
                file.execute(statement)
        return drench.Recording(path)

    def test_a_changed_row_of_stats_is_never_believed(self):
        flip = """UPDATE stats SET json = replace(json, '"frame":1', '"frame":3') WHERE frame = 1"""
        for path in (sample.exported() / "recording.drench", sample.ROOT / "tests/fixtures/recording_v2.drench"):
            true = [frame.stats for frame in drench.Recording(path)]
            for change in (
                flip,
                "UPDATE stats SET json = CAST(x'ff' AS TEXT) WHERE frame = 1",
                "DELETE FROM stats WHERE frame = 1",
                "UPDATE frames SET data = x'00' WHERE frame = 1",
            ):
                self.assertEqual(self.changed(path, change).stats(), true)
        both = self.changed(sample.exported() / "recording.drench", flip, "UPDATE frames SET data = x'00'")
        self.assertRaisesRegex(drench.Error, "frame 1 .* damaged", both.stats)

    def test_a_changed_scene_keeps_no_frame_back(self):
        change = "UPDATE run SET scene = replace(scene, '0.04', '0.05')"
        recording = self.changed(sample.exported() / "recording.drench", change)
        self.assertRaisesRegex(drench.Error, "the scene .* damaged", getattr, recording, "scene")
        self.assertEqual(len(list(recording)), sample.FRAMES)

    def test_a_reader_that_lingers_holds_no_writer_up(self):
        out = sample.scratch()
        scene = sample.save(ENDLESS | {"time": {"fps": 1000, "duration": 0.05}})
        sample.drench("run", scene, "--out", out)
        recording = drench.Recording(out)
        frames = iter(recording)
        next(frames)
        with closing(sqlite3.connect(out / "recording.drench", timeout=0)) as file:
            file.execute("BEGIN EXCLUSIVE")
        sample.drench("run", scene, "--out", out, "--set", "time.duration=0.15")
        self.assertEqual([stats["frame"] for stats in recording.stats()], list(range(151)))

    def test_it_tells_which_release_made_which_frames(self):
        change = "INSERT INTO releases VALUES (3, '9.0.0')"
        release = sample.drench("--version").stdout.split()[1]
        recording = self.changed(sample.exported() / "recording.drench", change)
        self.assertEqual(recording.releases(), {0: release, 3: "9.0.0"})

    def test_what_is_wrong_is_named(self):
        self.assertRaises(FileNotFoundError, drench.Recording, sample.scratch())
        self.assertRaisesRegex(drench.Error, "Drench recording", drench.Recording, sample.save(SHORT))
        self.assertRaisesRegex(drench.Error, "not a Drench frame", drench.Frame, b"junk")
        rolling = (sample.exported() / "recording.drench", "UPDATE course SET rolling = 1")
        self.assertRaisesRegex(drench.Error, "only the latest state", self.changed, *rolling)
        out = sample.scratch() / "100% odd? #1"
        sample.drench("run", sample.save(SHORT), "--out", out)
        with closing(sqlite3.connect(out / "recording.drench")) as file, file:
            file.execute("UPDATE frames SET data = substr(data, 1, 99) WHERE frame = 1")
        self.assertRaisesRegex(drench.Error, "frame 1 .* damaged", list, drench.Recording(out))
        self.assertRaisesRegex(KeyError, "it has .*liquid.id", drench.Recording(out)[np.int64(2)].__getitem__, "id")


class Examples(unittest.TestCase):
    def test_dataset(self):
        out = sample.scratch()
        example("dataset", "2", out)
        first, second = (dict(np.load(out / f"{index}/run.npz")) for index in range(2))
        self.assertEqual(first["cloths.strip.position"].shape, (7, 48, 3))
        self.assertFalse(np.array_equal(first["liquid.position"][0], second["liquid.position"][0]))

    def test_gripper(self):
        felt, weight, height, dropped = map(float, re.findall(r"\d\.\d+", example("gripper")))
        assert_allclose(felt, weight, rtol=0.05)
        assert_allclose(height, 0.2 * np.sqrt(2), rtol=0.25)  # the cloth hangs by its diagonal
        self.assertLess(dropped, height / 2)

    @unittest.skipUnless(importlib.util.find_spec("matplotlib"), "make test-readers installs matplotlib")
    def test_pin_force(self):
        picture = sample.scratch() / "force.png"
        self.assertIn("liquid: rim: at most", example("pin_force", sample.exported(), picture))
        self.assertEqual(picture.read_bytes()[1:4], b"PNG")
