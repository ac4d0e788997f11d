"""Drops and puddles of water, held together by surface tension."""

import numpy as np

from fits import fit_oscillation, rms
from report import THEORY, Finding, Section, panels, percent, table, worst
from runs import DENSITY, GRAVITY, TENSION, VISCOSITY, Json, box, cylinder, scene, simulate, sphere

CELL = 0.00025  # m
RESOLVED = 8  # cells in a radius


def centre_of(dimensions: int, radius: float) -> list[float]:
    return [2 * radius + CELL * off_grid for off_grid in (0.31, 0.17, -0.23)[:dimensions]]


def period_of(dimensions: int, radius: float) -> float:
    return float(2 * np.pi * np.sqrt(DENSITY * radius**3 / ((6 if dimensions == 2 else 8) * TENSION)))


def space(dimensions: int, radius: float, periods: float) -> Json:
    period = period_of(dimensions, radius)
    empty = scene([4 * radius] * dimensions, CELL, periods * period, 20 / period)
    return empty | {"gravity": [0, 0, 0][:dimensions], "liquid": {"surface_tension": TENSION}}


def laplace() -> Section:
    figure, (left, right) = panels(("radius, mm", "pressure, Pa"), ("radius, mm", "rms speed, mm/s"))
    rows, errors, stirring, sizes = [], [], [], []
    for dimensions, resolutions in ((2, (3, 4, 6, 10, 16)), (3, (3, 4, 6, 8))):
        radii, pressures, speeds = CELL * np.array(resolutions), [], []
        for cells, radius in zip(resolutions, radii, strict=True):
            centre = centre_of(dimensions, radius)
            drop = {"fills": {"drop": sphere(centre, radius)}, "probes": {"p": {"type": "pressure", "at": centre}}}
            run = simulate(f"laplace_{dimensions}d_{cells}", space(dimensions, radius, 2) | drop)
            exact = (dimensions - 1) * TENSION / radius
            pressures.append(run.stats["probes.p"][-20:].mean())
            speeds.append(1000 * np.mean([rms(v) for v in run.velocities[-20:]]))
            errors.append(pressures[-1] / exact - 1)
            stirring.append(speeds[-1] / 1000 / np.sqrt(TENSION / (DENSITY * radius)))
            sizes.append(cells)
            drift = np.linalg.norm(run.positions[-1].mean(axis=0) - run.positions[0].mean(axis=0)) / CELL
            rows.append(
                (f"{dimensions}D", cells, f"{exact:.1f}", percent(errors[-1]), f"{speeds[-1]:.1f}", f"{drift:.2f}")
            )
        smooth = np.linspace(radii[0], radii[-1])
        left.plot(1000 * radii, pressures, "o", label=f"{dimensions}D")
        left.plot(1000 * smooth, (dimensions - 1) * TENSION / smooth, label="Laplace" * (dimensions - 2), **THEORY)
        right.plot(1000 * radii, speeds, "o-")
    left.legend()
    right.set_ylim(bottom=0)
    large, findings = np.array(sizes) >= RESOLVED, []
    for chosen, size in ((large, f"R of {RESOLVED} cells or more"), (~large, f"R under {RESOLVED} cells")):
        findings.append(Finding(f"pressure, {size}", worst(np.array(errors)[chosen]), 0.05))
        findings.append(Finding(f"stray speed over √(σ / ρR), {size}", worst(np.array(stirring)[chosen]), 0.02))
    return Section(
        "Laplace pressure",
        "A round drop of radius R stays at rest, with a pressure of 2σ / R inside it, or σ / R in 2D (Laplace).",
        f"""No gravity, σ = {TENSION} N/m and cells of {1000 * CELL} mm. The figures are means over the second period of
        the drop's own oscillation.""",
        table("drop | cells in R | pressure in theory, Pa | error | rms speed, mm/s | drift, cells", rows),
        figure,
        findings,
    )


STRETCH, PERIODS = 1.1, 4


def spheroid(dimensions: int, radius: float) -> Json:
    """Fills that are the slices of a drop, drawn out along x at the same volume."""
    x, *rest = centre_of(dimensions, radius)
    long, short, edges = STRETCH * radius, radius * STRETCH ** (-1 / (dimensions - 1)), np.linspace(-1, 1, 101)
    return {
        f"slice{i}": cylinder([x + long * a, *rest], [x + long * b, *rest], short * np.sqrt(1 - (a + b) ** 2 / 4))
        for i, (a, b) in enumerate(zip(edges[:-1], edges[1:], strict=True))
    }


