import { rmSync } from "node:fs";
import { onTestFinished, vi } from "vitest";
import { stringify } from "yaml";
import type { Config } from "../../../src/systems/config.js";
import { resolveSystem } from "../../../src/systems/resolve.js";
import type { Connection, System } from "../../../src/systems/system.js";
import { graphOf } from "../../datasets/graph/literals.js";
import { configFrom } from "../commanded/entries.js";
import { filesFor } from "../graph-contract.js";
import { Yard } from "../managed.js";
import { Replay } from "./replies.js";
import { boltStandIn } from "./stand-in.js";

export const PASSWORD = "s3cret $& word";

export interface Served {
  readonly yard: Yard;
  readonly replay: Replay;
  readonly config: Config;
  readonly system: System;
  close(): void;
}

/** A stand-in for Memgraph, for the length of a test, and the system that an assay.yaml makes of it. */
export async function served(more: object = {}): Promise<Served> {
  const [yard, replay] = [new Yard(), new Replay()];
  const { url, close } = await boltStandIn(replay.backend, PASSWORD);
  onTestFinished(async () => {
    // A test may have made the stop fail.
    await yard.close().catch(() => rmSync(yard.folder, { recursive: true }));
    vi.unstubAllEnvs();
    close();
  });
  vi.stubEnv("BOLT_PASSWORD", PASSWORD);
  const entry = { boltUrl: url, user: "me", passwordEnv: "BOLT_PASSWORD", ...more };
  const config = await configFrom(yard, stringify({ systems: { memgraph: entry } }));
  return { yard, replay, config, system: await resolveSystem("memgraph", config), close };
}

/** Loads the path 0, 1, 2 and the isolated vertex 3. */
export async function loadPath(yard: Yard, connection: Connection, directed = false): Promise<number> {
  const edges = [0, 1].map((from) => [from, from + 1] as const);
  return connection.load(
    await filesFor(yard, connection, { ...graphOf({ directed, count: 4, edges }), simple: true }),
    60,
  );
}
