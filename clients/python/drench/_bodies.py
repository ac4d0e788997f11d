"""Scenes, edits and jobs as the bodies of requests, with the mesh files that they name uploaded."""

import hashlib
import json
import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from drench._http import Link

Document = Mapping[str, Any] | str | os.PathLike[str]


def _upload(link: Link, path: Path) -> str:
    """The asset is named by its bytes, so it never replaces another mesh."""
    data = path.read_bytes()
    name = hashlib.sha256(data).hexdigest()
    link.ask("PUT", f"v1/assets/{name}", data)
    return name


def _with_paths(value: Any, folder: Path, key: str = "") -> Any:
    """In a job's sweep a key is a dotted path, and holds a list."""
    if isinstance(value, dict) and key != "metadata":
        return {name: _with_paths(item, folder, name.rpartition(".")[2]) for name, item in value.items()}
    if isinstance(value, list):
        return [_with_paths(item, folder, key) for item in value]
    return folder / value if key == "file" and isinstance(value, str) else value


def _read(path: Path) -> Any:
    """The file's own bytes, unless it names meshes: the daemon is the better judge of its text."""
    text = path.read_bytes()
    try:
        written = json.loads(text)
    except ValueError:
        return text
    placed = _with_paths(written, path.parent)
    return text if placed == written else placed


def encode(link: Link, document: Document) -> bytes:
    value = document if isinstance(document, Mapping) else _read(Path(document))
    if isinstance(value, bytes):
        return value
    upload = cache(lambda path: _upload(link, path))

    def plain(item: object) -> Any:
        if isinstance(item, np.ndarray | np.generic):
            return item.tolist()
        if isinstance(item, os.PathLike):
            return upload(Path(item))
        if isinstance(item, Mapping):
            return dict(item)
        raise TypeError(f"a {type(item).__name__} cannot be part of a scene")

    return json.dumps(value, default=plain, separators=(",", ":")).encode()
