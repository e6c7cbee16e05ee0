import { pathsOf } from "../../datasets/rdf/joined.js";
import type { Disclosure, RdfFile } from "../system.js";
import { serve } from "./serve.js";
import { mediaTypeOf, type SparqlEngine } from "./sparql-engine.js";

export function serveSparql(disclosure: Disclosure, engine: SparqlEngine): Promise<void> {
  return serve<RdfFile>(() => ({
    introduction: { ...disclosure, capabilities: ["sparql", "sparql-update", "named-graphs"] },
    load: (file) => engine.load(pathsOf(file)),
    query: async (request) => ({ mediaType: mediaTypeOf(request.form), body: await engine.query(request) }),
    update: ({ text }) => engine.update(text),
    keep: async () => `query it at ${await (await import("./listener.js")).listen(engine)}`,
    diagnose: (error) => engine.diagnose?.(error),
  }));
}
