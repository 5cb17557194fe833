import { once } from "node:events";
import { readFileSync } from "node:fs";
import { get } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { WebSocket, WebSocketServer } from "ws";
import { NodlingError } from "../../src/core/errors.js";
import { Access } from "../../src/node/http-access.js";
import { sendText, startServer } from "../../src/node/http-server.js";
import { pageFiles } from "../../src/node/page-files.js";

async function start(options = {}) {
  const sockets = new WebSocketServer({ noServer: true });
  const server = await startServer(
    { port: 0, ...options },
    {
      request(_, response, url) {
        if (url.pathname === "/bad") throw new NodlingError("bad-input", "No such answer.");
        sendText(response, 200, "hello");
      },
      upgrade: (request, socket, head) => sockets.handleUpgrade(request, socket, head, () => {}),
    },
  );
  onTestFinished(() => server.close());
  return server;
}

async function ask(url, headers = {}) {
  const [response] = await once(get(url, { headers, agent: false }), "response");
  return {
    status: response.statusCode,
    headers: response.headers,
    text: (await response.toArray()).join(""),
  };
}

test("serves its own machine, and refuses other sites' names and pages", async () => {
  const { url, port } = await start();
  expect(url).toBe(`http://127.0.0.1:${port}/`);
  expect((await ask(url)).text).toBe("hello\n");
  expect((await ask(url, { host: `localhost:${port}`, origin: "http://localhost:5173" })).status).toBe(200);
  for (const host of ["other.example", "127.0.0.1.other.example"]) {
    expect((await ask(url, { host })).status).toBe(403);
  }
  for (const origin of ["https://other.example", "null"]) {
    expect((await ask(url, { origin })).status).toBe(403);
  }
});

test("a listed origin may connect, also through a proxy under its name", async () => {
  const { url } = await start({ origins: ["https://lab.example"] });
  expect((await ask(url, { host: "lab.example", origin: "https://lab.example" })).status).toBe(200);
  expect(() => new Access({ origins: ["lab.example"] })).toThrow(/not an origin/);
});

test("an address other than loopback needs a token", () => {
  for (const host of ["0.0.0.0", "::", ""]) expect(() => new Access({ host })).toThrow(/Give a token/);
});

test("the token is taken from a header, the address or the cookie", async () => {
  const { url } = await start({ token: "a b;c" });
  expect((await ask(url)).status).toBe(401);
  expect((await ask(`${url}?token=wrong`)).status).toBe(401);
  expect((await ask(url, { authorization: "Bearer a b;c" })).status).toBe(200);
  const { headers } = await ask(`${url}?token=${encodeURIComponent("a b;c")}`);
  expect((await ask(url, { cookie: headers["set-cookie"][0].split("; ")[0] })).status).toBe(200);
});

test("a handler's complaint about the input reaches the client", async () => {
  const { url } = await start();
  expect(await ask(`${url}bad`)).toMatchObject({ status: 400, text: "No such answer.\n" });
});

test("a busy port is explained", async () => {
  const { port } = await start();
  await expect(start({ port })).rejects.toThrow(`127.0.0.1:${port}: Another program is using this port.`);
});

test("WebSockets pass the same checks, and do not hold up the shutdown", async () => {
  const server = await start();
  const [error] = await once(new WebSocket(server.url, { origin: "https://other.example" }), "error");
  expect(error.message).toMatch(/403/);
  const socket = new WebSocket(server.url);
  await once(socket, "open");
  await Promise.all([server.close(), once(socket, "close")]);
  expect(socket.readyState).toBe(WebSocket.CLOSED);
});

test.each(["bytes=-500", "bytes=0-0", "bytes=5-2", "bytes=0-1,8-9", "lines=1-2"])(
  "a request for %s gets the whole file, never the wrong part",
  async (range) => {
    const serveFile = pageFiles("docs");
    const server = await startServer(
      { port: 0 },
      { request: (request, response, { pathname }) => serveFile(request, response, pathname) },
    );
    onTestFinished(() => server.close());
    const { status, headers, text } = await ask(`${server.url}docs/runtimes.md`, { range });
    expect([status, headers["content-range"]]).toEqual([200, undefined]);
    expect(text).toBe(readFileSync("docs/runtimes.md", "utf8"));
  },
);
