"""Times the benchmark scenes, and prints Markdown tables. docs/performance.md explains them."""

import argparse
import json
import os
import platform
import random
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]

PROGRAM = Path(os.environ.get("DRENCH", "build/drench"))
HERE = Path(__file__).parent
SCENES = ("dam_break", "drape", "pour")
SMALL_SHARE = 0.005  # of a run's time: a stage with less in every scene is left out


@dataclass(frozen=True)
class Timer:
    """Each figure is the best of some tries, timed from outside, so it includes reading the scene."""

    tries: int

    def once(self, command: str, scene: str | Path, flags: Sequence[str]) -> Json:
        path = scene if isinstance(scene, Path) else HERE / "scenes" / f"{scene}.json"
        with tempfile.TemporaryDirectory(dir=PROGRAM.parent) as folder:
            words = [str(PROGRAM), command, str(path), *flags]
            began = time.monotonic()
            done = subprocess.run(
                words + ["--out", folder] * (command == "run"), capture_output=True, text=True, check=False
            )
            seconds = time.monotonic() - began
        if done.returncode != 0:
            raise SystemExit(done.stderr)
        return {**(json.loads(done.stdout) if command == "bench" else {}), "seconds": seconds}

    def best(self, scene: str | Path, *flags: str, command: str = "bench") -> Json:
        return min((self.once(command, scene, flags) for _ in range(self.tries)), key=lambda run: run["seconds"])


