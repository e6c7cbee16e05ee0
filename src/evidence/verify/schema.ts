import { Store } from "n3";
import { ontology } from "../ontology.js";
import type { Pointer } from "../rdf.js";
import { SHAPES_VERSION } from "../record.js";
import { shapesOf } from "../validate.js";
import { abbreviate, type Name } from "../vocabulary.js";

/** The classes that have records of their own, as the shapes list them. */
const RECORD_CLASSES: ReadonlySet<string> = new Set(
  Object.values(new Store(shapesOf(SHAPES_VERSION)).extractLists())
    .map((members) => members.map(({ value }) => abbreviate(value)))
    .find((members) => members.includes("assay:Run") && members.includes("assay:Annotation")),
);

/** Links whose classes the ontology does not give as one range. */
const TARGETS: Readonly<Record<Name, readonly Name[]>> = {
  "assay:dataset": ["assay:Dataset", "assay:UnverifiedData"],
  "prov:generated": ["assay:Dataset"],
  "assay:about": [...RECORD_CLASSES] as Name[],
};

/** The classes of record that a predicate must lead to; none if it need not lead to a record. */
export function targetsOf(predicate: Name): readonly string[] {
  const range = ontology().ranges.get(predicate);
  return range && RECORD_CLASSES.has(range) ? [range] : (TARGETS[predicate] ?? []);
}

/** The prefixed name of a subject's class, if that class has records of its own. */
export function recordClassOf(subject: Pointer): Name | undefined {
  return subject
    .to("rdf:type")
    .values.map(abbreviate)
    .find((type): type is Name => RECORD_CLASSES.has(type));
}
