"""The daemon's HTTP and WebSocket, with every failure as an Error."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any
from urllib.parse import unquote

import requests
import websocket

from drench._error import Error

_CONNECT_SECONDS = 30

# websocket-client 1.2 heeds a list of exceptions only beside a proxy, which this list then keeps it from using.
_NO_PROXY: dict[str, Any] = {"http_proxy_host": "unused.invalid", "http_no_proxy": ["*"]}


def _credentials(token: str | None) -> dict[str, str]:
    if not token:
        return {}
    if not re.fullmatch(r"[!-~]+", token.strip()):
        raise Error("the token must be ASCII letters, digits and signs, without spaces")
    return {"Authorization": f"Bearer {token.strip()}"}


def _refusal(answer: requests.Response) -> Error:
    if answer.headers.get("Content-Type") != "application/problem+json" or not answer.content:
        return Error(f"{answer.url} answered {answer.status_code} {answer.reason}", answer.status_code)
    problem = answer.json()
    place = f"line {problem['line']}, column {problem['column']}: " if "line" in problem else ""
    errors = problem.get("errors", [])
    lines = [f"  {each['pointer'] or '/'}: {each['detail']}" for each in errors]
    return Error("\n".join([place + problem["detail"], *lines]), answer.status_code, errors)


class Link:
    def __init__(self, url: str, token: str | None, timeout: float | None) -> None:
        self.root = (url if "://" in url else f"http://{url}").rstrip("/") + "/"
        self._credentials = _credentials(token)
        self._timeout = timeout
        self._pool = requests.Session()
        self._pool.trust_env = False  # no proxy, and no ~/.netrc
        self._pool.verify = os.environ.get("REQUESTS_CA_BUNDLE") or os.environ.get("CURL_CA_BUNDLE") or True
        self._pool.headers.update(self._credentials)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except (requests.RequestException, websocket.WebSocketException, ConnectionError, TimeoutError) as cause:
            raise Error(f"no whole answer from the daemon at {self.root}: {cause}") from cause

    def _send(
        self, method: str, path: str, body: bytes | None, query: dict[str, Any], headers: dict[str, str] | None = None
    ) -> requests.Response:
        """A parameter that is None is left out."""
        words = {name: str(value).lower() if isinstance(value, bool) else value for name, value in query.items()}
        waits: Any = (self._timeout or _CONNECT_SECONDS, self._timeout)
        answer = self._pool.request(
            method, self.root + path, params=words, data=body, headers=headers, stream=True, timeout=waits
        )
        if not answer.ok:
            raise _refusal(answer)
        return answer

    def ask(self, method: str, path: str, body: bytes | None = None, **query: Any) -> bytes:
        with self._reporting():
            return self._send(method, path, body, query).content

    def ask_with_warnings(self, method: str, path: str, body: bytes | None, **query: Any) -> tuple[bytes, list[Any]]:
        with self._reporting():
            answer = self._send(method, path, body, query)
            return answer.content, json.loads(unquote(answer.headers.get("Drench-Warnings", "[]")))

    def put_if_absent(self, path: str, body: bytes) -> None:
        try:
            with self._reporting():
                self._send("PUT", path, body, {}, {"If-None-Match": "*"}).close()
        except Error as refusal:
            if refusal.status != 412:
                raise

    def has(self, path: str) -> bool:
        try:
            self.ask("HEAD", path)
        except Error as refusal:
            if refusal.status is None:
                raise
            return False  # a refusal of HEAD has no words, and that of the next request will
        return True

    def ask_json(self, method: str, path: str, body: bytes | None = None, **query: Any) -> Any:
        with self._reporting():
            return self._send(method, path, body, query).json()

    def download(self, path: str, **query: Any) -> Iterator[bytes]:
        with self._reporting(), self._send("GET", path, None, query) as answer:
            yield from answer.iter_content(1 << 20)
            if answer.raw.length_remaining:  # urllib3 looks for itself only from version 2
                raise ConnectionError("the download was cut short")

    def messages(self, path: str, **query: Any) -> Iterator[bytes | str]:
        """Raises once the stream closes, so the caller stops at its last message."""
        url = str(requests.Request(url=self.root + path, params=query).prepare().url)
        with self._reporting(), closing(stream := self._open_socket(url, path, query)), closing(stream.sock):
            while True:
                kind, data = stream.recv_data()
                if kind == websocket.ABNF.OPCODE_CLOSE:
                    raise Error(f"the daemon closed the stream: {data[2:].decode() or 'it is stopping'}")
                yield data.decode() if kind == websocket.ABNF.OPCODE_TEXT else data

    def _open_socket(self, url: str, path: str, query: dict[str, Any]) -> Any:
        address = "ws" + url.removeprefix("http")
        try:
            return websocket.create_connection(
                address, self._timeout, header=self._credentials, suppress_origin=True, **_NO_PROXY
            )
        except (websocket.WebSocketBadStatusException, OSError):
            try:
                self.ask("GET", path, **query)  # a handshake's refusal has no words, and this one has
            except Error as refusal:
                if refusal.status != 426:
                    raise refusal from None
            raise

    def close(self) -> None:
        self._pool.close()
