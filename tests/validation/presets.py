"""The presets beside what laboratories measure of such fabrics."""

import numpy as np
from scipy.integrate import solve_bvp
from scipy.spatial import Delaunay

from report import THEORY, Finding, Section, panels, percent, table, worst
from runs import GRAVITY, Array, Json, cylinder, scene, simulate
from swatches import Swatch, level

PRESETS = ("pvc", "tarp", "denim", "towel", "cotton", "silk", "cheesecloth", "rubber")
SAMPLE, PEDESTAL = 0.15, 0.09  # m: the radii in Cusick's test
CENTRE, HEIGHT = 0.17, 0.1  # m

# Kawabata's tensile test on six denims: the strain at 490 N/m, and the linearity LT.
# Kumari and Khurana, J. Textiles 2016, 4614168, table 5.
DENIMS = ((0.05515, 0.712), (0.05735, 0.655), (0.04695, 0.78), (0.05135, 0.676), (0.0471, 0.72), (0.05455, 0.657))
KAWABATA_LOAD = 490.0  # N/m


def ring_of_cloth(edges: int) -> tuple[Json, int]:
    """The overhang, with two rings of vertices on the pedestal, and the number of vertices on its rim.

    The pedestal's edge is halfway between those two, and the rim comes last.
    """
    step = (SAMPLE - PEDESTAL) / (edges - 0.5)
    chance = np.random.default_rng(0)
    rings = []
    for radius in SAMPLE - step * np.arange(edges, -1, -1):
        count = round(2 * np.pi * radius / step)
        angles = 2 * np.pi * (np.arange(count) + chance.random()) / count
        rings.append(radius * np.column_stack([np.cos(angles), np.sin(angles)]))
    points = np.vstack(rings)
    triangles = Delaunay(points).simplices
    triangles = triangles[(triangles >= len(rings[0])).any(axis=1)]
    vertices = np.insert(points + CENTRE, 1, HEIGHT, axis=1)
    shape = {"type": "mesh", "vertices": vertices.tolist(), "triangles": triangles.tolist(), "uvs": points.tolist()}
    pedestal = cylinder([CENTRE, 0, CENTRE], [CENTRE, 1, CENTRE], PEDESTAL + 0.6 * step)["shape"]
    return {"shape": shape, "pins": {"pedestal": {"region": pedestal}}}, len(rings[-1])


def coefficient(shadow: float) -> float:
    """From the area of the shadow, in m²."""
    return (shadow / np.pi - PEDESTAL**2) / (SAMPLE**2 - PEDESTAL**2)


def slit_coefficient(bending_length: float) -> float:
    """Of a sample that is slit into thin wedges, each of which droops as a heavy elastica."""
    overhang = SAMPLE - PEDESTAL
    root = PEDESTAL / overhang
    along = np.linspace(0, 1, 101)
    guess = np.zeros((3, len(along)))
    for load in np.geomspace(0.1, (overhang / bending_length) ** 3, 20):

        def slopes(s: Array, state: Array, load: float = load) -> Array:
            """The state is the angle below level, the curvature times the wedge's width, and the reach."""
            beyond = ((root + 1) ** 2 - (root + s) ** 2) / 2
            return np.array([state[1] / (root + s), -load * beyond * np.cos(state[0]), np.cos(state[0])])

        solution = solve_bvp(slopes, lambda start, tip: [start[0], tip[1], start[2]], along, guess)
        if not solution.success:
            raise RuntimeError(f"no shape was found for a wedge: {solution.message}")
        guess = solution.sol(along)
    return coefficient(np.pi * (PEDESTAL + overhang * guess[2, -1]) ** 2)


