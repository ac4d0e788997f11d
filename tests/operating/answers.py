"""Holds the real answers of every route to api/openapi.json: the status, the type and each key."""

import http.client
import json
from pathlib import Path

import jsonschema
from rig import BEARER, SCENE, ask, daemon, wait_until

DOCUMENT = json.loads(Path("api/openapi.json").read_text())
SCENE_SCHEMA = json.loads(Path("api/scene.schema.json").read_text())
MESH = b"v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n"
ID = "/v1/sessions/{id}"


def closed(node):
    """Clients must allow keys that they do not know, but the daemon must send none that is not described."""
    if isinstance(node, list):
        return [closed(item) for item in node]
    if not isinstance(node, dict):
        return node
    copy = {key: closed(value) for key, value in node.items()}
    return {"additionalProperties": False, **copy} if copy.get("type") == "object" and "properties" in copy else copy


RESOLVER = jsonschema.RefResolver("openapi.json", closed(DOCUMENT), {"scene.schema.json": SCENE_SCHEMA})


class Checker:
    def __init__(self, port):
        self.port = port
        self.names = {"frame": 1, "file": "app.js", "id": "none", "job": "none", "name": "none"}
        self.succeeded = set()

    def __call__(self, status, method, route, query="", body=None, headers=None):
        path = route.format(**self.names) + (f"?{query}" if query else "")
        answer = ask(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60), method, path, body, headers)
        assert answer.status == status, (method, path, answer.status, answer.body)
        described = RESOLVER.referrer["paths"][route][method.lower()]["responses"][str(status)]
        if "$ref" in described:
            described = RESOLVER.resolve(described["$ref"])[1]
        for name, header in described.get("headers", {}).items():
            meant = RESOLVER.resolve(header["$ref"])[1] if "$ref" in header else header
            assert name in answer.headers or meant.get("required") is False, (method, path, name)
        content, kind = described.get("content", {}), answer.headers.get_content_type()
        assert kind in content or "*/*" in content if content else not answer.body, (method, path, kind)
        if "json" in kind:
            schema = content[kind]["schema"]
            jsonschema.Draft202012Validator(schema, RESOLVER, jsonschema.FormatChecker()).validate(answer.json)
        if status < 300:
            self.succeeded.add((method, route))
        return answer


def try_the_built_in_routes(check):
    for route in ("/", "/{file}", "/healthz", "/metrics", "/v1/openapi.json", "/v1/scene.schema.json", "/v1/materials"):
        check(200, "GET", route)
    check(404, "GET", "/v1/scenes/{name}")
    examples = [item["name"] for item in check(200, "GET", "/v1/scenes").json["items"]]
    assert sorted(examples) == sorted(path.stem for path in Path("scenes").glob("*.json"))
    for check.names["name"] in examples:
        check(200, "POST", "/v1/validate", body=check(200, "GET", "/v1/scenes/{name}").body)
    check(400, "POST", "/v1/validate", body=b"{")
    check(413, "POST", "/v1/validate", body=b" " * 100_001)
    check(422, "POST", "/v1/validate", body={"gravty": 1})


def try_assets(check):
    check.names["name"] = "ramp.obj"
    check(201, "PUT", "/v1/assets/{name}", body=MESH)
    check(200, "PUT", "/v1/assets/{name}", body=MESH)
    tag = check(200, "GET", "/v1/assets/{name}").headers["ETag"]
    check(304, "GET", "/v1/assets/{name}", headers={**BEARER, "If-None-Match": tag})
    check(412, "PUT", "/v1/assets/{name}", body=MESH, headers={**BEARER, "If-None-Match": "*"})
    check(415, "PUT", "/v1/assets/{name}", body=MESH, headers={**BEARER, "Content-Encoding": "gzip"})
    check(200, "GET", "/v1/assets")
    check(204, "DELETE", "/v1/assets/{name}")
    check(404, "GET", "/v1/assets/{name}")


def try_a_session(check):
    session = check(201, "POST", "/v1/sessions", "paused=true&pace=fast", SCENE).json
    check.names["id"] = session["id"]
    check(200, "POST", f"{ID}/step", "frames=2", {"gravity": [1, -9]})
    check(200, "POST", f"{ID}/step", "return=frame")
    check(200, "PATCH", f"{ID}/scene", body={"air": {"density": 1}})
    doubtful = {"cloths": {"c": {"material": {"absorbency": 0.01}}}}
    assert "Drench-Warnings" in check(200, "POST", f"{ID}/step", body=doubtful).headers
    check(422, "PATCH", f"{ID}/scene", body={"seed": 2})
    check(201, "POST", f"{ID}/fork", "frame=1")
    check(200, "POST", f"{ID}/pause")
    check(200, "POST", f"{ID}/resume")
    wait_until(lambda: check(200, "GET", ID).json["state"] == "finished")
    check(409, "POST", f"{ID}/step")
    for part in ("scene", "edits", "stats", "frames/latest", "frames/{frame}"):
        check(200, "GET", f"{ID}/{part}")
    check(200, "GET", f"{ID}/stats", "format=csv")
    check(200, "GET", f"{ID}/embed", session["links"]["embed"].split("?")[1], headers={})
    check(403, "GET", f"{ID}/embed", "key=wrong", headers={})
    check(426, "GET", f"{ID}/stream")
    check(200, "GET", f"{ID}/export", "format=npz")
    check(200, "GET", f"{ID}/export", "format=drench")
    check(200, "GET", "/v1/sessions", "limit=1")
    check(204, "DELETE", ID)
    check(404, "GET", ID)


def try_a_job(check):
    check(422, "POST", "/v1/jobs", body={"scene": SCENE, "sweep": {"sed": [1]}})
    check.names["job"] = check(201, "POST", "/v1/jobs", body={"scene": SCENE, "sweep": {"seed": [1, 2]}}).json["id"]
    wait_until(lambda: check(200, "GET", "/v1/jobs/{job}").json["state"] == "finished")
    check(200, "GET", "/v1/jobs/{job}/table")
    check(200, "GET", "/v1/jobs")
    check(200, "GET", "/v1/sessions")
    check(204, "DELETE", "/v1/jobs/{job}")


def main():
    operations = {
        (method.upper(), route): operation
        for route, item in DOCUMENT["paths"].items()
        for method, operation in item.items()
        if method != "parameters"
    }
    with daemon("--max-body", "100kB") as port:
        check = Checker(port)
        for (method, route), operation in operations.items():
            check(403, method, route, headers={"Origin": "http://other.example"})
            if operation.get("security") != []:
                check(401, method, route, headers={})
        for trial in (try_the_built_in_routes, try_assets, try_a_session, try_a_job):
            trial(check)
    untried = set(operations) - check.succeeded - {("GET", f"{ID}/stream")}  # whose success is not HTTP
    assert not untried, untried


main()
