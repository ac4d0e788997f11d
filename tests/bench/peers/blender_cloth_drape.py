"""Time Blender's cloth solver on a drape (written for Blender 3.4).

A 1 m square sheet of 0.2 kg/m2 falls from 0.1 m above a sphere of radius 0.25 m
that rests on a floor. The result is printed as one line of JSON; `draped` is false
if the sheet fell through the sphere or slid off it.

    blender -b --factory-startup -P blender_cloth_drape.py -- --side 64
"""

import argparse
import json
import sys
import time

import bpy
import numpy as np

FPS = 30
SHEET_M = 1.0
DENSITY_KG_M2 = 0.2
RADIUS_M = 0.25
DROP_M = 0.1
SELF_GAP_M = 0.003  # Self-contact distance; it has to stay well under the edge length.
# Blender looks for contacts only at the end of a step, so thinner margins than its
# defaults let the sheet through. The colliders are shrunk to make up for them.
CLOTH_MARGIN_M = 0.015
COLLIDER_MARGIN_M = 0.02
MARGIN_M = CLOTH_MARGIN_M + COLLIDER_MARGIN_M


def parse_args() -> argparse.Namespace:
    """Read the options that follow `--` on Blender's command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side", type=int, default=64, help="vertices along an edge")
    parser.add_argument("--frames", type=int, default=60)
    parser.add_argument("--quality", type=int, default=5, help="solver steps per frame")
    parser.add_argument("--no-self-collision", action="store_true")
    parser.add_argument("--stiffness", type=float, default=1.0, help="multiplier on stretch and shear")
    parser.add_argument("--save", help="write the final positions to this .npy file")
    own = sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else []
    return parser.parse_args(own)


def make_collider(obj: bpy.types.Object) -> None:
    """Let the cloth collide with `obj`."""
    obj.modifiers.new("Collision", "COLLISION")
    obj.collision.thickness_outer = COLLIDER_MARGIN_M


def build_scene(args: argparse.Namespace) -> bpy.types.Object:
    """Create the floor, the sphere and the sheet, and return the sheet."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = FPS
    bpy.ops.mesh.primitive_plane_add(size=4.0, location=(0, 0, -MARGIN_M))
    make_collider(bpy.context.object)
    bpy.ops.mesh.primitive_uv_sphere_add(radius=RADIUS_M - MARGIN_M, location=(0, 0, RADIUS_M))
    make_collider(bpy.context.object)

    bpy.ops.mesh.primitive_grid_add(
        x_subdivisions=args.side - 1,
        y_subdivisions=args.side - 1,
        size=SHEET_M,
        location=(0, 0, 2 * RADIUS_M + DROP_M),
    )
    sheet = bpy.context.object
    cloth = sheet.modifiers.new("Cloth", "CLOTH")
    cloth.point_cache.frame_end = args.frames + 1

    # Blender's mass is per vertex (0.3 kg by default), and its default material is
    # tuned to that. Scaling every force with the mass keeps the default motion.
    settings = cloth.settings
    mass = DENSITY_KG_M2 * SHEET_M**2 / args.side**2
    scale = mass / settings.mass
    settings.mass = mass
    settings.quality = args.quality
    settings.air_damping *= scale
    for mode in ("tension", "compression", "shear", "bending"):
        boost = 1.0 if mode == "bending" else args.stiffness
        for name, factor in ((f"{mode}_stiffness", boost), (f"{mode}_damping", 1.0)):
            setattr(settings, name, getattr(settings, name) * scale * factor)

    collision = cloth.collision_settings
    collision.distance_min = CLOTH_MARGIN_M
    collision.self_distance_min = SELF_GAP_M
    collision.use_self_collision = not args.no_self_collision
    return sheet


def positions(sheet: bpy.types.Object) -> np.ndarray:
    """Return the simulated vertex positions in world space."""
    mesh = sheet.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    flat = np.empty(3 * len(mesh.vertices), dtype=np.float32)
    mesh.vertices.foreach_get("co", flat)
    return flat.reshape(-1, 3) + np.array(sheet.location)


def main() -> None:
    """Step through the frames and print the measurements."""
    args = parse_args()
    sheet = build_scene(args)
    scene = bpy.context.scene
    scene.frame_set(1)
    edges = np.array([edge.vertices[:] for edge in sheet.data.edges])
    rest_m = SHEET_M / (args.side - 1)

    wall = cpu = peak = 0.0
    corner_z: list[float] = []
    for frame in range(2, args.frames + 2):
        wall_start, cpu_start = time.perf_counter(), time.process_time()
        scene.frame_set(frame)
        wall += time.perf_counter() - wall_start
        cpu += time.process_time() - cpu_start
        x = positions(sheet)
        strain = np.linalg.norm(x[edges[:, 0]] - x[edges[:, 1]], axis=1) / rest_m - 1
        peak = max(peak, float(strain.max()))
        corner_z.append(float(x[0, 2]))

    if args.save:
        np.save(args.save, x)
    depth = RADIUS_M - float(np.linalg.norm(x - (0, 0, RADIUS_M), axis=1).min())
    top = float(x[:, 2].max())
    result = {
        "peer": f"Blender {bpy.app.version_string} cloth",
        **vars(args),
        "wall_s": round(wall, 2),
        "cpu_s": round(cpu, 2),
        "vertices": len(x),
        "steps": args.frames * args.quality,
        "draped": abs(top - 2 * RADIUS_M) < MARGIN_M and depth < MARGIN_M,
        "depth_in_sphere_m": round(depth, 4),
        "stretch_peak": round(peak, 4),
        "stretch_final_max": round(float(strain.max()), 4),
        "stretch_final_mean_abs": round(float(np.abs(strain).mean()), 4),
        "z_range_m": [round(float(x[:, 2].min()), 3), round(top, 3)],
        "corner_z_m_by_frame": [round(z, 3) for z in corner_z[:6]],
    }
    print(json.dumps(result), flush=True)


if __name__ == "__main__":
    main()
