import { afterEach, expect, it } from "vitest";
import { SparqlClient } from "../../../src/systems/sparql/client.js";
import { endpointAt } from "../../../src/systems/sparql/endpoint.js";
import { endpointSystem } from "../../../src/systems/sparql/system.js";
import { scratch } from "../../support/cli.js";
import { plain, startEndpoint, type TestEndpoint } from "../../support/endpoint.js";

let endpoint: TestEndpoint;
afterEach(() => endpoint.close());

const INSERT = { form: "update", text: "INSERT DATA { <urn:s> <urn:p> 1 }" } as const;
const start = (url: string) =>
  endpointSystem(endpointAt(url)).start({
    leftovers: scratch(),
    preloaded: false,
    timeoutSeconds: 5,
    signal: new AbortController().signal,
  });

it("finds the paths beside a root, discloses them, and leaves nothing behind", async () => {
  endpoint = await startEndpoint();
  const connection = await start(endpoint.urlOf("/"));
  const urls = { queryUrl: endpoint.urlOf("/query"), updateUrl: endpoint.urlOf("/update") };
  expect(connection.disclosure.configuration).toMatchObject(urls);
  await connection.stop();
  expect(endpoint.quads()).toEqual([]);
});

it("sends no data to an update path that belongs to another dataset", async () => {
  const other = await startEndpoint();
  endpoint = await startEndpoint({
    fault: ({ kind, text, honest }) => {
      if (kind === "query") return honest();
      other.store.update(text);
      return plain(200, "");
    },
  });
  await expect(start(endpoint.urlOf("/query"))).rejects.toThrow(/does not show what is written at .*\/update; give/);
  expect(other.quads()).toEqual([]);
  await other.close();
});

it("keeps to an update URL that was given, and to one that has worked", async () => {
  endpoint = await startEndpoint();
  const queryUrl = endpoint.urlOf("/query");
  const [given, working] = [{ queryUrl, updateUrl: queryUrl }, { queryUrl: endpoint.url }].map(
    (options) => new SparqlClient(options),
  );
  await expect(given.send(INSERT, 5)).rejects.toThrow(/405/);
  await working.send(INSERT, 5);
  await expect(working.send({ form: "update", text: "NONSENSE" }, 5)).rejects.toThrow(/400/);
  expect(endpoint.calls.map(({ request }) => request.url)).toEqual(["/sparql", "/sparql"]);
  await Promise.all([given.close(), working.close()]);
});

it.each([
  ["URL-encoded POST requests must not contain query parameters in the URL.", ["?access-token=a+b", "", ""]],
  [undefined, ["?access-token=a+b", "?access-token=a+b"]],
])("moves a URL's parameters into the form only for a store that says %s", async (words, searches) => {
  const search = ({ request }) => new URL(request.url, endpoint.url).search;
  endpoint = await startEndpoint({ fault: (call) => (words && search(call) ? plain(400, words) : call.honest()) });
  const client = new SparqlClient({ queryUrl: `${endpoint.url}?access-token=a+b` });
  const send = client.prepare(INSERT);
  for (const _ of [1, 2]) await send(5);
  expect(endpoint.calls.map(search)).toEqual(searches);
  for (const { parameters } of endpoint.calls) expect(parameters.getAll("access-token")).toEqual(["a b"]);
  expect(endpoint.quads()).toHaveLength(1);
  await client.close();
});
