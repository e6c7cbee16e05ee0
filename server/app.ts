import type { FastifyInstance } from "fastify";
import type { OnProgress } from "../src/evidence/catalogue.js";
import type { Ledger } from "../src/evidence/ledger.js";
import { printable } from "../src/printable.js";
import type { Store } from "../src/reporting/store/connection.js";
import { scrub } from "../src/secrets/scrub.js";
import { hostNames, originsOf } from "./hosts.js";
import { LedgerService } from "./ledger-service.js";
import { DEFAULT_LIMITS, type Limits } from "./limits.js";

export interface ServiceOptions {
  readonly ledger: Ledger;
  readonly host: string;
  /** 0 takes any free port. */
  readonly port: number;
  /** Further names that a request's Host header may hold. */
  readonly allowedHosts?: readonly string[];
  /** The origins whose pages may read /sparql, or `*`. By default there are none. */
  readonly cors?: readonly string[];
  /** Turns submissions on. */
  readonly token?: string;
  readonly limits?: Partial<Limits>;
  /** An outside store to keep the ledger in, and to answer from. */
  readonly store?: Store;
  /** Told of damaged files and faults. By default they go to standard error. */
  readonly warn?: (message: string) => void;
  /** Told how far the ledger has been listed, indexed or sent to the store, at the start and whenever it changes. */
  readonly onProgress?: OnProgress;
  /** Gives up on a start that is still loading the ledger. */
  readonly signal?: AbortSignal;
  /** For conformance tests, whose graphs are not records: N-Quads that /sparql serves besides the ledger. */
  readonly extraQuads?: string;
}

export interface RunningService {
  /** Without a closing slash. */
  readonly url: string;
  close(): Promise<void>;
}

/** Serves a ledger. It resolves when every route answers. */
export async function startService(options: ServiceOptions): Promise<RunningService> {
  const { ledger, host, token, signal } = options;
  const limits = { ...DEFAULT_LIMITS, ...options.limits };
  const warn =
    options.warn ?? ((message: string): void => void process.stderr.write(`${printable(scrub(message, "message"))}\n`));
  const [names, origins] = [hostNames(host, options.allowedHosts ?? []), originsOf(options.cors ?? [])];
  const service = LedgerService.open(ledger, limits, warn, options, options.onProgress);
  let app: FastifyInstance | undefined;
  const close = async (): Promise<void> => void (await Promise.all([app?.close(), service.close()]));
  const giveUp = (): Promise<void> => service.close();
  signal?.addEventListener("abort", giveUp);
  try {
    signal?.throwIfAborted();
    // The engines get going, and the routes' code is loaded meanwhile.
    await service.listed;
    const { listen, routed } = await import("./http.js");
    app = routed(service, { ledger, limits, names, origins, token, warn });
    const [url] = await Promise.all([listen(app, host, options.port), service.ready()]);
    signal?.throwIfAborted();
    return { url, close };
  } catch (error) {
    await close();
    throw error;
  } finally {
    signal?.removeEventListener("abort", giveUp);
  }
}
