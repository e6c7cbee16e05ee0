import { describe, expect, test } from "vitest";
import { RandomStream } from "../../../src/datasets/random.js";
import { findLayout, listFolder } from "../../../src/datasets/tables/layout.js";
import type { Graph } from "../../../src/suites/finbench/model/graph.js";
import { answer, type Parameters } from "../../../src/suites/finbench/model/reads.js";
import { readWrite, write } from "../../../src/suites/finbench/model/writes.js";
import { FINBENCH } from "../../../src/suites/finbench/workload.js";
import { type Field, type FinbenchCase, graphIn, writeCases, writeFinbench } from "../../support/finbench.js";
import { incorrect, ranLdbc } from "../../support/ldbc.js";
import { absent, quickSystem } from "../quick.js";

const ORDERS = ["TIMESTAMP_ASCENDING", "TIMESTAMP_DESCENDING", "AMOUNT_ASCENDING", "AMOUNT_DESCENDING"];
const WINDOW = { startTime: 0, endTime: 1000 };
const UNCUT = { ...WINDOW, truncationLimit: 500, truncationOrder: "TIMESTAMP_DESCENDING" };

const times = <T>(count: number, make: (at: number) => T): T[] => Array.from({ length: count }, (_, at) => make(at));
const call = (op: string, params: object, ...rows: unknown[][]): FinbenchCase => ({ op, params, rows });
const isBlocked = (id: number, blocked: boolean) => call("TSR1", { id }, [1, blocked, "card"]);
const sentBy = (id: number, ...rows: number[][]) => call("TSR4", { id, threshold: 0, ...WINDOW }, ...rows);
const chainOf = (id: number, ...totals: number[]) => call("TCR11", { id, ...UNCUT }, totals);

/** Small enough to work out each answer by reading it. Edges are source, target, amount and time. */
const WORKED = {
  Account: times(70, (id) => [id, false, "card", 1]),
  Person: times(20, (id) => [id, false, 1]),
  Loan: [7, 11, 14].map((id) => [id, 100, 50, 1]),
  PersonOwnAccount: [[0, 0, 1]],
  PersonApplyLoan: [7, 11, 14].map((id) => [id, id, 1]),
  PersonGuaranteePerson: times(7, (id) => [id, id + 1, 5]),
  LoanDepositAccount: [[7, 30, 100, 10]],
  AccountTransferAccount: [
    ...[
      [0, 1, 20, 10],
      [0, 2, 40, 20],
      [0, 3, 10, 30],
      [0, 4, 30, 40],
    ],
    ...[
      [11, 12, 5, 10],
      [12, 10, 5, 20],
    ],
    ...[
      [29, 20, 100, 10],
      [21, 29, 1, 10],
      [29, 22, 100, 10],
      [23, 29, 100, 10],
    ],
    ...[
      [29, 30, 100, 10],
      [30, 31, 60, 20],
      [30, 32, 120, 20],
    ],
    ...times(38, (at) => [at + 31, at + 32, 1, 2000]),
  ],
};

const TRUNCATION = [
  ...[1, 4, 3, 2].map((kept, at) =>
    call("TCR5", { id: 0, ...WINDOW, truncationLimit: 1, truncationOrder: ORDERS[at] }, [[0, kept]]),
  ),
  // The newest edge uses up the limit, although it is outside the window.
  call("TCR5", { id: 0, ...UNCUT, endTime: 40, truncationLimit: 1 }),
  call("TCR5", { id: 0, ...UNCUT, endTime: 40, truncationLimit: 2 }, [[0, 3]]),
];

const LONG_PATHS = [
  chainOf(0, 100, 1),
  call("TCR3", { id1: 31, id2: 69, startTime: 0, endTime: 3000 }, [38]),
  call("TCR3", { id1: 31, id2: 69, startTime: 0, endTime: 2000 }, [-1]),
  // Account 30 took in 200, of which the loan gave 100.
  call("TCR8", { id: 7, threshold: 0.5, ...UNCUT }, [32, 1.2, 2]),
];

const transfer = (srcId: number, dstId: number) => ({ srcId, dstId, time: 50, amount: 10, ...WINDOW });
const ratioRule = { amountThreshold: 0, ratioThreshold: 2, ...UNCUT };
const guarantee = (srcId: number, dstId: number, threshold: number) => ({
  srcId,
  dstId,
  time: 50,
  threshold,
  ...UNCUT,
});

