"""Writes scenes, runs them with the command line, and reads what it leaves (docs/formats.md)."""

import csv
import json
import os
import sqlite3
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Json = dict[str, Any]

GRAVITY = 9.81  # m/s²; this and the next three are a scene's defaults
DENSITY = 1000.0  # kg/m³
VISCOSITY = 0.001  # Pa s
TENSION = 0.072  # N/m

PROGRAM = Path(os.environ.get("DRENCH", "build/drench"))
SCRATCH = PROGRAM.parent / "validation"


def scene(size: Sequence[float], cell: float, duration: float, fps: float, sides: Sequence[str] = ()) -> Json:
    """An empty box, with `sides` open."""
    return {"domain": {"size": size, "cell": cell, "open": sides}, "time": {"duration": duration, "fps": fps}}


def box(low: Sequence[float], high: Sequence[float]) -> Json:
    return {"shape": {"type": "box", "min": low, "max": high}}


def sphere(center: Sequence[float], radius: float) -> Json:
    return {"shape": {"type": "sphere", "center": center, "radius": radius}}


def cylinder(start: Sequence[float], end: Sequence[float], radius: float) -> Json:
    return {"shape": {"type": "cylinder", "from": start, "to": end, "radius": radius}}


def along_x(times: Array, offsets: Array, dimensions: int) -> Json:
    """A motion that has these offsets at these times."""
    rest = [0] * (dimensions - 1)
    return {"motion": [{"time": t, "offset": [x, *rest]} for t, x in zip(times, offsets, strict=True) if t > 0]}


@dataclass(frozen=True)
class Run:
    stats: dict[str, Array]  # by column of stats.csv
    tensors: dict[str, list[Array]]  # by name, then by frame
    scene: Json  # resolved

    @property
    def times(self) -> Array:
        return self.stats["time"]

    @property
    def positions(self) -> list[Array]:
        return self.tensors["liquid.position"]

    @property
    def velocities(self) -> list[Array]:
        return self.tensors["liquid.velocity"]

    def late(self, force: str, seconds: float) -> Array:
        """The mean x and y of a force over the last seconds."""
        frames = round(seconds / self.times[1])
        return np.array([self.stats[f"{force}.{axis}"][-frames:].mean() for axis in "xy"])


def read_vectors(path: Path, dimensions: int) -> dict[str, Array]:
    """The positions, velocities and wetness in a safetensors frame, each with a row for every item."""
    data = path.read_bytes()
    start = 8 + int.from_bytes(data[:8], "little")
    vectors = {}
    for name, entry in json.loads(data[8:start]).items():
        if name.endswith((".position", ".velocity", ".wetness")):
            low, high = entry["data_offsets"]
            rows = np.frombuffer(data[start + low : start + high], "<f4").reshape([*entry["shape"], 1][:2])
            vectors[name] = rows[:, :dimensions].astype(np.float64)
    return vectors


def read_stats(path: Path) -> dict[str, Array]:
    with path.open(newline="") as file:
        return {name: np.array(values, np.float64) for name, *values in zip(*csv.reader(file), strict=True)}


def simulate(name: str, definition: Json, *, frames: bool = True) -> Run:
    """Runs a scene, and leaves its file in SCRATCH. Without `frames`, only the stats are read.

    The theories assume no surface tension, so the liquid has none unless the scene gives it one.
    """
    definition = definition | {"liquid": {"surface_tension": 0} | definition.get("liquid", {})}
    SCRATCH.mkdir(exist_ok=True)
    path = SCRATCH / f"{name}.json"
    path.write_text(json.dumps(definition) + "\n")
    with tempfile.TemporaryDirectory(dir=SCRATCH) as folder:
        command = [str(PROGRAM.absolute()), "run", str(path), "--out", folder, "--threads", "1"]
        export = ["--export", "safetensors"] if frames else []
        done = subprocess.run(command + export, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise RuntimeError(f"{path} ended with status {done.returncode}:\n{done.stderr}")
        tensors: dict[str, list[Array]] = {}
        for file in sorted(Path(folder).glob("safetensors/*.safetensors")):
            for tensor, rows in read_vectors(file, len(definition["domain"]["size"])).items():
                tensors.setdefault(tensor, []).append(rows)
        with closing(sqlite3.connect(Path(folder) / "recording.drench")) as recording:
            (resolved,) = recording.execute("SELECT scene FROM run").fetchone()
        return Run(read_stats(Path(folder) / "stats.csv"), tensors, json.loads(resolved))
