// FinBench's reads in plain code, by enumerating paths. They share nothing with the queries.
import { grouped } from "../../../grouped.js";
import { NoAnswer } from "../../ldbc/transcript.js";
import type { Edge, End, Graph, Vertex } from "./graph.js";

/** For one read. Each may become a path in memory. */
const MOST_EDGES = 2_000_000;

/** Each read takes some of these. */
export interface Parameters extends Record<"id" | "id1" | "id2" | "pid1" | "pid2" | "truncationOrder", string> {
  readonly threshold: number;
  readonly threshold1: number;
  readonly threshold2: number;
  readonly startTime: number;
  readonly endTime: number;
  readonly truncationLimit: number;
}

/** The ways in which LDBC's own Cypher departs from the specification. They show that it differs in no other. */
export type Departure = "upstream-is-previous-edge" | "chain-of-five" | "denominator-without-window";

export type Row = (string | number | boolean | string[])[];

const round = (value: number): number => Math.round(value * 1000) / 1000;
const total = (items: readonly { amount: number }[]): number => items.reduce((sum, { amount }) => sum + amount, 0);
const most = (edges: readonly Edge[]): number => edges.reduce((high, { amount }) => Math.max(high, amount), -1);
const ratio = (above: number, below: number): number => (below === 0 ? -1 : round(above / below));
const distinct = <T>(items: readonly T[]): T[] => [...new Map(items.map((item) => [String(item), item])).values()];
const compare = (a: unknown, b: unknown): number =>
  typeof a === "string" ? Number(BigInt(a) - BigInt(String(b))) : Number(a) - Number(b);

/** By columns counted from 1, and descending by a negative one. */
function sorted(rows: Row[], ...columns: number[]): Row[] {
  const by = (a: Row, b: Row, at: number) => Math.sign(at) * compare(a[Math.abs(at) - 1], b[Math.abs(at) - 1]);
  return rows.sort((a, b) => columns.reduce((order, at) => order || by(a, b, at), 0));
}

