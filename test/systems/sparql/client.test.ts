import { afterEach, describe, expect, it } from "vitest";
import type { SystemFailure } from "../../../src/operations/reply.js";
import { SPILL } from "../../../src/operations/spill.js";
import { Authenticator } from "../../../src/systems/sparql/auth.js";
import { SparqlClient, type SparqlClientOptions } from "../../../src/systems/sparql/client.js";
import { type EndpointOptions, plain, startEndpoint, type TestEndpoint } from "../../support/endpoint.js";
import { breakOff, capRows, delay, hang, trickle } from "../../support/endpoint-faults.js";

const SELECT = { form: "select", text: 'SELECT ?x { VALUES ?x { "é & + %" 2 } }' } as const;
const UPDATE = { form: "update", text: "INSERT DATA { <urn:a> <urn:b> <urn:c> }" } as const;
const PASSWORD = 'sé"cret&<word>';
const open: { close(): Promise<unknown> }[] = [];

afterEach(() => Promise.all(open.splice(0).map((each) => each.close())));

async function connect(
  options: EndpointOptions = {},
  clientOptions: Partial<SparqlClientOptions> = {},
): Promise<[SparqlClient, TestEndpoint]> {
  const endpoint = await startEndpoint(options);
  const client = new SparqlClient({ queryUrl: endpoint.url, ...clientOptions });
  open.push(client, endpoint);
  return [client, endpoint];
}

function failureOf(promise: Promise<unknown>): Promise<SystemFailure> {
  return promise.then(
    () => expect.unreachable("it should have failed"),
    (error) => error,
  );
}

describe("requests", () => {
  it.runIf(process.platform === "linux")(
    "replaces its connections to a Virtuoso on loopback, unless all replies are short",
    async () => {
      const [client, endpoint] = await connect({ server: "Virtuoso/07.20.3242 (Linux)" });
      for (let sent = 0; sent < 210; sent++) await client.noop(5);
      expect(endpoint.connections).toBe(201);
      await client.send({ form: "select", text: `SELECT ?x { BIND("${"x".repeat(20_000)}" AS ?x) }` }, 5);
      for (const request of [SELECT, UPDATE, SELECT]) await client.send(request, 5);
      expect(endpoint.connections).toBe(204);
    },
  );

  it("posts forms over one kept connection", async () => {
    const [client, endpoint] = await connect({ server: "Test/1.2" }, { defaultGraph: "urn:g" });
    const send = client.prepare(SELECT);
    await send(5);
    const reply = await send(5);
    await client.send(UPDATE, 5);
    expect(reply.mediaType).toBe("application/sparql-results+json");
    expect(JSON.parse(reply.body.toString()).results.bindings[0].x.value).toBe("é & + %");
    expect(reply.seconds).toBeGreaterThan(0);
    expect(endpoint.calls.map(({ parameters }) => parameters.get("default-graph-uri"))).toEqual([
      "urn:g",
      "urn:g",
      null,
    ]);
    expect([endpoint.connections, client.server]).toEqual([1, "Test/1.2"]);
  });

  it("opens a connection for each request under way", async () => {
    const [client, endpoint] = await connect({ fault: delay(20) });
    for (const _ of [1, 2]) await Promise.all([1, 2, 3].map(() => client.noop(5)));
    expect(endpoint.connections).toBe(3);
  });

  it("runs the clock to the last byte", async () => {
    const [client] = await connect({
      fault: ({ response }) => void response.writeHead(200).write("a", () => setTimeout(() => response.end("b"), 60)),
    });
    const reply = await client.send(SELECT, 5);
    expect(reply.body.toString()).toBe("ab");
    expect(reply.seconds).toBeGreaterThan(0.05);
  });

  it("connects again after the server has closed an idle connection", async () => {
    const [client, endpoint] = await connect();
    await client.noop(5);
    endpoint.closeIdleConnections();
    await client.noop(5);
    expect(endpoint.connections).toBe(2);
  });

  it("never sends an update twice", async () => {
    const [client, endpoint] = await connect();
    await client.noop(5);
    endpoint.fault = ({ response }) => void response.destroy();
    expect(await failureOf(client.send(UPDATE, 5))).toMatchObject({ outcome: "error", state: "unsettled" });
    expect(endpoint.calls.filter(({ kind }) => kind === "update")).toHaveLength(1);
  });

  it("leaves Node's own fetch as it was", async () => {
    const [, { url }] = await connect();
    const headers = { accept: "application/sparql-results+json", "content-length": "11" };
    const response = await fetch(url, { method: "POST", body: "query=ASK{}", headers });
    expect(await response.json()).toMatchObject({ boolean: true });
  });

  it("passes on the server's hints", async () => {
    const [client, endpoint] = await connect({ fault: capRows(1) });
    expect((await client.send(SELECT, 5)).hint?.says).toBe("X-SPARQL-MaxRows: 1");
    endpoint.fault = () => plain(206, "", { "x-sql-state": "01004" });
    expect((await client.send(SELECT, 5)).hint?.says).toBe("X-SQL-State: 01004");
  });
});

