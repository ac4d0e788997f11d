"""Gives /metrics to Prometheus's own checker, once every family has a sample."""

import http.client
import subprocess

from rig import SCENE, ask, daemon

with daemon() as port:
    assert ask(http.client.HTTPConnection("127.0.0.1", port), "POST", "/v1/sessions", SCENE).status == 201
    assert ask(http.client.HTTPConnection("127.0.0.1", port), "GET", '/no"such\\route').status == 404
    answer = ask(http.client.HTTPConnection("127.0.0.1", port), "GET", "/metrics")
    assert answer.status == 200 and b"drench_requests_total{" in answer.body
    subprocess.run(["promtool", "check", "metrics"], input=answer.body, check=True)
