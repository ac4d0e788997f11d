"""The force of the liquid on a sphere."""

import numpy as np

from report import THEORY, Finding, Section, panels, percent, table, worst
from runs import DENSITY, GRAVITY, Array, along_x, box, scene, simulate, sphere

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


SURROUND = 2.5  # radii from the centre to the edge of the water
ACCELERATION, TIMES = 1.0, np.arange(11) / 100  # m/s², s


def coefficient_in_ball() -> float:
    ratio = SURROUND**-3
    return (1 - ratio) / (2 + ratio)


def coefficient_in_tank() -> float:
    """The sphere is a dipole along x, in the flow of its images. An end wall or the surface turns an image round."""
    i, j, k = np.mgrid[-20:21, -20:21, -20:21].reshape(3, -1)
    squared = i**2 + j**2 + k**2
    i, j, squared = (values[squared > 0] for values in (i, j, squared))
    sign = (-1.0) ** (i + (j + 1) // 2)
    fade = np.exp(-((squared / 100) ** 2))  # A sum that stops abruptly does not settle.
    flow = np.sum(fade * sign * (3 * i**2 / squared - 1) / squared**1.5) / 2 / (2 * SURROUND) ** 3
    return float(1.5 / (1 + flow) - 1)


def coefficients(cells: float, place: str) -> Array:
    """The added over the displaced mass, in each frame from the third."""
    cell, reach = RADIUS / cells, SURROUND * RADIUS
    if place == "tank":
        centre = list(reach + OFF_GRID * cell)
        water = scene([2 * reach, 2.4 * reach, 2 * reach], cell, TIMES[-1], 1 / TIMES[1])
        water |= {"fills": {"water": box([0, 0, 0], [1, centre[1] + reach, 1])}}
    else:
        centre = list(1.4 * reach + OFF_GRID * cell)
        water = scene([2.8 * reach] * 3, cell, TIMES[-1], 1 / TIMES[1])
        water |= {"fills": {"water": sphere(centre, reach)}, "gravity": [0, 0, 0]}
    ball = sphere(centre, RADIUS) | along_x(TIMES, ACCELERATION * TIMES**2 / 2, 3)
    run = simulate(f"added_mass_{place}_{cells}", water | {"obstacles": {"ball": ball}}, frames=False)
    # The motion is linear between keys, so the first step in speed is only half of the others.
    return run.stats["obstacles.ball.force.x"][2:] / -(DISPLACED * ACCELERATION)


def added_mass() -> Section:
    exact = {"tank": coefficient_in_tank(), "ball": coefficient_in_ball()}
    figure, (left, right) = panels(("time, s", "force / theory"), ("cells in the radius", "mean force / theory"))
    columns, findings = [], []
    for place, coefficient in exact.items():
        ratios = np.array([coefficients(cells, place) for cells in RESOLUTIONS]) / coefficient
        columns += [map(percent, ratios.mean(axis=1) - 1), map(percent, ratios[:, 0] - 1)]
        findings += findings_of(f"in the {place}", list(ratios.mean(axis=1) - 1), 0.05)
        left.plot(TIMES[2:], ratios[-1], "o-", label=f"{place}, {RESOLUTIONS[-1]} cells")
        right.plot(RESOLUTIONS, ratios.mean(axis=1), "o-", label=place)
    for plot in (left, right):
        plot.axhline(1, label="potential flow", **THEORY)
        plot.set_ylim(bottom=0)
        plot.legend(loc="lower right")
    rows = zip(RESOLUTIONS, *columns, strict=True)
    return Section(
        "Added mass",
        f"""To accelerate a sphere in open water takes the force for half the mass that it displaces (Lamb,
        *Hydrodynamics*). In our tank, its images in the walls and the surface make that {exact["tank"]:.3f}. In a free
        ball of water it is (1 - λ) / (2 + λ) = {exact["ball"]:.3f}, with λ the ratio of their volumes; there the water
        must pull on the back of the sphere, as real water does where no air can get in. A force that grows with speed
        is drag, which potential flow does not have. On the coarsest grids the force starts too low, and that drag then
        makes up for it, so the mean is better than any one frame.""",
        f"""3D. A sphere of radius {RADIUS} m sets off sideways at {ACCELERATION:g} m/s², in the middle of water
        {SURROUND} times as wide: a cubic tank under gravity, or a weightless ball.""",
        table("cells in the radius | mean error, tank | at first | mean error, ball | at first", rows),
        figure,
        findings,
    )
