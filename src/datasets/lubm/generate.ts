import { Bytes } from "../bytes.js";
import { JavaRandom } from "../java-random.js";
import type { Chunk, RdfGenerator } from "../rdf-generator.js";
import { AWARDING, Department, NAME, type Universities } from "./department.js";
import { kind, Lines } from "./lines.js";
import { ontologyTriples } from "./ontology.js";

/** Raise it whenever the same options would give other bytes. */
export const GENERATOR_VERSION = "1";

export interface LubmData {
  readonly universities: number;
  readonly seed: number;
  /** The ontology's axioms, or what they entail of the data's individuals. */
  readonly with?: "ontology" | "closure";
}

const UNIVERSITY = kind("University", "Organization");

/** Of a university, on average. */
const BYTES = { plain: 24e6, closure: 33e6 };

function* chunksOf({ universities: count, seed, with: more }: LubmData): Generator<Chunk> {
  if (more === "ontology") {
    const axioms = ontologyTriples().map((triple) => `${triple.join(" ")} .\n`);
    yield { bytes: Buffer.from(axioms.join("")), triples: axioms.length, steps: 0 };
  }
  const lines = new Lines(more === "closure");
  // Lehigh's generator types a university wherever it names one. Past those that award degrees, only the latest is named again.
  const named = new Map<number, Bytes>();
  const universities: Universities = (index) => {
    const known = named.get(index);
    if (known) return known;
    const made = Bytes.of(`<http://www.University${index}.edu>`);
    if (index > AWARDING) named.delete(index - 1);
    named.set(index, made);
    lines.type(made, UNIVERSITY);
    return made;
  };
  for (let university = 0; university < count; university++) {
    const random = new JavaRandom(BigInt(university) - BigInt(seed) * 2n ** 31n);
    lines.text(universities(university), NAME, UNIVERSITY.name, university);
    for (let department = 0, all = random.between(15, 25); department < all; department++) {
      new Department(lines, random, universities, { university, department }).write();
      yield lines.take(department === all - 1 ? 1 : 0);
    }
  }
}

export function lubmGenerator(data: LubmData): RdfGenerator {
  const { universities, seed, with: more } = data;
  const expectedBytes = universities * (more === "closure" ? BYTES.closure : BYTES.plain);
  return {
    title: `LUBM(${universities},${seed})${more ? ` with its ${more}` : ""}`,
    stem: `lubm-${universities}-seed${seed}${more ? `-${more}` : ""}`,
    recipe: {
      generator: "lubm",
      version: GENERATOR_VERSION,
      seed: String(seed),
      parameters: { universities: String(universities), ...(more && { with: more }) },
    },
    expectedBytes,
    expectedGzipBytes: expectedBytes / 20,
    steps: universities,
    chunks: () => chunksOf(data),
    labelOf: (iri) => /\/([A-Za-z]+)\d+$/.exec(iri)?.[1] ?? /^http:\/\/www\.([A-Za-z]+)\d/.exec(iri)?.[1] ?? "Resource",
  };
}
