"""A strip of waterproof cloth holds a pond: a slack one, and a taut awning in the rain."""

from dataclasses import dataclass

import numpy as np
from scipy.integrate import solve_ivp
from scipy.optimize import root

from report import THEORY, Finding, Section, panels, percent, table, worst
from runs import DENSITY, GRAVITY, Array, box, scene, simulate, sphere

SPAN, MIDDLE, PIN_HEIGHT = 0.6, 0.4, 0.45  # m
CLOTH_DENSITY = 0.2  # kg/m²
ARC_ANGLE = np.radians(70)  # half of what the strip's starting arc turns through
ARC_RADIUS = SPAN / 2 / np.sin(ARC_ANGLE)
LENGTH = 2 * ARC_ANGLE * ARC_RADIUS
DROP_RADIUS = 0.09  # m
DURATION, AVERAGED, FPS = 12, 4, 10  # s, s, 1/s


@dataclass(frozen=True)
class Balance:
    outline: Array  # m: x and y of the right half, from the lowest point
    depth: float  # m
    pull: float  # N/m: on a pin, towards the other


@dataclass(frozen=True)
class Strip:
    span: float  # m, between its pins
    length: float  # m, at rest
    density: float  # kg/m²
    stretch: float  # N/m


def statics(area: float, strip: Strip, guess: tuple[float, float]) -> Balance:
    """Shoots from the lowest point for the tension there and the depth that reach the pin and hold the area."""
    weight = strip.density * GRAVITY

    def slopes(_: float, state: Array, depth: float) -> list[float]:
        """By length at rest. The state is x, y, the two parts of the tension, and the area of water so far."""
        tension, head = np.hypot(state[2], state[3]), max(depth - state[1], 0)
        dx, dy = state[2:4] / tension * (1 + tension / strip.stretch)
        return [dx, dy, -DENSITY * GRAVITY * head * dy, DENSITY * GRAVITY * head * dx + weight, head * dx]

    def shoot(tension: float, depth: float) -> Array:
        along = np.linspace(0, strip.length / 2, 100)
        start = [0, 0, tension, 0, 0]
        path = solve_ivp(slopes, along[[0, -1]], start, t_eval=along, args=(depth,), rtol=1e-9, atol=1e-12)
        return np.asarray(path.y)

    def misses(trial: Array) -> list[float]:
        end = shoot(*np.exp(trial))[:, -1]
        return [2 * end[0] / strip.span - 1, 2 * end[4] / area - 1]

    solution = root(misses, np.log(guess), tol=1e-7)
    if not solution.success:
        raise RuntimeError(f"no balance was found for the pond: {solution.message}")
    tension, depth = np.exp(solution.x)
    path = shoot(tension, depth)
    return Balance(path[:2], depth, path[2, -1])


