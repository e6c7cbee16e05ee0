import { closeSync, openSync, readSync } from "node:fs";
import type { Diagnosis } from "../line/engine.js";
import { serveSparql } from "../line/serve-sparql.js";
import { mediaTypeOf } from "../line/sparql-engine.js";
import { packageIn } from "../packages.js";
import { HEADROOM_MEBIBYTES, oxigraphDisclosure } from "./disclosure.js";
import { CEILING_BYTES, importOxigraph } from "./heap.js";
import { divertLongText } from "./long-text.js";

const MEBIBYTE = 2 ** 20;
/** A failed allocation of a large table leaves the heap well short of the ceiling. */
const NEARLY_FULL_BYTES = 0.75 * CEILING_BYTES;

const { folder, version } = packageIn(process.argv[2] ?? "");
const { oxigraph, heap } = await importOxigraph(folder);
const textOrBytes = divertLongText();
const store = new oxigraph.Store();

/** Oxigraph copies each chunk before it asks for the next, so one buffer serves. */
function* chunksOf(descriptors: readonly number[]): Generator<Uint8Array> {
  const buffer = new Uint8Array(MEBIBYTE);
  for (const descriptor of descriptors) {
    for (let length = readSync(descriptor, buffer); length > 0; length = readSync(descriptor, buffer)) {
      heap.reserve(HEADROOM_MEBIBYTES * MEBIBYTE);
      yield buffer.subarray(0, length);
    }
  }
}

await serveSparql(oxigraphDisclosure(version), {
  load(paths): void {
    const descriptors = paths.map((path) => openSync(path, "r"));
    try {
      const format = paths.length > 1 ? "application/n-quads" : "application/n-triples";
      // Real dumps have IRIs and language tags that N-Triples allows, and that RFC 3987 and BCP 47 do not.
      store.load(chunksOf(descriptors), { format, lenient: true });
    } finally {
      for (const descriptor of descriptors) closeSync(descriptor);
    }
  },

  query: ({ form, text }): string | Uint8Array =>
    textOrBytes(() => store.query(text, { results_format: mediaTypeOf(form) }) as string),

  update: (text): void => store.update(text),

  // A trap or a stack overflow skips Rust's clean-up, so later answers could be anything.
  diagnose(error): Diagnosis | undefined {
    if (!(error instanceof Error) || !["RuntimeError", "RangeError"].includes(error.name)) return undefined;
    const cause = `WebAssembly stopped (${error.message}) with a heap of ${Math.round(heap.bytes / MEBIBYTE)} MiB`;
    if (heap.bytes < NEARLY_FULL_BYTES) return { message: cause };
    const limit = "it cannot grow past 4 GiB, or about 14 million triples, so use less data or oxigraph-server";
    return { message: `${cause}; ${limit}`, exhausted: "memory" };
  },
});
