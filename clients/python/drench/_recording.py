import json
import operator
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, SupportsIndex

import numpy as np
import zstandard

from drench._error import Error
from drench._frame import Frame

_APPLICATION_ID = 0x44524E43
_MAX_FRAME_BYTES = 4 << 30


class Recording:
    """A .drench file, or the folder of a run. It needs no daemon, and may still be being written.

    It is a sequence of frames, by number. Iterating leaves out those that a job recorded without tensors.
    """

    scene: dict[str, Any]

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = Path(path).absolute()
        if self._path.is_dir():
            self._path /= "recording.drench"
        self._path.stat()
        if self._query("PRAGMA application_id") != [(_APPLICATION_ID,)]:
            raise Error(f"{self._path} is not a Drench recording")
        self.scene = json.loads(self._query("SELECT scene FROM run")[0][0])

    def _query(self, sql: str, *values: int) -> list[Any]:
        """Each query has a connection of its own: a run is never held up, and threads and processes may share this."""
        try:
            # Write access lets SQLite undo what a killed run left half done. It settles for less on a read-only file.
            with closing(sqlite3.connect(f"{self._path.as_uri()}?mode=rw", timeout=60, uri=True)) as file:
                file.executescript("PRAGMA query_only = ON; PRAGMA trusted_schema = OFF")
                return file.execute(sql, values).fetchall()
        except sqlite3.Error as cause:
            raise Error(f"cannot read {self._path} as a Drench recording: {cause}") from cause

    def __len__(self) -> int:
        return int(self._query("SELECT ifnull(max(frame) + 1, 0) FROM stats")[0][0])

    def __getitem__(self, index: SupportsIndex) -> Frame:
        number = operator.index(index)
        rows = self._query("SELECT data FROM frames WHERE frame = ?", number + len(self) if number < 0 else number)
        if not rows:
            raise IndexError(f"there is no frame {number}: the recording has {len(self)}")
        try:
            if zstandard.frame_content_size(rows[0][0]) > _MAX_FRAME_BYTES:
                raise ValueError("over the limit of a frame's size")
            planes = np.frombuffer(zstandard.decompress(rows[0][0]), "u1").reshape(4, -1)
        except (TypeError, ValueError, zstandard.ZstdError) as cause:
            raise Error(f"frame {number} of {self._path} is damaged") from cause
        return Frame(planes.T.tobytes())

    def __iter__(self) -> Iterator[Frame]:
        return filter(None, map(self.__getitem__, range(len(self))))

    def stats(self) -> list[dict[str, Any]]:
        """The stats of every frame, without unpacking any."""
        return [json.loads(text) for (text,) in self._query("SELECT json FROM stats ORDER BY frame")]

    def __repr__(self) -> str:
        return f"Recording({str(self._path)!r})"
