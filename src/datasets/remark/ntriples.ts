import { InputError } from "../../errors.js";
import { text } from "../../terms.js";
import { Bytes, TextTable } from "../bytes.js";
import type { CodeWriter } from "../model/spelling.js";
import type { Chunk } from "../rdf-generator.js";
import {
  type ClassPlan,
  type LiteralPlan,
  type Naming,
  type NodePlan,
  type Plan,
  type PropertyPlan,
  RDF_TYPE,
  termOf,
} from "./plan.js";

const CHUNK_BYTES = 1 << 20;
const MAX_INSTANCE_BYTES = 100e6;

/** A property with up to this many possible values has them all encoded beforehand. */
const TABLE_ENTRIES = 16_384;
const TABLE_BYTES = 4 << 20;

const END = " .\n";

/** Appends lines about an instance and returns how many. */
type LineWriter = (out: Bytes, index: number) => number;

/** The N-Triples stream: the axioms, then each class's instances in order. It spells what `describe` returns. */
export function* ntriplesChunks(plan: Plan): Generator<Chunk & { bytes: Buffer }> {
  const capacity = CHUNK_BYTES + Math.max(...plan.classes.map(maxBytesOf));
  let [out, spare] = [new Bytes(capacity), new Bytes(capacity)];
  const axioms = Buffer.from(plan.axioms.map((triple) => triple.join(" ") + END).join(""));
  yield { bytes: axioms, triples: plan.axioms.length, steps: 0 };
  for (const owner of plan.classes) {
    const write = instanceWriter(owner);
    for (let start = 0; start < owner.count; ) {
      const chunk = fill(out, write, start, owner.count);
      yield chunk;
      start += chunk.steps;
      [out, spare] = [spare, out];
    }
  }
}

function fill(out: Bytes, write: LineWriter, start: number, count: number): Chunk & { bytes: Buffer } {
  let triples = 0;
  let index = start;
  for (out.length = 0; index < count && out.length < CHUNK_BYTES; index++) triples += write(out, index);
  return { bytes: out.contents(), triples, steps: index - start };
}

/** No instance of the class takes more bytes. */
export function maxBytesOf(owner: ClassPlan): number {
  const bytes =
    Buffer.byteLength([termOf(owner.naming, 0), RDF_TYPE, ...owner.types, END].join(" ")) + nodeBytes(owner);
  if (bytes <= MAX_INSTANCE_BYTES) return bytes;
  throw new InputError(
    `one ${owner.name} could take ${Math.ceil(bytes / 1e6)} MB, and the limit is ${MAX_INSTANCE_BYTES / 1e6} MB`,
    "lower model:count or model:maxLength in the model",
  );
}

function nodeBytes(node: NodePlan): number {
  let bytes = 0;
  for (const property of node.properties) {
    const line = (object: string): number =>
      Buffer.byteLength(`${termOf(node.naming, 0)} ${property.predicate} ${object}${END}`);
    if (property.kind === "node") {
      for (const nested of property.nodes) bytes += line(termOf(nested.naming, 0)) + nodeBytes(nested);
    } else if (property.kind === "reference") {
      bytes += property.maxCount * line(termOf(property.naming, 0));
    } else {
      bytes += property.maxCount * (line(`""${property.spelling.suffixes.join("")}`) + property.spelling.maxBytes);
    }
  }
  return bytes;
}

/** A node's term, which is spelt once for each instance and copied to the start of each line. */
class Subject {
  readonly bytes: Bytes;
  private readonly digitsAt: number;

  constructor(naming: Naming) {
    this.bytes = Bytes.of(termOf(naming, 0));
    this.digitsAt = Buffer.byteLength(naming.before);
  }

  moveTo(index: number): void {
    const { length } = this.bytes;
    this.bytes.length = this.digitsAt;
    this.bytes.appendNineDigits(index);
    this.bytes.length = length;
  }
}

function instanceWriter(owner: ClassPlan): LineWriter {
  const subject = new Subject(owner.naming);
  const types = new TextTable(owner.types.map((type) => ` ${RDF_TYPE} ${type}${END}`));
  const properties = propertiesWriter(owner, subject.bytes);
  return (out, index) => {
    subject.moveTo(index);
    out.append(subject.bytes);
    types.write(out, owner.typeOf(index));
    return 1 + properties(out, index);
  };
}

function propertiesWriter(node: NodePlan, subject: Bytes): LineWriter {
  const writers = node.properties.map((property) => propertyWriter(property, subject));
  return (out, index) => {
    let lines = 0;
    for (const write of writers) lines += write(out, index);
    return lines;
  };
}

function propertyWriter(property: PropertyPlan, subject: Bytes): LineWriter {
  const predicate = ` ${property.predicate} `;
  if (property.kind === "node") {
    const [head, tail] = [Bytes.of(predicate), Bytes.of(END)];
    const nodes = property.nodes.map((node) => {
      const object = new Subject(node.naming);
      return { object, write: propertiesWriter(node, object.bytes) };
    });
    return (out, index) => {
      const count = property.count(index);
      let lines = count;
      for (let slot = 0; slot < count; slot++) {
        const { object, write } = nodes[slot] as (typeof nodes)[number];
        object.moveTo(index);
        out.append(subject);
        out.append(head);
        out.append(object.bytes);
        out.append(tail);
        lines += write(out, index);
      }
      return lines;
    };
  }
  const { draw, codes } = property;
  if (property.kind === "reference") {
    const [head, tail] = [Bytes.of(predicate + property.naming.before), Bytes.of(property.naming.after + END)];
    return (out, index) => {
      const count = draw(index, codes);
      for (let slot = 0; slot < count; slot++) {
        out.append(subject);
        out.append(head);
        out.appendNineDigits((codes[slot] as number) | 0);
        out.append(tail);
      }
      return count;
    };
  }
  const head = Bytes.of(`${predicate}"`);
  const writeRest = literalWriter(property);
  return (out, index) => {
    const count = draw(index, codes);
    for (let slot = 0; slot < count; slot++) {
      out.append(subject);
      out.append(head);
      writeRest(out, codes[slot] as number);
    }
    return count;
  };
}

/** Writes the rest of a line, from after the literal's opening quote. */
function literalWriter({ spelling, pool }: LiteralPlan): CodeWriter {
  const { first, size } = pool;
  if (size <= TABLE_ENTRIES && size * spelling.maxBytes <= TABLE_BYTES) {
    const table = new TextTable(Array.from({ length: size }, (_, at) => spelling.term(first + at).slice(1) + END));
    return (out, code) => table.write(out, code - first);
  }
  const writeLexical: CodeWriter =
    spelling.writer?.() ?? ((out, code) => out.appendText(text(spelling.lexical(code)).slice(1, -1)));
  const tails = new TextTable(spelling.suffixes.map((suffix) => `"${suffix}${END}`));
  return (out, code) => {
    writeLexical(out, code);
    tails.write(out, spelling.suffixOf(code));
  };
}
