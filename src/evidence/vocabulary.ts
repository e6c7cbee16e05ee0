import { XSD } from "../terms.js";

/** The prefixes of the ledger. `assay query` and the reports have them predeclared. */
export const PREFIXES = {
  assay: "https://w3id.org/graph-assay/ns#",
  remark: "https://w3id.org/graph-assay/remark#",
  dcat: "http://www.w3.org/ns/dcat#",
  dcterms: "http://purl.org/dc/terms/",
  owl: "http://www.w3.org/2002/07/owl#",
  prov: "http://www.w3.org/ns/prov#",
  qudt: "http://qudt.org/schema/qudt/",
  rdf: "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
  rdfs: "http://www.w3.org/2000/01/rdf-schema#",
  sh: "http://www.w3.org/ns/shacl#",
  spdx: "http://spdx.org/rdf/terms#",
  unit: "http://qudt.org/vocab/unit/",
  void: "http://rdfs.org/ns/void#",
  xsd: XSD,
} as const;

const NAMESPACES = Object.entries(PREFIXES);

/** Declares them to SPARQL. */
export const PROLOGUE = NAMESPACES.map(([prefix, namespace]) => `PREFIX ${prefix}: <${namespace}>\n`).join("");

/** A prefixed name, such as `assay:Run`. */
export type Name = `${keyof typeof PREFIXES}:${string}`;

export function expand(name: Name): string {
  const colon = name.indexOf(":");
  return PREFIXES[name.slice(0, colon) as keyof typeof PREFIXES] + name.slice(colon + 1);
}

/** The prefixed name of an IRI in one of our namespaces, else the IRI. */
export function abbreviate(value: string): string {
  const found = NAMESPACES.find(([, namespace]) => value.startsWith(namespace));
  return found ? `${found[0]}:${value.slice(found[1].length)}` : value;
}

/** The key under which a table has the name of an IRI. */
export function keyOf<Key extends string>(
  names: Readonly<Record<Key, Name>>,
  iri: string | undefined,
): Key | undefined {
  return (Object.keys(names) as Key[]).find((key) => expand(names[key]) === iri);
}
