import type { Cell, Cells } from "../../operations/cell.js";
import type { Client, LdbcOperation, Procedure } from "../ldbc/workload.js";
import { WINDOW } from "./reads.js";
import { GUARANTEE_CHAIN } from "./searches.js";
import { TRUNCATION } from "./truncation.js";
import { PAYMENT, TRANSFER_ATTRIBUTES, writesOf } from "./writes.js";

/** What the two ends are, with the files that read whether one is blocked, link and unlink the two, and block one. */
interface Ends {
  readonly key: string;
  readonly status: string;
  readonly link: string;
  readonly unlink: string;
  readonly block: string;
}

const ACCOUNTS: Ends = { key: "accountId", status: "simple-1", link: "write-12", unlink: "undo-12", block: "write-18" };
const PERSONS: Ends = {
  key: "personId",
  status: "person-blocked",
  link: "write-10",
  unlink: "undo-10",
  block: "write-19",
};

/** The read that decides, with the new edge in place. */
interface Detector extends Omit<Procedure, "run"> {
  detects(client: Client, values: Cells, ids: readonly [Cell, Cell]): Promise<boolean>;
}

/**
 * Adds an edge unless an end is blocked or gone. If that completes the pattern, it is undone and both ends are blocked.
 * Without transactions, the client undoes it by deleting it.
 */
function guarded(ends: Ends, { files, loop, detects }: Detector, transactions: boolean): Procedure {
  const { key, status, link, unlink, block } = ends;
  return {
    files: [status, link, ...files, ...(transactions ? [] : [unlink]), block],
    loop,
    async run(client, values) {
      const ids = [values.srcId ?? null, values.dstId ?? null] as const;
      const edge = { ...values, [`${key}1`]: ids[0], [`${key}2`]: ids[1] };
      const transaction: Client["transaction"] = (work) => (transactions ? client.transaction(work) : work());
      let detected = false;
      await transaction(async () => {
        for (const id of ids) {
          const [end] = await client.select(status, { id }, { isBlocked: "boolean" });
          if (!end || end.isBlocked) return "rollback";
        }
        await client.update(link, edge);
        detected = await detects(client, values, ids);
        return detected ? "rollback" : "commit";
      });
      if (!detected) return [];
      if (!transactions) await client.update(unlink, edge);
      await transaction(async () => {
        for (const id of ids) await client.update(block, { [key]: id });
        return "commit";
      });
      return [];
    },
  };
}

function guarding(ends: Ends, detector: Detector): Pick<LdbcOperation, "procedures" | "standIn"> {
  return { procedures: { cypher: guarded(ends, detector, true) }, standIn: guarded(ends, detector, false) };
}

const CYCLE: Detector = {
  files: ["complex-4"],
  detects: async (client, values, [id1, id2]) =>
    (await client.select("complex-4", { ...values, id1, id2 }, { otherId: "integer" })).length > 0,
};

const RATIO: Detector = {
  files: ["complex-7"],
  async detects(client, values, ids) {
    const threshold = values.amountThreshold ?? null;
    for (const id of ids) {
      const [row] = await client.select("complex-7", { ...values, id, threshold }, { inOutRatio: "float" });
      if (!(Number(row?.inOutRatio) > Number(values.ratioThreshold))) return false;
    }
    return true;
  },
};

const CHAIN: Detector = {
  ...GUARANTEE_CHAIN,
  async detects(client, values, [id]) {
    const [row] = await GUARANTEE_CHAIN.run(client, { ...values, id });
    return Number(row?.sumLoanAmount) > Number(values.threshold);
  },
};

const ENDS = { srcId: "integer", dstId: "integer" } as const;
const HEADERS = { srcId: "fromId", dstId: "toId" };
const TRUNCATING = { ...HEADERS, truncationLimit: "truncation_limit", truncationOrder: "truncation_order" };

export const READ_WRITES = writesOf("ReadWrite", [
  {
    stream: "AddAccountTransferAccount",
    description: "add a transfer, or block both accounts if it closes a cycle",
    parameters: { ...ENDS, ...PAYMENT, ...WINDOW },
    headers: HEADERS,
    attributes: TRANSFER_ATTRIBUTES,
    ...guarding(ACCOUNTS, CYCLE),
  },
  {
    stream: "AddAccountTransferAccount",
    description: "add a transfer, or block both accounts if both take in too much for what they send",
    parameters: { ...ENDS, ...PAYMENT, amountThreshold: "float", ...WINDOW, ratioThreshold: "float", ...TRUNCATION },
    headers: { ...TRUNCATING, amountThreshold: "amount_threshold", ratioThreshold: "ratio_threshold" },
    attributes: TRANSFER_ATTRIBUTES,
    ...guarding(ACCOUNTS, RATIO),
  },
  {
    stream: "AddPersonGuaranteePerson",
    description: "add a guarantee, or block both persons if the chain's loans are too large",
    parameters: { ...ENDS, time: "time", threshold: "float", ...WINDOW, ...TRUNCATION },
    headers: { ...TRUNCATING, threshold: "amount_threshold" },
    attributes: { relation: "string" },
    ...guarding(PERSONS, CHAIN),
  },
]);
