import type { Term as RdfTerm } from "@rdfjs/types";
import { InputError } from "../../errors.js";
import { type ModelGraph, RDF } from "../model/model-graph.js";
import { readLiteral } from "../model/read-literal.js";
import { nameOf } from "../model/read-name.js";
import { constant, readDistribution, readWholeNumber } from "../model/read-spread.js";
import { maximumOf, type Spread } from "../model/values.js";
import type { ClassDefinition, ModelDefinition, PropertyDefinition, Range } from "./definition.js";

const REQUIRED_CLASSES = ["Document", "Author", "Subject"];
const MAX_VALUES = 1000;
const MAX_NODES = 10;
const MAX_DEPTH = 3;

type ClassHead = Pick<ClassDefinition, "name" | "iri" | "instances">;

interface Scope {
  readonly graph: ModelGraph;
  readonly classes: readonly ClassHead[];
  readonly owner: ClassHead;
  readonly depth: number;
}

/** Reads a graph that meets the shapes, and applies the rules that shapes cannot state. */
export function readModel(graph: ModelGraph): ModelDefinition {
  const nodes = graph.instancesOf("Class").sort((a, b) => compare(a.value, b.value));
  const classes = nodes.map((node) => ({
    name: nameOf(graph, node, node.value),
    iri: node.value,
    instances: graph.number(node, "instances") as number,
  }));
  const missing = REQUIRED_CLASSES.find((name) => !classes.some((head) => head.name === name));
  if (missing) {
    throw new InputError(
      `${graph.source} has no model:Class named ${missing}`,
      "start from a copy of the default model, ontologies/remark-model.ttl, and keep its three classes",
    );
  }
  refuseNamesakes(graph, nodes, classes);
  const [settings, second] = graph.instancesOf("Model");
  if (second) throw graph.fault(second, "this is a second model:Model", "keep one");
  const on = (feature: string): boolean => (settings && graph.flag(settings, feature)) ?? true;
  const definition = {
    features: {
      longValues: on("longValues"),
      datatypes: on("datatypes"),
      languageTags: on("languageTags"),
      blankNodes: on("blankNodes"),
    },
    classes: classes.map((owner, at) => ({
      ...owner,
      subclasses: readSubclasses(graph, nodes[at] as RdfTerm, classes),
      properties: readProperties({ graph, classes, owner, depth: 0 }, nodes[at] as RdfTerm),
    })),
  };
  graph.refuseUnread("docs/suites/remark.md");
  return definition;
}

