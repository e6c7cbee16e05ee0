import type { Handlers } from "../../operations/inva/requests.js";
import type { CypherDatabase } from "../database/cypher-kernels.js";
import type { View } from "../database/inva/view.js";
import type { DatabaseKernels } from "../database/tasks.js";
import type { Ask } from "./client.js";

/** A server as its kernels see it. */
export interface BoltDatabase extends CypherDatabase {
  /** The label on every node of this run, and the name of whatever else the run makes. */
  readonly own: string;
  /** Of an algorithm; the server's default otherwise. */
  readonly threads?: number;
}

/** What differs between the servers that speak Bolt. */
export interface Product {
  readonly name: "neo4j" | "memgraph";
  readonly title: string;
  readonly storage: string;
  /** What holds for every server of this kind, to disclose. */
  readonly configuration?: Readonly<Record<string, string>>;
  /** Its library of algorithms, and a query with a row that names the version, if the library is there. */
  readonly library: { readonly name: string; readonly query: string };
  /** What a server is without that library, if it is of any use. */
  readonly bare?: Product;
  readonly jit?: boolean;
  /** The first cell is the version. */
  readonly versionQuery: string;
  /** Its rows hold the labels that have an index. */
  readonly indexQuery: string;
  /** Makes the index on the nodes' ids, and waits until it is in use. */
  index(ask: Ask, own: string): Promise<void>;
  /** Removes all that the run has made besides nodes and links, once those are gone. It may find nothing. */
  tidy(ask: Ask, own: string): Promise<void>;
  readonly kernels: DatabaseKernels<BoltDatabase>;
  /** Whether a kernel may add to the data while it runs. */
  readonly kernelsWrite?: boolean;
  handlers(view: View, own: string): Handlers;
  /** The files of its handlers, from src/systems. */
  readonly sources: readonly string[];
}

export const UNTRIED = "not run against the real system";
