import sirv from "sirv";
import { build } from "vite";
import { startServer } from "../../../src/node/http-server.js";

/** Bundles pages as a user's project would, and serves them on a free loopback port. */
export async function servePages(root: string, outDir: string, input?: string[]) {
  const options = {
    outDir,
    minify: false,
    reportCompressedSize: false,
    ...(input && { rolldownOptions: { input } }),
  };
  await build({
    root,
    configLoader: "native",
    logLevel: "error",
    resolve: { dedupe: ["three"] },
    build: options,
  });
  const files = sirv(outDir, { dev: true });
  return startServer({ port: 0 }, { request: (request, response) => files(request, response) });
}
