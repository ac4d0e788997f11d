"""Jets: from a tap, and from a sharp opening in the floor of a tank."""

import numpy as np

from report import THEORY, Finding, Section, panels, percent, table, worst
from runs import GRAVITY, Array, Json, box, cylinder, scene, simulate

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


OPENING, PLATE, FLOOR = 0.04, 0.002, 0.08  # m: an opening's width, the floor's thickness, and the height of its top
KIRCHHOFF, ROUND_HOLE = np.pi / (np.pi + 2), 0.61  # discharge coefficients


def discharge(name: str, tank: Json, depth: float, opening: float) -> float:
    """The coefficient of an opening of this area, in a floor that the tank has already. The depth d falls as
    d(√d)/dt = -C (opening / the tank's area) √(g / 2)."""
    dimensions = len(tank["domain"]["size"])
    low = [0, FLOOR, 0][:dimensions]
    tank = tank | {
        "fills": {"pool": box(low, [1, FLOOR + depth, 1][:dimensions])},
        "probes": {"left": {"type": "volume"} | box(low, [1] * dimensions)},
    }
    run = simulate(name, tank, frames=False)
    left, steady = run.stats["probes.left"], run.times >= 0.299
    slope = np.polyfit(run.times[steady], np.sqrt(depth * left[steady] / left[0]), 1)[0]
    return float(-slope * left[0] / depth / opening / np.sqrt(GRAVITY / 2))


def through_slot(cells: int, shift: float, fps: int) -> float:
    cell, width = OPENING / cells, 10 * OPENING
    edge = (width - OPENING) / 2 // cell * cell + shift * cell
    sides = {"left": box([-1, FLOOR - PLATE], [edge, FLOOR]), "right": box([edge + OPENING, FLOOR - PLATE], [1, FLOOR])}
    tank = scene([width, 0.72], cell, 0.8, fps, ["y-"]) | {"obstacles": sides}
    return discharge(f"slot_{cells}_{shift}_{fps}", tank, 0.6, OPENING)


def through_hole(cells: int, shift: float, fps: int) -> float:
    cell, width, sides = OPENING / cells, 4 * OPENING, 48
    middle, angles = width / 2 + shift * cell, np.linspace(0, 2 * np.pi, sides, endpoint=False)
    vertices = [[middle + r * np.cos(a), FLOOR, middle + r * np.sin(a)] for a in angles for r in (OPENING / 2, width)]
    triangles = [[i, (i + 1 + i % 2) % (2 * sides), (i + 2 - i % 2) % (2 * sides)] for i in range(2 * sides)]
    floor = {"shape": {"type": "mesh", "vertices": vertices, "triangles": triangles}}
    tank = scene([width, 0.42, width], cell, 0.6, fps, ["y-"]) | {"obstacles": {"floor": floor}}
    area = sides / 2 * np.sin(angles[1]) * (OPENING / 2) ** 2
    return discharge(f"hole_{cells}_{shift}_{fps}", tank, 0.32, area)


def orifice() -> Section:
    slots = [(4, 0, 10), (4, 0.5, 10), (4, 0, 1000), (8, 0, 10), (8, 0.25, 10), (8, 0.5, 10), (8, 0, 1000)]
    holes = [(4, 0, 10), (4, 0.37, 10), (4, 0, 500), (6, 0.37, 10)]
    figure, plots = panels(("cells across the slot", "coefficient"), ("cells across the hole", "coefficient"))
    rows, findings = [], []
    kinds = (("slot", through_slot, slots, KIRCHHOFF), ("hole", through_hole, holes, ROUND_HOLE))
    for plot, (kind, through, setups, exact) in zip(plots, kinds, strict=True):
        found = {setup: through(*setup) for setup in setups}
        rows += [(kind, *setup, f"{value:.3f}", percent(value / exact - 1)) for setup, value in found.items()]
        by_rate = [value / found[cells, shift, 10] - 1 for (cells, shift, _), value in found.items()]
        findings.append(Finding(f"coefficient of a {kind}", worst(value / exact - 1 for value in found.values()), 0.05))
        findings.append(Finding(f"its change with the frame rate, for a {kind}", worst(by_rate), 0.03))
        plot.plot([cells for cells, _, _ in setups], list(found.values()), "o", label="Drench")
        plot.axhline(exact, label="reference", **THEORY)
        plot.set_ylim(0, 1)
        plot.legend()
    return Section(
        "Draining tank",
        f"""Water of depth d leaves a sharp opening of area A at the rate C A √(2gd). The jet contracts, so that C is
        π / (π + 2) = {KIRCHHOFF:.3f} for a slot (Kirchhoff, 1869). For a round hole, handbooks give about {ROUND_HOLE}.
        Both leave out the jet's fall while it contracts, which adds a few per cent at these depths.""",
        f"""The opening is {OPENING} m wide, in the floor of a tank. The slot is in 2D, in a plate {1000 * PLATE:g} mm
        thick, under 0.6 m of water. The hole is in 3D, in a shell, under 0.32 m. C is fitted to the volume that is
        left, from 0.3 s on. The shift is that of the opening from the grid's lines.""",
        table("opening | cells across | shift, cells | fps | C | error", rows),
        figure,
        findings,
    )
