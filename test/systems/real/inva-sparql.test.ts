import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { comunica } from "../../../src/systems/comunica/system.js";
import { JENA } from "../../../src/systems/jena/packaging.js";
import { jena } from "../../../src/systems/jena/system.js";
import { VIRTUOSO } from "../../../src/systems/virtuoso/packaging.js";
import { virtuoso } from "../../../src/systems/virtuoso/system.js";
import { invaContract } from "../inva-contract.js";
import { exploring } from "../inva-steps.js";
import { installedFile } from "./installed.js";

const DEBIAN = "/usr/bin/virtuoso-t";
const CONDA = installedFile(VIRTUOSO, "bin/virtuoso-t");
const absent = (path: string): boolean => !process.env.CI && !existsSync(path);

// All stores get the same queries, which test/systems/oxigraph/inva.test.ts takes through the whole contract.
const brief = true;

describe("comunica", () => invaContract(() => comunica("comunica"), { brief }));

describe.skipIf(!process.env.JENA_HOME && absent(installedFile(JENA)))("jena", () =>
  invaContract(() => jena("jena"), { brief }),
);

describe.skipIf(absent(CONDA))("Virtuoso from conda-forge", () =>
  // It follows every path, and runs out of memory in the dense part of the directed network.
  invaContract(() => virtuoso("virtuoso", { binary: CONDA }), { brief, knownFaults: ["components"] }),
);

describe.skipIf(absent(DEBIAN))("Virtuoso from Debian", () => {
  test("writes six digits of a double that it holds whole", async () => {
    const columns = [{ name: "n_score", of: "nodes", type: "number", values: Float64Array.of(1.23456789) } as const];
    const ask = await exploring(virtuoso("virtuoso", { binary: DEBIAN }), { nodes: 1, columns });
    const sum = { of: "nodes", attribute: "n_score" } as const;
    expect((await ask({ operation: "maximum", ...sum })).value).toBe(1.23457);
    expect((await ask({ operation: "read-back", sum })).value).toBe(1.23456789);
  });
});
