import type { Quad } from "@rdfjs/types";
import { InputError } from "../../errors.js";
import { grouped } from "../../grouped.js";
import { fromRdfJs12 } from "../../operations/rdf12.js";
import type { Term, Triple } from "../../terms.js";

const NAMESPACES = {
  rdf: "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
  rdfs: "http://www.w3.org/2000/01/rdf-schema#",
  mf: "http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#",
  qt: "http://www.w3.org/2001/sw/DataAccess/tests/test-query#",
  rs: "http://www.w3.org/2001/sw/DataAccess/tests/result-set#",
  ut: "http://www.w3.org/2009/sparql/tests/test-update#",
  sd: "http://www.w3.org/ns/sparql-service-description#",
};

type Prefix = keyof typeof NAMESPACES;
type Name = `${Prefix}:${string}`;

export function named(name: Name): Term {
  const [prefix, local] = name.split(":");
  return `<${NAMESPACES[prefix as Prefix]}${local}>`;
}

export function tripleOf({ subject, predicate, object }: Quad): Triple {
  return [fromRdfJs12(subject), fromRdfJs12(predicate), fromRdfJs12(object)];
}

/** A manifest or a table of results, to walk. A subject that is left out is any. */
export class Description {
  readonly #byPredicate: ReadonlyMap<Term, readonly Triple[]>;

  constructor(
    readonly file: Term,
    quads: readonly Quad[],
  ) {
    this.#byPredicate = grouped(quads.map(tripleOf), ([, predicate]) => predicate);
  }

  all(subject: Term | undefined, predicate: Name): Term[] {
    return (this.#byPredicate.get(named(predicate)) ?? []).flatMap(([s, , o]) => (s === (subject ?? s) ? o : []));
  }

  /** @throws InputError if there is none */
  one(subject: Term | undefined, predicate: Name): Term {
    const [object] = this.all(subject, predicate);
    if (object !== undefined) return object;
    throw new InputError(`${this.file} gives ${subject ?? "nothing"} no ${predicate}`, "correct the file");
  }

  /** The objects, with each list among them as its members. */
  members(subject: Term | undefined, predicate: Name): Term[] {
    return this.all(subject, predicate).flatMap((head) => {
      const cells = new Set<Term>();
      let cell = head;
      for (; !cells.has(cell) && this.all(cell, "rdf:first").length > 0; cell = this.one(cell, "rdf:rest"))
        cells.add(cell);
      return cells.size > 0 || head === named("rdf:nil") ? [...cells].map((each) => this.one(each, "rdf:first")) : head;
    });
  }
}
