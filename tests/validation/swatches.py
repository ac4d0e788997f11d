"""One rectangle of cloth, as a strip, a sheet or a mesh, laid along a line in x and y."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from runs import Array, Json, Run


@dataclass(frozen=True)
class Swatch:
    kind: Literal["strip", "sheet", "mesh"]
    along: int  # edges
    across: int = 0  # edges; a strip has none

    def __str__(self) -> str:
        return f"{self.kind}, {self.along}" + (f" by {self.across}" if self.across else "")

    @property
    def slug(self) -> str:
        return f"{self.kind}_{self.along}_{self.across}"

    @property
    def dimensions(self) -> int:
        return 2 if self.kind == "strip" else 3

    def vector(self, x: float, y: float, z: float = 0) -> list[float]:
        return [x, y, z][: self.dimensions]

    def columns(self, *chosen: int) -> Json:
        """A pin on the vertices at these counts of edges from the start."""
        return {"vertices": [row * (self.along + 1) + i for row in range(self.across + 1) for i in chosen]}

    def share(self, width: float) -> float:
        """The width that its forces are for: in 2D they are per metre."""
        return 1 if self.kind == "strip" else width

    def outline(self, run: Run, name: str, frames: int = 1) -> Array:
        """x and y along its length: means across it, and over the last frames."""
        late = np.mean(run.tensors[f"cloths.{name}.position"][-frames:], axis=0)
        return np.asarray(late.reshape(-1, self.along + 1, self.dimensions).mean(axis=0)[:, :2])

    def lay(self, line: Array, front: float, width: float) -> Json:
        """The cloth, flat at rest, along a line of `along` equal steps. It lies from z = `front`."""
        if self.kind == "strip":
            return {"shape": {"type": "strip", "points": line.tolist(), "resolution": len(line)}}
        distance = np.append(0, np.linalg.norm(np.diff(line, axis=0), axis=1).cumsum())
        u, v = np.meshgrid(distance, np.linspace(0, width, self.across + 1))
        if self.kind == "sheet":
            sides = {"origin": [0, 0, 0], "u": [distance[-1], 0, 0], "v": [0, 0, width]}
            shape = {"type": "sheet", "resolution": [self.along + 1, self.across + 1]} | sides
        else:
            shape = self.irregular_mesh(u, v)
        x, y = (np.interp(u.ravel(), distance, line[:, axis]) for axis in (0, 1))
        return {"shape": shape, "positions": np.column_stack([x, y, front + v.ravel()]).tolist()}

    def irregular_mesh(self, u: Array, v: Array) -> Json:
        """Shifts the inner vertices in place, but for the first columns, which a clamp may hold."""
        chance = np.random.default_rng(0)
        for values, step in ((u[1:-1, 3:-1], u[0, 1]), (v[1:-1, 3:-1], v[1, 0])):
            values[:] += chance.uniform(-0.2, 0.2, values.shape) * step
        index = np.arange(u.size).reshape(u.shape)
        cells = np.stack([index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]], axis=-1).reshape(-1, 4)
        cells = np.where(chance.random((len(cells), 1)) < 0.5, cells, np.roll(cells, 1, axis=1))
        vertices = np.column_stack([u.ravel(), np.zeros(u.size), v.ravel()])
        triangles = np.vstack([cells[:, [0, 1, 2]], cells[:, [0, 2, 3]]])
        return {"type": "mesh", "vertices": vertices.tolist(), "triangles": triangles.tolist()}


def level(start: float, end: float, height: float, edges: int) -> Array:
    """A line for Swatch.lay."""
    return np.column_stack([np.linspace(start, end, edges + 1), np.full(edges + 1, height)])