const READ_WRITES = [
  ...[call("TRW1", transfer(10, 11)), sentBy(10), isBlocked(10, true), isBlocked(11, true), isBlocked(12, false)],
  ...[call("TRW1", transfer(12, 13)), sentBy(12, [13, 1, 10], [10, 1, 5]), isBlocked(12, false), isBlocked(13, false)],
  ...[call("TRW1", transfer(13, 10)), sentBy(13), isBlocked(13, false)],
  // Only the new edge gives both ends a ratio of 10.
  ...[call("TRW2", { ...transfer(20, 21), ...ratioRule }), sentBy(20), isBlocked(20, true), isBlocked(21, true)],
  // Here the receiver's is 0.1.
  ...[call("TRW2", { ...transfer(22, 23), ...ratioRule }), sentBy(22, [23, 1, 10]), isBlocked(22, false)],
  ...[call("TRW2", { ...transfer(24, 20), ...ratioRule }), sentBy(24), isBlocked(24, false)],
  ...[call("TRW3", guarantee(10, 11, 99)), chainOf(10, 0, 0)],
  // No read shows whether a person is blocked, but then a harmless guarantee is refused.
  ...[
    call("TRW3", guarantee(10, 14, 1000)),
    chainOf(10, 0, 0),
    call("TRW3", guarantee(12, 11, 1000)),
    chainOf(12, 0, 0),
  ],
  ...[call("TRW3", guarantee(13, 14, 100)), chainOf(13, 100, 1)],
];

const BLOCKS = [
  ...[isBlocked(5, false), call("TW18", { accountId: 5 }), isBlocked(5, true), isBlocked(6, false)],
  ...[call("TW19", { personId: 15 }), call("TRW3", guarantee(15, 14, 1000)), chainOf(15, 0, 0)],
  ...[call("TW17", { accountId: 30 }), call("TSR1", { id: 30 }), chainOf(0, 0, 0)],
];

/** Kuzu goes on counting such a loop, which has a test of its own. */
const isNoLoopOfTheRemoved = ([from, to]: Field[]): boolean => from !== idOf(9) || to !== from;

