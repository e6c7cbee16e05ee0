/* Reads WatDiv's dataset description language. */
import { InputError, someOf } from "../../errors.js";
import { iri } from "../../terms.js";
import { sha256Of } from "../model/model-file.js";
import type { Spread } from "./draws.js";
import { Line, type Literals } from "./language.js";

/** As the model writes it, such as `ex:Book`, and in full. */
export interface Name {
  readonly name: string;
  readonly iri: string;
}

/** Its entities are its IRI followed by a number from 0. */
export interface EntityType extends Name {
  /** For each unit of the scale, if it scales. */
  readonly count: number;
  readonly scales: boolean;
  readonly groups: AttributeGroup[];
}

/** An entity that others have as their `rdf:type`. */
export interface Class extends Name {
  readonly type: EntityType;
  readonly index: number;
}

/** The entities of a type, or only those of them that have a class. */
export interface Entities {
  readonly type: EntityType;
  readonly class?: Class;
}

/** An entity has all of these attributes, or none. */
export interface AttributeGroup {
  readonly subjects: Entities;
  readonly probability: number;
  readonly attributes: { readonly predicate: Name; readonly literals: Literals }[];
}

export interface Association {
  readonly subjects: Entities;
  readonly predicate: Name;
  readonly objects: Entities;
  /** No object is used twice. */
  readonly once: boolean;
  /** The objects of one subject: so many or, with a spread, up to so many. */
  readonly count: number;
  readonly countSpread?: Exclude<Spread, "zipfian">;
  /** The share of the subjects that have any. */
  readonly cover: number;
  readonly spread: Spread;
}

export interface Model {
  readonly source: string;
  readonly text: string;
  readonly sha256: string;
  readonly namespaces: ReadonlyMap<string, string>;
  readonly types: readonly EntityType[];
  readonly associations: readonly Association[];
}

export const MAX_ENTITIES = 2 ** 31 - 1;

/** All of a subject's triples are in memory together. */
const MAX_OBJECTS = 100_000;

const RDF_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type";

const FORMS = {
  namespace: "#namespace PREFIX=IRI",
  type: "<type> NAME COUNT, or <type*> NAME COUNT for one that does not scale",
  group: "<pgroup> [PROBABILITY [@CLASS]]",
  attribute: "#predicate NAME KIND [LEAST MOST [DISTRIBUTION]]",
  association: "#association TYPE PREDICATE TYPE [1|2 COUNT [COVER [DISTRIBUTION [@CLASS @CLASS]]]]",
};

/** Whether it gives entities their classes. One that is itself limited to a class comes too late for that. */
export function givesClasses({ predicate, subjects, objects }: Association): boolean {
  return predicate.iri === RDF_TYPE && !subjects.class && !objects.class;
}

function nameIn({ namespaces }: Pick<Model, "namespaces">, line: Line, name: string): Name {
  const [, prefix = "", local] = /^([^:]*):(.*)$/.exec(name) ?? [];
  const namespace = namespaces.get(prefix);
  if (local === undefined || namespace === undefined) {
    throw line.isNot(name, "a name with a declared prefix", `write PREFIX:NAME, and declare ${FORMS.namespace}`);
  }
  return { name, iri: checkedIri(line, namespace + local) };
}

