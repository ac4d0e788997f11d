"""What liquid does to cloth: its weight, its thrust, its momentum and its volume."""

from itertools import product

import numpy as np
from scipy.spatial import ConvexHull

from fits import rms
from report import THEORY, Finding, Section, panels, percent, table, worst
from runs import DENSITY, GRAVITY, Array, box, scene, simulate, sphere
from swatches import Swatch, level

RIM = {"rim": {"at": ["border"]}}


def tarp() -> Section:
    side, height, volume, cloth_density = 0.4, 0.25, 0.005, 0.2
    figure, (loads, speeds) = panels(("time, s", "load on the pins, N"), ("time, s", "liquid's rms speed, m/s"))
    rows, errors, stirs = [], [], []
    for cell, swatch in (
        (0.025, Swatch("sheet", 16, 16)),
        (0.025, Swatch("sheet", 32, 32)),
        (0.0125, Swatch("sheet", 16, 16)),
        (0.0125, Swatch("mesh", 16, 16)),
    ):
        sheet = swatch.lay(level(0.05, 0.05 + side, height, swatch.along), 0.05, side) | {"pins": RIM}
        sheet["material"] = {"density": cloth_density, "stretch": 400, "shear": 40, "max_strain": 1, "damping": 10}
        tap = sphere([0.25, 0.28, 0.25], 0.03) | {"rate": volume / 2, "velocity": [0, -0.3, 0], "stop": 2}
        room = scene([0.5, 0.35, 0.5], cell, 6, 10, ["y-"]) | {"sources": {"tap": tap}, "cloths": {"tarp": sheet}}
        run = simulate(f"tarp_{cell}_{swatch.slug}", room)
        weight = GRAVITY * (DENSITY * run.stats["liquid.free"] + cloth_density * side**2)
        errors.append(-run.late("cloths.tarp.pins.rim.force", 2)[1] / weight[-1] - 1)
        speed = [rms(frame) for frame in run.velocities[1:]]
        stirs.append(1000 * float(np.mean(speed[-10:])))
        depth, held = np.ptp(np.quantile(run.positions[-1][:, 1], [0, 0.99])), run.stats["liquid.free"][-1] / volume
        rows.append((cell, swatch, f"{depth / cell:.1f}", percent(errors[-1]), f"{stirs[-1]:.0f}", percent(1 - held)))
        loads.plot(run.times, -run.stats["cloths.tarp.pins.rim.force.y"], label=f"{cell} m; {swatch}")
        speeds.semilogy(run.times[1:], speed)
    loads.plot(run.times, weight, label="weight", **THEORY)
    loads.legend()
    return Section(
        "Weight on a tarp",
        "Once a pour has come to rest, a tarp's pins carry the weight of the water and the cloth.",
        f"""3D. A tap gives {1000 * volume:.0f} litres in 2 s to a soft tarp {side} m square, which is pinned round its
        rim. The load is the mean over the last 2 s of 6, against the water that is left.""",
        table("cell, m | tarp | pond's depth, cells | error in load | rms speed at the end, mm/s | water lost", rows),
        figure,
        [Finding("load on the pins", worst(errors), 0.03), Finding("speed left", worst(stirs), 20, "mm/s")],
    )