function compare(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

/** Names end up in IRIs, file names and column names, where letter case may not tell them apart. */
function refuseNamesakes(graph: ModelGraph, nodes: RdfTerm[], named: readonly { name: string; iri: string }[]): void {
  const [iris, names] = [new Set<string>(), new Set<string>()];
  named.forEach(({ name, iri }, at) => {
    const node = nodes[at] as RdfTerm;
    if (iris.has(iri)) throw graph.fault(node, "it is defined twice", "keep one definition");
    if (names.has(name.toLowerCase())) {
      throw graph.fault(node, `the name "${name}" is already taken`, "give it another with model:name");
    }
    iris.add(iri);
    names.add(name.toLowerCase());
  });
}

function readSubclasses(graph: ModelGraph, node: RdfTerm, classes: ClassHead[]): ClassDefinition["subclasses"] {
  const taken = new Set(classes.map(({ iri }) => iri));
  const subclasses = graph.all(node, "subclass").map((entry) => {
    const iri = graph.one(entry, "type")?.value as string;
    if (taken.has(iri)) {
      throw graph.fault(node, `${graph.short(iri)} is already a class or subclass`, "name each subclass once");
    }
    taken.add(iri);
    return { iri, weight: graph.number(entry, "weight") ?? 1 };
  });
  return subclasses.sort((a, b) => compare(a.iri, b.iri));
}

function readProperties(scope: Scope, parent: RdfTerm): PropertyDefinition[] {
  const nodes = scope.graph.all(parent, "property");
  const properties = nodes.map((node) => readProperty(scope, node));
  refuseNamesakes(scope.graph, nodes, properties);
  return properties.sort((a, b) => compare(a.iri, b.iri));
}

function readProperty(scope: Scope, node: RdfTerm): PropertyDefinition {
  const { graph } = scope;
  const iri = graph.one(node, "predicate")?.value as string;
  if (iri === `${RDF}type`) throw graph.fault(node, "types are not a property", "list them with model:subclass");
  const name = nameOf(graph, node, iri);
  const values = graph.one(node, "target") && graph.one(node, "values");
  if (values && graph.typeOf(values) === "Hierarchy") {
    return { name, iri, probability: 1, count: constant(1), range: readHierarchy(scope, node, values) };
  }
  const nested = graph.all(node, "property").length > 0;
  const count = readCount(graph, node, nested ? MAX_NODES : MAX_VALUES);
  const range = nested
    ? readNested(scope, node)
    : graph.one(node, "target")
      ? readReference(scope, node, values, maximumOf(count))
      : readLiteral(graph, node, name, maximumOf(count));
  return { name, iri, probability: graph.number(node, "probability") ?? 1, count, range };
}

function readCount(graph: ModelGraph, node: RdfTerm, limit: number): Spread {
  const term = graph.one(node, "count");
  if (!term) return constant(1);
  const count = readWholeNumber(graph, term);
  if (count.first >= 0 && maximumOf(count) <= limit) return count;
  throw graph.fault(node, `model:count must stay between 0 and ${limit}`, "give a number or a range within that");
}

function readNested(scope: Scope, node: RdfTerm): Range {
  if (scope.depth === MAX_DEPTH) {
    throw scope.graph.fault(node, `nodes nest more than ${MAX_DEPTH} deep`, "make a class of it, and refer to that");
  }
  if (scope.graph.one(node, "target") || scope.graph.one(node, "values")) {
    throw scope.graph.fault(node, "a nested node has no model:target or model:values", "remove them or the nesting");
  }
  return { kind: "node", properties: readProperties({ ...scope, depth: scope.depth + 1 }, node) };
}

function targetOf({ graph, classes, owner }: Scope, node: RdfTerm, ownClassFor?: string): ClassHead {
  const iri = graph.one(node, "target")?.value as string;
  const target = classes.find((head) => head.iri === iri);
  if (!target) {
    const known = classes.map((head) => graph.short(head.iri)).join(", ");
    throw graph.fault(node, `the target ${graph.short(iri)} is not a model:Class`, `define it, or use one of ${known}`);
  }
  if (ownClassFor && target !== owner) {
    throw graph.fault(node, `${ownClassFor} works only within one class`, `set model:target ${graph.short(owner.iri)}`);
  }
  return target;
}

function readHierarchy(scope: Scope, node: RdfTerm, values: RdfTerm): Range {
  return {
    kind: "hierarchy",
    target: targetOf(scope, node, "model:Hierarchy").name,
    fanOut: scope.graph.number(values, "fanOut") ?? 5,
    secondParent: scope.graph.number(values, "secondParent") ?? 0,
  };
}

function readReference(scope: Scope, node: RdfTerm, values: RdfTerm | undefined, maxCount: number): Range {
  const { graph } = scope;
  const earlierOnly = graph.flag(node, "earlierOnly") ?? false;
  const target = targetOf(scope, node, earlierOnly ? "model:earlierOnly" : undefined);
  if (maxCount > target.instances) {
    throw graph.fault(
      node,
      `an instance may have ${maxCount} different values, but ${target.name} has only ${target.instances} at scale 1`,
      "lower model:count, or raise the target's model:instances",
    );
  }
  const distribution = values
    ? readDistribution(graph, values, () => ({
        mean: graph.number(values, "mean") ?? 0.5,
        deviation: graph.number(values, "deviation") ?? 1 / 6,
      }))
    : ({ kind: "uniform" } as const);
  return { kind: "reference", target: target.name, distribution, earlierOnly };
}