function checkedIri(line: Line, value: string): string {
  const sound = /^[a-z][a-z\d+.-]*:[^#]*(#[^#]*)?$/i.test(value) && !/%(?![\da-f]{2})|\p{Cc}/iu.test(value);
  if (sound && iri(value) === `<${value}>`) return value;
  throw line.isNot(value, "an absolute IRI", 'write one such as http://example.org/, without <, > or "');
}

export function typeIn(model: Pick<Model, "namespaces" | "types">, line: Line, field: string): EntityType {
  const wanted = nameIn(model, line, field);
  const type = model.types.find((each) => each.iri === wanted.iri);
  if (type) return type;
  throw line.isNot(
    field,
    "a type of the model",
    `choose among ${someOf(
      model.types.map(({ name }) => name),
      20,
    )}`,
  );
}

/** The number that makes an IRI one of a type's entities. */
function indexIn(type: Name, value: string): number | undefined {
  const digits = value.startsWith(type.iri) ? value.slice(type.iri.length) : "";
  return /^(0|[1-9]\d*)$/.test(digits) ? Number(digits) : undefined;
}

/** @param field `@CLASS`, or `@null` for all of the type */
export function entitiesIn(
  model: Pick<Model, "namespaces" | "associations">,
  line: Line,
  type: EntityType,
  field = "@null",
): Entities {
  if (!field.startsWith("@")) throw line.isNot(field, "a class", "write @CLASS, or @null for none");
  if (field.toLowerCase() === "@null") return { type };
  const name = nameIn(model, line, field.slice(1));
  for (const { objects } of model.associations.filter((each) => each.subjects.type === type && givesClasses(each))) {
    const index = indexIn(objects.type, name.iri);
    if (index === undefined || (!objects.type.scales && index >= objects.type.count)) continue;
    return { type, class: { ...name, type: objects.type, index } };
  }
  const fix = `name an entity, numbered from 0, to which an #association leads from ${type.name} by rdf:type`;
  throw line.isNot(name.name, `a class that a ${type.name} can have`, fix);
}

function readNamespaces(lines: readonly Line[]): Map<string, string> {
  const namespaces = new Map<string, string>();
  for (const line of lines.filter(({ fields }) => fields[0] === "#namespace")) {
    const [field = ""] = line.operands([1], FORMS.namespace);
    const [, prefix, namespace = ""] = /^([^=:]*)=(.*)$/.exec(field) ?? [];
    if (prefix === undefined) throw line.isNot(field, "a prefix and its IRI", `write ${FORMS.namespace}`);
    if (namespaces.has(prefix)) throw line.error(`the prefix ${prefix}: is declared twice`, "remove one");
    namespaces.set(prefix, checkedIri(line, namespace));
  }
  return namespaces;
}

const opensType = ({ fields }: Line): boolean => fields[0] === "<type>" || fields[0] === "<type*>";

function readTypes(lines: readonly Line[], namespaces: Model["namespaces"]): EntityType[] {
  const types: EntityType[] = [];
  for (const line of lines.filter(opensType)) {
    const [field = "", count = ""] = line.operands([2], FORMS.type);
    const name = nameIn({ namespaces }, line, field);
    const twin = types.find((type) => type.iri === name.iri || indexIn(type, name.iri) || indexIn(name, type.iri));
    if (twin) throw line.error(`${field} and the earlier ${twin.name} would have the same entities`, "rename one");
    const scales = line.fields[0] === "<type>";
    types.push({ ...name, count: line.whole(count, "a count", 1, MAX_ENTITIES), scales, groups: [] });
  }
  return types;
}

/** Leaves out the limits to classes, which can be read only when all associations are known. */
function readAssociation(model: Pick<Model, "namespaces" | "types">, line: Line): Association {
  const operands = line.operands([3, 5, 6, 7, 9], FORMS.association);
  const [subject = "", predicate = "", object = "", uses = "1", objects = "1", cover, spread] = operands;
  const [, count = objects, countSpread] = /^(.*)\[(uniform|normal)\]$/i.exec(objects) ?? [];
  return {
    subjects: { type: typeIn(model, line, subject) },
    predicate: nameIn(model, line, predicate),
    objects: { type: typeIn(model, line, object) },
    once: line.whole(uses, "1, to use an object once, or 2", 1, MAX_ENTITIES) === 1,
    count: line.whole(count, "a number of objects, such as 5, 5[uniform] or 5[normal]", 0, MAX_OBJECTS),
    countSpread: countSpread?.toLowerCase() as Association["countSpread"],
    cover: line.share(cover),
    spread: line.spread(spread),
  };
}

function readAssociations(lines: readonly Line[], model: Pick<Model, "namespaces" | "types">): Association[] {
  const read = lines
    .filter(({ fields }) => fields[0] === "#association")
    .map((line) => ({ line, limits: line.fields.slice(8), plain: readAssociation(model, line) }));
  const unlimited = read.filter(({ limits }) => limits.every((limit) => limit.toLowerCase() === "@null"));
  const known = { ...model, associations: unlimited.map(({ plain }) => plain) };
  return read.map(({ line, limits, plain }) => ({
    ...plain,
    subjects: entitiesIn(known, line, plain.subjects.type, limits[0]),
    objects: entitiesIn(known, line, plain.objects.type, limits[1]),
  }));
}

/** Each keyword, with the block that it must stand in. */
const PLACES = new Map<string, "<type>" | "<pgroup>" | undefined>([
  ["<type>", undefined],
  ["<type*>", undefined],
  ["</type>", "<type>"],
  ["<pgroup>", "<type>"],
  ["</pgroup>", "<pgroup>"],
  ["#predicate", "<pgroup>"],
]);
const ANYWHERE = ["#namespace", "#association", "#statistics"];

function checkBlocks(lines: readonly Line[]): void {
  const open: Line[] = [];
  const closing = (line: Line): string => (opensType(line) ? "</type>" : "</pgroup>");
  for (const line of lines) {
    const [keyword = ""] = line.fields;
    if (ANYWHERE.includes(keyword)) continue;
    if (!PLACES.has(keyword)) {
      const fix = `begin it with one of ${[...PLACES.keys(), ...ANYWHERE].join(" ")}, or with // for a comment`;
      throw line.isNot(keyword, "how a line of a WatDiv model begins", fix);
    }
    const [place, within] = [PLACES.get(keyword), open.at(-1)];
    const depth = [undefined, "<type>", "<pgroup>"].indexOf(place);
    if (within && open.length > depth) {
      throw line.error(`the ${within.fields[0]} of line ${within.number} is still open`, `add ${closing(within)}`);
    }
    if (open.length < depth) throw line.error(`${keyword} stands outside any ${place}`, `open one before it`);
    if (keyword.startsWith("</")) {
      line.operands([0], `${keyword} on a line of its own`);
      open.pop();
    } else if (keyword.startsWith("<")) open.push(line);
  }
  const last = open.at(-1);
  if (last) throw last.error(`this ${last.fields[0]} is never closed`, `add ${closing(last)}`);
}

function readGroups(lines: readonly Line[], model: Model): void {
  let at = -1;
  for (const line of lines) {
    if (opensType(line)) at++;
    const type = model.types[at] as EntityType;
    if (line.fields[0] === "<pgroup>") {
      const [probability, limit] = line.operands([0, 1, 2], FORMS.group);
      const subjects = entitiesIn(model, line, type, limit);
      type.groups.push({ subjects, probability: line.share(probability), attributes: [] });
    } else if (line.fields[0] === "#predicate") {
      const [name = "", kind = "", ...rest] = line.operands([2, 4, 5], FORMS.attribute);
      const literals = line.literals(kind, rest.slice(0, 2), rest[2]);
      type.groups.at(-1)?.attributes.push({ predicate: nameIn(model, line, name), literals });
    }
  }
}

/** @param source what error messages call the text, such as its path */
export function readModel(text: string, source: string): Model {
  const lines = Line.all(text, source).filter(({ fields }) => fields.length > 0);
  checkBlocks(lines);
  const namespaces = readNamespaces(lines);
  const types = readTypes(lines, namespaces);
  const associations = readAssociations(lines, { namespaces, types });
  const model = { source, text, sha256: sha256Of(text), namespaces, types, associations };
  readGroups(lines, model);
  if (associations.length > 0 || types.some(({ groups }) => groups.some(({ attributes }) => attributes.length > 0))) {
    return model;
  }
  throw new InputError(`${source} has no #predicate and no #association`, "give a model in WatDiv's language");
}
