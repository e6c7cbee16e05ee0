/* Gives a store the data of one test after another. Emptying it through its connection would restart it, so updates come first. */
import type { Rewrite } from "../../evidence/run.js";
import { readAnswer } from "../../operations/answer.js";
import { judgeExactly, RETYPED, type Result } from "../../operations/judge-exactly.js";
import { insertionOf, isRdf12, nQuads, writeQuads } from "../../operations/quads.js";
import { RDF_12 } from "../../operations/rdf12.js";
import { type Reply, SystemFailure, type Verdict } from "../../operations/reply.js";
import type { Request } from "../../operations/request.js";
import type { Session } from "../../runner/session.js";
import { type Contents, contentsFrom } from "./contents.js";

export const NOTHING = contentsFrom([]);

export interface Sent {
  readonly query: Request;
  readonly text: string;
  readonly rewrites: readonly Rewrite[];
  readonly reply: Reply;
}

/** A query for a part of what the store holds, and how its answer stands to what it should hold. */
export interface Reading extends Sent {
  readonly verdict: Verdict;
}

/** How a store reads back what it was given: with other values, or only spelt otherwise. */
export interface Kept {
  readonly altered?: string;
  readonly respelt?: boolean;
}

const sparql = (form: Request["form"], text: string): Request => ({ dialect: "sparql", form, text });
const DEFAULT_GRAPH = sparql("select", "SELECT ?s ?p ?o WHERE { ?s ?p ?o }");
const NAMED_GRAPHS = sparql("select", "SELECT ?s ?p ?o ?g WHERE { GRAPH ?g { ?s ?p ?o } }");

/** The store has said no, and is as it was. */
export const isRefusal = (error: unknown): error is SystemFailure =>
  error instanceof SystemFailure && error.state === "ready";

export class Store {
  /** What it was given last, in which of its lives, and how that went. */
  #held?: { readonly key: string; readonly restarts: number; readonly given: Promise<Kept> };

  /** @param folder for the files that its loader reads */
  constructor(
    private readonly session: Session,
    readonly managed: boolean,
    private readonly folder: string,
  ) {}

  /** The text that the store would get. @throws SystemFailure if it would get none */
  textOf(request: Request): string {
    return this.session.connection.prepare(request).text;
  }

  async send(query: Request): Promise<Sent> {
    const { text, rewrites, send } = this.session.connection.prepare(query);
    const reply = await send(this.session.options.timeoutSeconds);
    reply.spill?.close();
    return { query, text, rewrites, reply };
  }

  /** Says that a test may change what it holds. */
  forget(): void {
    this.#held = undefined;
  }

  /**
   * Makes it hold these contents and no others.
   * @throws SystemFailure if it does not take them
   */
  hold(contents: Contents): Promise<Kept> {
    const [key, { restarts }] = [keyOf(contents), this.session];
    if (this.#held?.key !== key || this.#held.restarts !== restarts)
      this.#held = { key, restarts, given: this.#swap(contents) };
    return this.#held.given;
  }

  /** Reads the default graph and then the named ones. An empty graph is the same as none. */
  async read({ quads }: Contents): Promise<Reading[]> {
    const readings: Reading[] = [];
    for (const query of this.managed ? [DEFAULT_GRAPH, NAMED_GRAPHS] : [DEFAULT_GRAPH]) {
      const variables = query === NAMED_GRAPHS ? ["s", "p", "o", "g"] : ["s", "p", "o"];
      const rows = quads
        .map((quad) => quad.filter((term) => term !== undefined))
        .filter((row) => row.length === variables.length);
      const expected: Result = { form: "select", variables, rows };
      const sent = await this.send(query);
      readings.push({ ...sent, verdict: judgeExactly(expected, readAnswer(sent.reply, "select", RDF_12)) });
    }
    return readings;
  }

  async #readBack(contents: Contents): Promise<Kept> {
    const verdicts = (await this.read(contents)).map(({ verdict }) => verdict);
    const faults = verdicts.flatMap((verdict) => ("message" in verdict ? verdict.message : []));
    return {
      altered: faults.find((fault) => !fault.startsWith(RETYPED)),
      respelt: verdicts.some((verdict) => "message" in verdict || verdict.deviations.length > 0),
    };
  }

  async #swap(contents: Contents): Promise<Kept> {
    const { connection, bulkSeconds } = this.session;
    const { entails, capabilities } = connection;
    // Such a store is asked only about syntax, and never looks empty.
    if (entails) return {};
    if (capabilities.includes("sparql-update")) {
      // A loader takes only RDF 1.1, and an endpoint has none.
      if (isRdf12(contents.quads) || !this.managed) return this.#insert(contents);
      const kept = await this.#insert(contents).catch((error) =>
        isRefusal(error) ? undefined : Promise.reject(error),
      );
      if (kept && !kept.altered) return kept;
    }
    await connection.clear(bulkSeconds);
    await connection.load(await writeQuads(contents.parts.flat(), this.folder), bulkSeconds);
    return this.#readBack(contents);
  }

  async #insert(contents: Contents): Promise<Kept> {
    const { connection, bulkSeconds } = this.session;
    if (this.managed) await this.send(sparql("update", "DROP SILENT ALL"));
    else await connection.clear(bulkSeconds);
    for (const part of contents.parts) await this.send(sparql("update", insertionOf(part)));
    for (const graph of contents.empty) await this.send(sparql("update", `CREATE SILENT GRAPH ${graph}`));
    return this.#readBack(contents);
  }
}

export const keyOf = ({ parts, empty }: Contents): string => `${nQuads(parts.flat())}${empty.join(" ")}`;
