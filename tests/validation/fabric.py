"""Dry cloth under the tests of a textile laboratory."""

import numpy as np
from scipy.integrate import solve_bvp
from scipy.optimize import brentq

from report import THEORY, Finding, Section, panels, percent, table, worst
from runs import GRAVITY, Array, scene, simulate
from swatches import Swatch, level

CLOTH_DENSITY = 0.2  # kg/m²


def by_kind(what: str, errors: dict[Swatch, float], aim: float) -> list[Finding]:
    """One finding for strips and sheets, and one for meshes."""
    groups = {"strips and sheets": ("strip", "sheet"), "meshes": ("mesh",)}
    return [
        Finding(f"{what}, {group}", worst(error for swatch, error in errors.items() if swatch.kind in kinds), aim)
        for group, kinds in groups.items()
    ]


def tensile() -> Section:
    length, width, strain = 0.2, 0.05, 0.04
    swatches = [Swatch("strip", 20), Swatch("sheet", 8, 2), Swatch("sheet", 40, 10), Swatch("sheet", 8, 10)]
    swatches += [Swatch("mesh", 12, 3), Swatch("mesh", 32, 8)]
    figure, plots = panels(*[("strain, %", "force per width, N/m")] * 2)
    errors: dict[Swatch, list[float]] = {swatch: [] for swatch in swatches}
    for plot, stretch, fps in zip(plots, (1000, 30000), (120, 20), strict=True):
        for swatch in swatches:
            jaw = swatch.columns(swatch.along) | {
                "motion": [{"time": 0.5, "offset": swatch.vector(length * strain, 0)}]
            }
            sample = swatch.lay(level(0.05, 0.05 + length, 0.05, swatch.along), 0.025, width)
            sample["material"] = {"density": CLOTH_DENSITY, "stretch": stretch, "shear": stretch / 50, "damping": 20}
            sample["pins"] = {"fixed": swatch.columns(0), "jaw": jaw}
            room = scene(swatch.vector(0.3, 0.1, 0.1), 0.01, 0.7, fps) | {"gravity": swatch.vector(0, 0)}
            run = simulate(f"tensile_{stretch}_{swatch.slug}", room | {"cloths": {"sample": sample}}, frames=False)
            force = run.stats["cloths.sample.pins.fixed.force.x"] / swatch.share(width)
            errors[swatch].append(force[-1] / (stretch * strain) - 1)
            plot.plot(100 * strain * np.clip((run.times - 0.5 / fps) / 0.5, 0, 1), force, label=str(swatch))
        plot.plot([0, 100 * strain], [0, stretch * strain], label="theory", **THEORY)
        plot.set_title(f"{stretch} N/m")
    plots[0].legend()
    return Section(
        "Tensile test",
        "Below its `max_strain`, cloth pulls back with `stretch` times its strain, for each metre of its width.",
        f"""A sample {length} m long and {width} m wide is drawn out by {100 * strain:.0f} %, and held. The soft one is
        run at 120 frames a second, and the stiff one at 20. Here and below, a cloth's size is given in edges, a strip
        is 2D, and a mesh has no UVs, random diagonals, and inner vertices moved by up to a fifth of an edge.""",
        table(
            "cloth | error in force, 1000 N/m | 30000 N/m",
            [(swatch, *map(percent, pair)) for swatch, pair in errors.items()],
        ),
        figure,
        by_kind("force", {swatch: worst(pair) for swatch, pair in errors.items()}, 0.01),
    )


def elastica(load: float) -> Array:
    """x and y along a cantilever of length 1, whose weight per length over its rigidity is `load`."""

    def slopes(s: Array, state: Array) -> Array:
        """The state is the angle below level, the curvature, x and y."""
        angle, curvature = state[:2]
        return np.array([curvature, -load * (1 - s) * np.cos(angle), np.cos(angle), -np.sin(angle)])

    along = np.linspace(0, 1, 101)
    solution = solve_bvp(slopes, lambda root, tip: [root[0], tip[1], root[2], root[3]], along, np.zeros((4, 101)))
    if not solution.success:
        raise RuntimeError(f"no shape was found for the cantilever: {solution.message}")
    return np.asarray(solution.sol(along)[2:].T)


