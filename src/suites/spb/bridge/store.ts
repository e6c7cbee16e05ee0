import { randomUUID } from "node:crypto";
import { buffer } from "node:stream/consumers";
import type { GraphSize } from "../../../datasets/graph/gsi.js";
import type { Rewrite } from "../../../evidence/run.js";
import { type Answer, readAnswer } from "../../../operations/answer.js";
import type { Request } from "../../../operations/operation.js";
import { nQuads } from "../../../operations/quads.js";
import { type Reply, SystemFailure } from "../../../operations/reply.js";
import type { Connection } from "../../../systems/system.js";
import { iri, type Term, type Triple } from "../../../terms.js";
import { ForeignData, MOST_NAMES, type Names } from "./foreign.js";
import { HIERARCHY_QUERY, Hierarchy, SUBCLASS, TYPE } from "./hierarchy.js";
import { changesIn, type Quad } from "./update.js";

/** Where triples without a graph go, in a store whose default graph is the union of the named ones. */
export const UNNAMED_GRAPH = iri("urn:graph-assay:unnamed");

const MIRRORED: Rewrite = {
  name: "mirrored-graphs",
  reason: "the store's default graph is not the union of its graphs, so the bridge writes each triple to both",
};
const MATERIALISED: Rewrite = {
  name: "materialised-rdfs",
  reason: "the store does not infer, so the bridge writes what subclasses and subproperties entail, and no more",
};

/** A store as a driver expects it: with the union of its graphs for a default graph, and with inference. */
export class BridgedStore {
  private unites = true;
  private infers = true;
  private hierarchy = new Hierarchy();
  private ownGraphs: readonly Term[] = [];
  private foreign?: ForeignData;
  /** What was unusual about the store's replies. */
  readonly deviations = new Set<string>();

  constructor(
    private readonly connection: Connection,
    private readonly timeoutSeconds: number,
  ) {}

  /** What the bridge does in the store's place. */
  get rewrites(): Rewrite[] {
    return [...(this.unites ? [] : [MIRRORED]), ...(this.infers ? [] : [MATERIALISED])];
  }

  get materialises(): boolean {
    return !this.infers;
  }

  /** Finds out what the store does by itself, with two triples that it takes away again. */
  async probe(): Promise<void> {
    const base = `urn:graph-assay:probe:${randomUUID()}`;
    const [graph, thing, lower, upper] = [iri(base), iri(`${base}:thing`), iri(`${base}:lower`), iri(`${base}:upper`)];
    const triples = `${thing} ${TYPE} ${lower} . ${lower} ${SUBCLASS} ${upper} .`;
    // Virtuoso can answer an ASK about a graph that it hides from the query with true.
    const holds = async (pattern: string, sought: Term): Promise<boolean> =>
      (await this.query("select", `SELECT ?class WHERE { ${pattern} }`)).rows.some(([found]) => found === sought);
    const typed = `${thing} ${TYPE} ?class`;
    await this.send("update", `INSERT DATA { GRAPH ${graph} { ${triples} } }`);
    const kept = await holds(`GRAPH ${graph} { ${typed} }`, lower);
    this.unites = await holds(typed, lower);
    if (!this.unites) await this.send("update", `INSERT DATA { ${triples} }`);
    const seen = this.unites || (await holds(typed, lower));
    this.infers = await holds(typed, upper);
    if (!this.unites) await this.send("update", `DELETE DATA { ${triples} }`);
    await this.send("update", `DROP SILENT GRAPH ${graph}`);
    if (!kept || !seen) {
      const unseen = `a query does not see the ${kept ? "default" : "named"} graph that an update wrote`;
      throw new SystemFailure("unsupported", `${unseen}; if the system's entry has a \`graph\`, remove it`);
    }
    await this.readHierarchy();
  }

  /** Notes what a store that was started empty shows of its own, as Virtuoso does, so that it is not counted as data. */
  async noteOwnGraphs(): Promise<void> {
    const { rows } = await this.query("select", "SELECT DISTINCT ?g WHERE { GRAPH ?g { ?s ?p ?o } }");
    this.ownGraphs = this.unites ? rows.flatMap(([graph]) => graph ?? []) : [];
  }

  /** Notes what a store that was not started here holds, so that none of it is ever changed or deleted. */
  async noteForeignData(seconds: number): Promise<void> {
    const names = async (pattern: string): Promise<Names> => {
      const text = `SELECT DISTINCT ?name WHERE { ${pattern} } LIMIT ${MOST_NAMES + 1}`;
      const total = await this.count(text, seconds);
      const rows = total > MOST_NAMES ? [] : (await this.query("select", text, seconds)).rows;
      // A store may cut an answer off without a word.
      return rows.length < total ? "many" : new Set(rows.flatMap(([name]) => name ?? []));
    };
    const subjects = this.unites ? undefined : await names("?name ?p ?o FILTER (isIRI(?name))");
    this.foreign = new ForeignData(await names("GRAPH ?name { ?s ?p ?o }"), subjects);
  }

