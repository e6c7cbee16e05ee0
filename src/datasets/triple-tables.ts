/* Any stream of N-Triples as a property graph, in bounded memory: a table for each label, and for each kind of edge. */
import { appendFileSync, createReadStream, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setImmediate } from "node:timers/promises";
import type { Table } from "apache-arrow";
import { valueIn } from "../grouped.js";
import { LiteralColumn, TEXT, tableOfRows } from "./literal-column.js";
import type { GraphTable, RdfGenerator } from "./rdf-generator.js";

const RDF_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type";

/** The N-Triples whose vertices are gathered in memory at once, the text that waits for the disk, and that of a batch. */
export const SPOOL = { bucketBytes: 4 << 20, heldCharacters: 1 << 20, batchCharacters: 1 << 19 };

const usualLabel = (iri: string): string => /[/#]([A-Za-z]+)\d+$/.exec(iri)?.[1] ?? "Resource";

/** An IRI without its brackets. A blank node keeps its `_:`. */
const bare = (term: string): string => (term.startsWith("<") ? term.slice(1, -1) : term);

function bucketOf(iri: string, buckets: number): number {
  let hash = 0;
  for (let at = 0; at < iri.length; at++) hash = Math.imul(hash ^ iri.charCodeAt(at), 0x01000193);
  return (hash >>> 4) % buckets;
}

export class TripleTables {
  /** By the name of their scratch file. */
  readonly #held = new Map<string, string[]>();
  #characters = 0;
  /** Vertices that the held lines name already. */
  readonly #named = new Set<string>();
  readonly #buckets = new Set<string>();
  readonly #edges = new Set<string>();
  /** By predicate. */
  readonly #names = new Map([[RDF_TYPE, "rdf_type"]]);

  constructor(
    private readonly scratch: string,
    private readonly generator: Pick<RdfGenerator, "expectedBytes" | "steps" | "labelOf">,
  ) {}

  /** Edges go straight to their table's file. What describes a vertex goes to the bucket of its IRI. */
  add(bytes: Uint8Array): void {
    for (const line of Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString().split("\n")) {
      if (line === "") continue;
      const second = line.indexOf(" ") + 1;
      const third = line.indexOf(" ", second) + 1;
      const [subject, name] = [bare(line.slice(0, second - 1)), this.#nameOf(line.slice(second + 1, third - 2))];
      const object = line.slice(third, -2);
      if (name === "rdf_type") this.#describe(subject, ` ${name} "${bare(object)}"`);
      else if (object.startsWith('"')) this.#describe(subject, ` ${name} ${object}`);
      else {
        const target = bare(object);
        const table = `${this.#labelOf(subject)}.${name}.${this.#labelOf(target)}`;
        this.#edges.add(table);
        this.#spool(table, `["${subject}","${target}"]`);
        for (const end of [subject, target]) if (!this.#named.has(end)) this.#describe(end, "");
      }
    }
  }

  /** Gathers each vertex's row. The tables can be read for as long as the scratch folder stays. */
  async finish(advance: (steps: number) => void): Promise<GraphTable[]> {
    this.#flush();
    const labels = new Map<string, Map<string, LiteralColumn>>();
    for (const bucket of this.#buckets) {
      for (const [iri, properties] of this.#verticesIn(bucket)) {
        const label = this.#labelOf(iri);
        const columns = valueIn(labels, label, () => new Map<string, LiteralColumn>());
        for (const [name, terms] of properties) valueIn(columns, name, () => new LiteralColumn(name)).see(terms);
        this.#spool(label, JSON.stringify([iri, ...properties]));
      }
      advance(0);
      await setImmediate();
    }
    this.#flush();
    const steps = this.generator.steps / (labels.size + this.#edges.size);
    const tableOf = (name: string, batch: (lines: string[]) => Table): GraphTable => ({
      name,
      steps,
      rowsPerGroup: 1 << 15,
      groupBytes: 8 << 20,
      batches: (advance) => this.#batches(name, batch, (last) => advance(last ? steps : 0)),
    });
    const vertices = [...labels.keys()].sort().map((label) => {
      const columns = [...(labels.get(label)?.values() ?? [])].sort((a, b) => (a.name < b.name ? -1 : 1));
      type Row = { iri: string; terms: Map<string, string[]> };
      const fields = columns.flatMap((column) => column.fields((row: Row) => row.terms.get(column.name) ?? []));
      return tableOf(label, (lines) => {
        const rows = lines
          .map((line) => JSON.parse(line))
          .map(([iri, ...terms]): Row => ({ iri, terms: new Map(terms) }));
        return tableOfRows(rows, [{ name: "iri", type: TEXT, cell: ({ iri }) => iri }, ...fields]);
      });
    });
    const ends = ["source", "target"].map((name, at) => ({ name, type: TEXT, cell: (row: string[]) => row[at] }));
    const pairs = (lines: string[]): Table => tableOfRows(JSON.parse(`[${lines}]`), ends);
    return [...vertices, ...[...this.#edges].sort().map((name) => tableOf(name, pairs))];
  }

  #labelOf(iri: string): string {
    return this.generator.labelOf?.(iri) ?? usualLabel(iri);
  }

  /** A predicate's local name. One that is taken, in any case of letters, gets a number. */
  #nameOf(predicate: string): string {
    return valueIn(this.#names, predicate, () => {
      const local = predicate.replace(/^.*[/#:]/, "").replace(/\W/g, "_") || "property";
      const taken = ["iri", ...[...this.#names.values()].flatMap((name) => [name, `${name}_lang`])];
      const isFree = (name: string): boolean => !taken.some((other) => other.toLowerCase() === name.toLowerCase());
      for (let number = 1; ; number++) {
        const name = number === 1 ? local : `${local}_${number}`;
        if (isFree(name) && isFree(`${name}_lang`)) return name;
      }
    });
  }

  #describe(iri: string, what: string): void {
    const bucket = `-${bucketOf(iri, Math.ceil((this.generator.expectedBytes + 1) / SPOOL.bucketBytes))}`;
    this.#buckets.add(bucket);
    this.#named.add(iri);
    this.#spool(bucket, iri + what);
  }

  #spool(file: string, line: string): void {
    valueIn(this.#held, file, () => []).push(line);
    this.#characters += line.length;
    if (this.#characters > SPOOL.heldCharacters) this.#flush();
  }

  #flush(): void {
    for (const [file, lines] of this.#held) appendFileSync(join(this.scratch, file), `${lines.join("\n")}\n`);
    this.#held.clear();
    this.#named.clear();
    this.#characters = 0;
  }

  #verticesIn(bucket: string): Map<string, Map<string, string[]>> {
    const vertices = new Map<string, Map<string, string[]>>();
    const path = join(this.scratch, bucket);
    for (const line of readFileSync(path, "utf8").split("\n").slice(0, -1)) {
      const second = line.indexOf(" ") + 1;
      const third = line.indexOf(" ", second) + 1;
      const properties = valueIn(vertices, second > 0 ? line.slice(0, second - 1) : line, () => new Map());
      if (second > 0) valueIn(properties, line.slice(second, third - 1), (): string[] => []).push(line.slice(third));
    }
    rmSync(path);
    return vertices;
  }

  async *#batches(
    file: string,
    batch: (lines: string[]) => Table,
    tell: (last: boolean) => void,
  ): AsyncGenerator<Table> {
    const input = createReadStream(join(this.scratch, file));
    try {
      let [lines, characters] = [[] as string[], 0];
      for await (const line of createInterface({ input })) {
        if (characters > SPOOL.batchCharacters) {
          yield batch(lines);
          [lines, characters] = [[], 0];
          tell(false);
        }
        lines.push(line);
        characters += line.length;
      }
      yield batch(lines);
      tell(true);
    } finally {
      input.destroy();
    }
  }
}