def cantilever() -> Section:
    length, clamp = 0.08, np.array([0.03, 0.12])
    swatches = [Swatch("strip", 41), Swatch("sheet", 11, 3), Swatch("sheet", 21, 5), Swatch("sheet", 41, 5)]
    swatches += [Swatch("mesh", 11, 4), Swatch("mesh", 21, 8)]
    figure, plots = panels(*[("x over the overhang", "y over the overhang")] * 2)
    errors: dict[Swatch, list[float]] = {swatch: [] for swatch in swatches}
    for plot, load in zip(plots, (2, 8), strict=True):
        exact, bend = elastica(load), CLOTH_DENSITY * GRAVITY * length**3 / load
        for swatch in swatches:
            edge = length / (swatch.along - 0.5)
            line = level(clamp[0] - edge / 2, clamp[0] + length, clamp[1], swatch.along)
            sample = swatch.lay(line, 0.01, edge * swatch.across) | {"pins": {"clamp": swatch.columns(0, 1)}}
            sample["material"] = {"density": CLOTH_DENSITY, "stretch": 2000, "shear": 1000, "bend": bend, "damping": 30}
            room = scene(swatch.vector(0.14, 0.14, 0.06), 0.01, 1, 10)
            run = simulate(f"cantilever_{load}_{swatch.slug}", room | {"cloths": {"sample": sample}})
            outline = (swatch.outline(run, "sample") - clamp) / length
            errors[swatch].append(outline[-1, 1] / exact[-1, 1] - 1)
            plot.plot(*outline.T, label=str(swatch))
        plot.plot(*exact.T, label="theory", **THEORY)
        plot.set(title=f"w L³ / B = {load}", aspect="equal", xlim=(-0.1, 1.1), ylim=(-0.85, 0.05))
    plots[0].legend()
    return Section(
        "Cantilever",
        """A laboratory finds `bend`, B, from how far cloth droops over an edge (Peirce, 1930). With the weight w per
        area and the overhang L, its angle θ below level at the distance s has B θ″ = -w (L - s) cos θ, which we solve
        numerically.""",
        f"""L = {length} m. A pin holds the first two rows of vertices, and the overhang starts halfway between
        them.""",
        table(
            "cloth | error in the tip's drop, w L³ / B = 2 | w L³ / B = 8",
            [(swatch, *map(percent, pair)) for swatch, pair in errors.items()],
        ),
        figure,
        by_kind("drop of the tip", {swatch: worst(pair) for swatch, pair in errors.items()}, 0.03),
    )


def catenary() -> Section:
    length, span, width, height = 1.2, 1.0, 0.15, 0.45
    scale = brentq(lambda a: 2 * a * np.sinh(span / 2 / a) - length, 0.1, 10)
    sag, weight = scale * (np.cosh(span / 2 / scale) - 1), CLOTH_DENSITY * GRAVITY
    swatches = [Swatch("strip", 12), Swatch("strip", 60), Swatch("sheet", 12, 2), Swatch("sheet", 60, 6)]
    swatches += [Swatch("mesh", 24, 3), Swatch("mesh", 48, 6)]
    figure, (shapes, misses) = panels(("x, m", "y, m"), ("x, m", "height over the catenary's, mm"))

    def curve(x: Array) -> Array:
        return np.asarray(height - sag + scale * (np.cosh((x - 0.1 - span / 2) / scale) - 1))

    errors = {}
    for swatch in swatches:
        x = np.linspace(-span / 2, span / 2, swatch.along + 1)
        vee = np.column_stack([0.1 + span / 2 + x, height - (span / 2 - abs(x)) * np.sqrt((length / span) ** 2 - 1)])
        chain = swatch.lay(vee, 0.025, width) | {
            "pins": {"left": swatch.columns(0), "right": swatch.columns(swatch.along)}
        }
        chain["material"] = {"density": CLOTH_DENSITY, "stretch": 10000, "shear": 200, "bend": 1e-7, "damping": 10}
        room = scene(swatch.vector(1.2, 0.5, 0.2), 0.025, 4, 10)
        run = simulate(f"catenary_{swatch.slug}", room | {"cloths": {"chain": chain}})
        outline = swatch.outline(run, "chain", 10)
        left, right = (run.late(f"cloths.chain.pins.{pin}.force", 1) / swatch.share(width) for pin in ("left", "right"))
        errors[swatch] = (
            (height - outline[:, 1].min()) / sag - 1,
            (left - right)[0] / 2 / (weight * scale) - 1,
            -(left + right)[1] / (weight * length) - 1,
        )
        shapes.plot(*outline.T, label=str(swatch))
        misses.plot(outline[:, 0], 1000 * (outline[:, 1] - curve(outline[:, 0])))
    x = np.linspace(0.1, 0.1 + span, 101)
    shapes.plot(x, curve(x), label="theory", **THEORY)
    shapes.legend(loc="upper center")
    names = ("sag", "inward pull", "weight on the pins")
    return Section(
        "Catenary",
        """Limp cloth of the weight w per area hangs between two rails as y = a cosh(x / a), where a follows from its
        length. It pulls each rail inward with w a, for each metre of its width.""",
        f"""Cloth {length} m long starts as a V between pins {span} m apart. In theory it sags by {sag:.4f} m. The
        figures are means over the last second of 4.""",
        table("cloth | error in sag | in pull | in weight", [(s, *map(percent, e)) for s, e in errors.items()]),
        figure,
        [Finding(name, worst(error[i] for error in errors.values()), 0.01) for i, name in enumerate(names)],
    )
