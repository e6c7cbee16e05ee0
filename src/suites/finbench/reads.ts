import type { CellTypes } from "../../operations/cell.js";
import type { ResultRule } from "../../operations/typed-rows.js";
import type { LdbcOperation } from "../ldbc/workload.js";
import { FEWEST_TRANSFERS, GUARANTEE_CHAIN, LOAN_TOTALS } from "./searches.js";
import { TRUNCATION, truncationSigns } from "./truncation.js";

export const WINDOW = { startTime: "time", endTime: "time" } as const;
const ID = { id: "integer" } as const;
const ABOVE = { ...ID, threshold: "float", ...WINDOW } as const;
const PAIR = { id1: "integer", id2: "integer", ...WINDOW } as const;
const TRACE = { ...ID, ...WINDOW, ...TRUNCATION } as const;

/** The parameters are in the order of the generator's files. */
type Card = [description: string, parameters: CellTypes, columns: CellTypes, more?: Partial<LdbcOperation>];

function reads(kind: "Complex" | "Simple", cards: readonly Card[]): LdbcOperation[] {
  return cards.map(([description, parameters, columns, more], at) => ({
    name: `T${kind[0]}R${at + 1}`,
    group: `${kind.toLowerCase()} reads`,
    description,
    kind: "read",
    file: `${kind.toLowerCase()}-${at + 1}`,
    aliases: [`${kind}Read${at + 1}`, `transaction-${kind.toLowerCase()}-read-${at + 1}`],
    parameters,
    derive: truncationSigns,
    result: { columns, order: "fixed" },
    ...more,
  }));
}

const PATHS: ResultRule = { columns: { path: { list: "integer" } }, order: "any" };

export const COMPLEX_READS = reads("Complex", [
  [
    "accounts within three transfers that a blocked medium signed in to",
    TRACE,
    { otherId: "integer", accountDistance: "integer", mediumId: "integer", mediumType: "string" },
  ],
  [
    "loans behind the accounts whose funds reach a person within three transfers",
    TRACE,
    { otherId: "integer", sumLoanAmount: "float", sumLoanBalance: "float" },
  ],
  [
    "the fewest transfers from one account to another",
    PAIR,
    { shortestPathLength: "integer" },
    { procedures: { cypher: FEWEST_TRANSFERS } },
  ],
  [
    "accounts that close a cycle of three transfers",
    PAIR,
    {
      otherId: "integer",
      numEdge2: "integer",
      sumEdge2Amount: "float",
      maxEdge2Amount: "float",
      numEdge3: "integer",
      sumEdge3Amount: "float",
      maxEdge3Amount: "float",
    },
  ],
  ["traces of up to three transfers from a person's accounts", TRACE, PATHS.columns, { result: PATHS }],
  [
    "accounts that pooled many transfers and withdrew to a card",
    { ...ID, threshold1: "float", threshold2: "float", ...WINDOW, ...TRUNCATION },
    { midId: "integer", sumEdge1Amount: "float", sumEdge2Amount: "float" },
  ],
  [
    "an account's transfers in over its transfers out",
    { ...ABOVE, ...TRUNCATION },
    { numSrc: "integer", numDst: "integer", inOutRatio: "float" },
  ],
  [
    "where a loan's funds went within three transfers or withdrawals",
    { ...ABOVE, ...TRUNCATION },
    { dstId: "integer", ratio: "float", minDistanceFromLoan: "integer" },
  ],
  [
    "the ratios between an account's deposits, repayments and transfers",
    { ...ABOVE, ...TRUNCATION },
    { ratioRepay: "float", ratioDeposit: "float", ratioTransfer: "float" },
  ],
  [
    "how alike two persons' investments are",
    { pid1: "integer", pid2: "integer", ...WINDOW },
    { jaccardSimilarity: "float" },
  ],
  [
    "the loans of all persons down a chain of guarantees",
    TRACE,
    LOAN_TOTALS,
    { procedures: { cypher: GUARANTEE_CHAIN } },
  ],
  ["what a person transferred to companies' accounts", TRACE, { compAccountId: "integer", sumEdge2Amount: "float" }],
]);

export const SIMPLE_READS = reads("Simple", [
  ["an account's properties", ID, { createTime: "time", isBlocked: "boolean", type: "string" }],
  [
    "the totals of an account's transfers out and in",
    { ...ID, ...WINDOW },
    {
      sumEdge1Amount: "float",
      maxEdge1Amount: "float",
      numEdge1: "integer",
      sumEdge2Amount: "float",
      maxEdge2Amount: "float",
      numEdge2: "integer",
    },
  ],
  ["the share of an account's transfers in that come from blocked accounts", ABOVE, { blockRatio: "float" }],
  ["large transfers out, by their receiver", ABOVE, { dstId: "integer", numEdges: "integer", sumAmount: "float" }],
  ["large transfers in, by their sender", ABOVE, { srcId: "integer", numEdges: "integer", sumAmount: "float" }],
  ["blocked accounts that share a sender with an account", { ...ID, ...WINDOW }, { dstId: "integer" }],
]);
