/* The store of the repository that `bisect` is timed on. */
import { readFileSync } from "node:fs";
import { Store } from "oxigraph";
import { serveSparql } from "../src/systems/line/serve-sparql.js";

/** Serves Oxigraph, less the first lines of each file that it loads. */
export function serveLosing(lines: number): Promise<void> {
  const store = new Store();
  const disclosure = { name: "mine", title: "Oxigraph", version: "1", storage: "in memory", indexes: "its own" };
  return serveSparql(
    { ...disclosure, transport: "line-protocol", configuration: {} },
    {
      load(paths) {
        for (const path of paths)
          store.load(readFileSync(path, "utf8").split("\n").slice(lines).join("\n"), { format: "nq" });
      },
      query: ({ text }) => store.query(text, { results_format: "json" }) as string,
      update: (text) => store.update(text),
      diagnose: () => undefined,
    },
  );
}
