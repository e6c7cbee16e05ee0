import { density, densityCode, type GraphSize, gsi } from "../../datasets/graph/gsi.js";
import type { Sample } from "../../evidence/samples.js";
import { OUR_GENERATOR, problemsOf, type ScaleEvidence } from "../../evidence/scale/schema.js";
import type { Phase, Step } from "../../evidence/scale/step.js";
import { claimedEnvelope, envelopeNotes } from "../../runner/envelope/contract.js";
import type { Entrant } from "../../runner/trial.js";
import { outputFields } from "../graph500/statistics.js";
import { ROOTS } from "../graph500/suite.js";
import type { Cell } from "./cells.js";
import { type Attempt, accountOf, type Demand } from "./trial.js";

/** A step before it is tried. */
export interface Planned {
  readonly system: Entrant;
  readonly cell: Cell;
  readonly demand: Demand;
  readonly ladderKey?: string;
  /** Of a notch with `--graph500`: the step in which its graph was searched, or why there was none. */
  readonly searched?: Searched | string;
}

export interface Searched extends Step {
  readonly run: string;
}

const EXACT_GENERATOR = { ...OUR_GENERATOR, note: "it samples the Kronecker distribution without replacement" };
const DRIVER = { ...OUR_GENERATOR, note: "it follows the Graph500 specification, version 2.0" };

/** A system's message can run to pages. The record has all of it. */
const MAX_CAUSE = 500;

function cellNotes({ target }: Cell): string[] {
  if (!target) return [];
  return [
    "A cell of the derived density matrix.",
    target.exact
      ? "Exact density: edges were sampled without replacement until the target was met."
      : "The contract's edgefactor formula was used. It counts duplicates, so the graph stays below the target.",
    ...(target.exception ? ["Envelope exception: the cell is outside the default matrix."] : []),
  ];
}

/** Every field of the contract, as it stands while nothing has been done. The GSI takes each tuple for an edge. */
function untried({ system, cell, demand: { envelope, suite }, ladderKey }: Planned): Required<Step> {
  const { scale, edgefactor, generator, target } = cell;
  const evidence: ScaleEvidence = {
    schema_version: "1",
    track: target ? "derived" : suite === "graph500" ? suite : "official",
    gsi: gsi({ directed: false, vertices: generator.vertexCount, edges: generator.tupleCount }),
    scale,
    edgefactor,
    density_tier: target?.tier ?? null,
    target_density: target?.density ?? null,
    measured_density: null,
    density_code: null,
    ldbc: null,
    workloads_run: [],
    pass: false,
    error_class: null,
    wall_time_s: null,
    rss_peak_bytes: null,
    disk_used_bytes: null,
    artifact_checksums: {},
    generator: target?.exact ? EXACT_GENERATOR : OUR_GENERATOR,
    driver: null,
    sut: { name: system.disclosure.name, version: system.disclosure.version, git_sha: system.build.commit ?? null },
    machine_envelope: claimedEnvelope(system, envelope),
    teps: null,
    notes: null,
  };
  const details = { ladderKey, envelopeException: target?.exception, exactDensity: target?.exact };
  return { evidence, details };
}

export function skippedStep(planned: Planned, rationale: string): Step {
  const { evidence, details } = untried(planned);
  return { evidence: { ...evidence, error_class: "out_of_envelope_skip", notes: rationale }, details };
}

/** The contract's names for the phases that were begun, less any that the system does not support. */
function workloadsRun({ generated, pipeline, result }: Attempt, phases: readonly Phase[]): string[] {
  const names: Record<string, string> = {
    ingest: "ingest",
    reopen: "reopen",
    "one-hop": `${pipeline?.language}_limit_1hop`,
    "two-hop": `${pipeline?.language}_limit_2hop`,
    construction: "graph500_construction",
    bfs: "graph500_bfs",
    sssp: "graph500_sssp",
  };
  const lacks = (name: string): boolean =>
    result?.operations.some((operation) => operation.name === name && operation.outcome === "unsupported") ?? false;
  const begun = result ? phases.flatMap(({ name }) => (lacks(name) ? [] : (names[name] ?? []))) : [];
  return [...(generated ? ["generate"] : []), ...begun];
}

/** What the system counted or, if it gave no counts, what it was given. */
function sizeOf({ generated, pipeline }: Attempt): GraphSize | undefined {
  const data = generated?.data;
  const { vertices, edges } = pipeline?.counted ?? {};
  if (vertices !== undefined && edges !== undefined) return { directed: false, vertices, edges };
  return data && { directed: false, vertices: data.graph.vertices.count, edges: data.graph.edgeCount };
}

/** What keeps a green step from being Graph500-comparable, if anything does. */
function graph500Shortfall({ searches, result }: Attempt, { roots }: Demand): string | undefined {
  if (!searches?.byKernel.bfs) return "bfs did not run";
  const byRoundTrip = ({ operation, ownSeconds }: Sample): boolean => operation === "bfs" && ownSeconds === null;
  if (result?.samples.some(byRoundTrip)) return "its times are round trips, which include sending the tree";
  return roots === ROOTS ? undefined : `${roots} roots were asked for, in place of ${ROOTS}`;
}

