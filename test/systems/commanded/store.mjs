// A small SPARQL server. Usage: store.mjs serve|daemon PORT [FOLDER], or store.mjs load FILE FOLDER
import { spawn } from "node:child_process";
import { copyFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const [script, mode, argument, folder] = process.argv.slice(1);
const saved = folder && join(folder, "store.nq");

if (mode === "load") copyFileSync(argument, saved);
else if (mode === "daemon") {
  const daemon = spawn(process.execPath, [script, "serve", argument, folder], { detached: true, stdio: "ignore" });
  writeFileSync(join(folder, "pid"), `${daemon.pid}\n`);
  daemon.unref();
} else await serve();

async function serve() {
  const { Store } = await import("oxigraph");
  const store = new Store();
  const format = "application/n-quads";
  if (saved && existsSync(saved)) store.load(readFileSync(saved), { format });
  process.on("SIGTERM", () => {
    if (saved) writeFileSync(saved, store.dump({ format }));
    process.exit(0);
  });

  function answer(url, body) {
    if (url === "/store?default") store.load(body, { format });
    const fields = new URLSearchParams(url === "/store?default" ? "" : body);
    // STORE_MISREADS holds a text, and what an update is taken to say in its place.
    const [said, heard] = JSON.parse(process.env.STORE_MISREADS ?? '["", ""]');
    if (fields.has("update")) store.update(fields.get("update").replace(said, heard));
    const query = fields.get("query");
    if (!query) return "";
    if (query.includes("urn:die")) {
      console.error(`giving up, with ${process.env.STORE_KEY}`);
      process.exit(7);
    }
    const asked = query.replace("urn:path", `urn:path:${url}`).replace("urn:pid", `urn:${process.pid}`);
    return store.query(asked, { results_format: /^CONSTRUCT/.test(query) ? "nt" : "json" });
  }

  createServer(async (request, response) => {
    if (request.url === "/full") {
      console.error("cannot extend the index");
      return response.writeHead(500).end("No space left on device");
    }
    try {
      const asked = await text(request);
      // STORE_WAITS holds the milliseconds that a request with some word in it is held back.
      for (const [word, wait] of Object.entries(JSON.parse(process.env.STORE_WAITS ?? "{}"))) {
        if (asked.includes(word)) await sleep(wait);
      }
      const body = answer(request.url, asked);
      const type = body.startsWith("{") ? "application/sparql-results+json" : "application/n-triples";
      response.writeHead(200, { "content-type": type, server: "Small/1.0" }).end(body);
    } catch (error) {
      response.writeHead(400).end(error.message);
    }
  }).listen(Number(argument), "127.0.0.1");
}
