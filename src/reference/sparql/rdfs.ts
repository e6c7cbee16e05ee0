// RDFS entailment: https://www.w3.org/TR/rdf11-mt/#rdfs-entailment
import { iri, type Term, XSD } from "../../terms.js";
import { Graph } from "./graph.js";
import { isLiteral } from "./literals.js";
import { reached } from "./paths.js";

const NAMESPACES: Readonly<Record<string, string>> = {
  rdf: "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
  rdfs: "http://www.w3.org/2000/01/rdf-schema#",
  owl: "http://www.w3.org/2002/07/owl#",
  xsd: XSD,
};

export const termOf = (name: string): Term => iri(name.replace(/^(\w+):/, (_, prefix) => NAMESPACES[prefix] ?? ""));

/** The properties of RDF and RDFS, each with its domain and range. */
const PROPERTIES = [
  "rdf:type rdfs:Resource rdfs:Class",
  "rdfs:domain rdf:Property rdfs:Class",
  "rdfs:range rdf:Property rdfs:Class",
  "rdfs:subPropertyOf rdf:Property rdf:Property",
  "rdfs:subClassOf rdfs:Class rdfs:Class",
  "rdf:subject rdf:Statement rdfs:Resource",
  "rdf:predicate rdf:Statement rdfs:Resource",
  "rdf:object rdf:Statement rdfs:Resource",
  "rdf:first rdf:List rdfs:Resource",
  "rdf:rest rdf:List rdf:List",
  "rdfs:comment rdfs:Resource rdfs:Literal",
  "rdfs:label rdfs:Resource rdfs:Literal",
  ...["rdfs:member", "rdfs:seeAlso", "rdfs:isDefinedBy", "rdf:value"].map(
    (name) => `${name} rdfs:Resource rdfs:Resource`,
  ),
];

function axiomsFor(graph: Graph): string[] {
  const predicates = new Set<number>();
  graph.match(0, 0, 0, (_, predicate) => predicates.add(predicate));
  const members = [...predicates].flatMap(
    (id) => /^<http:\/\/www\.w3\.org\/1999\/02\/22-rdf-syntax-ns#(_\d+)>$/.exec(graph.dictionary.term(id))?.[1] ?? [],
  );
  return [
    ...[...PROPERTIES, ...members.map((name) => `rdf:${name} rdfs:Resource rdfs:Resource`)].flatMap((line) => {
      const [property, domain, range] = line.split(" ");
      return [`${property} rdfs:domain ${domain}`, `${property} rdfs:range ${range}`];
    }),
    ...members.map((name) => `rdf:${name} rdf:type rdfs:ContainerMembershipProperty`),
    ...["Alt", "Bag", "Seq"].map((name) => `rdf:${name} rdfs:subClassOf rdfs:Container`),
    ...["xsd:string", "rdf:langString", "rdf:XMLLiteral"].map((name) => `${name} rdf:type rdfs:Datatype`),
    "rdf:nil rdf:type rdf:List",
    "rdfs:ContainerMembershipProperty rdfs:subClassOf rdf:Property",
    "rdfs:isDefinedBy rdfs:subPropertyOf rdfs:seeAlso",
    "rdfs:Datatype rdfs:subClassOf rdfs:Class",
  ];
}

/**
 * @param trivial whether to apply the rules that say something of every term, whatever the schema
 * @param owl whether to apply some rules of OWL 2 RL too: https://www.w3.org/TR/owl2-profiles/#Reasoning_in_OWL_2_RL_and_RDF_Graphs_using_Rules
 */