def table(heads: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    for cells in (heads, ["---"] * len(heads), *rows):
        print("| " + " | ".join(cells) + " |")
    print(flush=True)


def settings(*each: str) -> list[str]:
    return [word for setting in each for word in ("--set", setting)]


def describe(run: Json, alone: Json, baseline: Json) -> dict[str, str]:
    wet = run["particle_steps"] > 0
    return {
        "seconds": f"{run['seconds']:.2f}",
        "times real time": f"{run['simulated_seconds'] / run['seconds']:.2f}",
        "steps": f"{run['steps']}",
        "million particle-steps a second": f"{run['particle_steps'] / run['seconds'] / 1e6:.1f}" if wet else "",
        "pressure iterations a step": f"{run['pressure_iterations'] / run['steps']:.1f}" if wet else "",
        "cloth substeps": f"{run['cloth_substeps']:,}" if run["cloth_substeps"] else "",
        "peak memory, MB": f"{run['peak_memory_bytes'] / 1e6:.0f}",
        f"gain from {run['threads']} threads": f"{alone['seconds'] / run['seconds']:.2f}×",
        f"gain from the {run['kernels']} kernels": f"{baseline['seconds'] / run['seconds']:.2f}×",
    }


def print_scenes(timer: Timer, runs: dict[str, Json]) -> None:
    columns = [
        describe(run, timer.best(scene, "--threads", "1"), timer.best(scene, "--baseline"))
        for scene, run in runs.items()
    ]
    table(["", *runs], [[name, *(column[name] for column in columns)] for name in columns[0]])


def print_stages(runs: dict[str, Json]) -> None:
    rows = []
    for stage in runs[SCENES[0]]["phases"]:
        shares = [run["phases"][stage] / run["wall_seconds"] for run in runs.values()]
        if max(shares) >= SMALL_SHARE:
            rows.append([f"`{stage}`", *(f"{100 * share:.0f} %" if share >= SMALL_SHARE else "" for share in shares)])
    table(["stage", *runs], rows)


def pool_with_spheres(count: int) -> Json:
    """A pool of 160,000 particles, through which spheres a cell wide drift."""
    draw = random.Random(1).uniform
    spheres = {
        f"s{i}": {
            "shape": {"type": "sphere", "center": [draw(0.1, 1.9), draw(0.07, 0.3), draw(0.1, 1.9)], "radius": 0.02},
            "motion": [{"time": 1, "offset": [draw(-0.1, 0.1), 0, draw(-0.1, 0.1)]}],
        }
        for i in range(count)
    }
    water = {"shape": {"type": "box", "min": [0, 0, 0], "max": [2, 0.32, 2]}}
    domain = {"size": [2, 0.6, 2], "cell": 0.04}
    return {"domain": domain, "time": {"duration": 0.3}, "fills": {"water": water}, "obstacles": spheres}


def seconds_with_spheres(timer: Timer, count: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        scene = Path(folder) / "spheres.json"
        scene.write_text(json.dumps(pool_with_spheres(count)))
        return float(timer.best(scene, "--threads", "1")["seconds"])


def print_scaling(timer: Timer) -> None:
    usual = timer.best("dam_break", *settings("time.duration=0.3"))
    large = Timer(1).best("dam_break", *settings("time.duration=0.3", f"domain.cell={1 / 136}"))
    each = [run["seconds"] / run["particle_steps"] for run in (usual, large)]
    boxes = [timer.best("pour", *settings("time.duration=3", f"domain.size={[side] * 3}")) for side in (1, 3)]
    second = settings("time.duration=1")
    recording = timer.best("dam_break", *second, command="run")["seconds"] / timer.best("dam_break", *second)["seconds"]
    crowding = seconds_with_spheres(timer, 1000) / seconds_with_spheres(timer, 100)
    rows = [
        [f"cost of a particle's step with {large['particles']:,} particles", f"{each[1] / each[0]:.2f}×"],
        ["peak memory for each of those", f"{large['peak_memory_bytes'] / large['particles']:.0f} B"],
        ["cost of the pour in a box of 27 times the volume", f"{boxes[1]['seconds'] / boxes[0]['seconds']:.2f}×"],
        ["cost of the dam break with every frame recorded", f"{recording:.2f}×"],
        ["cost of a pool with 1,000 moving spheres, against 100", f"{crowding:.1f}×"],
    ]
    table(["scaling", ""], rows)


def print_stiffness(timer: Timer) -> None:
    """On one thread. A sheet that is not square is made as a mesh."""
    kinds: dict[str, list[str]] = {"sheet": [], "mesh": ["cloths.roof.shape.v=[0.1,0,2]"]}
    jobs = [
        (f"`awning` as a {kind}, {stretch:,.0f} N/m", "awning", [f"cloths.roof.material.stretch={stretch}", *more])
        for kind, more in kinds.items()
        for stretch in (1.2e4, 1.2e6, 1e7)
    ]
    fine = ['cloths.sheet.material="cotton"', "cloths.sheet.shape.resolution=[141,141]"]
    rows = []
    for name, scene, changes in [*jobs, ("`drape` in cotton, 141×141", "drape", fine)]:
        run = timer.best(scene, "--threads", "1", *settings(*changes))
        simulated = run["simulated_seconds"]
        rows.append([name, f"{run['cloth_substeps'] / simulated:,.0f}", f"{run['seconds'] / simulated:.2g}"])
    table(["cloth", "substeps a simulated second", "seconds for it"], rows)


def blender(script: str, *flags: str) -> tuple[str, float]:
    """The solver's name, and the seconds spent in it alone: by the clock or of CPU time, whichever is less."""
    words = ["blender", "-b", "--factory-startup", "--python-exit-code", "1", "-P", str(HERE / "peers" / script)]
    printed = subprocess.run([*words, "--", *flags], stdout=subprocess.PIPE, text=True, check=True).stdout
    result = json.loads(next(line for line in printed.splitlines() if line.startswith('{"peer"')))
    return result["peer"], min(result["wall_s"], result["cpu_s"])


def print_peers(runs: dict[str, Json]) -> None:
    jobs = [  # with the seconds that Blender simulates
        ("dam_break", 0.5, ["blender_dam_break.py", "--resolution", "64", "--frames", "15"]),
        ("drape", 2.0, ["blender_cloth_drape.py", "--side", "64", "--frames", "60"]),
        ("pour", 2.0, ["blender_cloth_drape.py", "--side", "36", "--frames", "60"]),
    ]
    rows = []
    for scene, simulated, words in jobs:
        peer, seconds = blender(*words)
        theirs, ours = seconds / simulated, runs[scene]["seconds"] / runs[scene]["simulated_seconds"]
        rows.append([scene, peer, f"{theirs:.1f}", f"{ours:.2f}", f"{theirs / ours:.1f}×"])
    table(["scene", "peer", "its seconds for a simulated second", "ours", "ours is faster by"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", action="store_true", help="time Blender on the same jobs")
    parser.add_argument("--tries", type=int, default=2)
    arguments = parser.parse_args()
    timer = Timer(arguments.tries)
    runs = {scene: timer.best(scene) for scene in SCENES}
    print(f"Drench {runs[SCENES[0]]['release']} on {platform.machine()}, best of {timer.tries}\n")
    print_scenes(timer, runs)
    print_stages(runs)
    print_scaling(timer)
    print_stiffness(timer)
    if arguments.peers:
        print_peers(runs)


if __name__ == "__main__":
    main()
