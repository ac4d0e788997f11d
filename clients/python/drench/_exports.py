"""A downloaded export, put in place of whatever run its folder held in that format."""

import re
import zipfile
from pathlib import Path

from drench._error import Error

_THING = r"(liquid|(cloth|obstacle)_[^ ]+)_\d{5,}"
_OBJ_START = b"# Drench: metres, Y up\no "
_PLY_START = b"ply\nformat binary_little_endian 1.0\ncomment Drench: metres, Y up\n"
_VTP_START = (
    b'<?xml version="1.0"?>\n<VTKFile type="PolyData" version="1.0" byte_order="LittleEndian" header_type="UInt64">\n'
    b"<PolyData>\n<Piece "
)

# For each format with a file for each frame: their names, and the bytes that they have at an offset. `drench export`
# has the same rules, in each format's `wrote`.
_SEQUENCES = {
    "safetensors": (r"frame_\d{5,}\.safetensors", 8, b'{"__metadata__":{"frame":"'),
    "vtk": (_THING + r"\.vtp", 0, _VTP_START),
    "ply": (_THING + r"\.ply", 0, _PLY_START),
    "obj": (_THING + r"\.obj", 0, _OBJ_START),
}


def _has(path: Path, offset: int, mark: bytes) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(offset + len(mark))[offset:] == mark


def _was_exported(format: str, path: Path) -> bool:
    if format in _SEQUENCES:
        names, offset, mark = _SEQUENCES[format]
        return bool(re.fullmatch(names, path.name)) and _has(path, offset, mark)
    return (
        format == "pc2"
        and bool(re.fullmatch(r"[\w-]+\.(obj|pc2)", path.name))
        and _has(path.with_suffix(".obj"), 0, _OBJ_START + f"{path.stem}\n".encode())
        and _has(path.with_suffix(".pc2"), 0, b"POINTCACHE2")
    )


def unpack(download: Path, format: str, folder: Path) -> None:
    """Unpacks beside the download, which is on the folder's disk, so the folder changes only once all is whole."""
    unpacked = download.with_name("unpacked")
    unpacked.mkdir()
    try:
        with zipfile.ZipFile(download) as archive:
            archive.extractall(unpacked)
    except zipfile.BadZipFile as cause:
        raise Error(f"the download is damaged or was cut short: {cause}") from cause
    folder.mkdir(exist_ok=True)
    # The old files all go before a new one comes, so that not even a kill leaves two runs mixed.
    for old in [path for path in folder.iterdir() if _was_exported(format, path)]:
        old.unlink()
    for new in list(unpacked.iterdir()):
        new.replace(folder / new.name)