function closed(start: Graph, trivial: boolean, owl: boolean): Graph {
  const { dictionary } = start;
  const id = (name: string): number => dictionary.add(termOf(name));
  const [type, subClass, subProperty] = [id("rdf:type"), id("rdfs:subClassOf"), id("rdfs:subPropertyOf")];
  const sameAs = owl ? id("owl:sameAs") : -1;
  for (let graph = start; ; ) {
    const found: number[] = [];
    const add = (s: number, p: number, o: number): void => {
      const fits = !isLiteral(dictionary.term(s)) && dictionary.term(p).startsWith("<");
      if (fits && (trivial || p !== sameAs || s !== o) && !graph.match(s, p, o)) found.push(s, p, o);
    };
    const above = (relation: number, from: number): Set<number> =>
      reached(from, "oneOrMore", (node) => {
        const next: number[] = [];
        graph.match(node, relation, 0, (_s, _p, o) => next.push(o));
        return next;
      });
    const declared = (kind: string): number[] => {
      const properties: number[] = [];
      if (owl) graph.match(0, type, id(kind), (property) => properties.push(property));
      return properties;
    };
    // rdfs5, rdfs11, prp-trp, rdfs7, rdfs9, rdfs2 and rdfs3
    for (const relation of [subProperty, subClass, ...declared("owl:TransitiveProperty")]) {
      graph.match(0, relation, 0, (narrow, _, next) => {
        for (const wide of above(relation, next)) add(narrow, relation, wide);
      });
    }
    graph.match(0, subProperty, 0, (narrow, _, wide) => graph.match(0, narrow, 0, (s, _p, o) => add(s, wide, o)));
    graph.match(0, subClass, 0, (narrow, _, wide) => graph.match(0, type, narrow, (s) => add(s, type, wide)));
    graph.match(0, id("rdfs:domain"), 0, (property, _, domain) =>
      graph.match(0, property, 0, (s) => add(s, type, domain)),
    );
    graph.match(0, id("rdfs:range"), 0, (property, _, range) =>
      graph.match(0, property, 0, (_s, _p, o) => add(o, type, range)),
    );
    if (owl) {
      // prp-symp, eq-sym, prp-inv1, prp-inv2 and eq-rep, from which eq-trans follows
      const turn = (from: number, to: number): number => graph.match(0, from, 0, (s, _p, o) => add(o, to, s));
      for (const property of [sameAs, ...declared("owl:SymmetricProperty")]) turn(property, property);
      graph.match(0, id("owl:inverseOf"), 0, (one, _, other) => turn(one, other) + turn(other, one));
      graph.match(0, sameAs, 0, (name, _, alias) => {
        if (name === alias || isLiteral(dictionary.term(alias))) return;
        graph.match(name, 0, 0, (_s, p, o) => add(alias, p, o));
        graph.match(0, name, 0, (s, _p, o) => add(s, alias, o));
        graph.match(0, 0, name, (s, p) => add(s, p, alias));
      });
    }
    if (trivial) {
      // rdfD2, rdfs4, rdfs6, rdfs8, rdfs10, rdfs12 and rdfs13
      const [resource, property] = [id("rdfs:Resource"), id("rdf:Property")];
      const [nodes, predicates] = [new Set<number>(), new Set<number>()];
      graph.match(0, 0, 0, (s, p, o) => nodes.add(s).add(o) && predicates.add(p));
      for (const node of nodes) add(node, type, resource);
      for (const predicate of predicates) add(predicate, type, property);
      graph.match(0, type, property, (s) => add(s, subProperty, s));
      graph.match(0, type, id("rdfs:Class"), (s) => add(s, subClass, s));
      graph.match(0, type, id("rdfs:Class"), (s) => add(s, subClass, resource));
      graph.match(0, type, id("rdfs:ContainerMembershipProperty"), (s) => add(s, subProperty, id("rdfs:member")));
      graph.match(0, type, id("rdfs:Datatype"), (s) => add(s, subClass, id("rdfs:Literal")));
      if (owl) {
        // eq-ref, and that everything is a thing
        for (const node of nodes) add(node, sameAs, node);
        add(resource, subClass, id("owl:Thing"));
      }
    }
    if (found.length === 0) return graph;
    graph = graph.plus(found);
  }
}

/**
 * A graph with what its own schema entails. The axioms and what follows of any data, such as that everything is a
 * resource, are optional: stores leave out more or less of them, and say that they do.
 */
function closureOf(graph: Graph, owl: boolean): Graph {
  const sure = closed(graph, false, owl);
  const axioms = axiomsFor(graph).flatMap((line) => line.split(" ").map((name) => graph.dictionary.add(termOf(name))));
  return sure.withOptional(closed(sure.plus(axioms), true, owl).minus(sure.ids()));
}

export const rdfsClosure = (graph: Graph): Graph => closureOf(graph, false);

/** The same with OWL's transitive, symmetric and inverse properties, and `owl:sameAs`. */
export const owlClosure = (graph: Graph): Graph => closureOf(graph, true);

export const SCHEMA = ["rdfs:subClassOf", "rdfs:subPropertyOf", "rdfs:domain", "rdfs:range"].map(termOf);

/**
 * The closure of a graph that an update has changed, from the closure before. While the schema stays, each entailed
 * triple follows from one stored triple that its subject is in, so only what is said of the touched nodes changes.
 * @param touched the terms of the triples that were inserted or deleted
 */
export function rdfsClosureAfter(before: Graph, graph: Graph, touched: ReadonlySet<Term>): Graph {
  const { dictionary } = graph;
  const schema = SCHEMA.map((term) => dictionary.add(term));
  const reshaped =
    SCHEMA.some((term) => touched.has(term)) || schema.some((id) => before.match(0, schema[1] as number, id) > 0);
  if (reshaped) return rdfsClosure(graph);
  const nodes = [...touched].map((term) => dictionary.add(term));
  const about = (source: Graph): number[] => {
    const ids: number[] = [];
    for (const node of nodes) source.match(node, 0, 0, (s, p, o) => ids.push(s, p, o));
    return ids;
  };
  const around = about(graph);
  for (const id of schema) before.match(0, id, 0, (s, p, o) => around.push(s, p, o));
  for (const node of nodes) {
    // One triple that points to a node says all that the others with its predicate do.
    const seen = new Set<number>();
    graph.match(0, 0, node, (s, p, o) => seen.size < seen.add(p).size && around.push(s, p, o));
  }
  const local = rdfsClosure(new Graph(dictionary).plus(around));
  const sure = about(local);
  const optional = (before.optional as Graph).plus(about(local.optional as Graph)).minus(sure);
  return before.minus(about(before)).plus(sure).withOptional(optional);
}
