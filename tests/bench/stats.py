"""Measures a daemon as it sends the stats of a run with 256 pins. Its arguments are numbers of frames."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path

from bench import PROGRAM, Json, table

SHEET = {"type": "sheet", "origin": [0.1, 0.5, 0.1], "u": [0.8, 0, 0], "v": [0, 0.1, 0.8], "resolution": [23, 23]}
CLOTH = {"shape": SHEET, "pins": {f"p{pin}": {"vertices": [2 * pin]} for pin in range(256)}}


@contextmanager
def daemon(data: str) -> Iterator[tuple[int, HTTPConnection]]:
    """Gives its process id, and a connection to it."""
    words = [str(PROGRAM), "serve", "--listen", "127.0.0.1:0", "--data", data]
    plain = {name: value for name, value in os.environ.items() if not name.startswith("DRENCH_")}
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True, env=plain) as process:
        try:
            assert process.stdout
            yield process.pid, HTTPConnection(re.findall(r"127\.0\.0\.1:\d+", process.stdout.readline())[0])
        finally:
            process.terminate()


def post(connection: HTTPConnection, path: str, body: Json) -> Json:
    connection.request("POST", path, json.dumps(body))
    answer = connection.getresponse()
    assert answer.status < 300, answer.read()
    return json.load(answer)


def record(data: str, frames: int) -> str:
    """Returns the path of the session's stats."""
    scene = {"domain": {"size": [1, 1, 1], "cell": 0.25}, "time": {"duration": frames / 1000, "fps": 1000}}
    with daemon(data) as (_, connection):
        links = post(connection, "/v1/sessions?paused=true", {**scene, "cloths": {"c": CLOTH}})["links"]
        post(connection, f"/{links['self']}/step?frames={frames}", {})
    return f"/{links['stats']}"


def fetch(data: str, path: str) -> list[str]:
    """From a new daemon, so that its peak of memory is this request's."""
    with daemon(data) as (process, connection):
        began = time.monotonic()
        connection.request("GET", path)
        answer = connection.getresponse()
        assert answer.status == 200, answer.read()
        size = len(answer.read(1))
        first = time.monotonic() - began
        size += len(answer.read())
        last = time.monotonic() - began
        peak = int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[0]) * 1024
    return [f"{size / 1e6:.0f}", f"{first:.2f}", f"{last:.2f}", f"{peak / 1e6:.0f}"]


def main() -> None:
    rows = []
    for frames in sys.argv[1:] or ["2000", "8000"]:
        with tempfile.TemporaryDirectory(dir=PROGRAM.parent) as data:
            path = record(data, int(frames))
            rows += [[frames, form, *fetch(data, f"{path}?format={form}")] for form in ("csv", "json")]
    table(["frames", "format", "MB sent", "first byte, s", "last byte, s", "daemon's peak memory, MB"], rows)


if __name__ == "__main__":
    main()