def pond() -> Section:
    angles = np.linspace(-ARC_ANGLE, ARC_ANGLE, 101)
    arc = np.column_stack([np.sin(angles), np.cos(ARC_ANGLE) - np.cos(angles)]) * ARC_RADIUS + [MIDDLE, PIN_HEIGHT]
    figure, plots = panels(*[("x, m", "y, m")] * 2)
    rows, errors = [], []
    for plot, stretch in zip(plots, (20000, 1000), strict=True):
        for cell in (0.02, 0.01):
            strip = {
                "shape": {"type": "strip", "points": arc.tolist(), "resolution": 2 * round(LENGTH / cell / 2) + 1},
                "material": {"density": CLOTH_DENSITY, "stretch": stretch, "bend": 0, "max_strain": 1},
                "pins": {"left": {"at": ["start"]}, "right": {"at": ["end"]}},
            }
            water = sphere([MIDDLE, arc[:, 1].min() + DROP_RADIUS + 0.01], DROP_RADIUS)
            room = scene([2 * MIDDLE, 0.6], cell, DURATION, FPS, ["y-"])
            run = simulate(f"pond_{stretch}_{cell}", room | {"fills": {"pond": water}, "cloths": {"strip": strip}})
            area = run.stats["liquid.free"][-1]
            exact = statics(area, Strip(SPAN, LENGTH, CLOTH_DENSITY, stretch), (0.6 * DENSITY * GRAVITY * area, 0.1))
            outline = np.mean(run.tensors["cloths.strip.position"][-AVERAGED * FPS :], axis=0)
            outline = outline[: len(outline) // 2]
            left, right = (run.late(f"cloths.strip.pins.{pin}.force", AVERAGED) for pin in ("left", "right"))
            sag, load = exact.outline[1, -1], (DENSITY * area + CLOTH_DENSITY * LENGTH) * GRAVITY
            errors.append(
                (
                    (PIN_HEIGHT - outline[:, 1].min()) / sag - 1,
                    (left[0] - right[0]) / 2 / exact.pull - 1,
                    -(left[1] + right[1]) / load - 1,
                    1 - area / run.stats["liquid.initial"][0],
                )
            )
            rows.append((stretch, cell, f"{sag:.3f}", f"{exact.pull:.1f}", *map(percent, errors[-1])))
        plot.plot(*run.positions[-1].T, ".", color="C5", markersize=2)
        plot.plot(*outline.T, "C1", linewidth=2.5, label="Drench")
        for side in (-1, 1):
            half = MIDDLE + side * exact.outline[0], PIN_HEIGHT - sag + exact.outline[1]
            plot.plot(*half, label="statics" if side > 0 else None, **THEORY)
        shore = np.interp(exact.depth, exact.outline[1], exact.outline[0])
        plot.plot([MIDDLE - shore, MIDDLE + shore], [PIN_HEIGHT - sag + exact.depth] * 2, **THEORY)
        plot.set(aspect="equal", title=f"{stretch} N/m, cells of {cell} m", ylim=(0.1, 0.5))
        plot.legend(loc="upper center")
    names = ("sag", "inward pull", "weight on the pins", "water lost")
    return Section(
        "Pond on a strip",
        """A strip with no bending stiffness curves by the load across it over its tension, and stretches by its
        tension over `stretch`. With the water's pressure and its own weight as the load, that gives its shape and the
        force on its pins, which we integrate numerically.""",
        f"""2D. A disc of water of radius {DROP_RADIUS} m slumps into a strip {LENGTH:.2f} m long, between pins {SPAN} m
        apart. Some may splash over them. The figures are means over the last {AVERAGED} s of {DURATION}, for the water
        that is left.""",
        table(
            "stretch, N/m | cell, m | sag by statics, m | pull, N/m | error in sag | in pull | in weight | water lost",
            rows,
        ),
        figure,
        [Finding(name, worst(column), 0.02) for name, column in zip(names, zip(*errors, strict=True), strict=True)],
    )


def awning() -> Section:
    span, height, cell, prestrain, shower, duration = 3, 0.4, 0.05, 0.002, 4, 30
    figure, (plot,) = panels(("rain, mm", "sag, mm"))
    rains, rows, errors, theory = (2, 5, 10, 20), [], [], []
    for rain in rains:
        own = []
        for quarter in range(4):
            made = scene([span + 0.4, 0.8], cell, duration, FPS, ["y-"])
            made["domain"]["origin"] = [-0.2, quarter * cell / 4]
            cloud = box([span / 6, height + cell], [5 * span / 6, height + 2 * cell])
            made["sources"] = {"rain": cloud | {"rate": rain / 1000 * span / shower, "stop": shower}}
            made["cloths"] = {
                "roof": {
                    "shape": {"type": "strip", "points": [[0, height], [span, height]], "resolution": 31},
                    "material": "pvc",
                    "prestrain": prestrain,
                    "pins": {"ends": {"at": ["start", "end"]}},
                }
            }
            run = simulate(f"awning_{rain}_{quarter}", made)
            material, area = run.scene["cloths"]["roof"]["material"], run.stats["liquid.free"][-1]
            roof = Strip(span, span / (1 + prestrain), material["density"], np.ravel(material["stretch"])[0])
            exact = statics(area, roof, (2 * prestrain * roof.stretch, np.sqrt(area) / 5))
            sag = height - np.mean(run.tensors["cloths.roof.position"][-AVERAGED * FPS :], axis=0)[:, 1].min()
            water = -run.late("cloths.roof.pins.ends.force", AVERAGED)[1] / GRAVITY - roof.density * roof.length
            own.append((sag / exact.outline[1, -1] - 1, water / (DENSITY * area) - 1))
            plot.plot(1000 * area / span, 1000 * sag, "C0o", markersize=4)
        theory.append((1000 * area / span, 1000 * exact.outline[1, -1]))
        errors += own
        worsts = (percent(worst(column)) for column in zip(*own, strict=True))
        rows.append((rain, f"{exact.depth / cell:.1f}", f"{theory[-1][1]:.1f}", *worsts))
    plot.plot(*zip(*theory, strict=True), label="statics", **THEORY)
    plot.legend()
    sags, weights = zip(*errors, strict=True)
    return Section(
        "Rain on an awning",
        """Rain runs to the middle of a taut roof, and the sag that it makes there gathers it further. The statics are
        those of the pond on a strip.""",
        f"""2D, with cells of {1000 * cell:g} mm. A level strip of `pvc` spans {span} m with a prestrain of {prestrain}.
        The rain is given as a depth over the whole span, and falls on the middle two thirds in {shower} s. The figures
        are means over the last {AVERAGED} s of {duration}. Each error is the worst of four places of the grid, a
        quarter of a cell apart.""",
        table("rain, mm | pond's depth, cells | sag by statics, mm | error in sag | in the water's weight", rows),
        figure,
        [Finding("sag", worst(sags), 0.03), Finding("water's weight on the pins", worst(weights), 0.03)],
    )
