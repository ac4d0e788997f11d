"""Telling a mesh from any other file, by its content.

A scene may come from a stranger and name any path, such as ../../.ssh/id_rsa, so nothing else leaves the machine. A
mesh with a flaw passes, for the daemon to name the flaw.
"""

import re
import stat
from pathlib import Path

import numpy as np

from drench._error import Error

# The daemon's limits on a file and on a coordinate.
_MAX_BYTES = 768 << 20
_MAX_COORDINATE = 1e15

_STL_HEADER_BYTES = 84
_STL_TRIANGLE = np.dtype([("normal", "<f4", 3), ("corners", "<f4", 9), ("color", "<u2")])

# What the daemon takes for a space: a byte-order mark, the wide spaces of UTF-8, and the no-break space of Latin-1.
_WIDE_BLANKS = [*map(str.encode, "\ufeff\xa0\u2002\u2003\u2007\u2009\u200b\u202f\u3000"), b"\xa0"]

_POINT = rb"(?: +[-+]?[.,]?\d[-+.,\de]*){3}"


def _is_binary_stl(data: bytes) -> bool:
    count, rest = divmod(len(data) - _STL_HEADER_BYTES, _STL_TRIANGLE.itemsize)
    stated = int.from_bytes(data[_STL_HEADER_BYTES - 4 : _STL_HEADER_BYTES], "little")
    # A program that writes to a pipe cannot go back to fill in the count.
    if count < 1 or (stated != count and (stated != 0 or rest != 0)):
        return False
    corners = np.frombuffer(data, _STL_TRIANGLE, count, _STL_HEADER_BYTES)["corners"]
    return bool(-_MAX_COORDINATE <= corners.min() < corners.max() <= _MAX_COORDINATE)  # false with a NaN


def _plain_lines(data: bytes) -> bytes:
    """In lower case, with one kind of blank, and with a line feed on both sides of each statement."""
    text = data.lower().replace(b"\r\n", b"\n").translate(bytes.maketrans(b"\r\t\f\v\x1a", b"\n    "))
    for blank in _WIDE_BLANKS:
        text = text.replace(blank, b" ")
    return b"\n%b\n" % re.sub(rb"\\ *\n", b" ", text)


def _is_ply(text: bytes) -> bool:
    header, end, _ = text.partition(b"end_header")
    lines = (rb"\A\s*ply *\n", rb"\n *format ", rb"\n *element +vertex +\d", rb"\n *element +(face|tristrips) +0*[1-9]")
    return bool(end) and all(re.search(line, header) for line in lines)


def _is_text_stl(text: bytes) -> bool:
    stranger = re.search(rb"\n *(?!solid|facet|outer|vertex|end|color)[^ \n#]", text)
    return not stranger and bool(re.search(rb"(?:\n *vertex%b[^\n]*(?:\n *(?=\n))*){3}" % _POINT, text))


def _is_obj(text: bytes) -> bool:
    """Programs add statements of their own, so any word of letters may start a line."""
    stranger = re.search(rb"\n *(?!(?:[a-z_]+|curv2)[ \n#])[^ \n#]", text)
    vertices = re.finditer(rb"\n *v" + _POINT, text)
    has_face = re.search(rb"\n *fo?(?: +[-+]?\d[-+\d/]*){3}", text)
    return not stranger and bool(has_face) and all(next(vertices, None) for _ in range(3))


def _is_mesh(data: bytes) -> bool:
    if _is_binary_stl(data):
        return True
    text = _plain_lines(data)
    return _is_ply(text) or _is_text_stl(text) or _is_obj(text)


def read_mesh(path: Path) -> bytes:
    """The file's bytes. Raises Error unless it is an OBJ, STL or PLY mesh."""
    found = path.stat()
    if found.st_size > _MAX_BYTES:
        raise Error(f"{path} was not sent: it is over the limit of {_MAX_BYTES >> 20} MiB for a mesh")
    data = path.read_bytes() if stat.S_ISREG(found.st_mode) else b""
    if not _is_mesh(data):
        raise Error(f"{path} was not sent: it is not a whole OBJ, STL or PLY mesh with faces")
    return data
