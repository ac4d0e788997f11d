/** Other web servers, on loopback, for the dashboard to be seen through. */

import { once } from "node:events";
import { createServer, type IncomingMessage, request, type Server } from "node:http";
import { type AddressInfo, connect } from "node:net";
import type { Daemon } from "./rig";

async function listen(server: Server): Promise<number> {
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return (server.address() as AddressInfo).port;
}

/** Serves one page, from another site than the daemon's. */
export async function otherSite(html: string): Promise<string> {
  const site = createServer((_, answer) => answer.setHeader("Content-Type", "text/html").end(html));
  return `http://localhost:${await listen(site)}/`;
}

/** Serves the daemon under /lab/drench/, and nothing else. */
export async function prefixProxy(daemon: Daemon): Promise<string> {
  const { port, host } = new URL(daemon.url);
  const inner = (path = "") =>
    path.startsWith("/lab/drench/") ? path.slice("/lab/drench".length) : "/outside-the-prefix";
  const headersOf = ({ headers }: IncomingMessage) => ({
    ...headers,
    host,
    ...(headers.origin && { origin: `http://${host}` }),
  });
  const proxy = createServer((asked, answer) => {
    const options = {
      host: "127.0.0.1",
      port,
      method: asked.method,
      path: inner(asked.url),
      headers: headersOf(asked),
    };
    const passed = request(options, (reply) => reply.pipe(answer.writeHead(reply.statusCode ?? 502, reply.headers)));
    asked.pipe(passed.on("error", () => answer.destroy()));
  });
  proxy.on("upgrade", (asked, socket) => {
    const upstream = connect(Number(port), "127.0.0.1").on("error", () => socket.destroy());
    const lines = Object.entries(headersOf(asked)).map(([name, value]) => `${name}: ${value}\r\n`);
    upstream.write(`GET ${inner(asked.url)} HTTP/1.1\r\n${lines.join("")}\r\n`);
    socket
      .on("error", () => upstream.destroy())
      .pipe(upstream)
      .pipe(socket);
  });
  return `http://127.0.0.1:${await listen(proxy)}/lab/drench/`;
}