/** A dense graph with parallel edges, loops, equal times and amounts, and ids on both sides of 2^53. */
function denseFixture(): string {
  const random = new RandomStream("7", "finbench fixture");
  let draws = 0;
  const below = (bound: number): number => random.below(bound, draws++);
  const any = (count = 6): string => idOf(below(count));
  const [time, amount] = [() => 1 + 10 * below(40), () => 2.5 * (1 + below(12))];
  const paid = (count: number, sources = 12, targets = 12) =>
    times(count, () => [any(sources), any(targets), amount(), time()]).filter(isNoLoopOfTheRemoved);
  const linked = (count: number, targets = 6) => times(count, () => [any(), any(targets), time()]);
  let now = 400;
  const later = (count: number, make: (at: number) => Field[]) => times(count, (at) => [++now, ...make(at)]);
  const guard = (at: number): Field[] => [100, 1000, 4, ORDERS[at % 4] as string];
  return writeFinbench({
    Person: times(6, (at) => [idOf(at), false, 1]),
    Company: times(6, (at) => [idOf(at), false, 1]),
    Account: times(12, (at) => [idOf(at), at === 7, at % 3 === 2 ? "trust account" : "debit card", 1]),
    Loan: times(6, (at) => [idOf(at), 40 + 10 * (at % 3), 7.25 * at, 1]),
    Medium: times(6, (at) => [idOf(at), at % 2 === 0, `kind ${at}`, 1]),
    AccountTransferAccount: paid(110),
    AccountWithdrawAccount: paid(50),
    AccountRepayLoan: paid(20, 6, 6),
    LoanDepositAccount: paid(30, 6, 10),
    MediumSignInAccount: linked(60, 12),
    PersonOwnAccount: times(8, (at) => [idOf(at % 2), idOf(at), time()]),
    CompanyOwnAccount: times(4, (at) => [any(), idOf(8 + at), time()]),
    PersonApplyLoan: times(6, (at) => [idOf(at % 2 ? 2 : at), idOf(at), time()]),
    PersonInvestCompany: linked(24),
    PersonGuaranteePerson: linked(16),
    AddPersonWrite1: later(1, () => [idOf(6), "O'Neill; $id", false]),
    AddCompanyWrite2: later(1, () => [idOf(6), "1234", false]),
    AddMediumWrite3: later(1, () => [idOf(6), "NFC", true]),
    AddPersonOwnAccountWrite4: later(1, () => [idOf(0), idOf(12), "credit card", false]),
    AddCompanyOwnAccountWrite5: later(1, () => [idOf(6), idOf(13), "trust account", true]),
    AddPersonApplyLoanWrite6: later(1, () => [idOf(6), idOf(6), 90, 30.5]),
    AddCompanyApplyLoanWrite7: later(1, () => [idOf(6), idOf(7), 80, 20]),
    AddPersonInvestCompanyWrite8: later(3, (at) => [idOf(at), idOf(6), 0.5]),
    AddCompanyInvestCompanyWrite9: later(1, () => [idOf(6), any(), 1]),
    AddPersonGuaranteePersonWrite10: later(2, (at) => [idOf(at), idOf(6)]),
    AddCompanyGuaranteeCompanyWrite11: later(1, () => [idOf(6), any()]),
    AddAccountTransferAccountWrite12: later(20, () => [any(14), any(14), amount()]),
    AddAccountWithdrawAccountWrite13: later(8, () => [any(14), any(4), amount()]),
    AddAccountRepayLoanWrite14: later(4, () => [any(4), any(8), amount()]),
    AddLoanDepositAccountWrite15: later(6, () => [any(11), any(8), amount()]),
    AddMediumSigninAccountWrite16: later(6, () => [idOf(6), any(14)]),
    AddAccountTransferAccountReadWrite1: later(4, (at) => [any(14), any(14), amount(), at < 2 ? 400 : 0, 1000]),
    AddAccountTransferAccountReadWrite2: later(4, (at) => [any(14), any(14), amount(), ...guard(at), 2, 0.5]),
    AddPersonGuaranteePersonReadWrite3: later(3, (at) => [any(7), any(7), ...guard(at), 500 - 200 * at]),
    DeleteAccountWrite17: later(1, () => [idOf(9)]),
    UpdateAccountWrite18: later(1, () => [idOf(4)]),
    UpdatePersonWrite19: later(1, () => [idOf(4)]),
  });
}

function idOf(at: number): string {
  return String(BigInt(at) + (at % 2 ? 2n ** 62n : 0n));
}

/** Every read in every order, with its answer in the model and its answer there without truncation. */
function modelCases(graph: Graph, endTime: number) {
  const names = [...times(12, (at) => `TCR${at + 1}`), ...times(6, (at) => `TSR${at + 1}`)];
  return names.flatMap((op) =>
    ORDERS.map((truncationOrder, at) => {
      const [id, other] = [idOf(/TCR(2|5|12)/.test(op) ? at % 2 : at === 2 ? 4 : at), idOf(at + 1)];
      const edge = op === "TCR4" ? graph.edgesAt("from", id, "transfer")[0] : undefined;
      const ids = { id, id1: edge?.from ?? id, id2: edge?.to ?? other, pid1: id, pid2: other };
      const thresholds = { threshold: op === "TCR8" ? 0.06 : 5, threshold1: 2.5, threshold2: 2.5 };
      const whole = { ...ids, ...thresholds, startTime: 21, endTime } as Parameters;
      const truncationLimit = op === "TCR6" ? 7 : op === "TCR11" ? 1 : op === "TCR2" ? 2 : 3;
      const params = /TSR|TCR(3|4|10)/.test(op) ? whole : { ...whole, truncationLimit, truncationOrder };
      const rows = answer(graph, op, params);
      return { op, params, rows, cut: String(rows) !== String(answer(graph, op, whole)) };
    }),
  );
}

