"""The force of the liquid on a sphere."""

import numpy as np

from report import THEORY, Finding, Section, panels, percent, table, worst
from runs import DENSITY, GRAVITY, along_x, box, scene, simulate, sphere

RADIUS = 0.1  # m
DISPLACED = DENSITY * 4 / 3 * np.pi * RADIUS**3  # kg
RESOLUTIONS = (1.5, 2, 3, 4, 6, 8)  # cells in the radius
RESOLVED = 4
OFF_GRID = np.array([0.31, 0.17, -0.23])  # cells


def findings_of(what: str, errors: list[float], aim: float) -> list[Finding]:
    """From an error for each of RESOLUTIONS."""
    split = RESOLUTIONS.index(RESOLVED)
    return [
        Finding(f"{what}, radius of {RESOLVED} cells or more", worst(errors[split:]), aim),
        Finding(f"{what}, radius under {RESOLVED} cells", worst(errors[:split]), aim),
    ]


def lift(cells: float, share: float) -> float:
    """N, on a sphere with all or half of it under water."""
    cell = RADIUS / cells
    centre = 2 * RADIUS + OFF_GRID * cell
    depth = 3.6 * RADIUS if share == 1 else centre[1]
    tank = scene([4 * RADIUS, 4.5 * RADIUS, 4 * RADIUS], cell, 0.5, 10) | {
        "fills": {"pool": box([0, 0, 0], [1, depth, 1])},
        "obstacles": {"ball": sphere(list(centre), RADIUS)},
    }
    return float(simulate(f"buoyancy_{cells}_{share}", tank, frames=False).stats["obstacles.ball.force.y"][2:].mean())


def buoyancy() -> Section:
    figure, (plot,) = panels(("cells in the radius", "lift / weight displaced"))
    columns, findings = [], []
    for name, share in (("sunken", 1), ("half sunken", 0.5)):
        errors = [lift(cells, share) / (share * DISPLACED * GRAVITY) - 1 for cells in RESOLUTIONS]
        columns.append(map(percent, errors))
        findings += findings_of(name, errors, 0.03)
        plot.plot(RESOLUTIONS, np.add(errors, 1), "o-", label=name)
    plot.axhline(1, label="Archimedes", **THEORY)
    plot.legend()
    return Section(
        "Buoyancy",
        "A body at rest is lifted by the weight of the water that it displaces (Archimedes).",
        f"3D. A sphere of radius {RADIUS} m is held in a pool, with its centre off the grid's points.",
        table("cells in the radius | error, sunken | half sunken", zip(RESOLUTIONS, *columns, strict=True)),
        figure,
        findings,
    )


SURROUND, ACCELERATION = 2.5, 1.0  # radii; m/s²


def added_mass() -> Section:
    ratio = SURROUND**-3
    exact = (1 - ratio) / (2 + ratio)
    figure, (left, right) = panels(("time, s", "resistance, N"), ("cells in the radius", "added / displaced mass"))
    times, found, rows = np.arange(11) / 100, [], []
    for cells in RESOLUTIONS:
        cell = RADIUS / cells
        centre = list((SURROUND + 1) * RADIUS + OFF_GRID * cell)
        space = scene([2 * (SURROUND + 1) * RADIUS] * 3, cell, times[-1], 1 / times[1]) | {
            "gravity": [0, 0, 0],
            "fills": {"water": sphere(centre, SURROUND * RADIUS)},
            "obstacles": {"ball": sphere(centre, RADIUS) | along_x(times, ACCELERATION * times**2 / 2, 3)},
        }
        # The first frame has only half the gain in speed of the others, since the motion is linear between keys.
        resistance = -simulate(f"added_mass_{cells}", space, frames=False).stats["obstacles.ball.force.x"][2:]
        found.append(resistance.mean() / (DISPLACED * ACCELERATION))
        first, last = resistance[[0, -1]] / (exact * DISPLACED * ACCELERATION) - 1
        rows.append((cells, f"{found[-1]:.3f}", percent(found[-1] / exact - 1), percent(first), percent(last)))
        if cells in (2, 4, 8):
            left.plot(times[2:], resistance, "o-", label=f"{cells} cells")
    errors = [value / exact - 1 for value in found]
    left.axhline(exact * DISPLACED * ACCELERATION, **THEORY)
    left.set_ylim(bottom=0)
    left.legend()
    right.plot(RESOLUTIONS, found, "o-", label="Drench")
    right.axhline(exact, label="potential flow", **THEORY)
    right.legend()
    return Section(
        "Added mass",
        f"""To accelerate a sphere in open water takes the force for half the mass that it displaces (Lamb,
        *Hydrodynamics*). In the middle of a free ball of water, with λ the ratio of their volumes, potential flow gives
        (1 - λ) / (2 + λ) in place of the half: here {exact:.3f}.""",
        f"""3D, with no gravity. A sphere of radius {RADIUS} m sets off at {ACCELERATION:g} m/s² in a ball of water
        {SURROUND} times as wide. A force that grows with its speed is drag, which potential flow does not have.""",
        table("cells in the radius | added / displaced mass | mean error | at first | at the end", rows),
        figure,
        findings_of("force", errors, 0.05),
    )
