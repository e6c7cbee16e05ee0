import { setTimeout as sleep } from "node:timers/promises";
import type { Catalogue, Entry } from "../../evidence/catalogue.js";
import { derivations } from "../../evidence/derive.js";
import { Busy, type Ledger } from "../../evidence/ledger.js";
import { LedgerIndex, SHORTCUTS_GRAPH } from "../../evidence/ledger-index.js";
import { type LedgerRecord, sha256 } from "../../evidence/record.js";
import { iri, type Term, text } from "../../terms.js";
import { lexicalForm, type StoreConnection, StoreFailure } from "./connection.js";
import { batchesOf, outlineOf, STATE, SUBJECTS_AT_ONCE, subjectOf, valuesOf } from "./state.js";
import { type Unit, unitsOf } from "./units.js";

export type OnProgress = (doing: string, done: number, total: number) => void;

/** About 50,000 triples. A failure costs no more than one such batch. */
const BATCH_BYTES = 1e7;
/** A store may keep a whole update in memory, and Virtuoso refuses one that is too large. */
const NODES_REMOVED_AT_ONCE = 10;
const NODES_DERIVED_AT_ONCE = 200;
const LOCK_TRIES = 7200;
const SHORTCUTS = `CONSTRUCT { ?s ?p ?o } { GRAPH <${SHORTCUTS_GRAPH}> { ?s ?p ?o } }`;

/** Each node's value of a term of the state. A node with several has the empty text. */
async function stateOf(store: StoreConnection, term: Term): Promise<Map<string, string>> {
  const state = new Map<string, string>();
  for (const [node, value] of await store.rows(
    "?node ?value",
    `GRAPH ${store.graphs.state} { ?node ${term} ?value }`,
  )) {
    const key = node?.slice(1, -1) ?? "";
    state.set(key, state.has(key) ? "" : lexicalForm(value));
  }
  return state;
}

function forget(store: StoreConnection, graph: Term, nodes: readonly string[], term = "?p"): Promise<void> {
  const triples = `GRAPH ${graph} { ?node ${term} ?o }`;
  return store.update(`DELETE { ${triples} } WHERE { ${valuesOf("?node", nodes)} ${triples} }`);
}

/** A node's link to itself goes last, since that is how a record is found whose removal broke off. */
async function removeRecords(store: StoreConnection, nodes: readonly string[]): Promise<void> {
  const { records, state } = store.graphs;
  await forget(store, state, nodes, STATE.holds);
  const owned = await store.rows("?s", `${valuesOf("?node", nodes)} GRAPH ${state} { ?s ${STATE.of} ?node }`);
  for (const subjects of batchesOf(
    owned.map(([subject]) => subject?.slice(1, -1) ?? ""),
    SUBJECTS_AT_ONCE,
  )) {
    await forget(store, records, subjects);
    const parts = subjects.filter((subject) => !nodes.includes(subject));
    if (parts.length > 0) await forget(store, state, parts, STATE.of);
  }
  await forget(store, state, nodes, STATE.of);
}

async function sendRecords(store: StoreConnection, records: readonly LedgerRecord[]): Promise<void> {
  const { graphs } = store;
  const outlines = records.map(outlineOf);
  const owners = outlines.flatMap(({ record, subjects }) =>
    subjects.map((subject) => `${iri(subject)} ${STATE.of} ${iri(record.node)} .\n`),
  );
  await store.insert(graphs.state, owners.join(""));
  await store.insert(graphs.records, records.map((record) => record.text).join(""));
  // A store that is short of room may drop triples and say nothing.
  const sent = outlines.reduce((sum, { triples }) => sum + triples, 0);
  const allSubjects = outlines.flatMap(({ subjects }) => subjects);
  let held = 0;
  for (const some of batchesOf(allSubjects, SUBJECTS_AT_ONCE)) {
    const pattern = `${valuesOf("?s", some)} GRAPH ${graphs.records} { ?s ?p ?o }`;
    held += Number(lexicalForm((await store.ask("select", `SELECT (COUNT(*) AS ?n) { ${pattern} }`)).rows[0]?.[0]));
  }
  if (held !== sent) {
    throw new StoreFailure(
      `the store was sent ${sent} triples, and holds ${held} of them`,
      "see its log, and run the same command again",
    );
  }
  await store.insert(
    graphs.state,
    records.map(({ node, hash }) => `${iri(node)} ${STATE.holds} ${text(hash)} .\n`).join(""),
  );
}

