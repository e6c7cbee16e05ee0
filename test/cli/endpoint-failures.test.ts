import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runAssay, startAssay } from "../support/cli.js";
import { type Call, plain, type TestEndpoint } from "../support/endpoint.js";
import { hang, htmlPage, isSelect, when } from "../support/endpoint-faults.js";
import { outcomesOf, Site } from "../support/endpoint-run.js";

const [FIRST, SECOND] = ["title-of-document", "document-cites"] as const;
const SECRET = "hunter2-swordfish";
const LOGIN = { scheme: "digest", user: "ann", password: SECRET } as const;
const isBatch = ({ kind, text }: Call): boolean => kind === "update" && text.length > 10_000;

/** Starts a run, and sends it a signal as soon as the endpoint has carried out a certain call. */
async function interrupt(
  site: Site,
  endpoint: TestEndpoint,
  url: string,
  moment: (call: Call) => boolean,
  signal: NodeJS.Signals,
): Promise<void> {
  const { child, ended } = startAssay(site.argumentsFor([url], []));
  endpoint.fault = when(moment, (call) => {
    endpoint.fault = undefined;
    const answer = call.honest();
    child.kill(signal);
    return call.kind === "query" ? hang(call) : answer;
  });
  const { code } = await ended;
  expect(endpoint.fault, "the moment never came").toBeUndefined();
  expect(code).toBe(signal === "SIGINT" ? 130 : null);
}

test("stores that hang, die or refuse are recorded, and the next one still runs", async (context) => {
  const site = await Site.open(context);
  const hanging = await site.endpoint({ fault: when(isSelect, hang) });
  const dying: TestEndpoint = await site.endpoint({ fault: when(isSelect, () => void dying.close()) });
  const refusing = await site.endpoint();
  const readOnly = await site.endpoint({
    fault: ({ kind, honest }) => (kind === "query" ? honest() : { status: 405, headers: {}, body: "" }),
  });
  const healthy = await site.endpoint();
  const before = healthy.quads();
  await refusing.close();

  const urls = [hanging.url, dying.url, refusing.url, readOnly.urlOf("/query"), healthy.url];
  const { code, runs, output } = await site.run(urls, [FIRST, SECOND], { args: ["--timeout", "2"] });
  const lost = { [FIRST]: "error without time", [SECOND]: "error without time" };
  expect(code).toBe(1);
  expect(runs.map(outcomesOf)).toEqual([
    { [FIRST]: "timeout without time", [SECOND]: expect.stringMatching(/^correct/) },
    lost,
    lost,
    lost,
    { [FIRST]: "correct", [SECOND]: "correct" },
  ]);
  expect(await site.ledgerText()).toContain(`may have gone on working at ${FIRST}`);
  for (const advice of ["assay cleanup", "ECONNREFUSED", "--preloaded"]) expect(output).toContain(advice);
  expect(hanging.quads()).toEqual(before);

  expect(dying.quads().length).toBeGreaterThan(before.length);
  expect((await runAssay(["cleanup", "--ledger", site.ledger])).code).toBe(1);
  await dying.listen();
  expect((await runAssay(["cleanup", "--ledger", site.ledger])).code).toBe(0);
  expect(dying.quads()).toEqual(before);
});

test.for([
  ["the load", isBatch],
  ["a query", isSelect],
] as const)("Ctrl-C during %s takes our triples away and leaves the others", async ([, moment], context) => {
  const site = await Site.open(context);
  const endpoint = await site.endpoint();
  const before = endpoint.quads();
  await interrupt(site, endpoint, endpoint.url, moment, "SIGINT");
  expect(endpoint.quads()).toEqual(before);
  expect(await site.ledgerText()).not.toContain('"kind": "graph"');
});

