"""A daemon of the test's own on loopback, and a client for it."""

import contextlib
import http.client
import json
import os
import re
import subprocess
import tempfile
import time
from dataclasses import dataclass

TOKEN = "a-token/for+the=tests"
BEARER = {"Authorization": f"Bearer {TOKEN}"}

SCENE = {
    "name": "Block",
    "domain": {"size": [1, 1], "cell": 0.125},
    "time": {"duration": 0.05, "fps": 100},
    "fills": {"block": {"shape": {"type": "box", "min": [0, 0.25], "max": [0.5, 0.75]}}},
    "cloths": {
        "c": {
            "shape": {"type": "strip", "points": [[0.1, 0.1], [0.9, 0.1]], "resolution": 9},
            "pins": {"ends": {"at": ["start", "end"]}},
        }
    },
    "obstacles": {"ball": {"shape": {"type": "sphere", "center": [0.75, 0.75], "radius": 0.15}}},
    "probes": {"tip": {"type": "vertex", "cloth": "c", "index": 4}, "level": {"type": "depth", "at": [0.2, 0.5]}},
}


@dataclass
class Answer:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


def ask(connection, method, path, body=None, headers=None):
    """`body` is bytes, or else is sent as JSON. Without `headers`, the token is sent."""
    data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
    with contextlib.closing(connection):
        connection.request(method, path, data, BEARER if headers is None else headers)
        response = connection.getresponse()
        return Answer(response.status, response.headers, response.read())


def wait_until(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.01)


@contextlib.contextmanager
def running(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextlib.contextmanager
def daemon(*flags):
    """Gives its port."""
    program = os.environ.get("DRENCH", "build/drench")
    with tempfile.TemporaryDirectory() as data:
        command = [program, "serve", "--listen", "127.0.0.1:0", "--data", data, "--token", TOKEN, *flags]
        with running(command, stdout=subprocess.PIPE, text=True) as process:
            yield int(re.findall(r"127\.0\.0\.1:(\d+)", process.stdout.readline())[0])
