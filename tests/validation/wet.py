"""Liquid through cloth and in it: Darcy's law, and diffusion."""

import numpy as np
from scipy.integrate import solve_ivp

from report import THEORY, Finding, Section, panels, percent, table, worst
from runs import DENSITY, GRAVITY, Array, Json, box, scene, simulate, sphere

WIDTH, SIEVE, HEAD = 0.4, 0.207, 0.4  # m
BLOTTER, ABSORBENCY = 0.3, 1  # m, litres/m²


def fixed(shape: Json, **material: float) -> Json:
    """A cloth that is pinned all over, and so may be too limp to cost anything."""
    limp = {"density": 0.01, "stretch": 0.01, "shear": 0, "bend": 0}
    return {"shape": shape, "material": limp | material, "pins": {"all": {"at": ["all"]}}}


def sieve(vertices: int, permittivity: float) -> Json:
    shape = {"type": "strip", "points": [[0, SIEVE], [WIDTH, SIEVE]], "resolution": vertices}
    return fixed(shape, permittivity=permittivity)


def slope(x: Array, y: Array) -> float:
    return float(np.polyfit(x, y, 1)[0])


def share_left(permittivity: float, times: Array) -> Array:
    """Of a column that starts at rest on a sieve, and is slowed by Darcy's drag."""

    def rates(_: float, state: Array) -> list[float]:
        depth, speed = state
        return [-speed, GRAVITY * (1 - speed / (permittivity * depth))]

    return np.asarray(solve_ivp(rates, (0, times[-1]), [HEAD, 0], "LSODA", times, rtol=1e-8).y[0] / HEAD)


def falling_head() -> Section:
    figure, (plot,) = panels(("permittivity x time", "share left"))
    rows = []
    slow: list[float] = []
    fast: list[float] = []
    runs = ((0.05, 0.02, 21), (0.2, 0.02, 21), (0.2, 0.01, 21), (0.2, 0.02, 2), (0.2, 0.02, 121), (0.5, 0.02, 21))
    for permittivity, cell, vertices in (*runs, (1, 0.02, 21), (2, 0.02, 21), (3, 0.02, 21)):
        room = scene([WIDTH, 0.7], cell, 1 / permittivity, 20 * permittivity, ["y-"])
        water = box([0, SIEVE], [WIDTH, SIEVE + HEAD])
        things = {"fills": {"head": water}, "cloths": {"sieve": sieve(vertices, permittivity)}}
        run = simulate(f"falling_head_{permittivity}_{cell}_{vertices}", room | things)
        left = np.array([(at[:, 1] > SIEVE).sum() for at in run.positions]) / len(run.positions[0])
        exact = share_left(permittivity, run.times)
        rate, exact_rate = (-slope(run.times[4:], np.log(share[4:])) for share in (left, exact))
        error = rate / exact_rate - 1
        (slow if permittivity <= 0.5 else fast).append(error)
        edge = f"{WIDTH / (vertices - 1) / cell:.2g}"
        rows.append((permittivity, cell, edge, f"{exact_rate / permittivity:.3f}", percent(error)))
        if (cell, vertices) == (0.02, 21):
            plot.plot(permittivity * run.times, left, ".", label=f"{permittivity}/s")
            plot.plot(permittivity * run.times, exact, **THEORY)
    plot.legend()
    return Section(
        "Falling head",
        """Water goes through cloth at its permittivity times the depth on it, so the depth falls as
        exp(-permittivity t). This is the laboratory's own test. In fast flow the water's inertia matters too, so
        the reference is a column of depth d and speed u, with air below it: du/dt = g - g u / (permittivity d).""",
        f"""2D. {HEAD} m of water stands on a fixed strip, over an open floor. The rate is fitted to the particles above
        the strip, from 0.2 to 1 over the permittivity.""",
        table("permittivity, 1/s | cell, m | cloth edge, cells | exact rate / permittivity | error in the rate", rows),
        figure,
        [Finding("rate, up to 0.5/s", worst(slow), 0.05), Finding("rate, from 1 to 3/s", worst(fast), 0.05)],
    )


def plunger() -> Section:
    speed, seconds = 0.1, 1.5
    figure, (plot,) = panels(("permittivity, 1/s", "drag, N/m"))
    permittivities = np.array([0.5, 2, 8, 32])
    exact = DENSITY * GRAVITY * speed / permittivities * WIDTH
    rows, errors = [], []
    for cell in (0.02, 0.01):
        drags = []
        for permittivity in permittivities:
            net = sieve(21, permittivity)
            net["pins"]["all"]["motion"] = [{"time": seconds, "offset": [0, -speed * seconds]}]
            things = {"fills": {"tank": box([0, 0], [WIDTH, 0.3])}, "cloths": {"net": net}}
            room = scene([WIDTH, 0.4], cell, seconds, 10)
            run = simulate(f"plunger_{permittivity}_{cell}", room | things, frames=False)
            drags.append(run.late("cloths.net.pins.all.force", 1)[1])
        errors += list(drags / exact - 1)
        rows.append((cell, *map(percent, drags / exact - 1)))
        plot.loglog(permittivities, drags, "o", label=f"cells of {cell} m")
    plot.loglog(permittivities, exact, label="Darcy", **THEORY)
    plot.legend()
    return Section(
        "Drag on a net",
        "A net that water cannot go round feels a pressure of ρ g times its speed over its permittivity.",
        f"2D. A strip from wall to wall is pushed down through a tank at {speed} m/s.",
        table("cell, m | error at " + " | ".join(f"{each:g}/s" for each in permittivities), rows),
        figure,
        [Finding("drag", worst(errors), 0.05)],
    )


