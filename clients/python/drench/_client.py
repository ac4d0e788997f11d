from __future__ import annotations

import json
import os
import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal, cast
from urllib.parse import quote

from drench._bodies import Document, encode, encode_job
from drench._error import Error
from drench._exports import place_recording, unpack
from drench._frame import Frame
from drench._http import Link

Json = dict[str, Any]


def _warn(found: list[Json]) -> None:
    for each in found:
        warnings.warn(": ".join(filter(None, (each["pointer"], each["detail"]))), stacklevel=3)


def _wait(info: Callable[[], Json], timeout: float | None) -> Json:
    began = time.monotonic()
    while (now := info())["state"] in ("queued", "running"):
        waited = time.monotonic() - began
        if timeout is not None and waited >= timeout:
            raise TimeoutError(f"{now['id']} is still {now['state']} after {timeout:g} s")
        time.sleep(min(0.005 + waited / 10, 1))
    return now


def _raise_if_failed(outcome: Json) -> None:
    if outcome["state"] == "failed":
        raise Error(f"the run failed: {outcome['error']}")


class Client:
    """A daemon. `url` and `token` default to DRENCH_SERVER and DRENCH_TOKEN, and then to a local one without a token.

    `timeout` is the most seconds to wait for an answer's next bytes; by default a step may take as long as it needs.
    """

    def __init__(self, url: str | None = None, *, token: str | None = None, timeout: float | None = None) -> None:
        url = url or os.environ.get("DRENCH_SERVER") or "http://127.0.0.1:8080"
        self._link = Link(url, token or os.environ.get("DRENCH_TOKEN"), timeout)

    def create(
        self,
        scene: Document,
        *,
        paused: bool = False,
        pace: Literal["realtime", "fast"] = "realtime",
        record: bool | None = None,
    ) -> Session:
        """Starts a session. By default it is recorded if the scene has a duration."""
        body = encode(self._link, scene)
        answer = self._link.ask_json("POST", "v1/sessions", body, paused=paused, pace=pace, record=record)
        _warn(answer.get("warnings", []))
        return Session(self._link, answer["id"])

    def submit(self, job: Document) -> Job:
        """Queues a job: a `scene`, a `sweep` or `runs`, and perhaps `record`."""
        answer = self._link.ask_json("POST", "v1/jobs", encode_job(self._link, job))
        _warn(answer.get("warnings", []))
        return Job(self._link, answer)

    def session(self, id: str) -> Session:
        return Session(self._link, self._link.ask_json("GET", f"v1/sessions/{quote(id, safe='')}")["id"])

    def job(self, id: str) -> Job:
        return Job(self._link, self._link.ask_json("GET", f"v1/jobs/{quote(id, safe='')}"))

    def example(self, name: str) -> Json:
        """One of the daemon's built-in scenes, such as "tarp"."""
        return cast(Json, self._link.ask_json("GET", f"v1/scenes/{quote(name, safe='')}"))

    def close(self) -> None:
        """Closes idle connections. Sessions and jobs carry on."""
        self._link.close()

    def __repr__(self) -> str:
        return f"Client({self._link.root!r})"


