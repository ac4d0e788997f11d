"""Time Blender's Mantaflow liquid solver on a dam break (written for Blender 3.4).

A 0.4 m x 1.0 m x 0.6 m (high) block of water collapses in a closed 1 m tank,
with no surface mesh and no whitewater. The result is printed as one line of JSON:
`wall_s` and `cpu_s` cover the solver step alone, `bake_*` all that a user waits for.
Volume is that of the level set, which lies up to a cell outside the particles.

    blender -b --factory-startup -P blender_dam_break.py -- --resolution 64
"""

import argparse
import ctypes
import json
import resource
import sys
import tempfile
import time
from types import FrameType
from typing import Any

import bpy
import numpy as np

FPS = 30
TANK_M = 1.0
BLOCK_M = (0.4, 1.0, 0.6)
WALL_CELLS = 1  # Mantaflow turns the outermost layer of cells into the walls.

Vec3 = tuple[float, float, float]


def parse_args() -> argparse.Namespace:
    """Read the options that follow `--` on Blender's command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--resolution", type=int, default=64, help="cells per metre")
    parser.add_argument("--frames", type=int, default=60)
    parser.add_argument("--cfl", type=float, default=2.0)
    parser.add_argument("--method", choices=("FLIP", "APIC"), default="FLIP")
    parser.add_argument(
        "--band",
        type=float,
        default=3.0,
        help="depth in cells that holds particles (Blender's default: 3; all: 1000)",
    )
    parser.add_argument(
        "--radius",
        type=float,
        default=1.0,
        help="particle radius in cells, Blender's control for volume gain or loss",
    )
    parser.add_argument("--cache", choices=("NONE", "BLOSC", "ZIP"), default="NONE", help="compression")
    parser.add_argument("--save", help="write each frame's wet cells to this .npy file")
    own = sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else []
    return parser.parse_args(own)


def add_fluid_box(low: Vec3, high: Vec3, role: str) -> bpy.types.Object:
    """Add an axis-aligned box that takes part in the fluid simulation as `role`."""
    centre = [(a + b) / 2 for a, b in zip(low, high, strict=True)]
    half = [(b - a) / 2 for a, b in zip(low, high, strict=True)]
    bpy.ops.mesh.primitive_cube_add(size=2.0, location=centre, scale=half)
    box = bpy.context.object
    box.modifiers.new("Fluid", "FLUID").fluid_type = role
    return box


def build_scene(args: argparse.Namespace, cache_dir: str) -> None:
    """Create the water and the tank, whose inside is `resolution` cells wide."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = FPS

    water = add_fluid_box((0.0, 0.0, 0.0), BLOCK_M, "FLOW")
    flow = water.modifiers["Fluid"].flow_settings
    flow.flow_type = "LIQUID"
    flow.flow_behavior = "GEOMETRY"
    flow.surface_distance = 0.0

    wall = WALL_CELLS * TANK_M / args.resolution
    tank = add_fluid_box((-wall,) * 3, (TANK_M + wall,) * 3, "DOMAIN")
    domain = tank.modifiers["Fluid"].domain_settings
    domain.domain_type = "LIQUID"
    domain.resolution_max = args.resolution + 2 * WALL_CELLS
    domain.simulation_method = args.method
    domain.particle_number = 2  # Per axis: eight to a cell.
    domain.particle_band_width = args.band
    domain.particle_radius = args.radius
    domain.cfl_condition = args.cfl
    domain.timesteps_max = 100  # Let the CFL number alone choose the step.
    domain.use_mesh = False
    domain.cache_type = "ALL"
    domain.cache_directory = cache_dir
    domain.cache_frame_end = args.frames
    domain.cache_data_format = "OPENVDB"
    domain.openvdb_cache_compress_type = args.cache


class SolverProbe:
    """Profile hook on the Python functions through which Blender runs Mantaflow."""

    def __init__(self, resolution: int) -> None:
        self.resolution = resolution
        self.wall_s = {"liquid_step": 0.0, "liquid_save_data": 0.0}
        self.cpu_s = dict(self.wall_s)
        self.particles_per_step: list[int] = []
        self.wet_by_frame: list[np.ndarray] = []  # Indexed [z, y, x].
        self._started = (0.0, 0.0)

    def __call__(self, frame: FrameType, event: str, _arg: object) -> None:
        name, _, solver_id = frame.f_code.co_name.rpartition("_")
        if name not in self.wall_s:
            return
        if event == "call":
            self._started = (time.perf_counter(), time.process_time())
        elif event == "return":
            self.wall_s[name] += time.perf_counter() - self._started[0]
            self.cpu_s[name] += time.process_time() - self._started[1]
            if name == "liquid_step":
                particles = frame.f_globals[f"pp_s{solver_id}"]
                self.particles_per_step.append(particles.pySize())
            else:
                self._record(frame.f_globals[f"phi_s{solver_id}"])

    def _record(self, level_set: Any) -> None:
        """Keep the mask of the tank's cells that lie inside the level set."""
        side = self.resolution + 2 * WALL_CELLS
        address = int(level_set.getDataPointer(), 16)
        values = (ctypes.c_float * side**3).from_address(address)
        phi = np.ctypeslib.as_array(values).reshape((side,) * 3)
        inner = slice(WALL_CELLS, -WALL_CELLS)
        self.wet_by_frame.append(phi[inner, inner, inner] < 0)


def main() -> None:
    """Bake the scene and print the measurements."""
    args = parse_args()
    probe = SolverProbe(args.resolution)
    with tempfile.TemporaryDirectory() as cache_dir:
        build_scene(args, cache_dir)
        wall, cpu = time.perf_counter(), time.process_time()
        # A profile hook belongs to one thread, and Blender runs each frame's script on any of its own.
        sys.addaudithook(lambda event, _arguments: sys.setprofile(probe) if event == "exec" else None)
        bpy.ops.fluid.bake_all()
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu

    counts, frames = probe.particles_per_step, probe.wet_by_frame
    if len(counts) < args.frames - 1:
        raise RuntimeError(f"only {len(counts)} steps were timed, in {args.frames} frames")
    if args.save:
        np.save(args.save, frames)
    cell = TANK_M / args.resolution
    volume = [int(wet.sum()) * cell**3 for wet in frames]
    front = [(int(np.nonzero(wet)[2].max()) + 1) * cell for wet in frames[:12]]
    result = {
        "peer": f"Blender {bpy.app.version_string} Mantaflow",
        **vars(args),
        "wall_s": round(probe.wall_s["liquid_step"], 2),
        "cpu_s": round(probe.cpu_s["liquid_step"], 2),
        "bake_wall_s": round(wall, 2),
        "bake_cpu_s": round(cpu, 2),
        "cache_wall_s": round(probe.wall_s["liquid_save_data"], 2),
        "peak_rss_mib": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024,
        "steps": len(counts),
        "particles_first": counts[0],
        "particles_last": counts[-1],
        "particle_steps": sum(counts),
        "particle_steps_per_cpu_s": round(sum(counts) / probe.cpu_s["liquid_step"]),
        "volume_first_m3": round(volume[0], 4),
        "volume_last_m3": round(volume[-1], 4),
        "volume_drift": round(volume[-1] / volume[0] - 1, 4),
        "volume_m3_every_10_frames": [round(v, 3) for v in volume[::10]],
        "front_m_by_frame": [round(x, 3) for x in front],
    }
    print(json.dumps(result), flush=True)


if __name__ == "__main__":
    main()
