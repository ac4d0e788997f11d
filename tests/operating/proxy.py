"""Runs the nginx configuration of docs/access.md. Only its addresses and its certificate's folder are changed."""

import asyncio
import http.client
import json
import re
import socket
import ssl
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import urljoin, urlsplit


from rig import SCENE, TOKEN, ask, daemon, running, wait_until
from websockets.client import connect

CERTIFY = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem -days 1"
SUBJECT = "-subj /CN=test -addext subjectAltName=IP:127.0.0.1"


def write_configuration(folder, front_port, daemon_port):
    (site,) = re.findall(r"```nginx\n(.*?)```", Path("docs/access.md").read_text(), re.DOTALL)
    changes = {"listen 443": f"listen 127.0.0.1:{front_port}", ":8080": f":{daemon_port}", "/etc/ssl/drench": folder}
    for old, new in changes.items():
        assert old in site, old
        site = site.replace(old, new)
    paths = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    whole = f"daemon off; master_process off; pid nginx.pid; events {{}} http {{ access_log off; {paths}\n{site} }}"
    Path(folder, "nginx.conf").write_text(whole)


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


async def watch(url, trust, **options):
    async with connect(url.replace("https:", "wss:"), ssl=trust, **options) as stream:
        return [message if isinstance(message, bytes) else json.loads(message) async for message in stream]


def use_the_site(root, trust):
    origin = root.removesuffix("/drench/")

    def fetch(status, method, url, body=None, headers=None):
        assert url.startswith(root.rstrip("/")), url
        connection = http.client.HTTPSConnection(urlsplit(url).netloc, context=trust, timeout=60)
        answer = ask(connection, method, url.removeprefix(origin), body, headers)
        assert answer.status == status, (method, url, answer.status, answer.body)
        return answer

    def open_page(url):
        files = re.findall(r'(?:src|href)="([^"]+)"', fetch(200, "GET", url, headers={}).body.decode())
        assert len(files) == 3, files
        for name in files:
            fetch(200, "GET", urljoin(url, name), headers={})

    from_page = {"Authorization": f"Bearer {TOKEN}", "Origin": origin}
    fetch(401, "GET", root + "v1/sessions", headers={})
    fetch(403, "GET", root + "v1/sessions", headers={**from_page, "Origin": "https://other.example"})
    made = fetch(201, "POST", root + "v1/sessions", SCENE, from_page)
    session, links = made.json, made.json["links"]
    assert fetch(200, "GET", urljoin(root + "v1/sessions", made.headers["Location"])).json["id"] == session["id"]
    assert session["url"] == root + links["dashboard"], session["url"]
    open_page(session["url"].split("#")[0])
    open_page(root + links["embed"])
    assert fetch(301, "GET", root.rstrip("/")).headers["Location"] == root

    address = f"{root}{links['stream']}?from=0&delivery=all"
    messages = asyncio.run(watch(address, trust, origin=origin, extra_headers={"Authorization": f"Bearer {TOKEN}"}))
    frames = [fetch(200, "GET", f"{root}{links['self']}/frames/{number}").body for number in range(6)]
    assert [message for message in messages if isinstance(message, bytes)] == frames
    assert messages[0]["session"]["url"] == session["url"] and messages[-1]["type"] == "end"

    large = bytes(range(256)) * 10_000  # past nginx's own limit
    fetch(201, "PUT", root + "v1/assets/large.stl", large)
    assert fetch(200, "GET", root + "v1/assets/large.stl").body == large


def main():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    root = f"https://127.0.0.1:{port}/drench/"
    with tempfile.TemporaryDirectory() as folder, daemon("--public-url", root) as daemon_port:
        subprocess.run(f"{CERTIFY} {SUBJECT}".split(), cwd=folder, check=True, capture_output=True)
        write_configuration(folder, port, daemon_port)
        with running(["nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
            wait_until(lambda: nginx.poll() is not None or is_listening(port))
            use_the_site(root, ssl.create_default_context(cafile=f"{folder}/cert.pem"))


main()
