import { InputError } from "../../errors.js";
import type { Catalogue } from "../../evidence/catalogue.js";
import type { Ledger } from "../../evidence/ledger.js";
import type { LedgerIndex, QueryOptions } from "../../evidence/ledger-index.js";
import type { Select } from "../../evidence/results.js";
import { loadConfig } from "../../systems/config.js";
import { endpointFromEntry } from "../../systems/configured-endpoint.js";
import { endpointAt, isEndpointUrl } from "../../systems/sparql/endpoint.js";
import { scopeOf } from "../local.js";
import type { OpenStore, StoreConnection } from "./connection.js";
import { closureIn, demandOf, triplesWith } from "./excerpt.js";
import { answerOwnQuery } from "./own-query.js";

const JSON_RESULTS = "application/sparql-results+json";

const KEPT_STORE = "oxigraph-server";

/** The store for a `--store` value: a URL, a name from assay.yaml, or the server that we can start ourselves. */
export async function openStore(name: string, ledger: Ledger, config?: string): Promise<OpenStore> {
  const close = async (): Promise<void> => {};
  if (isEndpointUrl(name)) return { store: endpointAt(name), close };
  const entry = (await loadConfig(config)).systems.get(name);
  if (entry?.kind === "endpoint") return { store: await endpointFromEntry(name, entry), close };
  if (name === KEPT_STORE) return (await import("./kept-store.js")).openKeptStore(ledger);
  // Unless it is an entry's name, it may be a mistyped URL with a password in it, so it is not repeated.
  throw new InputError(
    entry ? `--store: ${name} is a system to measure, and no endpoint that stays up` : "--store names no endpoint",
    `give the http:// or https:// URL of a running store, the name of one in assay.yaml, or ${KEPT_STORE}`,
  );
}

/** Answers a report's query from the whole ledger, as a store holds it. */
export async function answerReport(store: StoreConnection, text: string, options: QueryOptions): Promise<string> {
  const demand = store.kept ? undefined : demandOf(text);
  if (!demand) return answerOwnQuery(store, text, options);
  const index = await triplesWith(store, demand);
  try {
    return index.query(text, options);
  } finally {
    index.free();
  }
}

/** Answers the queries of a report, on some nodes or on the whole ledger, from a store that is up to date. */
export function selectIn(store: StoreConnection, catalogue: Catalogue, scope?: readonly string[]): Select {
  if (!scope) return async (text) => JSON.parse(await answerReport(store, text, { format: JSON_RESULTS }));
  let index: Promise<LedgerIndex> | undefined;
  return async (text) => {
    index ??= closureIn(store, catalogue, scopeOf(catalogue, scope));
    return (await index).select(text);
  };
}
