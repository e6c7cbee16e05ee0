/*
 * Small datasets, and valid requests on them. Each request draws on only a few kinds of pattern and expression (swarm
 * testing: Groce et al., ISSTA 2012), since a fault seldom needs more than three, and hides among more.
 */
import { RandomStream } from "../../datasets/random.js";
import type { Quad } from "../../reference/sparql/dataset.js";
import { Dice } from "./dice.js";
import { type Gives, PLAIN_TESTS, SHAPES } from "./expressions.js";
import { CONSTANTS, GRAPHS, PREDICATES, PROLOGUE, type Sort, termOf, VARIABLES } from "./terms.js";

/** What the system can be asked. */
export interface Reach {
  readonly graphs: boolean;
  readonly updates: boolean;
}

const KINDS = [
  "optional",
  "minus",
  "union",
  "filter",
  "exists",
  "bind",
  "values",
  "graph",
  "select",
  "path",
  "group",
] as const;
type Kind = (typeof KINDS)[number];

/** The kinds that meet in the faults which stores' trackers report most. */
const PAIRS: readonly (readonly Kind[])[] = [
  ["optional", "filter"],
  ["optional", "filter", "group"],
  ["optional", "values", "filter"],
  ["optional", "minus"],
  ["optional"],
  ["values", "minus"],
  ["values", "path"],
  ["exists"],
  ["exists", "filter", "union"],
  ["path"],
  ["filter"],
  ["filter", "group"],
  ["bind"],
  ["bind", "union"],
  ["graph"],
  ["graph", "minus"],
  ["graph", "select"],
  ["select", "optional"],
];

const SORTS: readonly Sort[] = ["node", "node", "node", "node", "number", "number", "text", "other"];
const SORT_OF = { N: "number", T: "text", I: "node", A: "other", B: "other" } as const satisfies Record<Gives, Sort>;
const EVERY_SHAPE = Object.entries(SHAPES).flatMap(([gives, shapes]) =>
  shapes.map((shape) => ({ gives: gives as Gives, shape })),
);

export function drawData(seed: string, index: number, { graphs }: Reach): Quad[] {
  const dice = new Dice(new RandomStream(seed, "data"), index);
  const statement = (...graph: string[]): string[] => {
    // Whether a merge of graphs keeps a blank node that they share is open.
    const node = (): string => (graph.length === 0 && dice.oneIn(12) ? "_:b" : dice.pick(CONSTANTS.node));
    const sort = dice.pick(SORTS);
    const of = sort === "other" && dice.oneIn(2) ? dice.pick(SORTS) : sort;
    return [node(), dice.pick(PREDICATES[sort]), of === "node" ? node() : dice.pick(CONSTANTS[of]), ...graph];
  };
  const some = (count: number, ...graph: string[]): string[][] =>
    Array.from({ length: count }, () => statement(...graph));
  const all = [
    ...some(12 + dice.below(12)),
    ...(graphs ? GRAPHS.flatMap((graph) => some(2 + dice.below(4), graph)) : []),
  ];
  return [...new Map(all.map((quad) => [quad.join(), quad.map(termOf) as unknown as Quad])).values()];
}

/** One request's text. */
class Draw {
  readonly #kinds: readonly Kind[];
  readonly #shapes: typeof EVERY_SHAPE;
  /** The variables so far, in scope or not: a store that confuses the two is what is looked for. */
  readonly #seen: { readonly name: string; readonly sort: Sort }[] = [];
  #names = 0;

  constructor(
    private readonly dice: Dice,
    private readonly reach: Reach,
  ) {
    const kinds = [
      ...(dice.oneIn(4) ? [] : dice.pick(PAIRS)),
      ...(dice.oneIn(2) ? dice.some(2, () => dice.pick(KINDS)) : []),
    ];
    const allowed = kinds.filter((kind) => kind !== "graph" || reach.graphs);
    this.#kinds = allowed.length > 0 ? allowed : ["bind", "filter"];
    const computes = this.#kinds.every((kind) => kind === "bind" || kind === "filter");
    this.#shapes = computes || dice.oneIn(5) ? dice.some(2, () => dice.pick(EVERY_SHAPE)) : [];
  }

