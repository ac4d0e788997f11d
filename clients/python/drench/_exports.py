"""A downloaded export, put in place of whatever run its folder held in that format, and of nothing that is the user's.

A hidden list in the folder has the size and CRC-32 of each file as it was exported, and so tells which have been
changed since. One that is not listed, as after `drench export`, is judged by its name and its first bytes.
"""

import json
import os
import re
import warnings
import zipfile
import zlib
from pathlib import Path

from drench._error import Error

_OBJ_START = b"# Drench: metres, Y up\no "
_PLY_START = b"ply\nformat binary_little_endian 1.0\ncomment Drench: metres, Y up\n"
_VTK_START = (
    b'<?xml version="1.0"?>\n<VTKFile type="%b" version="1.0" byte_order="LittleEndian" header_type="UInt64">\n'
)

# The formats with a file for each thing in each frame: their extensions, and how those files start.
_THING_FILES = {
    "vtk": ("vtp", _VTK_START % b"PolyData" + b"<PolyData>\n<Piece "),
    "ply": ("ply", _PLY_START),
    "obj": ("obj", _OBJ_START),
}

# The files that hold a whole run, and the bytes that they have at an offset.
_RUN_FILES = {
    ("npz", "run.npz"): (30, b"frame.npy"),
    ("usd", "run.usda"): (0, b'#usda 1.0\n(\n  defaultPrim = "Drench"\n'),
    ("vtk", "run.pvd"): (0, _VTK_START % b"Collection"),
}


def _is_plain(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


def _has(path: Path, offset: int, mark: bytes) -> bool:
    if not _is_plain(path):
        return False
    with path.open("rb") as file:
        return file.read(offset + len(mark))[offset:] == mark


def _checksum(path: Path) -> str | None:
    if not _is_plain(path):
        return None
    crc = 0
    with path.open("rb") as file:
        while piece := file.read(1 << 20):
            crc = zlib.crc32(piece, crc)
        return f"{file.tell()} {crc:08x}"


def _looks_like_a_frame(format: str, path: Path, sequences: list[Path]) -> bool:
    """By the rules of `drench export`, in each format's `wrote`. A thing's frame 0 is looked for in `sequences`."""
    if format == "safetensors":
        is_named = re.fullmatch(r"frame_\d{5,}\.safetensors", path.name) is not None
        return is_named and _has(path, 8, b'{"__metadata__":{"frame":"')
    if format not in _THING_FILES:
        return False
    extension, start = _THING_FILES[format]
    named = re.fullmatch(rf"(liquid|(?:cloth|obstacle)_([^ ]+))_\d{{5,}}\.{extension}", path.name)
    if not named:
        return False
    if format == "obj":
        return _has(path, 0, start + os.fsencode(named[2] or named[1]) + b"\n")
    first = f"{named[1]}_00000.{extension}"
    return _has(path, 0, start) and any(_has(folder / first, 0, start) for folder in sequences)


def _looks_like_a_run(format: str, path: Path) -> bool:
    if (format, path.name) in _RUN_FILES:
        return _has(path, *_RUN_FILES[format, path.name])
    return (
        format == "pc2"
        and bool(re.fullmatch(r"[\w-]+\.(obj|pc2)", path.name))
        and _has(path.with_suffix(".obj"), 0, _OBJ_START + os.fsencode(path.stem) + b"\n")
        and _has(path.with_suffix(".pc2"), 0, b"POINTCACHE2")
    )


def _read_list(path: Path) -> dict[str, str]:
    try:
        listed = json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return {}
    return listed if isinstance(listed, dict) else {}


def _refusal(path: Path, cause: str) -> Error:
    return Error(f"{path} {cause}, so nothing was exported: move it, or choose another path")


def _sort_out(
    format: str, folder: Path, listed: dict[str, str], unpacked: Path, coming: dict[str, str]
) -> tuple[list[Path], list[Path]]:
    """The files to remove, and those to set aside as perhaps changed. Raises if one of the user's is in the way."""
    stale, doubtful = [], []
    sequences = [unpacked] if listed else [unpacked, folder]
    for path in sorted(folder.iterdir()):
        known = {sums[path.name] for sums in (listed, coming) if path.name in sums}
        if known and _checksum(path) in known:
            stale.append(path)
        elif path.name in listed:
            raise _refusal(path, "has been changed since it was exported")
        elif _looks_like_a_frame(format, path, sequences):
            stale.append(path)
        elif _looks_like_a_run(format, path):
            doubtful.append(path)
        elif path.name in coming:
            raise _refusal(path, "is in the way, and is not from an export")
    return stale, doubtful


def _set_aside(path: Path) -> None:
    aside = path
    while os.path.lexists(aside):
        aside = aside.with_suffix(f".old{path.suffix}")
    path.rename(aside)
    warnings.warn(f"{path} may have been changed since it was exported, so it is kept as {aside.name}", stacklevel=4)


def unpack(download: Path, format: str, folder: Path) -> None:
    """Unpacks beside the download, which is on the folder's disk, so the folder changes only once all is whole."""
    unpacked = download.with_name("unpacked")
    unpacked.mkdir()
    try:
        with zipfile.ZipFile(download) as archive:
            archive.extractall(unpacked)
            coming = {entry.filename: f"{entry.file_size} {entry.CRC:08x}" for entry in archive.infolist()}
    except zipfile.BadZipFile as cause:
        raise Error(f"the download is damaged or was cut short: {cause}") from cause
    listing = folder / f".drench-exported-{format}"
    next_listing = download.with_name("listing")
    next_listing.write_text(json.dumps(coming))
    folder.mkdir(exist_ok=True)
    stale, doubtful = _sort_out(format, folder, _read_list(listing), unpacked, coming)
    # The old files all go before a new one comes, so that not even a kill leaves two runs mixed. A sequence is known by
    # its first file, so that one goes last.
    for old in doubtful:
        _set_aside(old)
    for old in reversed(stale):
        old.unlink()
    next_listing.replace(listing)
    for new in list(unpacked.iterdir()):
        new.replace(folder / new.name)


def place_recording(download: Path, target: Path) -> None:
    """It replaces only another recording, or an empty file such as `tempfile` makes."""
    is_recording = _has(target.resolve(), 68, b"DRNC")  # SQLite's application_id
    if target.exists() and target.stat().st_size > 0 and not is_recording:
        raise _refusal(target, "is in the way, and is not a recording")
    download.replace(target)
