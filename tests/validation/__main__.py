"""Writes docs/validation.md and its plots. Run it from the project's root, or by `make validation`.

With the names of some cases, it runs only those, and writes their page beside their scenes instead.
"""

import argparse
import re
import sys
import textwrap
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import air
import bed
import bodies
import conservation
import dam_break
import drops
import fabric
import friction
import jet
import loads
import pond
import pools
import presets
import viscous
import waves
import wet
from report import Section, table
from runs import SCRATCH

CASES: dict[str, Callable[[], Section]] = {
    case.__name__: case
    for case in (
        dam_break.dam_break,
        pools.still_water,
        pools.volume,
        waves.slosh,
        waves.wavemaker,
        jet.jet,
        jet.orifice,
        conservation.vortex,
        conservation.spin,
        conservation.free_fall,
        bodies.buoyancy,
        bodies.added_mass,
        air.boyle,
        air.bubble,
        viscous.couette,
        viscous.film,
        viscous.heap,
        viscous.sweep,
        bed.bed_friction,
        bed.thin_film,
        bed.chute,
        drops.laplace,
        drops.rayleigh,
        drops.puddle,
        fabric.tensile,
        fabric.cantilever,
        fabric.catenary,
        presets.cusick,
        presets.denim,
        friction.slope,
        friction.capstan,
        pond.pond,
        pond.awning,
        loads.tarp,
        loads.curtain,
        loads.blob,
        loads.bag,
        wet.falling_head,
        wet.plunger,
        wet.fast_net,
        wet.wicking,
    )
}

INTRODUCTION = """
    Drench against experiment and theory, on the solver's defaults. `make validation` runs every scene with
    `drench run`, and writes this page and its plots afresh: edit [tests/validation](../tests/validation), not the page.
    It leaves the scenes in `build/validation`. `make validation CASES="slosh jet"` runs only some cases, named as their
    plots are, and puts their page there too.

    The liquid is water with no surface tension, unless a case says otherwise. An error is our figure over the
    reference, less 1. An aim is our own choice of what is good enough for engineering, and each error in the next two
    tables is the worst of its runs. The formulas are standard results, named for their authors; neither they nor the
    measurements were read from the original papers.
"""


def prose(text: str) -> str:
    """Wraps paragraphs, but never beside an operator: Markdown would take a line that starts so for a list."""
    paragraphs = (" ".join(part.split()) for part in re.split(r"\n\s*\n", text.strip()))
    glued = (re.sub(r" ([-+/=]) ", "\0\\1\0", part) for part in paragraphs)
    wrapped = (textwrap.fill(part, 120, break_long_words=False, break_on_hyphens=False) for part in glued)
    return "\n\n".join(wrapped).replace("\0", " ")


def summary(sections: list[Section], *, short: bool) -> str:
    rows = [
        (f"[{section.title}](#{section.title.lower().replace(' ', '-')})", f.what, f.show(f.error), f.show(f.aim))
        for section in sections
        for f in section.findings
        if f.falls_short == short
    ]
    return table("case | measure | error | aim", rows) if rows else "In none of these cases."


def page(sections: dict[str, Section]) -> str:
    parts = ["# Validation", prose(INTRODUCTION)]
    parts += ["## Where Drench falls short", summary(list(sections.values()), short=True)]
    parts += ["## Where it meets its aims", summary(list(sections.values()), short=False)]
    for name, section in sections.items():
        parts += [f"## {section.title}", prose(section.theory), prose(f"**Scene.** {section.scene}"), section.table]
        parts.append(f"![{section.title}: Drench against the reference](validation/{name}.png)")
    return "\n\n".join(parts) + "\n"


def measure(name: str) -> Section:
    section = CASES[name]()
    print(f"  {name}: {sum(f.falls_short for f in section.findings)} of {len(section.findings)} short", file=sys.stderr)
    return section


def main() -> None:
    parser = argparse.ArgumentParser(prog="validation", description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(CASES))
    chosen = parser.parse_args().cases
    if unknown := [name for name in chosen if name not in CASES]:
        parser.error(f"there is no case called {unknown[0]}; there are {', '.join(CASES)}")

    names = chosen or list(CASES)
    with ProcessPoolExecutor() as pool:
        sections = dict(zip(names, pool.map(measure, names), strict=True))

    folder = SCRATCH if chosen else Path("docs")
    (folder / "validation").mkdir(exist_ok=True)
    for name, section in sections.items():
        section.plot.savefig(folder / "validation" / f"{name}.png", metadata={"Software": None})
    (folder / "validation.md").write_text(page(sections), encoding="utf-8")
    print(folder / "validation.md")


if __name__ == "__main__":
    main()