describe("failures", () => {
  it.each([
    [
      "a status",
      () => plain(500, `out of\n\u001b[31mmemory${"!".repeat(999)}`),
      /500 .*: out of \[31mmemory!+…$/,
      "ready",
    ],
    ["a gateway", () => plain(502, ""), /502 Bad Gateway$/, "unsettled"],
    ["an overload", () => plain(503, "too many queries"), /503 Service Unavailable/, "unsettled"],
    ["a rate limit", () => plain(429, "slow down", { "retry-after": "1" }), /429 Too Many/, "ready"],
    ["a cancellation", () => plain(429, '{"exception": "cancelled", "query": "# timed out"}'), /429/, "ready"],
    ["a refused text", () => plain(400, "Bad syntax: 'Query timed out'"), /400/, "ready"],
    ["a broken reply", breakOff, /broke off its reply after \d+ bytes/, "unsettled"],
    ["a refusal over the cap", () => plain(500, "x".repeat(5000)), /500 Internal/, "ready"],
  ])("reports %s", async (_name, fault, message, state) => {
    const [client] = await connect({ fault }, { maxReplyBytes: 2000 });
    const failure = await failureOf(client.send(SELECT, 5));
    expect(failure).toMatchObject({ name: "SystemFailure", outcome: "error", state });
    expect(failure.message).toMatch(message);
  });

  it("takes a whole reply over the cap for our limit, and one without end for a timeout", async () => {
    const [client, endpoint] = await connect({ fault: () => plain(200, "x".repeat(5000)) }, { maxReplyBytes: 2000 });
    const message = expect.stringContaining("5,000 bytes");
    expect(await failureOf(client.send(SELECT, 5))).toMatchObject({ name: "HarnessFault", message });
    endpoint.fault = ({ response }) => void response.writeHead(200).write("x".repeat(5000));
    expect(await failureOf(client.send(SELECT, 0.2))).toMatchObject({ outcome: "timeout" });
  });

  const ROWS = '{"head":{"vars":["x"]},"results":{"bindings":[';
  const STACK = "java.util.concurrent.TimeoutException\n\tat java.util.concurrent.FutureTask.get(FutureTask.java:205)";
  const FUSEKI =
    "\n##  Query cancelled due to timeout during execution   ##\n##  ****  Incomplete results  ****   ##\n";
  const QLEVER = "\n !!!!>># An error has occurred while exporting. The error message was:\nOperation timed out.";

  it.each<[string, number, string, Record<string, string>?]>([
    ["Fuseki", 503, "Query timed out\n"],
    ["Fuseki, midway", 200, `<urn:a> <urn:b> <urn:c> .\n${FUSEKI}`],
    ["RDF4J and GraphDB", 503, "Query interrupted: Query evaluation took too long"],
    ["QLever", 429, '{\n  "exception": "Operation timed out. Last operation: Sort",\n  "query": "ASK {}"\n}'],
    ["QLever, midway", 200, ROWS + QLEVER],
    ["Virtuoso", 500, "Virtuoso S1T00 Error SR171: Transaction timed out\n\nSPARQL query:"],
    ["Virtuoso 7.2.16", 500, "Virtuoso S1TAT Error Query did not complete due to ANYTIME timeout."],
    ["Virtuoso, midway", 206, `${ROWS}]}}`, { "x-sql-state": "S1TAT" }],
    ["Oxigraph", 500, "The SPARQL operation has been cancelled"],
    ["Oxigraph, midway", 200, `${ROWS}The SPARQL operation has been cancelled`],
    ["Blazegraph", 500, `SPARQL-QUERY: queryStr=ASK {}\n${STACK}`],
    ["Blazegraph, midway", 200, ROWS + STACK],
  ])("knows the own timeout of %s", async (_store, status, body, headers) => {
    const [client] = await connect({ fault: () => plain(status, body, headers) });
    expect(await failureOf(client.send(SELECT, 5))).toMatchObject({ outcome: "timeout", state: "ready" });
  });

  it("takes a gateway's timeout for one, with the store perhaps still at work", async () => {
    const [client] = await connect({ fault: () => plain(504, "") });
    expect(await failureOf(client.send(SELECT, 5))).toMatchObject({ outcome: "timeout", state: "unsettled" });
  });

  it("does not take an answer that quotes a timeout for one", async () => {
    const quoted = [FUSEKI, QLEVER, STACK, "The SPARQL operation has been cancelled"];
    const body = quoted.map((text) => `<urn:a> <urn:b> ${JSON.stringify(text)} .\n`).join("");
    const [client] = await connect({ fault: () => plain(200, body) });
    expect(String((await client.send(SELECT, 5)).body)).toBe(body);
  });

  it("finds a timeout at the end of a long answer", async () => {
    const [client] = await connect({ fault: () => plain(200, " ".repeat(SPILL.aboveBytes + 1e5) + FUSEKI) });
    const send = client.prepare({ ...SELECT, user: "confined" });
    expect(await failureOf(send(30))).toMatchObject({ outcome: "timeout", state: "ready" });
  });

  it("reports a refused connection", async () => {
    const [client, endpoint] = await connect();
    await endpoint.close();
    expect((await failureOf(client.noop(5))).message).toMatch(/cannot connect to .*ECONNREFUSED/);
  });

  it("names the target of a redirect, and does not go there", async () => {
    const [, target] = await connect();
    const fault = () => plain(307, "", { location: `${target.url}?token=abc123` });
    const [client] = await connect({ fault }, { credentials: { scheme: "bearer", token: PASSWORD.slice(3, 7) } });
    expect((await failureOf(client.noop(5))).message).toContain(`a redirect to ${target.url}?token=***`);
    expect(target.connections).toBe(0);
  });

  it.each([
    ["silence", hang],
    ["a trickle", trickle],
  ])("times out on %s, and goes on over another connection", async (_name, fault) => {
    const [client, endpoint] = await connect({ fault });
    expect(await failureOf(client.send(SELECT, 0.2))).toMatchObject({ outcome: "timeout", state: "unsettled" });
    endpoint.fault = undefined;
    await client.noop(5);
    expect(await client.settle(0.05)).toBe(false);
  });

  it("sees a timed-out request end", async () => {
    const [client] = await connect({ fault: delay(500) });
    await failureOf(client.send(SELECT, 0.2));
    expect(await client.settle(10)).toBe(true);
  });
});

describe("authentication", () => {
  const login = { user: "ann", password: PASSWORD };

  it("computes the SHA-256 example of RFC 7616, section 3.9.1", () => {
    const credentials = { scheme: "digest", user: "Mufasa", password: "Circle of Life" } as const;
    const authenticator = new Authenticator(credentials, () => "f2/wE4q74E6zIJEtWaHKaf5wv/H5QzzpXusqGemxURZJ");
    const offer = (algorithm: string): string =>
      `Digest realm="http-auth@example.org", qop="auth, auth-int", algorithm=${algorithm}, ` +
      'nonce="7ypf/xlj9XXwfDPEoM4URrv/xwf94BcCAzFZH4GiTo0v"';
    authenticator.challenged(`Basic realm="x", ${offer("MD5")}, ${offer("SHA-256")}`);
    expect(authenticator.header("GET", "/dir/index.html")).toContain(
      'response="753927fa0e85d155564e2e272a28d1802ca10daf4496794697cf8db5856cb6c1"',
    );
  });

  it.each([
    { scheme: "basic", ...login },
    { scheme: "bearer", token: "t0ken" },
  ] as const)("sends $scheme credentials without being asked", async (auth) => {
    const [client, endpoint] = await connect({ auth }, { credentials: auth });
    await client.noop(5);
    expect(endpoint.guard?.seen).toHaveLength(1);
  });

  it.each([
    { algorithm: "MD5" },
    { algorithm: "MD5", legacy: true },
    { algorithm: "MD5-sess" },
    { algorithm: "SHA-256" },
    { algorithm: "SHA-256-sess" },
  ] as const)("answers one Digest challenge for many requests: %j", async (variant) => {
    const auth = { scheme: "digest", ...login, ...variant } as const;
    const [client, endpoint] = await connect({ auth }, { credentials: auth });
    for (const _ of [1, 2, 3]) await client.noop(5);
    expect(endpoint.guard?.seen).toHaveLength(4);
  });

  it("renews a stale nonce", async () => {
    const auth = { scheme: "digest", ...login, nonceUses: 2 } as const;
    const [client, endpoint] = await connect({ auth }, { credentials: auth });
    for (const _ of [1, 2, 3, 4, 5]) await client.noop(5);
    expect([endpoint.calls.length, endpoint.guard?.seen.length]).toEqual([5, 8]);
  });

  it("leaves a challenge out of the time", async () => {
    const fault: EndpointOptions["fault"] = async (context) => {
      if (context.request.headers.authorization) return context.honest();
      await delay(300)(context);
      return plain(401, "", { "www-authenticate": 'Digest realm="r", nonce="n"' });
    };
    const [client] = await connect({ fault }, { credentials: { scheme: "digest", ...login } });
    const before = performance.now();
    const seconds = await client.noop(5);
    expect((performance.now() - before) / 1000 - seconds).toBeGreaterThan(0.29);
  });

  it.each(["basic", "digest"] as const)("negotiates %s, and no other", async (scheme) => {
    const credentials = { scheme: "negotiate", ...login } as const;
    const [client, endpoint] = await connect({ auth: { scheme, ...login } }, { credentials });
    await client.noop(5);
    expect(endpoint.guard?.seen.map((header) => header.split(" ")[0]?.toLowerCase())).toEqual(["", scheme]);
  });

  it.each(["basic", "digest"] as const)("gives up on a wrong %s password, and hides its echo", async (scheme) => {
    const auth = { scheme, user: "ann", password: "other" };
    const [client, endpoint] = await connect({ auth }, { credentials: { scheme: "negotiate", ...login } });
    const { message } = await failureOf(client.noop(5));
    expect(message).toMatch(/401 Unauthorized \(it asks for \w+ authentication\): refused/);
    expect(message).not.toMatch(/cret|Basic \w{20}|response="[^*]/);
    expect(endpoint.guard?.seen.length).toBeLessThanOrEqual(3);
  });

  it("hides secrets that a refusal echoes", async () => {
    const endpoint = await startEndpoint({ fault: () => plain(500, "key k3y for sé&quot;cret&amp;&lt;word&gt;.") });
    const client = new SparqlClient({
      queryUrl: `${endpoint.url}?apiKey=k3y`,
      credentials: { scheme: "basic", ...login },
    });
    open.push(client, endpoint);
    expect((await failureOf(client.send(SELECT, 5))).message).toContain("key *** for ***.");
    expect(endpoint.calls[0]?.parameters.get("apiKey")).toBe("k3y");
  });
});