  #note(name: string, sort: Sort): string {
    this.#seen.push({ name, sort });
    return name;
  }

  #variable(sort: Sort): string {
    return this.#note(this.dice.pick(VARIABLES[sort]), sort);
  }

  /** Mostly one that the request has already. */
  #known(sort?: Sort): string {
    const fitting = this.#seen.filter((one) => sort === undefined || one.sort === sort);
    return fitting.length > 0 && !this.dice.oneIn(10)
      ? this.dice.pick(fitting).name
      : this.dice.pick(VARIABLES[sort ?? "node"]);
  }

  #fresh(sort: Sort): string {
    return this.#note(`?r${++this.#names}`, sort);
  }

  #constant(sort: Sort): string {
    return sort === "node" && this.dice.oneIn(8) ? ":absent" : this.dice.pick(CONSTANTS[sort]);
  }

  #path(depth: number): string {
    const { dice } = this;
    const link = (): string => dice.pick([...PREDICATES.node, ...PREDICATES.node, ":r"]);
    if (depth === 0) return link();
    const inner = (): string => this.#path(dice.below(depth));
    const repeated = (): string => `(${inner()})${dice.pick(["*", "+", "?"])}`;
    const paired = (): string => `(${inner()}${dice.pick(["/", "|"])}${inner()})`;
    const negated = (): string => `!(${dice.some(2, () => dice.pick(["", "", "^"]) + link()).join("|")})`;
    return dice.pick([repeated, repeated, repeated, paired, paired, negated, () => `^(${inner()})`])();
  }

  #triple(path = false): string {
    const { dice } = this;
    const wanted =
      this.#shapes.length > 0 && dice.oneIn(2) ? dice.pick(["number", "text", "other"] as const) : dice.pick(SORTS);
    const sort = path ? "node" : wanted;
    const subject = dice.oneIn(path ? 3 : 8)
      ? this.#constant("node")
      : this.#note(dice.oneIn(3) ? this.#variable("node") : this.#known("node"), "node");
    const predicate = path ? this.#path(2) : dice.oneIn(12) ? this.#note("?k", "node") : dice.pick(PREDICATES[sort]);
    return `${subject} ${predicate} ${dice.oneIn(8) ? this.#constant(sort) : this.#variable(sort)} .`;
  }

  #operand(gives: Gives): string {
    const { dice } = this;
    if (gives === "B")
      return dice.oneIn(6) ? dice.pick(["true", "false"]) : this.#fill(dice.pick(PLAIN_TESTS.slice(0, 7)), 0);
    const sort =
      gives === "A" || dice.oneIn(15) ? dice.pick([...SORTS, "other", "other", "text"] as const) : SORT_OF[gives];
    const isKnown = this.#seen.some((one) => one.sort === sort);
    return dice.oneIn(3) || !(isKnown || dice.oneIn(6)) ? this.#constant(sort) : this.#known(sort);
  }

  #fill(shape: string, depth: number): string {
    let last = "";
    return shape.replace(/%([A-Z])/g, (_, letter: Gives | "V" | "G") => {
      if (letter === "V") return this.#known();
      if (letter === "G") return this.#group(Math.max(depth, 1) - 1);
      const deeper = this.#shapes.filter(({ gives }) => gives === letter || letter === "A");
      if (depth > 0 && deeper.length > 0 && this.dice.oneIn(3))
        return this.#fill(this.dice.pick(deeper).shape, depth - 1);
      // Optimisers take short cuts with an operand that stands twice.
      last = last && letter === "A" && this.dice.oneIn(4) ? last : this.#operand(letter);
      return last;
    });
  }

  #expression(): { readonly text: string; readonly gives: Gives } {
    const { dice } = this;
    if (this.#shapes.length > 0 && !dice.oneIn(5)) {
      const { gives, shape } = dice.pick(this.#shapes);
      return { gives, text: this.#fill(shape, 1) };
    }
    const gives = dice.pick(["B", "I", "N", "A"] as const);
    return { gives, text: gives === "B" ? this.#fill(dice.pick(PLAIN_TESTS), 1) : this.#operand(gives) };
  }

  #test(): string {
    if (this.#shapes.length === 0) return this.#fill(this.dice.pick(PLAIN_TESTS), 1);
    const { text, gives } = this.#expression();
    return gives === "B" || this.dice.oneIn(5)
      ? text
      : `${text} ${this.dice.pick(["=", "!="])} ${this.#operand(gives)}`;
  }

  #bind(): string {
    const { text, gives } = this.#expression();
    // A name that is in use can be bound only at the start of a group.
    if (this.dice.oneIn(3)) return `{ BIND(${text} AS ${this.#variable(SORT_OF[gives])}) }`;
    return `BIND(${text} AS ${this.#fresh(SORT_OF[gives])})`;
  }

  #values(): string {
    const { dice } = this;
    const columns = [...new Map(dice.some(2, () => dice.pick(SORTS)).map((sort) => [this.#variable(sort), sort]))];
    const row = (): string =>
      `(${columns.map(([, sort]) => (dice.oneIn(5) ? "UNDEF" : this.#constant(sort))).join(" ")})`;
    return `VALUES (${columns.map(([name]) => name).join(" ")}) { ${dice.oneIn(20) ? "" : dice.some(3, row).join(" ")} }`;
  }

  #element(depth: number): string {
    const { dice } = this;
    const inner = (): string => this.#group(depth - 1);
    const flat: Partial<Record<Kind, () => string>> = {
      filter: () => `FILTER(${this.#test()})`,
      bind: () => this.#bind(),
      values: () => this.#values(),
      path: () => this.#triple(true),
    };
    const nested: typeof flat = {
      optional: () => `OPTIONAL ${inner()}`,
      minus: () => `MINUS ${inner()}`,
      union: () => `${inner()} UNION ${inner()}`,
      exists: () => `FILTER ${dice.pick(["", "NOT "])}EXISTS ${inner()}`,
      graph: () =>
        `GRAPH ${dice.oneIn(3) ? dice.pick(GRAPHS) : this.#note(dice.pick(["?g", "?g", "?x"]), "node")} ${inner()}`,
      select: () => `{ ${this.select(depth - 1)} }`,
      group: inner,
    };
    const ways = this.#kinds.flatMap((kind) => flat[kind] ?? (depth > 0 ? nested[kind] : undefined) ?? []);
    return ways.length > 0 ? dice.pick(ways)() : "";
  }

  #group(depth: number, top = false): string {
    const { dice } = this;
    const parts = dice.oneIn(top ? 8 : 5) ? [] : [this.#triple()];
    for (let count = top ? 1 + dice.below(2) : dice.below(5) >> 1; count > 0; count--) {
      parts.push(this.#element(depth));
      if (dice.oneIn(6)) parts.push(this.#triple());
    }
    return `{ ${parts.join(" ")} }`;
  }

  #aggregate(): string {
    const { dice } = this;
    const name = dice.pick([
      "COUNT",
      "COUNT",
      "COUNT",
      "SUM",
      "AVG",
      "MIN",
      "MAX",
      "SAMPLE",
      "GROUP_CONCAT",
      "GROUP_CONCAT",
    ]);
    const sort = name === "GROUP_CONCAT" ? "text" : name === "COUNT" || name === "SAMPLE" ? undefined : "number";
    const of = name === "COUNT" && dice.oneIn(3) ? "*" : this.#known(sort);
    const separator = name === "GROUP_CONCAT" && dice.oneIn(2) ? '; SEPARATOR = "|"' : "";
    return `${name}(${dice.oneIn(3) ? "DISTINCT " : ""}${of}${separator})`;
  }

  select(depth: number, from = "", top = false): string {
    const { dice } = this;
    const before = this.#seen.length;
    let where = this.#group(depth, top);
    let [head, tail] = ["*", ""];
    const own = (): string => (this.#seen.length > before ? dice.pick(this.#seen.slice(before)).name : "?x");
    let keys = [own(), own()];
    const shown = dice.pick(top ? ["totals", "some", "all", "all", "all"] : ["totals", "totals", "some", "all"]);
    if (shown === "totals") {
      if (dice.oneIn(2)) where = `{ ?x ${dice.pick([":n ?n", ":s ?s"])} . ${where.slice(2)}`;
      for (const [name, sort] of [
        ["?n", "number"],
        ["?s", "text"],
      ] as const)
        if (where.includes(name)) this.#note(name, sort);
      const grouped = dice.oneIn(2) ? [own()] : [];
      const totals = dice.some(2, () => this.#aggregate());
      tail = `${grouped.map((key) => `GROUP BY ${key}`).join("")}${dice.oneIn(8) ? ` HAVING(COUNT(${own()}) > 1)` : ""}`;
      const named = totals.map((total) => [total, this.#fresh(total.startsWith("GROUP") ? "text" : "number")] as const);
      head = [...grouped, ...named.map(([total, name]) => `(${total} AS ${name})`)].join(" ");
      keys = [...grouped, ...named.map(([, name]) => name)];
    } else if (shown === "some") head = `${dice.oneIn(2) ? "DISTINCT " : ""}${[...new Set(keys)].join(" ")}`;
    const order = dice.oneIn(6)
      ? `ORDER BY ${dice.some(2, () => `${dice.pick(["ASC", "DESC"])}(${dice.pick(keys)})`).join(" ")}`
      : "";
    const slice = dice.oneIn(order ? 2 : 25) ? `LIMIT ${1 + dice.below(4)}${dice.pick(["", " OFFSET 1"])}` : "";
    const values = top && !tail && this.#kinds.includes("values") && dice.oneIn(8) ? this.#values() : "";
    return ["SELECT", head, from, "WHERE", where, tail, order, slice, head.includes("(") ? "" : values]
      .filter(Boolean)
      .join(" ");
  }

  #template(inserts: boolean): string {
    const { dice } = this;
    const sort = dice.pick(SORTS);
    const object = dice.oneIn(4) ? (inserts && dice.oneIn(3) ? "[]" : this.#constant(sort)) : this.#known(sort);
    return `${this.#known(dice.oneIn(8) ? undefined : "node")} ${dice.pick(PREDICATES[sort])} ${object} .`;
  }

  query(depth: number): string {
    const { dice } = this;
    const chosen = (): string => `FROM ${dice.pick(["", "NAMED "])}${dice.pick(GRAPHS)}`;
    const from =
      this.reach.graphs && dice.oneIn(this.#kinds.includes("graph") ? 4 : 40)
        ? [...new Set(dice.some(3, chosen))].join(" ")
        : "";
    if (!dice.oneIn(12)) return this.select(depth, from, true);
    const where = this.#group(depth, true);
    return `${dice.oneIn(3) ? "ASK" : `CONSTRUCT { ${dice.some(2, () => this.#template(true)).join(" ")} }`} ${from} WHERE ${where}`;
  }

  update(depth: number): string {
    const { dice, reach } = this;
    const placed = (triple: string): string =>
      reach.graphs && dice.oneIn(4) ? `GRAPH ${dice.pick(GRAPHS)} { ${triple} }` : triple;
    const modify = (): string => {
      const where = this.#group(depth - 1, true);
      const [deleted, inserted] = [
        `DELETE { ${placed(this.#template(false))} }`,
        `INSERT { ${placed(this.#template(true))} }`,
      ];
      const within = reach.graphs && dice.oneIn(6) ? `WITH ${dice.pick(GRAPHS)} ` : "";
      return `${within}${dice.pick([deleted, inserted, `${deleted} ${inserted}`, `${deleted} ${inserted}`])} WHERE ${where}`;
    };
    const ground = (): string => placed(`${this.#constant("node")} :p ${this.#constant("node")} .`);
    const graph = (): string => dice.pick(["DEFAULT", ...GRAPHS.map((name) => `GRAPH ${name}`)]);
    const ways = [
      ...[modify, modify, modify, modify],
      () => `DELETE WHERE { ${dice.some(2, () => placed(this.#triple())).join(" ")} }`,
      () => `${dice.pick(["INSERT", "DELETE"])} DATA { ${ground()} }`,
      ...(reach.graphs ? [() => `${dice.pick(["ADD", "COPY", "MOVE"])} SILENT ${graph()} TO ${graph()}`] : []),
    ];
    return dice.some(dice.oneIn(3) ? 2 : 1, () => dice.pick(ways)()).join(" ; ");
  }
}

/** Draws the requests of a seed. One in twelve is an update, unless `form` says which is wanted. */
export function requestsOf(seed: string, reach: Reach): (index: number, form?: "query" | "update") => string {
  const random = new RandomStream(seed, "requests");
  return (index, form) => {
    const dice = new Dice(random, index);
    const updates = form ? form === "update" : reach.updates && dice.oneIn(12);
    return PROLOGUE + new Draw(dice, reach)[updates ? "update" : "query"](dice.oneIn(5) ? 3 : 2);
  };
}
