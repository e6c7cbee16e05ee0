import type { Term as RdfTerm } from "@rdfjs/types";
import { InputError } from "../../errors.js";
import type { Field } from "../graph/graph.js";
import type { ModelGraph } from "../model/model-graph.js";
import { readLiteral } from "../model/read-literal.js";
import { nameOf } from "../model/read-name.js";
import { readWholeNumber } from "../model/read-spread.js";
import type { Form } from "../model/values.js";
import type { AttributeDefinition, LinkRule, NetworkDefinition } from "./definition.js";

const RULES = ["linksPerNode", "linkProbability", "degree"] as const;

/** Of nodes, and of links. */
const MAX_ATTRIBUTES = 100;

/** Reads a graph that meets the shapes, and applies the rules that shapes cannot state. */
export function readNetwork(graph: ModelGraph): NetworkDefinition {
  const [network, second] = graph.instancesOf("Network");
  if (!network) {
    throw new InputError(
      `${graph.source} has no model:Network`,
      "start from a preset's model, which assay generate network --print-model prints",
    );
  }
  if (second) throw graph.fault(second, "this is a second model:Network", "keep one");
  const definition = {
    nodes: graph.number(network, "nodes") as number,
    directed: graph.flag(network, "directed") as boolean,
    links: readLinkRule(graph, network),
    nodeAttributes: readAttributes(graph, graph.all(network, "nodeAttribute"), ["id"]),
    linkAttributes: readAttributes(graph, graph.all(network, "linkAttribute"), ["source", "target"]),
  };
  graph.refuseUnread("docs/suites/inva.md");
  return definition;
}

function readLinkRule(graph: ModelGraph, network: RdfTerm): LinkRule {
  const [kind, other] = RULES.filter((rule) => graph.one(network, rule));
  if (!kind || other) {
    throw graph.fault(
      network,
      kind ? `model:${kind} and model:${other} both decide the links` : "nothing decides the links",
      "give exactly one of model:linksPerNode, model:linkProbability and model:degree",
    );
  }
  const term = graph.one(network, kind) as RdfTerm;
  if (kind === "linksPerNode") return { kind, ratio: Number(term.value) };
  if (kind === "linkProbability") return { kind, probability: Number(term.value) };
  const degrees = readWholeNumber(graph, term);
  if (degrees.distribution.kind === "unique") {
    throw graph.fault(network, "model:degree cannot be model:Unique", "use model:Uniform, Zipf, Normal or OneOf");
  }
  if (degrees.first < 0) throw graph.fault(network, "model:degree goes below 0", "start its range at 0 or above");
  return { kind, degrees };
}

/** @param reserved the columns that the attributes' table has anyway */
function readAttributes(graph: ModelGraph, nodes: RdfTerm[], reserved: string[]): AttributeDefinition[] {
  const excess = nodes[MAX_ATTRIBUTES];
  if (excess) throw graph.fault(excess, `there are more than ${MAX_ATTRIBUTES} such attributes`, "remove some");
  // Many systems do not tell column names apart by letter case.
  const taken = new Set(reserved);
  const attributes = nodes.map((node) => {
    const name = nameOf(graph, node);
    if (taken.has(name.toLowerCase())) {
      throw graph.fault(node, "another column already has this name", "give it another model:name");
    }
    taken.add(name.toLowerCase());
    const { form, spread, languages } = readLiteral(graph, node, name, 1);
    if (languages.length > 0) throw graph.fault(node, "attributes have no language tags", "remove model:language");
    return { name, type: typeOf(form), probability: graph.number(node, "probability") ?? 1, form, spread };
  });
  return attributes.sort((a, b) => (a.name < b.name ? -1 : 1));
}

function typeOf({ kind }: Form): Field["type"] {
  if (kind === "double") return "float";
  return kind === "integer" || kind === "boolean" ? kind : "string";
}
