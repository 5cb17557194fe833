import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse, STATUS_CODES } from "node:http";
import { type AddressInfo, isIPv6, type Socket } from "node:net";
import type { Duplex } from "node:stream";
import { messageOf, NodlingError } from "../core/errors.js";
import { Access, type AccessOptions, DEFAULT_HOST } from "./http-access.js";

export interface ServerOptions extends AccessOptions {
  /** 0 takes any free port. */
  port: number;
}

/** Handlers see only requests that passed the checks of Host, Origin and token. */
export interface ServerHandlers {
  /** A thrown `NodlingError` about the input becomes a 400 or 413 with its message; any other, a 500. */
  request(request: IncomingMessage, response: ServerResponse, url: URL): unknown;
  upgrade?(request: IncomingMessage, socket: Duplex, head: Buffer, url: URL): void;
}

export interface RunningServer {
  /** Such as `http://127.0.0.1:8080/`, without the token. */
  url: string;
  port: number;
  /** Stops accepting, lets open requests and sockets end for a moment, then cuts what is left. */
  close(): Promise<void>;
}

const CLOSE_GRACE_MS = 1000;

const SAFE_HEADERS = new Map([
  ["X-Content-Type-Options", "nosniff"],
  ["Referrer-Policy", "no-referrer"],
]);

const LISTEN_PROBLEMS: Record<string, [problem: string, remedy: string]> = {
  EADDRINUSE: ["Another program is using this port.", "Stop it, or choose another port with --port."],
  EACCES: ["This port is not open to your user.", "Choose one above 1023 with --port."],
  EADDRNOTAVAIL: ["This machine has no such address.", "Check the host."],
  ENOTFOUND: ["There is no such host.", "Check the host."],
};

export function sendText(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { "Content-Type": "text/plain; charset=utf-8" }).end(`${text}\n`);
}

export function sendJson(response: ServerResponse, value: unknown, status = 200): void {
  const headers = { "Content-Type": "application/json", "Cache-Control": "no-store" };
  response.writeHead(status, headers).end(JSON.stringify(value));
}

/** Turns down a WebSocket handshake. */
export function refuseUpgrade(socket: Duplex, status: number, reason: string): void {
  const head = `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\nContent-Type: text/plain`;
  socket.end(`${head}\r\n\r\n${reason}\n`, () => socket.destroy());
}

function sendFailure(response: ServerResponse, error: unknown): void {
  const statuses: Record<string, number> = { usage: 400, "bad-input": 400, limit: 413 };
  const status = error instanceof NodlingError ? statuses[error.code] : undefined;
  if (!status) console.error(`nodling: a request failed: ${messageOf(error)}`);
  if (response.headersSent) response.destroy();
  else sendText(response, status ?? 500, status ? messageOf(error) : "The server failed. See its log.");
}

/** Starts an HTTP server that only this machine's own programs and pages can use, unless told otherwise. */
export async function startServer(options: ServerOptions, handlers: ServerHandlers): Promise<RunningServer> {
  const access = new Access(options);
  const server = createServer(async (request, response) => {
    response.setHeaders(SAFE_HEADERS);
    const verdict = access.check(request);
    if (!(verdict instanceof URL)) return sendText(response, verdict.status, verdict.reason);
    const cookie = access.cookieFor(request, verdict);
    if (cookie) response.setHeader("Set-Cookie", cookie);
    // sirv answers `bytes=-500` and `bytes=0-0` with the wrong bytes. A server may ignore ranges,
    // and no page needs them: a study fetches each video whole before it plays.
    delete request.headers.range;
    try {
      await handlers.request(request, response, verdict);
    } catch (error) {
      sendFailure(response, error);
    }
  });

  const { upgrade } = handlers;
  if (upgrade) {
    server.on("upgrade", (request, socket, head) => {
      // Node stops listening for errors here, so a client that vanished would end the process.
      socket.on("error", () => socket.destroy());
      const verdict = access.check(request);
      if (verdict instanceof URL) upgrade(request, socket, head, verdict);
      else refuseUpgrade(socket, verdict.status, verdict.reason);
    });
  }

  // `closeAllConnections` would miss upgraded sockets.
  const sockets = new Set<Socket>();
  server.on("connection", (socket) => {
    sockets.add(socket);
    socket.once("close", () => sockets.delete(socket));
  });

  const { host = DEFAULT_HOST } = options;
  const hostInUrl = isIPv6(host) ? `[${host}]` : host;
  try {
    await once(server.listen(options.port, host), "listening");
  } catch (error) {
    const { code = "" } = error as NodeJS.ErrnoException;
    const [problem, remedy] = LISTEN_PROBLEMS[code] ?? [messageOf(error)];
    throw new NodlingError("io", problem, { place: `${hostInUrl}:${options.port}`, remedy, cause: error });
  }

  const { port } = server.address() as AddressInfo;
  return {
    url: `http://${hostInUrl}:${port}/`,
    port,
    async close(): Promise<void> {
      const cut = setTimeout(() => {
        for (const socket of sockets) socket.destroy();
      }, CLOSE_GRACE_MS);
      await new Promise((resolve) => server.close(resolve));
      clearTimeout(cut);
    },
  };
}

/** Resolves at the first Ctrl-C or SIGTERM. A second one ends the process at once, as usual. */
export function untilInterrupted(): Promise<void> {
  return new Promise((resolve) => {
    const stop = (): void => {
      process.off("SIGINT", stop).off("SIGTERM", stop);
      resolve();
    };
    process.on("SIGINT", stop).on("SIGTERM", stop);
  });
}
