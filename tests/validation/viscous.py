"""Viscous flows that have exact solutions."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from fits import rms
from report import THEORY, Finding, Section, panels, percent, table, worst
from runs import DENSITY, GRAVITY, VISCOSITY, Array, Run, box, cylinder, scene, simulate

LAYER_CELLS = 8.3  # so that the top of a layer cuts through a cell


def middle_profile(run: Run, length: float, depth: float) -> Array:
    """The mean height, as a share of the depth, and speed of each of 8 layers, half way along, in the last frame."""
    middle = abs(run.positions[-1][:, 0] - length / 2) < 2 * depth
    heights, speeds = run.positions[-1][middle, 1] / depth, run.velocities[-1][middle, 0]
    layers = np.array_split(np.argsort(heights, kind="stable"), 8)
    return np.array([(heights[layer].mean(), speeds[layer].mean()) for layer in layers]).T


def plot_ratios(plot: Axes, viscosities: Sequence[float], errors: Sequence[float]) -> None:
    plot.semilogx(viscosities, np.add(errors, 1), "o-")
    plot.set_ylim(0, 1.2 * max(1, 1 + max(errors)))
    plot.axhline(1, **THEORY)


def couette() -> Section:
    gap, speed, length = 0.002, 0.001, 0.06
    figure, (left, right) = panels(("speed / the plate's", "height / gap"), ("viscosity, Pa·s", "drag / theory"))
    viscosities = (VISCOSITY, 0.01, 1, 100, 10000)
    rows, drags, profiles = [], [], []
    for viscosity in viscosities:
        duration = max(0.6 * gap**2 * DENSITY / viscosity, 0.1)  # to become steady
        plate = box([-1, gap], [1, 1]) | {"motion": [{"time": 2 * duration, "offset": [2 * duration * speed, 0]}]}
        channel = scene([length + 4 * gap, 1.5 * gap], gap / LAYER_CELLS, duration, 30 / duration) | {
            "gravity": [0, 0],
            "liquid": {"viscosity": viscosity},
            "fills": {"layer": box([gap, 0], [gap + length, gap])},
            "obstacles": {"plate": plate},
        }
        run = simulate(f"couette_{viscosity}", channel)
        heights, speeds = middle_profile(run, length, gap)
        exact = viscosity * speed * length / gap
        drags.append(-run.stats["obstacles.plate.force.x"][-5:].mean() / exact - 1)
        profiles.append(worst(speeds / speed - heights))
        rows.append((viscosity, f"{exact:.3g}", percent(drags[-1]), percent(profiles[-1])))
        left.plot(speeds / speed, heights, "o", label=f"{viscosity} Pa·s")
    left.plot([0, 1], [0, 1], label="Couette", **THEORY)
    left.legend()
    plot_ratios(right, viscosities, drags)
    return Section(
        "Couette flow",
        """Between a floor and a plate that slides at U, a height h above it, the speed rises linearly, and a length L
        of liquid drags on the plate with the force μ U L / h.""",
        f"""2D, with no gravity. h = {1000 * gap:g} mm in {LAYER_CELLS} cells, L = {length / gap:.0f} h and
        U = {1000 * speed:g} mm/s, until the flow is steady.""",
        table("viscosity, Pa·s | drag in theory, N/m | error | worst error in speed, over U", rows),
        figure,
        [
            Finding("drag, water", drags[0], 0.05),
            Finding("drag, thicker liquids", worst(drags[1:]), 0.05),
            Finding("speed", worst(profiles), 0.03),
        ],
    )


def film() -> Section:
    depth, degrees, length = 0.005, 10, 0.3
    pull = GRAVITY * np.sin(np.radians(degrees))
    figure, (left, right) = panels(("speed / the surface's", "height / depth"), ("viscosity, Pa·s", "flow / theory"))
    viscosities = (0.1, 1, 10, 1000, 100000)
    rows, errors = [], []
    for viscosity in viscosities:
        nu = viscosity / DENSITY
        surface = pull * depth**2 / (2 * nu)
        duration = max(2 * depth**2 / nu, 0.2)  # to become steady
        slope = scene([length, 2 * depth], depth / LAYER_CELLS, duration, 20 / duration, ["x+"]) | {
            "gravity": [pull, -GRAVITY * np.cos(np.radians(degrees))],
            "liquid": {"viscosity": viscosity},
            "fills": {"layer": box([0, 0], [length, depth])},
        }
        heights, speeds = middle_profile(simulate(f"film_{viscosity}", slope), 1.2 * length, depth)
        errors.append(speeds.mean() / (2 / 3 * surface) - 1)
        rows.append((viscosity, f"{2 / 3 * surface:.3g}", percent(errors[-1])))
        left.plot(speeds / surface, heights, "o", label=f"{viscosity} Pa·s")
    smooth = np.linspace(0, 1)
    left.plot(smooth * (2 - smooth), smooth, label="Nusselt", **THEORY)
    left.legend()
    plot_ratios(right, viscosities, errors)
    return Section(
        "Film on a slope",
        """A film of depth h on a slope θ flows at u = g sin θ (2hy - y²) / 2ν, a height y above the floor, with a mean
        of g h² sin θ / 3ν (Nusselt, 1916).""",
        f"""2D. h = {1000 * depth:g} mm in {LAYER_CELLS} cells, and θ = {degrees}°. The speed is read far from both ends
        of a film {length / depth:.0f} h long, once it is steady. The thickest films barely move in that time: Drench
        takes no longer steps for tar than for water, so following a slow flow for minutes is costly.""",
        table("viscosity, Pa·s | mean speed in theory, m/s | error", rows),
        figure,
        [Finding("mean speed", worst(errors), 0.05)],
    )


HEAP_RADIUS, HEAP_HEIGHT, HEAP_VISCOSITY, HEAP_TIME = 0.04, 0.04, 10, 3  # m, m, Pa s, s


def spread(dimensions: int, cells: int) -> tuple[Array, Array, Array]:
    """The times, and the heap's radius at each: ours, and Huppert's."""
    centre = [0.24, 0] if dimensions == 2 else [0.12, 0, 0.12]
    top = [centre[0], HEAP_HEIGHT, *centre[2:]]
    size = [2 * centre[0], 1.25 * HEAP_HEIGHT, *(2 * z for z in centre[2:])]
    floor = scene(size, HEAP_HEIGHT / cells, HEAP_TIME, 20) | {
        "liquid": {"viscosity": HEAP_VISCOSITY},
        "fills": {"heap": cylinder(centre, top, HEAP_RADIUS)},
    }
    run = simulate(f"heap_{dimensions}d_{cells}", floor)
    amount = run.stats["liquid.initial"][0]
    # The depth goes as (1 - r²/R²)^(1/3), so the mean of r² is 3/11 of R² in 2D, and 3/7 in 3D.
    factor, power, moment, amount = (1.411, 5, 3 / 11, amount / 2) if dimensions == 2 else (0.894, 8, 3 / 7, amount)
    ours = np.array([rms((p - centre)[:, ::2]) for p in run.positions]) / np.sqrt(moment)
    rate = factor**power * GRAVITY * amount**3 * DENSITY / (3 * HEAP_VISCOSITY)
    return run.times, ours, (ours[0] ** power + rate * run.times) ** (1 / power)


def heap() -> Section:
    figure, plots = panels(("time, s", "half-width in 2D, mm"), ("time, s", "radius in 3D, mm"))
    rows, errors = [], []
    for plot, dimensions, resolutions in zip(plots, (2, 3), ((12, 24), (5, 8)), strict=True):
        for cells in resolutions:
            times, ours, theory = spread(dimensions, cells)
            errors.append(ours[-1] / theory[-1] - 1)
            rows.append((f"{dimensions}D", cells, f"{1000 * theory[-1]:.1f}", percent(errors[-1])))
            plot.plot(times, 1000 * ours, label=f"{cells} cells")
        plot.plot(times, 1000 * theory, label="Huppert", **THEORY)
        plot.legend()
    return Section(
        "Spreading heap",
        """A low viscous heap spreads to the half-width 1.411 (g A³ t / 3ν)^(1/5) in 2D, where A is half its area, and
        to the radius 0.894 (g V³ t / 3ν)^(1/8) in 3D (Huppert, J. Fluid Mech. 121, 43, 1982). The theory's clock starts
        where it has our starting width. It holds only once the heap is much wider than it is high.""",
        f"""A heap {HEAP_HEIGHT} m high and {2 * HEAP_RADIUS} m wide, of {HEAP_VISCOSITY} Pa·s, spreads for
        {HEAP_TIME} s. Its radius is that of Huppert's profile with the particles' spread.""",
        table("heap | cells in the starting height | final radius in theory, mm | error", rows),
        figure,
        [Finding("final radius", worst(errors), 0.03)],
    )


def stokes_loss(viscosity: Array | float, depth: float, time: float) -> Array:
    """The share of its speed that a layer has lost to the floor, by the sum of its modes."""
    wavenumbers = (np.arange(500) + 0.5) * np.pi / depth
    left = np.exp(-np.multiply.outer(viscosity / DENSITY * time, wavenumbers**2)) * 2 / (wavenumbers * depth) ** 2
    return np.asarray(1 - left.sum(axis=-1))


def sweep() -> Section:
    depth, speed, duration, length = 0.01, 0.005, 2.0, 0.12
    viscosities = (0.0003, VISCOSITY, 0.003, 0.01, 0.03, 0.1)
    figure, (plot,) = panels(("viscosity, Pa·s", "share of the speed lost"))
    rows, errors = [], []
    for cells in (8, 16):
        losses = []
        for viscosity in viscosities:
            layer = scene([length, 1.5 * depth], depth / cells, duration, 1, ["x-", "x+"]) | {
                "gravity": [0, 0],
                "liquid": {"viscosity": viscosity},
                "fills": {"layer": box([0, 0], [length, depth]) | {"velocity": [speed, 0]}},
            }
            run = simulate(f"sweep_{cells}_{viscosity}", layer)
            losses.append(1 - middle_profile(run, length, depth)[1].mean() / speed)
        own = np.array(losses) / stokes_loss(np.array(viscosities), depth, duration) - 1
        errors += list(own)
        rows.append((cells, *map(percent, own)))
        plot.loglog(viscosities, losses, "o", label=f"{cells} cells deep")
    smooth = np.geomspace(viscosities[0], viscosities[-1])
    plot.loglog(smooth, stokes_loss(smooth, depth, duration), label="Stokes", **THEORY)
    plot.legend()
    return Section(
        "Sweep over viscosity",
        """A layer of depth h that coasts slowly over a floor loses the share 2 √(νt / π) / h of its speed at first
        (Stokes, 1851), and the sum of its modes gives the rest. So every viscosity gives another run, however thin the
        liquid is.""",
        f"""2D, with no gravity. A layer {1000 * depth:g} mm deep coasts from {1000 * speed:g} mm/s for {duration:g} s.
        The table has the error in the speed lost, at each viscosity in Pa·s.""",
        table("cells deep | " + " | ".join(map(str, viscosities)), rows),
        figure,
        [Finding("speed lost", worst(errors), 0.1)],
    )