function greenNotes(attempt: Attempt, { demand }: Planned): string[] {
  const { pipeline, searches } = attempt;
  if (pipeline) {
    const { persists, project } = pipeline;
    const lesser = "was recounted without a reopen, so this is less than the contract's green.";
    if (!persists) return [`The system does not persist or cannot be restarted, and ${lesser}`];
    return project && "missing" in project ? [`The project has no checksum: ${project.missing}.`] : [];
  }
  const alone = "Graph500's kernels alone, which make no notch of the contract.";
  const shortfall = graph500Shortfall(attempt, demand);
  if (shortfall) return [alone, `Not Graph500-comparable: ${shortfall}.`];
  const all = searches?.roots === ROOTS ? "" : ", which are all the vertices that have an edge";
  const kernels = searches?.byKernel.sssp ? "BFS and SSSP were" : "BFS was";
  return [alone, `Graph500-comparable: ${kernels} validated from ${searches?.roots} roots${all}.`];
}

/** A green notch with what its searches showed. They had a process and an envelope of their own, and change no figure of it. */
function citing({ evidence, details }: Step, searched: Searched | string): Step {
  const told = (text: string): string => [evidence.notes, text].filter(Boolean).join(" ");
  if (typeof searched === "string" || !searched.details?.graph500Comparable) {
    const why = typeof searched === "string" ? searched : `see the step of run ${searched.run}`;
    const notes = told(`Engineering green, and not Graph500-comparable: ${why}.`);
    return { evidence: { ...evidence, notes }, details: { ...details, graph500Comparable: false } };
  }
  const { teps, driver, workloads_run } = searched.evidence;
  const notes = told(`Graph500-comparable: BFS was validated in run ${searched.run}, within an envelope of its own.`);
  return {
    evidence: {
      ...evidence,
      workloads_run: [...new Set([...evidence.workloads_run, ...workloads_run])],
      driver,
      teps,
      notes,
    },
    details: { ...details, graph500Comparable: true, graph500: searched.details.graph500 },
  };
}

/** The contract's object and our own details, from what one attempt saw. */
export function attemptedStep(planned: Planned, attempt: Attempt): Step {
  const { system, cell, demand } = planned;
  const { generated, pipeline, searches, result, setback, peaks } = attempt;
  const before = untried(planned);
  const account = accountOf(attempt);
  const size = sizeOf(attempt);
  const share = size && (pipeline?.loaded || searches) ? density(size) : null;
  const graph500 = searches && !setback ? outputFields(cell, searches) : undefined;
  const comparable = graph500 !== undefined && graph500Shortfall(attempt, demand) === undefined;
  const [nodes, edges] = generated?.data.tables ?? [];
  const { name, version } = (result ?? system).disclosure;
  const notes = [...cellNotes(cell), ...(setback ? [] : greenNotes(attempt, planned)), ...envelopeNotes(system)];
  const evidence: ScaleEvidence = {
    ...before.evidence,
    ...(size && { gsi: gsi(size) }),
    measured_density: share,
    density_code: share === null ? null : densityCode(share),
    workloads_run: workloadsRun(attempt, account.phases),
    pass: !setback,
    error_class: setback?.errorClass ?? null,
    // Graph500 times neither generation nor validation, which can take many times as long as the searches.
    wall_time_s: account.systemSeconds + (demand.suite === "graph500" ? 0 : account.harnessSeconds),
    rss_peak_bytes: peaks?.peakMemoryBytes ?? null,
    disk_used_bytes: peaks?.peakDiskBytes ?? null,
    artifact_checksums: Object.fromEntries(
      Object.entries({ edges, nodes, project: pipeline?.project }).flatMap(([name, file]) =>
        file && "sha256" in file ? [[name, `sha256:${file.sha256}`]] : [],
      ),
    ),
    driver: searches ? DRIVER : null,
    sut: { ...before.evidence.sut, name, version: version.trim() || "unknown" },
    teps: (comparable && graph500.bfs_harmonic_mean_TEPS) || null,
    notes: notes.join(" ") || null,
  };
  const step: Step = {
    evidence: setback ? withCause(evidence, setback) : evidence,
    details: {
      ...before.details,
      ...account,
      failure: setback && { phase: setback.phase, message: setback.message },
      reopened: setback ? undefined : pipeline?.persists,
      graph500Comparable: demand.searches.length > 0 ? comparable : undefined,
      graph500,
    },
  };
  return planned.searched && !setback ? citing(step, planned.searched) : step;
}

/** A system's own words may be ones that a derived cell must not use. They are then in the record alone. */
function withCause(evidence: ScaleEvidence, { phase, message }: NonNullable<Attempt["setback"]>): ScaleEvidence {
  const told = (cause: string): ScaleEvidence => ({
    ...evidence,
    notes: [evidence.notes, `Failed in ${phase}${cause}`].filter(Boolean).join(" "),
  });
  const whole = told(`: ${[...message.replace(/\s+/g, " ")].slice(0, MAX_CAUSE).join("")}`);
  return problemsOf(whole).length === 0 ? whole : told(".");
}
