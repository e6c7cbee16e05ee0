import { writeFileSync } from "node:fs";
import { strToU8, zipSync } from "fflate";
import { expect, it } from "vitest";
import { folderWith, networkFiles } from "../suites/snb-bi/network.js";
import { runAssay } from "../support/cli.js";
import { standInDriver } from "../support/spb.js";
import { GRAPH, QUERIES, SNB } from "./inputs.js";
import { type Leeway, pin } from "./pin.js";
import { workloadsOf, workplace } from "./workplace.js";

const CAMPAIGN = `name: pinned
runs:
  - { suite: queries, systems: [oxigraph], data: [says.nt], options: { dir: queries, samples: 2 } }
`;

const FILES = { ...QUERIES, ...GRAPH, ...SNB, "campaign.yaml": CAMPAIGN };
const OWN = "queries --data says.nt";
const SMALL = "--scale 0.01 --only coauthors";

/** How many samples a load test or a gate takes depends on the clock, and so does all that follows from them. */
const TIMED: Leeway = {
  varying: /\.(samples|rows|repeatShare|requests|correct|throughput|utilisation|bottleneck|rounds|verdict)$|^\.pass$/,
  nullable: /\.(ratio|low|high|lowSeconds|highSeconds)$/,
  ignored: /^\.(operations|figures)\[\]\.message|^\.overall\.message/,
};

interface Case extends Leeway {
  readonly line: string;
}

const RUNS: Record<string, Case> = {
  remark: { line: "remark --system oxigraph --scale 0.01 --seed 7 --samples 1 --label next --commit abc1234" },
  "remark-load": { line: `remark --system oxigraph ${SMALL} --clients 2 --duration 0.5`, ...TIMED },
  queries: { line: `queries ${OWN} --system oxigraph comunica --samples 6` },
  "queries-rate": { line: `queries ${OWN} --system oxigraph --rate 50 --duration 0.5`, ...TIMED },
  "scale-official": { line: "scale --track official --system oxigraph --scales 6,8 --skip 8=small" },
  "scale-derived": { line: "scale --track derived --system oxigraph --scales 6 --densities 0.2" },
  graph500: { line: "graph500 --system reference --scale 6" },
  analytics: { line: "analytics --system reference --data small.properties --threads 1 --samples 1 --seed 7" },
  graphalytics: { line: "graphalytics --system reference --data small.properties --threads 1 --samples 1" },
  inva: { line: "inva --system reference --data d1 --workflows 1 --samples 1 --seed 7" },
  "snb-interactive": { line: "snb-interactive --system oxigraph --data snb --seed 7" },
};

async function pinRun(name: string, { line, ...leeway }: Case): Promise<void> {
  const { ledger, json } = workplace(FILES);
  const document = await json(`run ${line}`);
  pin(`run-${name}`, document, leeway);
  pin(`workload-${name}`, workloadsOf(ledger, document.runs), { exact: true });
}

it.each(Object.entries(RUNS))("keeps the JSON and the workload of %s", pinRun);

it("keeps the JSON and the workload of snb-bi", () =>
  pinRun("snb-bi", { line: `snb-bi --system oxigraph --data "${folderWith(networkFiles())}" --samples 1` }));

it("keeps the JSON and the workload of spb", async () => {
  const driver = standInDriver();
  // The jar's hash is part of the workload, so it must not hold the time of day.
  const manifest = strToU8("Main-Class: example.TestDriver\r\nBenchmark-Release-Version: 0.0.stand-in\r\n");
  writeFileSync(driver, zipSync({ "META-INF/MANIFEST.MF": manifest }, { level: 0, mtime: new Date(2020, 0, 1) }));
  const sizes = "--size 1000 --warm-up 0 --duration 1 --readers 1 --writers 1";
  await pinRun("spb", { line: `spb --system oxigraph --driver "${driver}" ${sizes}` });
});

it("keeps the JSON of a wrong answer and of its finding", async () => {
  const { json } = workplace(FILES);
  pin("run-queries-wrong", await json("run queries wrong --data says.nt --system oxigraph --samples 1", [1]));
  pin("findings", await json("findings --out findings"));
});

it("keeps the JSON of a campaign and of its plan", async () => {
  const { cwd, json } = workplace(FILES);
  pin("campaign-plan", await json("run campaign campaign.yaml --plan"));
  const { code, stdout, stderr } = await runAssay(["run", "campaign", "campaign.yaml", "--json"], { cwd });
  expect(code, stderr).toBe(0);
  pin("run-campaign", JSON.parse(stdout));
});

it.each([
  ["remark", SMALL],
  ["queries", OWN],
])("keeps the JSON and the workload of a gate on %s", async (name, choices) => {
  const { ledger, json } = workplace(FILES);
  const document = await json(
    `gate ${choices} --baseline oxigraph --candidate oxigraph --samples 3 --budget 1`,
    [0, 1],
  );
  pin(`gate-${name}`, document, TIMED);
  expect(["regression", "improvement", "no-change", "inconclusive"]).toContain(document.verdict);
  pin(`workload-gate-${name}`, workloadsOf(ledger, document.runs), { exact: true });
});