def rayleigh() -> Section:
    figure, plots = panels(*(("time, periods of theory", f"length / width - 1 in {n}D, %") for n in (2, 3)))
    rows, errors, losses = [], [], []
    for plot, dimensions, resolutions in zip(plots, (2, 3), ((8, 16), (5, 8)), strict=True):
        for cells in resolutions:
            radius = cells * CELL
            drop = space(dimensions, radius, PERIODS) | {"fills": spheroid(dimensions, radius)}
            run, period = simulate(f"rayleigh_{dimensions}d_{cells}", drop), period_of(dimensions, radius)
            shape = np.array([p[:, 0].std() / p[:, 1:].std(axis=0).mean() for p in run.positions])
            found = fit_oscillation(run.times, np.log(shape), period)
            real = 1 - np.exp(-(dimensions + 2) * VISCOSITY / DENSITY / radius**2 * period)
            errors.append(found.period / period - 1)
            losses.append(found.loss - real)
            figures = f"{1000 * period:.1f}", percent(errors[-1]), percent(-found.loss), percent(-real)
            rows.append((f"{dimensions}D", cells, *figures))
            plot.plot(run.times / period, 100 * (shape - 1), label=f"{cells} cells")
        turns = run.times / period
        ideal = shape[0] ** (np.cos(2 * np.pi * turns) * (1 - real) ** turns)
        plot.plot(turns, 100 * (ideal - 1), label="theory", **THEORY)
        plot.legend(ncols=3, loc="lower center", bbox_to_anchor=(0.5, 1))
    return Section(
        "Oscillating drop",
        """A drop that is drawn out a little swings with ω² = 8σ / ρR³, or 6σ / ρR³ in 2D (Rayleigh, 1879). Its
        amplitude decays at the rate 5ν / R², or 4ν / R² in 2D (Lamb, *Hydrodynamics*).""",
        f"""As for Laplace's pressure, but the drop starts {100 * (STRETCH - 1):.0f} % longer. A damped wave is fitted
        to its shape over {PERIODS} periods. The plots show the theory for the larger drop.""",
        table("drop | cells in R | period in theory, ms | error | change a period | in water", rows),
        figure,
        [Finding("period", worst(errors), 0.05), Finding("loss a period, beyond water's", worst(losses), 0.05)],
    )


def puddle_depth(angle: float) -> float:
    return float(2 * np.sqrt(TENSION / (DENSITY * GRAVITY)) * np.sin(np.radians(angle) / 2))


def puddle() -> Section:
    figure, (left, right) = panels(("contact angle, degrees", "depth, mm"), ("x, mm", "y, mm"))
    angles, rows, errors = (45, 90, 135), [], []
    for cell, name in ((0.0004, "floor"), (0.0004, "obstacle"), (0.001, "floor")):
        floor, depths = 2.3 * cell * (name == "obstacle"), []
        for angle in angles:
            exact = puddle_depth(angle)
            spill: Json = scene([0.07, 0.01], cell, 2, 10) | {
                "liquid": {"surface_tension": TENSION, "viscosity": 0.02},
                "fills": {"spill": box([0.02, floor], [0.05, floor + 1.3 * exact])},
                "probes": {"middle": {"type": "volume"} | box([0.03, 0], [0.04, 0.01])},
            }
            if floor:
                spill["obstacles"] = {"plate": box([-1, -1], [1, floor]) | {"contact_angle": angle}}
            else:
                spill["domain"]["contact_angle"] = angle
            run = simulate(f"puddle_{name}_{1000 * cell:g}mm_{angle}", spill)
            depths.append(run.stats["probes.middle"][-5:].mean() / 0.01)
            errors.append(depths[-1] / exact - 1)
            speed = 1000 * rms(run.velocities[-1])
            rows.append((name, f"{1000 * cell:g}", angle, f"{1000 * exact:.2f}", percent(errors[-1]), f"{speed:.1f}"))
            if floor:
                right.plot(*(1000 * (run.positions[-1] - [0, floor])).T, ".", markersize=1, zorder=-angle)
        left.plot(angles, 1000 * np.array(depths), "o", label=f"{name}, {1000 * cell:g} mm")
    left.plot(range(30, 151), [1000 * puddle_depth(angle) for angle in range(30, 151)], label="theory", **THEORY)
    left.legend()
    return Section(
        "Puddle",
        "A wide puddle stops spreading at the depth 2 √(σ / ρg) sin(θ / 2), for the contact angle θ.",
        f"""2D, with σ = {TENSION} N/m and a viscosity of 0.02 Pa·s. A block of liquid 30 mm wide starts 30 % too deep,
        on the domain's floor or on an obstacle whose top is off the grid's lines. The depth is the mean over the middle
        10 mm, after 2 s.""",
        table("on | cell, mm | angle, degrees | depth in theory, mm | error | rms speed, mm/s", rows),
        figure,
        [Finding("depth", worst(errors), 0.1)],
    )