  async query<Form extends Answer["form"]>(
    form: Form,
    text: string,
    seconds?: number,
  ): Promise<Extract<Answer, { form: Form }>> {
    const { spill, ...reply } = await this.send(form, text, seconds);
    for (const deviation of reply.deviations ?? []) this.deviations.add(deviation);
    try {
      if (reply.hint)
        throw new SystemFailure("error", `the answer may be cut off (${reply.hint.says}); ${reply.hint.fix}`);
      return readAnswer(spill ? { ...reply, body: await buffer(spill.chunks()) } : reply, form);
    } finally {
      spill?.close();
    }
  }

  /** A store that needs no help gets the text as it stands. @returns what the store was sent */
  async update(text: string): Promise<string[]> {
    this.foreign?.guardUpdate(text);
    if (this.rewrites.length === 0) return this.write([text]);
    const sent: string[] = [];
    for (const change of changesIn(text))
      sent.push(...(await ("insert" in change ? this.insert(change.insert) : this.clear(change.clear))));
    return sent;
  }

  async insert(quads: readonly Quad[]): Promise<string[]> {
    const seen = (triple: Triple): Triple[] => (this.infers ? [triple] : this.hierarchy.entailed(triple));
    const graphs = new Map<Term, Triple[]>();
    for (const { triple, graph = this.unites ? UNNAMED_GRAPH : undefined } of quads) {
      if (graph && !graphs.has(graph)) graphs.set(graph, []);
      if (graph) graphs.get(graph)?.push(...(this.unites ? seen(triple) : [triple]));
    }
    for (const graph of graphs.keys()) if (graph !== UNNAMED_GRAPH) this.foreign?.guardGraph(graph);
    const blocks = [...graphs].map(([graph, triples]) => `GRAPH ${graph} {\n${nQuads(triples)}}\n`);
    const copies = this.unites ? "" : nQuads(quads.flatMap(({ triple }) => seen(triple)));
    return this.write([blocks.join(""), copies].flatMap((data) => (data ? `INSERT DATA {\n${data}}` : [])));
  }

  /** To be called whenever an ontology may have been loaded. */
  async readHierarchy(): Promise<void> {
    if (!this.infers) this.hierarchy = new Hierarchy((await this.query("select", HIERARCHY_QUERY)).rows);
  }

  /** Of what queries see: the resources, and the pairs of them that a triple links. */
  async size(seconds: number): Promise<GraphSize> {
    const count = (variables: string, pattern: string): Promise<number> =>
      this.count(`SELECT DISTINCT ${variables} WHERE { ${pattern} }`, seconds);
    const data = (triple: string): string =>
      this.ownGraphs.length > 0 ? `GRAPH ?g { ${triple} } FILTER (?g NOT IN (${this.ownGraphs.join(", ")}))` : triple;
    return {
      directed: true,
      vertices: await count("?v", `{ ${data("?v ?p ?o")} } UNION { ${data("?s ?p ?v")} FILTER (!isLiteral(?v)) }`),
      edges: await count("?s ?o", `${data("?s ?p ?o")} FILTER (!isLiteral(?o) && ?s != ?o)`),
    };
  }

  private async count(select: string, seconds: number): Promise<number> {
    const text = `SELECT (COUNT(*) AS ?n) WHERE { ${select} }`;
    const digits = /^"(\d+)"/.exec((await this.query("select", text, seconds)).rows[0]?.[0] ?? "")?.[1];
    if (digits === undefined) throw new SystemFailure("error", `there is no number in the answer to ${text}`);
    return Number(digits);
  }

  /** The copies go by subject, which takes the entailed triples too. That is exact while no two graphs share a subject. */
  private async clear(graph: Term): Promise<string[]> {
    const updates = [`DROP SILENT GRAPH ${graph}`];
    if (!this.unites) {
      const { rows } = await this.query("select", `SELECT DISTINCT ?s WHERE { GRAPH ${graph} { ?s ?p ?o } }`);
      for (const [subject] of rows) if (subject) this.foreign?.guardSubject(subject);
      const deletions = rows.map(([subject]) => `DELETE WHERE { ${subject} ?p ?o }`);
      if (deletions.length > 0) updates.unshift(deletions.join(" ;\n"));
    }
    return this.write(updates);
  }

  private async write(updates: string[]): Promise<string[]> {
    for (const update of updates) await this.send("update", update);
    return updates;
  }

  private send(form: Request["form"], text: string, seconds = this.timeoutSeconds): Promise<Reply> {
    const { capabilities, disclosure } = this.connection;
    // An adapter's inference starts from a file that it loaded, and here it loads none.
    const entails = form !== "update" && disclosure.transport === "http" && capabilities.includes("rdfs-entailment");
    const request: Request = {
      dialect: "sparql",
      form,
      text,
      user: "unconfined",
      ...(entails && { entailment: "rdfs" }),
    };
    return this.connection.prepare(request).send(seconds);
  }
}