/** Applies a folder's updates to the model, and tells how the read-writes ended. */
async function applyUpdates(graph: Graph, data: string): Promise<string[]> {
  const [listing, { signal }] = [await listFolder(data), new AbortController()];
  const found = await findLayout(listing, FINBENCH.schema, FINBENCH.layouts);
  const script = await FINBENCH.script({ listing, found, seed: "1", readsOnly: false, scratch: data, signal });
  const endings: string[] = [];
  for await (const { operation, parameters } of script.calls(true)) {
    const [, kind, number] = /(\D+)(\d+)/.exec(operation.name) ?? [];
    if (kind === "TRW") endings.push(readWrite(graph, Number(number), parameters));
    if (kind === "TW") write(graph, Number(number), parameters);
  }
  return endings;
}

/** These have no transactions. The answers after their stand-ins must be right all the same. */
const lacks = (name: string): string[] => (["falkordb", "graphforge"].includes(name) ? ["TRW1", "TRW2", "TRW3"] : []);

describe("FinBench", { timeout: 240_000 }, () => {
  test.for(["kuzu", "ladybug", "falkordb"])(
    "%s truncates, commits, rolls back and blocks as the worked cases say",
    async (name, { skip }) => {
      skip(absent(name));
      const cases = [...TRUNCATION, ...LONG_PATHS, ...READ_WRITES, ...BLOCKS];
      const run = await ranLdbc(FINBENCH, await quickSystem(name), {
        data: writeFinbench(WORKED),
        expected: [writeCases("worked.jsonl", cases)],
      });
      const correct = run.operations.filter(({ outcome }) => outcome === "correct").map(({ name }) => name);
      expect(new Set(correct), incorrect(run).join("\n")).toEqual(
        new Set(cases.map(({ op }) => op).filter((op) => !lacks(name).includes(op))),
      );
      expect(run.operations.flatMap(({ checking = [] }) => checking).join()).not.toContain("the reference differs");
      expect(run.evidence?.ldbc?.complete).toBe(false);
    },
  );

  test.skipIf(absent("kuzu"))(
    "kuzu is found to count the loop of a removed account, and the transfers are not blamed",
    async () => {
      const data = writeFinbench({
        Account: times(3, (id) => [id, false, "card", 1]),
        AccountTransferAccount: [
          [0, 0, 5, 10],
          [0, 1, 5, 10],
          [1, 0, 5, 10],
          [1, 1, 5, 10],
        ],
        AddAccountTransferAccountWrite12: [[20, 1, 2, 5]],
        DeleteAccountWrite17: [[30, 0]],
      });
      const { checks, operations } = await ranLdbc(FINBENCH, "kuzu", { data, only: ["TW12", "TW17"] });
      expect(checks.at(-1)).toMatchObject({ name: "count-after-updates", message: "transfer has 3 rows, not 2" });
      expect(operations.map(({ outcome }) => outcome)).toEqual(["unchecked", "unchecked"]);
    },
  );

  test.for(["kuzu", "ladybug", "neo4j", "falkordb", "graphforge"])(
    "%s agrees with the model before and after all 22 kinds of update",
    async (name, { skip }) => {
      skip(absent(name));
      const data = denseFixture();
      const graph = await graphIn(data);
      const before = modelCases(graph, 381);
      const endings = await applyUpdates(graph, data);
      const after = modelCases(graph, 1000);

      const reads = (cases: typeof before) => [...new Set(cases.map(({ op }) => op))];
      expect(reads(before.filter(({ rows }) => rows.length > 0))).toEqual(reads(before));
      expect(reads([...before, ...after].filter(({ cut }) => cut)).sort()).toEqual(
        [1, 11, 12, 2, 5, 6, 7, 8, 9].map((number) => `TCR${number}`),
      );
      expect(new Set(endings)).toEqual(new Set(["committed", "rolled back", "refused"]));

      const files = {
        expected: [writeCases("before.jsonl", before)],
        expectedAfter: [writeCases("after.jsonl", after)],
      };
      const run = await ranLdbc(FINBENCH, await quickSystem(name), { data, samples: 1, ...files });
      expect(incorrect(run)).toEqual(
        lacks(name).map((op) => expect.stringMatching(`^${op} unsupported: .*transaction`)),
      );
      expect(run.operations).toHaveLength(40);
      expect(run.evidence).toMatchObject({ track: "ldbc", ldbc: { complete: lacks(name).length === 0 } });
      expect(run.evidence?.notes).toMatch(/Unaudited/);
    },
  );
});
