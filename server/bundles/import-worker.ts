// Validates and stores one bundle on a thread of its own, because SHACL validation takes seconds and never yields.
import { parentPort, workerData } from "node:worker_threads";
import { InputError } from "../../src/errors.js";
import { importArchive } from "../../src/evidence/bundle/import.js";
import { shaclReport } from "../../src/evidence/bundle/shacl-report.js";
import { Ledger } from "../../src/evidence/ledger.js";
import { RecordRefused } from "../../src/evidence/validate.js";

export interface Submission {
  readonly directory: string;
  readonly bytes: Uint8Array;
  readonly mediaType: string;
}

export type Verdict =
  | { readonly kind: "imported"; readonly summary: Awaited<ReturnType<typeof importArchive>> }
  | { readonly kind: "refused"; readonly report: string }
  | { readonly kind: "unreadable"; readonly message: string; readonly fix: string };

async function judge({ directory, bytes, mediaType }: Submission): Promise<Verdict> {
  try {
    return { kind: "imported", summary: await importArchive(new Ledger(directory), bytes, mediaType) };
  } catch (error) {
    if (error instanceof RecordRefused) return { kind: "refused", report: shaclReport(error.findings) };
    if (error instanceof InputError) return { kind: "unreadable", message: error.message, fix: error.fix };
    throw error;
  }
}

parentPort?.postMessage(await judge(workerData));