def curtain() -> Section:
    place, depth, height, width = 0.253, 0.25, 0.4, 0.2
    figure, plots = panels(*[("time, s", "thrust over ½ ρ g H²")] * 2)
    rows, errors = [], []
    for cell, swatch in (
        (0.025, Swatch("strip", 16)),
        (0.00625, Swatch("strip", 32)),
        (0.025, Swatch("sheet", 16, 8)),
        (0.0125, Swatch("sheet", 16, 8)),
    ):
        wall = swatch.lay(level(0, height, place, swatch.along)[:, ::-1], 0, width) | {"pins": RIM}
        wall["material"] = {"density": 0.5, "stretch": 20000, "shear": 1000, "damping": 10}
        room = scene(swatch.vector(0.4, height, width), cell, 5, 20) | {"cloths": {"wall": wall}}
        room["fills"] = {"pool": box(swatch.vector(0, 0, 0), swatch.vector(0.25, depth, width))}
        run = simulate(f"curtain_{cell}_{swatch.slug}", room)
        level_now = np.mean([2 * frame[frame[:, 0] < 0.25, 1].mean() for frame in run.positions[-60:]])
        thrust = DENSITY * GRAVITY * level_now**2 / 2 * swatch.share(width)
        errors.append(run.late("cloths.wall.pins.rim.force", 3)[0] / thrust - 1)
        bulge = np.mean([frame[:, 0].max() for frame in run.tensors["cloths.wall.position"][-60:]]) - place
        rows.append((cell, swatch, f"{level_now:.3f}", f"{1000 * bulge:.0f}", percent(errors[-1])))
        plot = plots[swatch.dimensions - 2]
        plot.plot(run.times[1:], run.stats["cloths.wall.pins.rim.force.x"][1:] / thrust, label=f"cells of {cell} m")
    for plot, title in zip(plots, ("2D", "3D"), strict=True):
        plot.axhline(1, label="theory", **THEORY)
        plot.set_title(title)
        plot.legend()
    return Section(
        "Thrust on a curtain",
        "However it bulges, a sheet that holds back water of depth H is pushed with ½ ρ g H² for each metre of width.",
        f"""A sheet of 20000 N/m is pinned all round, across a tank with {depth} m of water on one side. It starts flat,
        so the water sloshes as it gives way. H is twice the mean height of the water short of the sheet's plane, and
        the figures are means over the last 3 s of 5.""",
        table("cell, m | curtain | H, m | bulge, mm | error in thrust", rows),
        figure,
        [Finding("thrust", worst(errors), 0.03)],
    )


def blob() -> Section:
    side, speed = 0.4, 1.5
    figure, plots = panels(*[("time, s", "share of the starting momentum")] * 2)
    rows, errors, peaks = [], [], []
    sails = ((0.02, Swatch("strip", 20)), (0.005, Swatch("strip", 40)))
    sails_3d = ((0.025, Swatch("sheet", 16, 16)), (0.0125, Swatch("sheet", 16, 16)))
    for (cell, swatch), cloth_density in product(sails + sails_3d, (0.2, 10)):
        sail = swatch.lay(level(0.4, 0.4 + side, 0.403, swatch.along)[:, ::-1], 0.4, side)
        sail["material"] = {"density": cloth_density, "stretch": 2000, "shear": 100}
        room = scene(swatch.vector(1.2, 1.2, 1.2), cell, 0.3, 100) | {
            "gravity": swatch.vector(0, 0),
            "air": {"density": 0},
        }
        room["fills"] = {"blob": sphere(swatch.vector(0.28, 0.6, 0.6), 0.08) | {"velocity": swatch.vector(speed, 0)}}
        run = simulate(f"blob_{cell}_{swatch.slug}_{cloth_density}", room | {"cloths": {"sail": sail}})
        shares = np.outer(
            *(np.convolve(np.ones(edges), [1, 1]) for edges in (swatch.across or 1, swatch.along))
        ).ravel()
        mass = cloth_density * side * swatch.share(side) / (DENSITY * run.stats["liquid.initial"][0])
        in_cloth = (
            np.array([mass * np.average(v[:, 0], weights=shares) for v in run.tensors["cloths.sail.velocity"]]) / speed
        )
        total = in_cloth + [v[:, 0].mean() / speed for v in run.velocities]
        errors.append(total[-1] - 1)
        peaks.append(worst(total - 1))
        rows.append(
            (cell, swatch, cloth_density, f"{100 * in_cloth[-1]:.1f} %", percent(errors[-1]), percent(peaks[-1]))
        )
        if cloth_density > 1:
            plot = plots[swatch.dimensions - 2]
            (line,) = plot.plot(run.times, total, label=f"in all, cells of {cell} m")
            plot.plot(run.times, in_cloth, ":", color=line.get_color(), label="in the sheet")
    for plot, title in zip(plots, ("2D, 10 kg/m²", "3D, 10 kg/m²"), strict=True):
        plot.axhline(1, **THEORY)
        plot.set_title(title)
        plot.legend(loc="center left")
    return Section(
        "Blob on a free sheet",
        "With no gravity and no air, a sheet gains just the momentum that the water which hits it loses.",
        f"""A ball of water of radius 0.08 m meets a loose sheet {side} m across at {speed} m/s, and is followed for
        0.3 s.""",
        table(
            "cell, m | sheet | its density, kg/m² | its share at the end | change in the total | at the worst moment",
            rows,
        ),
        figure,
        [Finding("momentum at the end", worst(errors), 0.02), Finding("at the worst moment", worst(peaks), 0.05)],
    )


