import type { Rows } from "../../../src/systems/database/inva/view.js";
import type { Backend, Run } from "./stand-in.js";

export type Reply = readonly [statement: RegExp, rows: Rows | Backend];

const INTRODUCTION: readonly Reply[] = [
  [/^SHOW VERSION$/, [["3.7.2"]]],
  [/^CALL mg.procedures\(\)/, [["as shipped with the server"]]],
];

/** A Memgraph that keeps what is loaded, and replays for all else the replies that its manual describes. */
export class Replay {
  readonly runs: Run[] = [];
  /** Each node's labels. */
  nodes: string[] = [];
  links: Rows = [];
  indexed = false;
  /** These come first. */
  replies: Reply[] = [];

  readonly backend: Backend = (run) => {
    this.runs.push(run);
    const all = [...this.replies, ...INTRODUCTION, ...this.#housekeeping(run)];
    const rows = all.find(([statement]) => statement.test(run.text))?.[1];
    if (!rows) throw new Error(`the stand-in has no reply to ${run.text}`);
    return typeof rows === "function" ? rows(run) : rows;
  };

  get holdsNothing(): boolean {
    return this.nodes.length + this.links.length === 0 && !this.indexed;
  }

  #housekeeping({ text, parameters }: Run): Reply[] {
    const own = /Assay_\w+/.exec(text)?.[0] ?? "";
    const ours = (labels: string): boolean => labels.includes(own);
    const [given, links] = [parameters.rows as Rows, this.links];
    const count = (items: readonly unknown[]): Rows => [[BigInt(items.length)]];
    const change = (effect: () => unknown) => (): Rows => {
      effect();
      return [];
    };
    const index = ["label+property", "Node", ["id"], 0n];
    return [
      [/^RETURN 1$/, [[1n]]],
      [/^MATCH \(n\) RETURN 1/, this.nodes.slice(0, 1).map(() => [1n])],
      [/^MATCH \(n:Node\) RETURN 1/, this.nodes.some((labels) => labels.includes("Node")) ? [[1n]] : []],
      [/^SHOW INDEX INFO/, this.indexed ? [index] : []],
      [/^(CREATE|DROP) INDEX/, change(() => Object.assign(this, { indexed: text.startsWith("CREATE") }))],
      [/^UNWIND .* CREATE \(:Node:/, change(() => this.nodes.push(...given.map(() => `Node:${own}`)))],
      [/^UNWIND .* CREATE \(a\)/, change(() => Object.assign(this, { links: [...links, ...given] }))],
      [/^MATCH \(x:Assay_\w+\) RETURN count/, count(this.nodes.filter(ours))],
      [/^MATCH \((a|x):Node\) RETURN count/, count(this.nodes)],
      [/^MATCH \([\w:]*\)-\[[\w:]+\]->\([\w:]*\) RETURN count/, count(links)],
      [/^MATCH \(:Assay.* DELETE x$/, change(() => Object.assign(this, { links: [] }))],
      [/DETACH DELETE x$/, change(() => Object.assign(this, { nodes: this.nodes.filter((labels) => !ours(labels)) }))],
    ];
  }
}
