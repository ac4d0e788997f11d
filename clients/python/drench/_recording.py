import json
import operator
import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, SupportsIndex

import numpy as np
import zstandard

from drench._error import Error
from drench._frame import Frame

_APPLICATION_ID = 0x44524E43
_MAX_FRAME_BYTES = 4 << 30

# A reader holds up the run's writer, so a long table is read in many short transactions.
_ROWS_AT_ONCE = 64

_Row = dict[str, Any]


def _is_sound(row: _Row, column: str, frame: int) -> bool | None:
    """Whether that text matches the row's checksum. None for a row from before version 3, which has none."""
    if not isinstance(row.get(column), bytes):
        return False
    return None if row.get("checksum") is None else bool(zlib.crc32(row[column], frame) == row["checksum"])


class Recording:
    """A .drench file, or the folder of a run. It needs no daemon, and may still be being written.

    It is a sequence of frames, by number. Iterating leaves out those that a job recorded without tensors.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = Path(path).absolute()
        if self._path.is_dir():
            self._path /= "recording.drench"
        self._path.stat()
        if self._query("PRAGMA application_id")[0]["application_id"] != _APPLICATION_ID:
            raise Error(f"{self._path} is not a Drench recording")
        if self._version() >= 3 and any(row["rolling"] for row in self._query("SELECT rolling FROM course")):
            raise Error(f"{self._path} holds only the latest state of a session that is not recorded")

    def _query(self, sql: str, *values: int) -> list[_Row]:
        """Each query has a connection of its own: a run is never held up, and threads and processes may share this.

        Texts come as bytes. `SELECT *` gives whichever columns the file's version has at that moment.
        """
        try:
            # Write access lets SQLite undo what a killed run left half done. It settles for less on a read-only file.
            with closing(sqlite3.connect(f"{self._path.as_uri()}?mode=rw", timeout=60, uri=True)) as file:
                file.text_factory, file.row_factory = bytes, sqlite3.Row
                file.executescript("PRAGMA query_only = ON; PRAGMA trusted_schema = OFF")
                rows = file.execute(sql, values).fetchall()
        except sqlite3.Error as cause:
            raise Error(f"cannot read {self._path} as a Drench recording: {cause}") from cause
        return [dict(row) for row in rows]

    def _version(self) -> int:
        return int(self._query("PRAGMA user_version")[0]["user_version"])

    def _damage(self, what: str) -> Error:
        return Error(f"{what} of {self._path} is damaged")

    def _parse(self, row: _Row, column: str, frame: int, what: str) -> dict[str, Any]:
        try:
            value = None if _is_sound(row, column, frame) is False else json.loads(row[column])
        except ValueError as cause:
            raise self._damage(what) from cause
        if not isinstance(value, dict):
            raise self._damage(what)
        return value

    @cached_property
    def scene(self) -> dict[str, Any]:
        """The resolved scene that it started with."""
        return self._parse(next(iter(self._query("SELECT * FROM run")), {}), "scene", 0, "the scene")

    def releases(self) -> dict[int, str]:
        """Which release of Drench made the frames from each number on. Any before the first are from an earlier one."""
        sql = {
            1: "SELECT 0 AS first, release FROM run",
            2: "SELECT since + (since > 0) AS first, release FROM run, course",
        }.get(self._version(), "SELECT first, release FROM releases ORDER BY first")
        return {row["first"]: row["release"].decode(errors="replace") for row in self._query(sql)}

    def __len__(self) -> int:
        return int(self._query("SELECT ifnull(max(frame) + 1, 0) AS count FROM stats")[0]["count"])

    def __getitem__(self, index: SupportsIndex) -> Frame:
        number, count = operator.index(index), len(self)
        if not -count <= number < count:
            raise IndexError(f"there is no frame {number}: the recording has {count}")
        return self._frame(number % count)

    def _frame(self, number: int) -> Frame:
        rows = self._query("SELECT data FROM frames WHERE frame = ?", number)
        try:
            if zstandard.frame_content_size(rows[0]["data"]) > _MAX_FRAME_BYTES:
                raise ValueError("over the limit of a frame's size")
            planes = np.frombuffer(zstandard.decompress(rows[0]["data"]), "u1").reshape(4, -1)
        except (IndexError, TypeError, ValueError, zstandard.ZstdError) as cause:
            raise self._damage(f"frame {number}") from cause
        frame = Frame(planes.T.tobytes())
        if frame.number != number:
            raise self._damage(f"frame {number}")
        return frame

    def __iter__(self) -> Iterator[Frame]:
        return filter(None, map(self._frame, range(len(self))))

    def _stats_of(self, number: int, row: _Row) -> dict[str, Any]:
        """A row that cannot vouch for itself gives way to the frame's own copy, which zstd's checksum covers."""
        if not _is_sound(row, "json", number):
            with suppress(Error):
                return self._frame(number).stats
        return self._parse(row, "json", number, f"frame {number}")

    def stats(self) -> list[dict[str, Any]]:
        """The stats of every frame. It unpacks only the frames whose rows are damaged, or have no checksum."""
        count = len(self)
        found: list[dict[str, Any]] = []
        for first in range(0, count, _ROWS_AT_ONCE):
            end = min(first + _ROWS_AT_ONCE, count)
            page = self._query("SELECT * FROM stats WHERE frame >= ? AND frame < ?", first, end)
            rows = {row["frame"]: row for row in page}
            found += (self._stats_of(number, rows.get(number, {})) for number in range(first, end))
        return found

    def __repr__(self) -> str:
        return f"Recording({str(self._path)!r})"