def fast_net() -> Section:
    figure, (plot,) = panels(("speed, m/s", "drag, N/m"))
    speeds, permittivity, travel = np.array([0.1, 0.3, 1]), 100, 0.6  # m/s, 1/s, m
    rows, errors = [], []
    for loss in (0.3, 3, 20):
        exact = DENSITY * (GRAVITY * speeds / permittivity + loss * speeds**2 / 2) * WIDTH
        drags = []
        for speed in speeds:
            seconds = travel / speed
            shape = {"type": "strip", "points": [[0, 0.807], [WIDTH, 0.807]], "resolution": 21}
            net = fixed(shape, density=0.001, permittivity=permittivity, loss_coefficient=loss)
            net["pins"]["all"]["motion"] = [{"time": 1.2 * seconds, "offset": [0, -1.2 * travel]}]
            things = {"fills": {"tank": box([0, 0], [WIDTH, 1])}, "cloths": {"net": net}}
            room = scene([WIDTH, 1.2], 0.04, seconds, 20 / seconds)
            run = simulate(f"fast_net_{loss}_{speed}", room | things, frames=False)
            drags.append(run.late("cloths.net.pins.all.force", seconds / 2)[1])
        errors += list(drags / exact - 1)
        rows.append((loss, *map(percent, drags / exact - 1)))
        plot.loglog(speeds, drags, "o", label=f"K = {loss}")
        plot.loglog(speeds, exact, **THEORY)
    plot.legend()
    return Section(
        "A net in fast flow",
        "At the speed u, a net with the loss coefficient K feels a pressure of ρ K u² / 2 as well as Darcy's.",
        f"2D. A strip from wall to wall, with a permittivity of {permittivity}/s, is pushed down through a tank.",
        table("K | error at " + " | ".join(f"{each:g} m/s" for each in speeds), rows),
        figure,
        [Finding("drag", worst(errors), 0.05)],
    )


def wicking() -> Section:
    figure, (plot,) = panels(("diffusivity x time, m²", "growth of the mean square radius, m²"))
    rows, errors = [], []
    for diffusivity, side, lean in ((1e-5, 21, 0), (1e-5, 61, 0), (1e-3, 21, 0), (1e-3, 61, 0), (1e-3, 41, 45)):
        shift = BLOTTER * np.tan(np.radians(lean))
        shape = {"type": "sheet", "origin": [0.05, 0.013, 0.05], "u": [BLOTTER, 0, 0], "v": [shift, 0, BLOTTER]}
        blotter = fixed(shape | {"resolution": [side, side]}, absorbency=ABSORBENCY, wicking=diffusivity)
        drop = sphere([0.05 + (BLOTTER + shift) / 2, 0.015, 0.05 + BLOTTER / 2], 0.001)
        seconds = 3e-4 / diffusivity
        room = scene([0.7, 0.04, 0.4], 0.01, seconds, 10 / seconds)
        run = simulate(f"wicking_{diffusivity}_{side}", room | {"fills": {"drop": drop}, "cloths": {"c": blotter}})
        at = run.tensors["cloths.c.position"][0]
        wetness = run.tensors["cloths.c.wetness"][2:]
        spread = np.array([np.trace(np.cov(at.T, aweights=each[:, 0], ddof=0)) for each in wetness])
        times = run.times[2:] - run.times[2]
        errors.append(slope(times, spread) / (4 * diffusivity) - 1)
        rows.append((f"{diffusivity:g}", side, 90 - lean, percent(errors[-1])))
        plot.plot(diffusivity * times, spread - spread[0], "o", label=f"{diffusivity:g} m²/s, {side} a side")
    plot.plot(diffusivity * times, 4 * diffusivity * times, label="diffusion", **THEORY)
    plot.legend()
    return Section(
        "Wicking",
        "The mean square radius of a spot that spreads by diffusion grows at 4 times the diffusivity.",
        f"""A drop of 0.125 ml soaks into a fixed, level sheet, {BLOTTER} m wide, that holds {ABSORBENCY} litre/m². In
        the last run the sheet is skewed, so that its triangles are obtuse.""",
        table("`wicking`, m²/s | vertices a side | angle of the weave, degrees | error in the diffusivity", rows),
        figure,
        [Finding("diffusivity", worst(errors), 0.02)],
    )
