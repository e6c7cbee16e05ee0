import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type * as Oxigraph from "oxigraph/web.js";

/** What 32-bit addresses can reach. */
export const CEILING_BYTES = 2 ** 32;

/** Oxigraph's WebAssembly heap. */
export class Heap {
  constructor(private readonly exports: Oxigraph.InitOutput) {}

  get bytes(): number {
    return this.exports.memory.buffer.byteLength;
  }

  /**
   * Makes sure that the allocator has this much to hand. Left alone it grows by 64 KiB at a time, and V8 answers
   * growth with a full collection. The block is never written, so it adds nothing to resident memory.
   */
  reserve(bytes: number): void {
    if (this.bytes + 2 * bytes > CEILING_BYTES) return;
    this.exports.__wbindgen_free(this.exports.__wbindgen_malloc(bytes, 1), bytes, 1);
  }
}

/** Loads the package in a folder by its entry point for the web, which alone gives out the instance's exports. */
export async function importOxigraph(folder: string): Promise<{ oxigraph: typeof Oxigraph; heap: Heap }> {
  const oxigraph: typeof Oxigraph = await import(pathToFileURL(join(folder, "web.js")).href);
  return { oxigraph, heap: new Heap(oxigraph.initSync({ module: readFileSync(join(folder, "web_bg.wasm")) })) };
}
