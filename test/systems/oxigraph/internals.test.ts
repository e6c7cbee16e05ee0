import { expect, onTestFinished, test } from "vitest";
import { packageFile } from "../../../src/package.js";
import { importOxigraph } from "../../../src/systems/oxigraph/heap.js";
import { divertLongText } from "../../../src/systems/oxigraph/long-text.js";

const { oxigraph, heap } = await importOxigraph(packageFile("node_modules/oxigraph"));

test("the heap grows once for a reserve, and a load then fits in it", () => {
  const reserve = 32 * 2 ** 20;
  heap.reserve(reserve);
  const grown = heap.bytes;
  expect(grown).toBeGreaterThan(reserve);
  const store = new oxigraph.Store();
  store.load(Array.from({ length: 10_000 }, (_, at) => `<urn:${at}> <urn:p> "${at}" .\n`).join(""), { format: "nt" });
  expect([store.size, heap.bytes]).toEqual([10_000, grown]);
});

test("a result that is too long for a string comes as the same bytes, and the next as text", () => {
  const { decode } = TextDecoder.prototype;
  onTestFinished(() => void Object.assign(TextDecoder.prototype, { decode }));
  const store = new oxigraph.Store();
  const select = (value: string) => () =>
    store.query(`SELECT ("${value}" AS ?x) {}`, { results_format: "tsv" }) as string;
  const textOrBytes = divertLongText(1000);
  const long = "é".repeat(1000);
  expect(textOrBytes(select(long))).toEqual(new TextEncoder().encode(`?x\n"${long}"\n`));
  expect(textOrBytes(select("é"))).toBe('?x\n"é"\n');
});
