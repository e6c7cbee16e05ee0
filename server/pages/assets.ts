import { readFile } from "node:fs/promises";
import { basename, extname } from "node:path";
import type { FastifyInstance } from "fastify";
import { packageFile } from "../../src/package.js";

const FILES = [
  packageFile("src/reporting/html/report.css"),
  ...["pages.css", "editor.js", "icon.svg"].map((name) => packageFile("server/assets", name)),
  ...["yasgui.min.js", "yasgui.min.css", "LICENCES.txt"].map((name) => packageFile("dist/bundled", name)),
];

const MEDIA_TYPES: Readonly<Record<string, string>> = {
  ".css": "text/css; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".txt": "text/plain; charset=utf-8",
  ".svg": "image/svg+xml",
};

/** Each file has a route of its own, so that no request names a path. */
export function assetRoutes(app: FastifyInstance): void {
  for (const file of FILES) {
    app.get(`/assets/${basename(file)}`, { schema: { hide: true } }, async (_, reply) =>
      reply
        .type(MEDIA_TYPES[extname(file)] ?? "")
        .header("cache-control", "max-age=600")
        .send(await readFile(file)),
    );
  }
}