class Session:
    """One run on a daemon, from a Client or a Job. It stays there until it is deleted."""

    def __init__(self, link: Link, id: str) -> None:
        self.id = id
        self._link = link
        self._path = f"v1/sessions/{id}"

    def info(self) -> Json:
        """The session as it is now: `state`, `frame`, `time`, the `url` of its dashboard page, and more."""
        return cast(Json, self._link.ask_json("GET", self._path))

    def wait(self, timeout: float | None = None) -> None:
        """Returns once it has finished or is paused. Raises Error if it failed, and TimeoutError after `timeout` s."""
        _raise_if_failed(_wait(self.info, timeout))

    def pause(self) -> None:
        self._link.ask("POST", f"{self._path}/pause")

    def resume(self) -> None:
        self._link.ask("POST", f"{self._path}/resume")

    def step(self, edit: Document | None = None, *, frames: int = 1) -> Frame:
        """Applies the edit, advances a paused session, and gives the frame that it reaches."""
        body = None if edit is None else encode(self._link, edit)
        query = {"frames": frames, "return": "frame"}
        data, found = self._link.ask_with_warnings("POST", f"{self._path}/step", body, **query)
        _warn(found)
        return Frame(data)

    def edit(self, patch: Document) -> None:
        """Applies a JSON Merge Patch to the scene, from the next frame on. None removes a key."""
        _, found = self._link.ask_with_warnings("PATCH", f"{self._path}/scene", encode(self._link, patch))
        _warn(found)

    def fork(self, frame: int | None = None) -> Session:
        """A new session, paused at that frame or at the newest."""
        return Session(self._link, self._link.ask_json("POST", f"{self._path}/fork", frame=frame)["id"])

    def scene(self, form: Literal["resolved", "written"] | None = None) -> Json:
        """The scene as it now stands: with every default written out, or as it was written, with the edits so far.

        The written one is the one to change and run again, since its presets and defaults still act.
        """
        return cast(Json, self._link.ask_json("GET", f"{self._path}/scene", form=form))

    def frame(self, number: int | None = None) -> Frame:
        """That frame, or the newest."""
        return Frame(self._link.ask("GET", f"{self._path}/frames/{'latest' if number is None else number}"))

    def stats(self) -> list[Json]:
        """The stats of every frame so far."""
        return cast(list[Json], self._link.ask_json("GET", f"{self._path}/stats"))

    def stream(self, start: int | None = None, *, delivery: Literal["latest", "all"] = "latest") -> Iterator[Frame]:
        """Frames as they come, from `start` or the newest, to the run's end. Raises Error if the run fails.

        With "latest" a slow reader skips frames. With "all", which needs a recorded session, it skips none.
        """
        for message in self._link.messages(f"{self._path}/stream", delivery=delivery, **{"from": start}):
            if isinstance(message, bytes):
                yield Frame(message)
            elif (event := json.loads(message))["type"] == "end":
                _raise_if_failed(event)
                return

    def export(self, format: str, path: str | os.PathLike[str]) -> Path:
        """Fetches the run so far into the folder `path` or, for the format "drench", as the file `path`.

        It takes the place of any run that the folder holds in that format, but only once all of it has come. Other
        files are left alone. If one of yours is in the way, or you have changed one, it raises Error and changes
        nothing.
        """
        target = Path(path)
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".drench-", dir=target if target.is_dir() else target.parent) as scratch:
            fetched = Path(scratch, "download")
            with fetched.open("wb") as file:
                file.writelines(self._link.download(f"{self._path}/export", format=format))
            if format == "drench":
                place_recording(fetched, target)
            else:
                unpack(fetched, format, target)
        return target

    def delete(self) -> None:
        """Stops the run, and frees its disk."""
        self._link.ask("DELETE", self._path)

    def __repr__(self) -> str:
        return f"<Session {self.id} at {self._link.root}>"


class Job:
    """A queue of runs on a daemon, from a Client. `sessions` has one for each run, in the job's order."""

    def __init__(self, link: Link, answer: Json) -> None:
        self.id: str = answer["id"]
        self.sessions = [Session(link, id) for id in answer["sessions"]]
        self._link = link
        self._path = f"v1/jobs/{self.id}"

    def info(self) -> Json:
        """The job as it is now: its `state`, and `counts` of its runs in each state."""
        return cast(Json, self._link.ask_json("GET", self._path, sessions=False))

    def wait(self, timeout: float | None = None) -> None:
        """Returns once every run has ended, well or not. Raises TimeoutError after `timeout` s."""
        _wait(self.info, timeout)

    def delete(self) -> None:
        """Deletes the job and its sessions."""
        self._link.ask("DELETE", self._path)

    def __repr__(self) -> str:
        return f"<Job {self.id} of {len(self.sessions)} runs at {self._link.root}>"