async function syncRecords(store: StoreConnection, catalogue: Catalogue, onProgress?: OnProgress): Promise<void> {
  const held = await stateOf(store, STATE.holds);
  const begun = await store.rows("?node", `GRAPH ${store.graphs.state} { ?node ${STATE.of} ?node }`);
  const isHeld = (entry?: Entry): boolean => entry !== undefined && held.get(entry.node) === entry.hash;
  const stale = begun.map(([node]) => node?.slice(1, -1) ?? "").filter((node) => !isHeld(catalogue.entry(node)));
  for (const nodes of batchesOf(stale, NODES_REMOVED_AT_ONCE)) await removeRecords(store, nodes);

  const fresh = catalogue.entries.filter((entry) => !isHeld(entry));
  let done = 0;
  for (const batch of batchesOf(catalogue.readEach(fresh), BATCH_BYTES, (record) => record.text.length)) {
    onProgress?.("sending records", done, fresh.length);
    await sendRecords(store, batch);
    done += batch.length;
  }
}

/** The shortcuts of some units' nodes, and the texts of their findings. */
function shortcutsOf(catalogue: Catalogue, units: readonly Unit[]): string {
  const subjects = new Set(units.flatMap(({ nodes }) => nodes));
  const index = LedgerIndex.of(catalogue.closure(units.flatMap(({ support }) => support)));
  const lines = index.query(SHORTCUTS, { format: "application/n-triples" }).split(/(?<=\n)/);
  index.free();
  return lines.filter((line) => subjects.has(subjectOf(line)) || line.startsWith("<urn:graph-assay:finding:")).join("");
}

async function syncShortcuts(store: StoreConnection, catalogue: Catalogue, onProgress?: OnProgress): Promise<void> {
  const { shortcuts, state } = store.graphs;
  const stamps = await stateOf(store, STATE.derived);
  const units = unitsOf(catalogue);
  const current = new Set(
    units.flatMap(({ nodes, stamp }) => (nodes.every((node) => stamps.get(node) === stamp) ? nodes : [])),
  );
  const mark = (nodes: readonly string[], stamp: string): string =>
    nodes.map((node) => `${iri(node)} ${STATE.derived} ${text(stamp)} .\n`).join("");
  for (const nodes of batchesOf(
    [...stamps.keys()].filter((node) => !current.has(node)),
    NODES_DERIVED_AT_ONCE,
  )) {
    await store.insert(state, mark(nodes, ""));
    await forget(store, shortcuts, nodes);
    await forget(store, state, nodes, STATE.derived);
  }

  const due = units.filter(({ nodes }) => !current.has(nodes[0] ?? ""));
  let done = 0;
  for (const batch of batchesOf(due, NODES_DERIVED_AT_ONCE, ({ nodes }) => nodes.length)) {
    onProgress?.("deriving shortcuts", done, due.length);
    const nodes = batch.flatMap((unit) => unit.nodes);
    await store.insert(state, mark(nodes, ""));
    await store.insert(shortcuts, shortcutsOf(catalogue, batch));
    await store.insert(state, batch.map((unit) => mark(unit.nodes, unit.stamp)).join(""));
    for (const some of batchesOf(nodes, NODES_DERIVED_AT_ONCE)) {
      const begun = `GRAPH ${state} { ?node ${STATE.derived} "" }`;
      await store.update(`DELETE { ${begun} } WHERE { ${valuesOf("?node", some)} ${begun} }`);
    }
    done += batch.length;
  }
}

/** Two processes at once could each remove what the other is sending. */
async function turn(ledger: Ledger, store: StoreConnection, onProgress?: OnProgress): Promise<() => Promise<void>> {
  for (let tries = 1; ; tries++) {
    try {
      return await ledger.claim(sha256(store.graphs.state), "the outside store");
    } catch (error) {
      if (!(error instanceof Busy) || tries === LOCK_TRIES) throw error;
      onProgress?.("waiting for another process", 0, 1);
      await sleep(Math.random() * 1000);
    }
  }
}

/** Makes a store hold a catalogue's records and their shortcuts. It can be broken off at any point, and begun again. */
export async function synchronise(
  store: StoreConnection,
  catalogue: Catalogue,
  onProgress?: OnProgress,
): Promise<void> {
  const { state } = store.graphs;
  const stamp = sha256([...derivations().flat(), ...catalogue.entries.map(({ hash }) => hash)].join());
  const whole = `${state} ${STATE.whole} ${text(stamp)} .\n`;
  const isWhole = async (): Promise<boolean> => (await store.ask("ask", `ASK { GRAPH ${state} { ${whole} } }`)).value;
  if (await isWhole()) return;
  const release = await turn(catalogue.ledger, store, onProgress);
  try {
    if (await isWhole()) return;
    await forget(store, state, [state.slice(1, -1)], STATE.whole);
    await syncRecords(store, catalogue, onProgress);
    await syncShortcuts(store, catalogue, onProgress);
    // A damaged record was left out, and may be repaired under the same name.
    if (
      !catalogue.damaged.some(({ path }) =>
        catalogue.entries.some(({ hash }) => path === catalogue.ledger.recordPath(hash)),
      )
    ) {
      await store.insert(state, whole);
    }
  } finally {
    await release();
  }
}
