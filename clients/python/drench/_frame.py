import json
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from drench._error import Error

_TYPES = {"F32": "<f4", "I32": "<i4", "I64": "<i8"}


class Frame(Mapping[str, NDArray[Any]]):
    """One frame, from the bytes of its safetensors buffer: a mapping from tensors' names to arrays."""

    number: int
    time: float
    stats: dict[str, Any]
    __hash__ = None  # type: ignore[assignment]

    def __init__(self, data: bytes) -> None:
        start = 8 + int.from_bytes(data[:8], "little")
        body = np.frombuffer(data, "u1")[start:].copy()  # so that the arrays can be written to
        try:
            header = json.loads(data[8:start])
            about = header.pop("__metadata__")
            self.number, self.time, self.stats = int(about["frame"]), float(about["time"]), json.loads(about["stats"])
            self._tensors: dict[str, NDArray[Any]] = {
                name: body[slice(*entry["data_offsets"])].view(_TYPES[entry["dtype"]]).reshape(entry["shape"])
                for name, entry in header.items()
                if entry["dtype"] in _TYPES
            }
        except (AttributeError, KeyError, TypeError, ValueError) as cause:
            raise Error("this is not a Drench frame, or it is cut short") from cause

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self._tensors:
            raise KeyError(f"frame {self.number} has no tensor {name}; it has {', '.join(self) or 'none'}")
        return self._tensors[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._tensors)

    def __len__(self) -> int:
        return len(self._tensors)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Frame)
            and (self.stats, self.keys()) == (other.stats, other.keys())
            and all(np.array_equal(self[name], other[name]) for name in self)
        )

    def __repr__(self) -> str:
        return f"<Frame {self.number} at {self.time:g} s, with {len(self)} tensors>"