export function answer(graph: Graph, name: string, p: Parameters, departure?: Departure): Row[] {
  let visited = 0;
  const far = (end: End): End => (end === "from" ? "to" : "from");
  const timely = ({ time }: Edge): boolean => p.startTime < time && time < p.endTime;
  const over = (edges: Edge[], least: number): Edge[] => edges.filter(({ amount }) => amount > least);
  const blocked = (id: string): boolean => graph.vertex("Account", id)?.isBlocked ?? false;
  const loansOf = (ids: string[]): Vertex[] => distinct(ids).flatMap((id) => graph.vertex("Loan", id) ?? []);

  function kept(end: End, id: string, kinds: string): Edge[] {
    const edges = graph.edgesAt(end, id, kinds);
    visited += 1 + edges.length;
    if (visited > MOST_EDGES) throw new NoAnswer(`it would visit over ${MOST_EDGES.toLocaleString("en")} edges`);
    if (p.truncationLimit === undefined) return edges;
    const sign = p.truncationOrder.endsWith("ASCENDING") ? 1 : -1;
    const weight = p.truncationOrder.startsWith("AMOUNT") ? sign : 0;
    const order = (a: Edge, b: Edge): number =>
      weight * (a.amount - b.amount) ||
      sign * (a.time - b.time) ||
      compare(a[far(end)], b[far(end)]) ||
      a.amount - b.amount;
    return edges.sort(order).slice(0, p.truncationLimit);
  }
  const step = (end: End, id: string, kinds = "transfer"): Edge[] => kept(end, id, kinds).filter(timely);
  const owned = (): string[] => kept("from", p.id, "personOwn").map(({ to }) => to);

  /** All walks of one to three edges. */
  function walks(end: End, id: string, kinds: string, fits: (edge: Edge, last?: Edge) => boolean, walk: Edge[] = []) {
    const next = walk.length < 3 ? step(end, id, kinds).filter((edge) => fits(edge, walk.at(-1))) : [];
    return next.flatMap((edge): { walk: Edge[]; last: Edge }[] => [
      { walk: [...walk, edge], last: edge },
      ...walks(end, edge[far(end)], kinds, fits, [...walk, edge]),
    ]);
  }
  const onward = (id: string) => walks("from", id, "transfer", (edge, last) => !last || edge.time > last.time);

  /** The distance of each vertex that a kind of edge leads to. */
  function distances(start: string, kinds: string): Map<string, number> {
    const found = new Map([[start, 0]]);
    for (const [id, distance] of found)
      for (const { to } of step("from", id, kinds)) if (!found.has(to)) found.set(to, distance + 1);
    return found;
  }

  function partners(end: End): Row[] {
    const found = grouped(over(step(end, p.id), p.threshold), (edge) => edge[far(end)]);
    return sorted(
      [...found].map(([id, edges]) => [id, edges.length, round(total(edges))]),
      -3,
      1,
    );
  }

  const reads: Record<string, () => Row[]> = {
    TCR1() {
      const rows = onward(p.id).flatMap(({ walk, last }) =>
        step("to", last.to, "signIn").flatMap(({ from }) => {
          const medium = graph.vertex("Medium", from);
          return medium?.isBlocked ? [[last.to, walk.length, from, medium.type]] : [];
        }),
      );
      return sorted(distinct(rows), 2, 1, 3);
    },
    TCR2() {
      const back = owned().flatMap((id) => walks("to", id, "transfer", (edge, last) => !last || edge.time < last.time));
      const rows = distinct(back.map(({ last }) => last.from)).flatMap((id) => {
        const loans = loansOf(step("to", id, "deposit").map(({ from }) => from));
        const balance = loans.reduce((sum, loan) => sum + loan.balance, 0);
        return loans.length > 0 ? [[id, round(total(loans)), round(balance)]] : [];
      });
      return sorted(rows, -2, 1);
    },
    TCR3: () => [[distances(p.id1, "transfer").get(p.id2) ?? -1]],
    TCR4() {
      if (!step("from", p.id1).some(({ to }) => to === p.id2)) return [];
      const figures = (edges: Edge[]) => [edges.length, round(total(edges)), round(most(edges))];
      const rows = [...grouped(step("from", p.id2), ({ to }) => to)].flatMap(([id, received]) => {
        const sent = step("to", p.id1).filter(({ from }) => from === id);
        return sent.length > 0 ? [[id, ...figures(sent), ...figures(received)]] : [];
      });
      return sorted(rows, -3, -6, 1);
    },
    TCR5() {
      const paths = owned().flatMap((id) => onward(id).map(({ walk }) => [id, ...walk.map(({ to }) => to)]));
      const simple = distinct(paths).filter((path) => new Set(path).size === path.length);
      return simple.sort((a, b) => b.length - a.length).map((path) => [path]);
    },
    TCR6() {
      if (!graph.vertex("Account", p.id)?.type.endsWith("card")) return [];
      const mids = grouped(over(step("to", p.id, "withdraw"), p.threshold2), ({ from }) => from);
      const rows = [...mids].flatMap(([id, withdrawn]) => {
        const received = over(step("to", id), p.threshold1);
        return received.length > 3 ? [[id, round(total(received)), round(total(withdrawn))]] : [];
      });
      return sorted(rows, -3, 1);
    },
    TCR7() {
      const [received, sent] = [over(step("to", p.id), p.threshold), over(step("from", p.id), p.threshold)];
      const counts = [new Set(received.map(({ from }) => from)).size, new Set(sent.map(({ to }) => to)).size];
      return [[...counts, ratio(total(received), total(sent))]];
    },
    TCR8() {
      const inflow = (id: string) => total(graph.edgesAt("to", id, "transfer withdraw deposit").filter(timely));
      const traces = step("from", p.id, "deposit").flatMap((deposit) =>
        walks("from", deposit.to, "transfer withdraw", (edge, last = deposit) => {
          const upstream = departure === "upstream-is-previous-edge" ? last.amount : inflow(edge.from);
          return edge.amount > p.threshold * upstream;
        }),
      );
      const rows = [...grouped(traces, ({ last }) => last.to)].map(([id, own]) => [
        id,
        ratio(total([...new Set(own.map(({ last }) => last))]), total(loansOf([p.id]))),
        1 + own.reduce((least, { walk }) => Math.min(least, walk.length), 3),
      ]);
      return sorted(rows, -3, -2, 1);
    },
    TCR9() {
      const sum = (end: End, kind: string): number => total(over(step(end, p.id, kind), p.threshold));
      const [deposited, sent] = [sum("to", "deposit"), sum("from", "transfer")];
      return [[ratio(deposited, sum("from", "repay")), ratio(deposited, sent), ratio(sum("to", "transfer"), sent)]];
    },
    TCR10() {
      const held = [p.pid1, p.pid2].flatMap((id) => distinct(step("from", id, "personInvest").map(({ to }) => to)));
      return [[Math.max(0, ratio(held.length - new Set(held).size, new Set(held).size))]];
    },
    TCR11() {
      const longest = departure === "chain-of-five" ? 5 : Number.POSITIVE_INFINITY;
      const chain = [...distances(p.id, "personGuarantee")].filter(([, far]) => far > 0 && far <= longest);
      const loans = loansOf(chain.flatMap(([id]) => kept("from", id, "personApply").map(({ to }) => to)));
      return [[round(total(loans)), loans.length]];
    },
    TCR12() {
      const sent = owned().flatMap((id) => step("from", id));
      const found = [...grouped(sent, ({ to }) => to)].filter(([id]) => graph.edgesAt("to", id, "companyOwn")[0]);
      return sorted(
        found.map(([id, edges]) => [id, round(total(edges))]),
        -2,
        1,
      );
    },
    TSR1() {
      const account = graph.vertex("Account", p.id);
      return account ? [[account.createTime, account.isBlocked, account.type]] : [];
    },
    TSR2: () => [
      [step("from", p.id), step("to", p.id)].flatMap((all) => [round(total(all)), round(most(all)), all.length]),
    ],
    TSR3() {
      const suspect = over(step("to", p.id), p.threshold).filter(({ from }) => blocked(from));
      const all = (departure === "denominator-without-window" ? kept : step)("to", p.id, "transfer");
      return [[ratio(suspect.length, all.length)]];
    },
    TSR4: () => partners("from"),
    TSR5: () => partners("to"),
    TSR6() {
      const ids = step("to", p.id).flatMap(({ from }) => step("from", from).map(({ to }) => to));
      return sorted(
        distinct(ids).flatMap((id) => (id !== p.id && blocked(id) ? [[id]] : [])),
        1,
      );
    },
  };
  const read = reads[name];
  if (!read) throw new Error(`${name} is no read`);
  return read();
}
