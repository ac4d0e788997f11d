"""Scenes, edits and jobs as the bodies of requests, with the mesh files that they name uploaded."""

import hashlib
import json
import os
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from drench._http import Link
from drench._meshes import read_mesh

Document = Mapping[str, Any] | str | os.PathLike[str]


def _upload(link: Link, path: Path) -> str:
    """The asset is named by its bytes, as `drench submit` names it, so it replaces no other and is sent once."""
    data = read_mesh(path)
    name = hashlib.sha1(data, usedforsecurity=False).hexdigest()
    if not link.has(f"v1/assets/{name}"):
        link.put_if_absent(f"v1/assets/{name}", data)
    return name


def _map_files(value: Any, change: Callable[[str], str], path: tuple[str, ...] = ()) -> Any:
    """In a job's sweep a key is a dotted path, and holds a list. Only the `metadata` at the top is free-form."""
    if path[:1] == ("metadata",):
        return value
    if isinstance(value, dict):
        return {name: _map_files(item, change, (*path, *name.split("."))) for name, item in value.items()}
    if isinstance(value, list):
        return [_map_files(item, change, path) for item in value]
    return change(value) if path[-1:] == ("file",) and isinstance(value, str) else value


def _dump(value: Any, name_file: Callable[[Path], str]) -> bytes:
    def plain(item: object) -> Any:
        if isinstance(item, np.ndarray | np.generic):
            return item.tolist()
        if isinstance(item, os.PathLike):
            return name_file(Path(item))
        if isinstance(item, Mapping):
            return dict(item)
        raise TypeError(f"a {type(item).__name__} cannot be part of a scene")

    return json.dumps(value, default=plain, separators=(",", ":")).encode()


def _encode(link: Link, document: Mapping[str, Any]) -> bytes:
    return _dump(document, cache(lambda path: _upload(link, path)))


def _read(link: Link, path: Path, place: Callable[[dict[str, Any], Callable[[str], str]], Any]) -> bytes:
    """The file's own bytes, unless it names meshes: the daemon is the better judge of its text."""
    text = path.read_bytes()
    try:
        written = json.loads(text)
    except ValueError:
        return text
    if not isinstance(written, dict):
        return text
    placed = place(written, cache(lambda name: _upload(link, path.parent / name)))
    return text if placed == written else _encode(link, placed)


def encode(link: Link, document: Document) -> bytes:
    """A scene or an edit, in which each mesh gets the name of its asset."""
    return _encode(link, document) if isinstance(document, Mapping) else _read(link, Path(document), _map_files)


def _with_assets(job: dict[str, Any], upload: Callable[[str], str]) -> dict[str, Any]:
    aliases = job.get("files", {})
    if not isinstance(aliases, dict) or not all(isinstance(other, str) for other in aliases.values()):
        return job  # for the daemon to refuse
    assets: dict[str, str] = {}
    runs = [job.get(key) for key in ("scene", "sweep", "runs")]
    _map_files(runs, lambda name: assets.setdefault(name, upload(aliases.get(name, name))))
    return {**job, "files": assets} if assets else job


def encode_job(link: Link, document: Document) -> bytes:
    """A job's meshes keep their names, and its `files` says which asset each one is."""
    if not isinstance(document, Mapping):
        return _read(link, Path(document), _with_assets)
    paths: dict[str, Path] = {}
    job = json.loads(_dump({**document, "files": {}}, lambda path: str(paths.setdefault(str(path), path))))
    aliases = document.get("files", {})
    return _encode(link, {**job, "files": {**paths, **aliases} if isinstance(aliases, Mapping) else aliases})
