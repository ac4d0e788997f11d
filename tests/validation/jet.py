"""A round jet falls from a tap."""

import numpy as np

from report import THEORY, Finding, Section, panels, percent, table, worst
from runs import GRAVITY, Array, cylinder, scene, simulate

RADIUS, SPEED, FALL = 0.02, 1.0, 0.4  # m, m/s, m


def speed_after(fall: Array) -> Array:
    return np.asarray(np.sqrt(SPEED**2 + 2 * GRAVITY * fall))


def radius_after(fall: Array) -> Array:
    return np.asarray(RADIUS * np.sqrt(SPEED / speed_after(fall)))


def profile(cells: int, edges: Array) -> Array:
    """The radius, the speed and the distance of the middle from the tap's axis, between each two falls in `edges`."""
    cell, (x, z) = RADIUS / cells, (0.0513, 0.0479)
    tap = cylinder([x, FALL + cell / 2, z], [x, FALL - cell / 2, z], RADIUS)
    tap |= {"rate": np.pi * RADIUS**2 * SPEED, "velocity": [0, -SPEED, 0]}
    run = simulate(f"jet_{cells}", scene([0.1, FALL + 0.04, 0.1], cell, 0.6, 40, ["y-"]) | {"sources": {"tap": tap}})
    positions, velocities = np.concatenate(run.positions[-10:]), np.concatenate(run.velocities[-10:])
    layers = np.digitize(FALL - positions[:, 1], edges)
    rows = []
    for layer in range(1, len(edges)):
        across = positions[layers == layer][:, ::2] - [x, z]
        radius = np.sqrt(2 * across.var(axis=0).sum())
        rows.append((radius, -velocities[layers == layer, 1].mean(), np.linalg.norm(across.mean(axis=0))))
    return np.array(rows).T


def jet() -> Section:
    edges = np.linspace(0.02, FALL - 0.02, 13)
    falls, smooth = (edges[1:] + edges[:-1]) / 2, np.linspace(0, FALL)
    figure, (left, right) = panels(("fall, m", "radius, mm"), ("fall, m", "speed, m/s"))
    rows, findings, speed_errors = [], [], []
    for cells in (2, 4, 6):
        radii, speeds, veers = profile(cells, edges)
        error = worst(radii / radius_after(falls) - 1)
        speed_errors.append(worst(speeds / speed_after(falls) - 1))
        rows.append((cells, percent(error), percent(speed_errors[-1]), f"{1000 * veers.max():.2f}"))
        findings.append(Finding(f"radius, from a tap of {cells} cells' radius", error, 0.05))
        left.plot(falls, 1000 * radii, "o-", label=f"{cells} cells")
        right.plot(falls, speeds, "o")
    left.plot(smooth, 1000 * radius_after(smooth), label="continuity", **THEORY)
    right.plot(smooth, speed_after(smooth), label="free fall", **THEORY)
    left.legend()
    right.legend()
    return Section(
        "Falling jet",
        """After a fall of d a slender jet has the speed v = √(v₀² + 2gd). The same flow passes every height, so its
        radius is r₀ √(v₀ / v).""",
        f"""3D. A tap with r₀ = {RADIUS} m and v₀ = {SPEED:g} m/s pours through an open floor {FALL} m below. The radius
        is that of a disc with the particles' spread.""",
        table("cells in r₀ | worst error in radius | in speed | furthest from the axis, mm", rows),
        figure,
        [*findings, Finding("speed", worst(speed_errors), 0.02)],
    )
