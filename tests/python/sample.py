"""The real program, its daemon on a free loopback port, and a scene that has a little of everything."""

import atexit
import csv
import json
import os
import re
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
DRENCH = os.environ.get("DRENCH", str(ROOT / "build/drench"))
TOKEN = "a-token-for-the-tests"
SCRATCH = tempfile.mkdtemp()
atexit.register(shutil.rmtree, SCRATCH)

# Two quads whose vertices are in no useful order, with a seam in the UVs between them.
PATCH_POINTS: list[list[float]] = [[0.1, 0, 0.1], [0, 0, 0], [0.2, 0, 0], [0, 0, 0.1], [0.2, 0, 0.1], [0.1, 0, 0]]
PATCH_UVS: list[list[float]] = [[0, 0], [0, 1], [0.25, 1], [0.25, 0], [0.75, 0], [0.75, 1], [1, 1], [1, 0]]
PATCH = "\n".join(
    [f"v {x} {y} {z}" for x, y, z in PATCH_POINTS]
    + [f"vt {u} {v}" for u, v in PATCH_UVS]
    + ["f 2/1 4/2 1/3 6/4", "f 6/5 1/6 5/7 3/8", ""]
)

FPS, FRAMES = 20, 5
SCENE = {
    "domain": {"size": [0.4, 0.4, 0.4], "cell": 0.04},
    "time": {"duration": (FRAMES - 1) / FPS, "fps": FPS},
    "sources": {"tap": {"shape": {"type": "sphere", "center": [0.2, 0.3, 0.2], "radius": 0.05}, "rate": 0.01}},
    "cloths": {
        "liquid": {
            "shape": {
                "type": "sheet",
                "origin": [0.05, 0.2, 0.05],
                "u": [0.3, 0, 0],
                "v": [0, 0, 0.3],
                "resolution": [7, 6],
            },
            "material": "towel",
            "wetness": 0.3,
            "pins": {"rim": {"at": ["border"]}},
        },
        "my-patch": {
            "shape": {"type": "mesh", "file": "patch.obj", "offset": [0.1, 0.38, 0.02]},
            "pins": {"hem": {"vertices": [1, 2]}},
        },
    },
    "obstacles": {
        "post": {"shape": {"type": "cylinder", "from": [0.35, 0, 0.35], "to": [0.35, 0.1, 0.35], "radius": 0.03}},
        "slider": {
            "shape": {"type": "box", "min": [0.05, 0.02, 0.05], "max": [0.15, 0.08, 0.1]},
            "motion": [{"time": 0.2, "offset": [0.1, 0, 0], "rotation": [0, 90, 0]}],
        },
    },
}
# By the last frame it has turned a quarter about its centre, and moved along x.
SLIDER_BOUNDS = [[0.175, 0.02, 0.025], [0.225, 0.08, 0.125]]


def scratch():
    return Path(tempfile.mkdtemp(dir=SCRATCH))


def save(document):
    folder = scratch()
    (folder / "patch.obj").write_text(PATCH)
    (folder / "scene.json").write_text(json.dumps(document))
    return folder / "scene.json"


def drench(*words, status=0):
    done = subprocess.run([DRENCH, *map(str, words)], capture_output=True, text=True, check=False)
    assert done.returncode == status, done.stderr
    return done


def run(document, formats):
    out = scratch()
    drench("run", save(document), "--out", out, "--export", formats, "--threads", 1)
    return out


@cache
def exported():
    return run(SCENE, "safetensors,npz,vtk,usd,ply,obj,pc2")


def tensors(number):
    """Of the exported run, read with none of the code that is being tested."""
    data = (exported() / f"safetensors/frame_{number:05}.safetensors").read_bytes()
    start = 8 + int.from_bytes(data[:8], "little")
    types = {"F32": "<f4", "I32": "<i4", "I64": "<i8"}
    return {
        name: np.frombuffer(data[start:][slice(*entry["data_offsets"])], types[entry["dtype"]]).reshape(entry["shape"])
        for name, entry in json.loads(data[8:start]).items()
        if name != "__metadata__"
    }


def free_volume(out, number):
    with open(out / "stats.csv") as table:
        return float(list(csv.DictReader(table))[number]["liquid.free"])


def enclosed(points, triangles):
    return np.linalg.det(np.asarray(points, float)[np.asarray(triangles).reshape(-1, 3)]).sum() / 6


def bounds(points):
    return [np.min(points, axis=0), np.max(points, axis=0)]


def check_patch_uvs(corner_points, corner_uvs):
    """From the rest position and the UV of each corner of the patch's triangles."""
    for points, uvs in zip(np.reshape(corner_points, (4, 3, 3)), np.reshape(corner_uvs, (4, 3, 2)), strict=True):
        x, z = points[:, 0] - 0.1, points[:, 2] - 0.02
        np.testing.assert_allclose(uvs, np.stack([2.5 * x + 0.5 * (x.mean() > 0.1), 10 * z], axis=1), atol=1e-5)


def start_daemon(*flags):
    """Gives the process and its address."""
    words = ["serve", "--listen", "127.0.0.1:0", "--data", scratch(), "--token", TOKEN, "--threads", "2"]
    process = subprocess.Popen([DRENCH, *words, *flags], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    atexit.register(process.communicate)
    atexit.register(process.terminate)
    assert process.stdout
    return process, re.findall(r"http://\S+", process.stdout.readline())[0]