def cusick() -> Section:
    meshes = (7, 12)
    figure, (outlines, trend) = panels(("x, m", "z, m"), ("bending length, mm", "drape coefficient"))
    rows, changes, lengths, finest = [], [], [], []
    for preset in PRESETS:
        found = []
        for edges in meshes:
            sample, rim_count = ring_of_cloth(edges)
            sample["material"] = {"preset": preset, "damping": 20}
            definition = scene([2 * CENTRE, 0.12, 2 * CENTRE], 0.01, 1, 5) | {"cloths": {"sample": sample}}
            run = simulate(f"cusick_{preset}_{edges}", definition)
            x, z = (run.tensors["cloths.sample.position"][-1][-rim_count:, ::2] - CENTRE).T
            found.append(coefficient(abs(x @ np.roll(z, 1) - z @ np.roll(x, 1)) / 2))
        material = run.scene["cloths"]["sample"]["material"]
        length = (np.mean(material["bend"]) / (material["density"] * GRAVITY)) ** (1 / 3)
        rows.append((f"`{preset}`", f"{1000 * length:.0f}", *(f"{d:.2f}" for d in (*found, slit_coefficient(length)))))
        changes.append(found[0] - found[1])
        lengths.append(1000 * length)
        finest.append(found[1])
        if preset in ("tarp", "cotton", "silk", "rubber"):
            outlines.plot(np.append(x, x[0]), np.append(z, z[0]), label=preset)
    outlines.set(aspect="equal", xlim=(-0.16, 0.3))
    outlines.legend(loc="right")
    trend.plot(lengths, finest, "o", label="presets")
    span = np.linspace(7, 70, 22)
    trend.plot(span, [slit_coefficient(length / 1000) for length in span], label="slit into wedges", **THEORY)
    trend.legend()
    return Section(
        "Drape",
        """In Cusick's (1965) test, a round sample hangs over a round pedestal. Its drape coefficient is the shadow of
        the overhang, over that of a flat one. It grows with the bending length, the cube root of `bend` over the weight
        per area. A sample that was slit into wedges would droop further, since a whole one must fold, so that gives a
        least value. We have no measured coefficients for these very fabrics, so the measure here is how little the
        result depends on the mesh.""",
        f"""The sample is {2 * SAMPLE} m across and the pedestal {2 * PEDESTAL} m. It is a mesh with UVs, whose overhang
        is {meshes[0]} or {meshes[1]} edges wide, and the shadow is that of its rim after 1 s.""",
        table(f"preset | bending length, mm | coefficient, {meshes[0]} edges | {meshes[1]} edges | slit", rows),
        figure,
        [Finding("change of the coefficient with the mesh", worst(changes), 0.05)],
    )


def denim() -> Section:
    length, width, strain, seconds = 0.05, 0.05, 0.1, 1.0
    swatch = Swatch("sheet", 5, 5)
    figure, (plot,) = panels(("strain, %", "force per width, N/m"))
    for index, (extension, linearity) in enumerate(DENIMS):
        share = np.linspace(0, 1, 41)
        curve = KAWABATA_LOAD * share ** (2 / linearity - 1)
        plot.plot(100 * extension * share, curve, label="measured" if index == 0 else None, **THEORY)
    measured, strains = float(np.mean([extension for extension, _ in DENIMS])), {}
    for thread in ("warp", "weft"):
        sample = swatch.lay(level(0.02, 0.02 + length, 0.05, swatch.along), 0.025, width) | {"material": "denim"}
        room = scene([0.1, 0.1, 0.1], 0.01, seconds, 200) | {"gravity": [0, 0, 0]}
        side, offset = ("u", [length * strain, 0, 0]) if thread == "warp" else ("v", [0, 0, width * strain])
        jaw = {"at": [f"{side}+"], "motion": [{"time": seconds, "offset": offset}]}
        sample["pins"] = {"fixed": {"at": [f"{side}-"]}, "jaw": jaw}
        run = simulate(f"denim_{thread}", room | {"cloths": {"sample": sample}}, frames=False)
        force = run.stats[f"cloths.sample.pins.fixed.force.{'x' if thread == 'warp' else 'z'}"] / width
        drawn = strain * np.clip((run.times - 0.5 * run.times[1]) / seconds, 0, 1)
        strains[thread] = float(np.interp(KAWABATA_LOAD, force, drawn))
        plot.plot(100 * drawn, force, label=thread)
    plot.set(ylim=(0, 1.1 * KAWABATA_LOAD))
    plot.legend()
    return Section(
        "Denim",
        f"""Real fabric stiffens as its threads straighten, and ours is linear up to its strain limit. Kumari and
        Khurana (2016) measured six denims in Kawabata's tester, at {KAWABATA_LOAD:.0f} N/m. Each dashed curve is the
        power law that has their strain and linearity. The `denim` preset has another twill's values, so it is near
        these at light loads, and too soft at heavy ones. For those, set `stretch` to about
        {round(KAWABATA_LOAD / measured, -2):.0f}.""",
        f"A square of {length} m is drawn out along its warp, or its weft.",
        table(
            f"thread | strain at {KAWABATA_LOAD:.0f} N/m, % | measured mean, % | error",
            [(t, f"{100 * s:.1f}", f"{100 * measured:.1f}", percent(s / measured - 1)) for t, s in strains.items()],
        ),
        figure,
        [Finding(f"strain at {KAWABATA_LOAD:.0f} N/m", worst(s / measured - 1 for s in strains.values()), 0.2)],
    )
