import { InputError } from "../../errors.js";
import { contentRecord } from "../build.js";
import { derivedRecord, uuidOf } from "../named-activities.js";
import type { Stated } from "../peers/peer-run.js";
import { importedRun, type PeerEvidence } from "../peers/records.js";
import { link, named } from "../rdf.js";
import type { LedgerRecord } from "../record.js";
import { settings } from "../records/things.js";
import { canonicalJson } from "./json-text.js";
import { stepStatements } from "./mapping.js";
import type { Placed, StepFiles } from "./read.js";
import type { ScaleEvidence } from "./schema.js";
import { emptyWorkload } from "./unmeasured.js";

const SUITE = "scale";
const UNKNOWN = "unknown";

const NO_START = "scale evidence does not say when it was made, so it has no date; --started states it";
const NO_NAME = "sut has no name; --system-name states it";

function unlessBlank(value: string | null | undefined): string | undefined {
  return value?.trim() || undefined;
}

function dataTitle({ track, scale, edgefactor, ldbc, gsi }: ScaleEvidence): string {
  if (track === "ldbc") return `LDBC ${ldbc?.benchmark} ${ldbc?.sf_or_dataset} (${gsi})`;
  return `Kronecker, SCALE ${scale}, edgefactor ${edgefactor} (${gsi})`;
}

/** The records follow from the object alone, so it is the same run whichever file it came in, and with whatever else. */
function stepRecords(evidence: ScaleEvidence, stated: Stated): LedgerRecord[] {
  const { track, sut, machine_envelope: envelope } = evidence;
  const name = stated.systemName ?? unlessBlank(sut.name) ?? UNKNOWN;
  const system = contentRecord("system", {
    "rdf:type": named("assay:System"),
    "assay:product": name,
    "dcterms:title": name,
    "assay:version": stated.systemVersion ?? unlessBlank(sut.version) ?? UNKNOWN,
    "assay:commit": unlessBlank(sut.git_sha),
    "assay:setting": settings("setting", { configuration: UNKNOWN }),
  });
  const workload = emptyWorkload(SUITE, UNKNOWN);
  const data = derivedRecord(canonicalJson(evidence), {
    "rdf:type": named("assay:UnverifiedData"),
    "dcterms:title": dataTitle(evidence),
  });
  // The contract gives a ladder no name. One build's steps on one track under one envelope are taken for one.
  const ladder = [track, system.node, envelope.rss_bytes, envelope.disk_bytes, envelope.timeout_s, stated.started];
  return importedRun(
    SUITE,
    { system, workload, data },
    {
      "assay:batch": link(uuidOf(JSON.stringify(ladder))),
      "assay:suite": SUITE,
      "assay:systemName": name,

      "prov:startedAtTime": stated.started,
      ...stepStatements({ evidence }),
    },
  );
}

function disagreements({ place, value: { gsi, density_code: code } }: Placed): string[] {
  return code && !gsi.endsWith(code) ? [`${place}: density_code is ${code}, but gsi is ${gsi}`] : [];
}

/** The records of another harness's steps: imported runs without measurements, on data that was never seen. */
export function importedSteps({ steps, notes }: StepFiles, source: string, stated: Stated = {}): PeerEvidence {
  const systems = new Set(steps.map(({ value: { sut } }) => JSON.stringify([sut.name, sut.version])));
  if (systems.size > 1 && (stated.systemName ?? stated.systemVersion) !== undefined) {
    throw new InputError(`${source} has steps of several systems`, "drop --system-name and --system-version");
  }
  const placed = steps.flatMap(({ place, value }) => stepRecords(value, stated).map((record) => ({ place, record })));
  const nameless = !stated.systemName && steps.some(({ value }) => !unlessBlank(value.sut.name));
  return {
    tool: SUITE,
    records: [...new Map(placed.map(({ record }) => [record.node, record])).values()],
    labels: new Map(placed.map(({ place, record }) => [record.node, place])),
    notes: [
      ...notes,
      ...steps.flatMap(disagreements),
      ...(nameless ? [NO_NAME] : []),
      ...(stated.started ? [] : [NO_START]),
    ],
  };
}
