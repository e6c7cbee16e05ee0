import { InputError } from "../../errors.js";
import type { Range } from "../block-job.js";
import { sampler } from "../distributions.js";
import type { Column } from "../graph/graph.js";
import { fixedPoint, lexicalOf } from "../model/spelling.js";
import { codeLimits, sizeAt } from "../model/values.js";
import { RandomStream } from "../random.js";
import type { AttributeDefinition } from "./definition.js";

/** The attributes of all nodes, or of all links, as plain data. */
export interface AttributeTable {
  readonly seed: string;
  readonly owner: "node" | "link";
  readonly rows: number;
  readonly attributes: readonly AttributeDefinition[];
}

/** Refuses an attribute whose values would grow past what a double holds exactly. */
export function checkRanges({ owner, rows, attributes }: AttributeTable): void {
  for (const { name, form, spread } of attributes) {
    const size = spread.distribution.kind === "unique" ? rows : sizeAt(spread, rows);
    if (spread.first + size - 1 <= codeLimits(form)[1]) continue;
    throw new InputError(
      `at this scale, the ${owner} attribute "${name}" runs past numbers of 15 digits`,
      "lower its model:min, or narrow its range",
    );
  }
}

/** What V8 takes for a string besides its characters, with room for the pieces that it was joined from. */
const STRING_BYTES = 80;

/** About the most memory that one row's values take. */
export function rowBytes({ seed, attributes }: AttributeTable): number {
  const random = new RandomStream(seed, "size");
  const bytesOf = ({ type, form }: AttributeDefinition): number => {
    if (type !== "string" || form.kind === "members") return type === "boolean" ? 1 : 8;
    // Prose is joined from words of a few letters, and each joint takes 32 bytes.
    return STRING_BYTES + lexicalOf(form, true, random).maxBytes * (form.kind === "prose" ? 6 : 1);
  };
  return attributes.reduce((sum, attribute) => sum + bytesOf(attribute), 0);
}

export function columnsDrawer(table: AttributeTable): (range: Range) => Column[] {
  const drawers = table.attributes.map((attribute) => columnDrawer(table, attribute));
  return (range) => drawers.map((draw) => draw(range));
}

function columnDrawer({ seed, owner, rows }: AttributeTable, attribute: AttributeDefinition): (range: Range) => Column {
  const { name, probability, spread } = attribute;
  // Streams are named by the attribute alone, so adding one leaves the values of the others as they were.
  const stream = (purpose: string): RandomStream => new RandomStream(seed, `${owner} ${name} ${purpose}`);
  const presence = stream("presence");
  const sample = sampler(spread.distribution, stream("values"));
  const size = sizeAt(spread, rows);
  const decode = decoder(attribute, stream("spelling"));
  return ({ start, end }) => {
    const codes = new Float64Array(end - start);
    const missing = new Uint8Array(probability < 1 ? codes.length : 0);
    for (let row = 0; row < codes.length; row++) {
      if (probability < 1 && presence.unit(start + row) >= probability) missing[row] = 1;
      else codes[row] = spread.first + sample(size, start + row, 0);
    }
    return missing.includes(1) ? { ...decode(codes, missing), missing } : decode(codes, missing);
  };
}

/** Turns codes into a column, and may reuse their memory. A missing row has the code 0, and gets 0 or empty text. */
function decoder(
  { name, form }: AttributeDefinition,
  random: RandomStream,
): (codes: Float64Array, missing: Uint8Array) => Column {
  if (form.kind === "boolean") return (codes) => ({ name, type: "boolean", values: new Uint8Array(codes) });
  if (form.kind === "integer") {
    return (codes) => {
      const values = new BigInt64Array(codes.length);
      for (let row = 0; row < codes.length; row++) values[row] = BigInt(codes[row] as number);
      return { name, type: "integer", values };
    };
  }
  if (form.kind === "double") {
    const numberOf = fixedPoint(form.decimals);
    return (codes) => {
      for (let row = 0; row < codes.length; row++) codes[row] = numberOf(codes[row] as number);
      return { name, type: "float", values: codes };
    };
  }
  const { lexical } = lexicalOf(form, true, random);
  return (codes, missing) => ({
    name,
    type: "string",
    values: Array.from(codes, (code, row) => (missing[row] === 1 ? "" : lexical(code))),
  });
}