test.for([1, 2])(
  "Ctrl-C, %i times, on a store that has stopped answering names what is left",
  async (times, context) => {
    const site = await Site.open(context);
    const endpoint = await site.endpoint();
    const before = endpoint.quads();
    const { child, ended } = startAssay(site.argumentsFor([endpoint.url], [FIRST]));
    endpoint.fault = when(isSelect, (call) => {
      endpoint.fault = hang;
      child.kill("SIGINT");
      return hang(call);
    });
    child.stderr?.on("data", (text) => times === 2 && String(text).includes("again") && child.kill("SIGINT"));
    const { code, stderr } = await ended;
    expect(code).toBe(130);
    expect(stderr).toMatch(/cleaning up: graph <urn:graph-assay:scratch:.*\n.*Ctrl-C again.*assay cleanup/);
    expect(stderr.includes("may be left")).toBe(times === 1);
    endpoint.fault = undefined;
    expect((await runAssay(["cleanup", "--ledger", site.ledger])).code).toBe(0);
    expect(endpoint.quads()).toEqual(before);
  },
);

test("after kill -9, assay cleanup takes our triples away and leaves the others", async (context) => {
  const site = await Site.open(context);
  const endpoint = await site.endpoint({ auth: LOGIN });
  const url = endpoint.urlOf("/sparql", `ann:${SECRET}`);
  const before = endpoint.quads();
  await interrupt(site, endpoint, url, isSelect, "SIGKILL");
  expect(endpoint.quads().length).toBeGreaterThan(1000);
  expect(await site.ledgerText()).not.toContain(SECRET);

  const { code, stdout, stderr } = await runAssay(["cleanup", "--ledger", site.ledger, "--system", url]);
  expect(code).toBe(0);
  expect(stdout + stderr).not.toContain(SECRET);
  expect(endpoint.quads()).toEqual(before);
});

test("no secret reaches the output or the ledger, even if the server echoes it", async (context) => {
  const site = await Site.open(context);
  const echo = when(isSelect, ({ request }) => plain(500, `${request.url} ${request.headers.authorization}`));
  const byUrl = await site.endpoint({ auth: { ...LOGIN, scheme: "basic" }, fault: echo });
  const byToken = await site.endpoint({
    auth: { scheme: "bearer", token: SECRET },
    fault: when(isSelect, htmlPage(SECRET)),
  });
  const byDigest = await site.endpoint({ auth: LOGIN });
  const refusing = await site.endpoint({ auth: { scheme: "basic", user: "ann", password: "another" } });
  const systems = {
    token: { queryUrl: byToken.url, auth: { type: "bearer", tokenEnv: "STORE_SECRET" } },
    digest: {
      queryUrl: byDigest.urlOf("/query"),
      updateUrl: byDigest.urlOf("/update"),
      graphStoreUrl: byDigest.urlOf("/store"),
      auth: { type: "digest", user: "ann", passwordEnv: "STORE_SECRET" },
    },
  };
  await writeFile(join(site.folder, "assay.yaml"), JSON.stringify({ systems }));

  const urls = [byUrl.urlOf(`/sparql?api_key=${SECRET}`, `ann:${SECRET}`), refusing.urlOf("/sparql", `ann:${SECRET}`)];
  const { runs, output } = await site.run([...urls, "token", "digest"], [FIRST], { env: { STORE_SECRET: SECRET } });
  expect(runs.map((run) => [run.system.replace(/#withheld=\w{6}$/, ""), run.operations[0]?.outcome])).toEqual([
    [`${byUrl.url}?api_key=***`, "error"],
    [refusing.url, "error"],
    ["token", "error"],
    ["digest", "correct"],
  ]);
  const everything = output + (await site.ledgerText());
  expect(everything).toContain("api_key=*** Basic ***");
  for (const secret of [SECRET, btoa(`ann:${SECRET}`)]) expect(everything).not.toContain(secret);
});

test("a bad assay.yaml exits with 2, and names the place and the fix", async (context) => {
  const site = await Site.open(context);
  await writeFile(join(site.folder, "assay.yaml"), "systems:\n  mine:\n    qeuryUrl: http://127.0.0.1:1/\n");
  const { code, stderr } = await runAssay(site.argumentsFor(["mine"], []), { cwd: site.folder });
  expect(code).toBe(2);
  expect(stderr).toMatch(/assay\.yaml:3: systems\.mine\.qeuryUrl.*\n.*did you mean queryUrl/);
  expect(stderr).not.toMatch(/^\s+at /m);
});