def ball_mesh(count: int) -> tuple[Array, Array]:
    """Points of a Fibonacci spiral on the unit sphere, and triangles that face outward."""
    y, angle = np.linspace(1 / count - 1, 1 - 1 / count, count), np.arange(count) * np.pi * (3 - np.sqrt(5))
    points = np.column_stack([np.sqrt(1 - y**2) * np.cos(angle), y, np.sqrt(1 - y**2) * np.sin(angle)])
    triangles = ConvexHull(points).simplices
    return points, np.where(np.linalg.det(points[triangles])[:, None] > 0, triangles, triangles[:, ::-1])


def bag() -> Section:
    center, radius = np.array([0.2, 0.25, 0.2]), 0.08
    figure, (volumes, heights) = panels(
        ("time, s", "bag's volume over the water's"), ("time, s", "height of its centre, m")
    )
    rows, peaks, finals = [], [], []
    for cell, count, fps in ((0.02, 200, 40), (0.02, 200, 600), (0.01, 600, 40)):
        points, triangles = ball_mesh(count)
        shape = {"type": "mesh", "vertices": (center + radius * points).tolist(), "triangles": triangles.tolist()}
        skin = {"shape": shape, "prestrain": 0.1, "material": {"stretch": 500, "max_strain": 2, "damping": 10}}
        room = scene([0.4, 0.36, 0.4], cell, 2.5, fps) | {"fills": {"water": {"shape": shape}}, "cloths": {"bag": skin}}
        run = simulate(f"bag_{cell}_{count}_{fps}", room)
        frames = np.array(run.tensors["cloths.bag.position"])
        ratio = np.linalg.det(frames[:, triangles]).sum(axis=1) / 6 / run.stats["liquid.free"]
        peaks.append(worst(ratio - 1))
        finals.append(ratio[-fps // 2 :].mean() - 1)
        rows.append((f"{radius / cell:.0f}", count, fps, percent(peaks[-1]), percent(finals[-1])))
        volumes.plot(run.times, ratio, label=f"{radius / cell:.0f} cells, {count} vertices, {fps} fps")
        heights.plot(run.times, frames[:, :, 1].mean(axis=1))
    volumes.axhline(1, **THEORY)
    volumes.legend()
    return Section(
        "Volume of a bag",
        "A taut bag that is full of water encloses the water's volume, whatever shape it is knocked into.",
        f"""3D. A round bag of radius {radius} m and 500 N/m, stretched by 10 %, falls {center[1] - radius:.2f} m to the
        floor and bounces. Its volume is that within its triangles. The run at 600 frames a second shows what
        shorter steps do.""",
        table("cells in the radius | vertices | fps | error at the worst moment | in the last 0.5 s of 2.5", rows),
        figure,
        [Finding("at the worst moment", worst(peaks), 0.05), Finding("at the end", worst(finals), 0.03)],
    )
