/* Answers the routes of CyREST that the adapter uses, as its source and Cytoscape's have them. It is no evidence about Cytoscape. */
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

interface Net {
  readonly name: string;
  readonly nodes: Set<number>;
  readonly edges: Set<number>;
  readonly selected: Set<number>;
}
type Kind = "nodes" | "edges";
type Fields = Record<string, string>;

export class StandIn {
  readonly networks = new Map<number, Net>();
  readonly requests: string[] = [];
  /** May answer in its place with a status and a body, or keep it waiting. */
  intercept?: (asked: string) => Promise<[number, unknown] | undefined>;
  url = "";
  /** The pairs of nodes between which NewNetworkCommandTask has looked for edges. */
  pairsSearched = 0;
  readonly #rows = new Map<number, Record<string, unknown>>();
  readonly #ends = new Map<number, number[]>();
  #suid = 100;
  #current = 0;
  readonly #server = createServer(async (request, response) => {
    const [asked, body] = [`${request.method} ${request.url?.replace(/^\/v1/, "")}`, await text(request)];
    this.requests.push(asked);
    try {
      const [status, reply] = (await this.intercept?.(asked)) ?? [200, this.#answer(asked, body && JSON.parse(body))];
      response.writeHead(status).end(JSON.stringify(reply));
    } catch (error) {
      response.writeHead(500).end(JSON.stringify({ data: {}, errors: [{ message: String(error) }] }));
    }
  });

  async listen(): Promise<this> {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}/v1`;
    return this;
  }

  close(): void {
    this.#server.close().closeAllConnections();
  }

  open(name: string, nodes: Iterable<number> = [], edges: Iterable<number> = []): number {
    this.networks.set(++this.#suid, { name, nodes: new Set(nodes), edges: new Set(edges), selected: new Set() });
    return this.#suid;
  }

  #net(suid: unknown): Net {
    const net = this.networks.get(Number(String(suid).replace("SUID:", "")));
    if (!net) throw new Error(`no network ${suid}`);
    return net;
  }

  #endsOf = (edge: number): number[] => this.#ends.get(edge) ?? [];
  #row = (suid: number): Record<string, unknown> => this.#rows.get(suid) ?? {};
  #selected = (net: Net, kind: Kind): number[] => [...net[kind]].filter((suid) => net.selected.has(suid));
  #neighbours = (net: Net, node: number): number[] =>
    [...net.edges].map(this.#endsOf).flatMap((ends) => (ends.includes(node) ? ends.filter((end) => end !== node) : []));

  #answer(asked: string, body: unknown): unknown {
    if (asked === "GET /version") return { apiVersion: "v1", cytoscapeVersion: "3.10.4" };
    if (asked === "GET /networks.names") return [...this.networks].map(([SUID, { name }]) => ({ SUID, name }));
    if (asked.startsWith("POST /networks?")) return { networkSUID: this.open(/title=(\w+)/.exec(asked)?.[1] ?? "") };
    if (asked.startsWith("GET /apply/layouts/force-directed/")) return { message: "Layout finished." };
    if (asked.startsWith("POST /commands/"))
      return { data: this.#command(asked.slice(15), body as Fields), errors: [] };
    if (asked === "PUT /networks/currentNetwork") {
      this.#current = (body as { networkSUID: number }).networkSUID;
      return { data: {}, errors: [] };
    }
    const [, method, suid, path = ""] = /^(\w+) \/networks\/(\d+)\/?(.*)$/.exec(asked) ?? [];
    const net = this.#net(suid);
    if (method === "DELETE" && !path) return void this.networks.delete(Number(suid));
    const kind = /edge/.test(path) ? "edges" : "nodes";
    const last = path.split("/").at(-1) ?? "";
    const route = `${method} ${path.replace(/^(nodes|edges)|default(node|edge)/, "*").replace(/\d+/, "N")}`;
    if (route === "GET *") return [...net[kind]];
    if (route === "GET */count") return { count: net[kind].size };
    if (route === "GET */selected") return this.#selected(net, kind);
    if (route === "GET views") return [7];
    if (route.startsWith("GET views/N/nodes?"))
      return [...net.nodes].map((SUID) => ({ SUID, view: [{ visualProperty: last.split("=")[1], value: SUID }] }));
    if (route.startsWith("GET tables/*/columns/"))
      return { name: last, values: [...net[kind]].reverse().map((each) => this.#row(each)[last] ?? null) };
    if (route === "POST tables/*/columns") return undefined;
    if (route === "PUT tables/*") {
      for (const row of (body as { data: { SUID: number }[] }).data) Object.assign(this.#row(row.SUID), row);
      return undefined;
    }
    if (route === "PUT */selected") {
      for (const each of net[kind]) net.selected.delete(each);
      for (const each of body as number[]) net.selected.add(each);
      return body;
    }
    if (route === "POST *") {
      return (body as (string | { source: number; target: number })[]).map((given) => {
        const SUID = ++this.#suid;
        net[kind].add(SUID);
        this.#rows.set(SUID, { SUID });
        if (typeof given === "string") return { name: given, SUID };
        this.#ends.set(SUID, [given.source, given.target]);
        return { SUID, source: given.source, target: given.target };
      });
    }
    if (route !== "DELETE */N" || !net[kind].delete(Number(last))) throw new Error(`not found: ${asked}`);
    for (const edge of net.edges) if (this.#endsOf(edge).includes(Number(last))) net.edges.delete(edge);
    return undefined;
  }

  #command(name: string, given: Fields): unknown {
    const net = this.#net(given.network ?? given.source ?? this.#current);
    if (name === "filter/select") {
      const { columnName, predicate, criterion, type } = JSON.parse(given.json ?? "").parameters;
      for (const suid of net[type as Kind]) {
        const value = this.#row(suid)[columnName] as number;
        const tests = {
          IS: value === criterion,
          LESS_THAN: value < criterion,
          GREATER_THAN_OR_EQUAL: value >= criterion,
        };
        if (tests[predicate as keyof typeof tests]) net.selected.add(suid);
      }
    } else if (name === "network/select") this.#select(net, given);
    else if (name === "network/add") {
      // AddTask takes the size of both lists, and one that was not given is null.
      if (!given.nodeList || !given.edgeList) throw new Error("NullPointerException");
      const [node, edge] = [given.nodeList, given.edgeList].map((list) => Number(list.slice(5))) as [number, number];
      if (!this.#ends.has(node)) net.nodes.add(node);
      if (this.#ends.get(edge)?.every((end) => net.nodes.has(end))) net.edges.add(edge);
    } else if (name === "network/create") {
      const [nodes, edges] = [this.#selected(net, "nodes"), this.#selected(net, "edges")];
      if (nodes.length + edges.length === 0) throw new Error("No nodes are selected.");
      if (given.excludeEdges !== "true") this.pairsSearched += nodes.length ** 2;
      const among = [...net.edges].filter((edge) => this.#endsOf(edge).every((end) => nodes.includes(end)));
      const all = given.excludeEdges === "true" ? edges : [...edges, ...among];
      return { network: this.open(given.networkName ?? "", [...nodes, ...edges.flatMap(this.#endsOf)], all), view: 7 };
    } else if (name === "analyzer/analyze") this.#analyse(net);
    else throw new Error(`no command ${name}`);
    return {};
  }

  /** As SelectTask: it starts from the selection, grows it, and inverts last. */
  #select(net: Net, { firstNeighbors, adjacentEdges, invert }: Fields): void {
    const near = firstNeighbors ? this.#selected(net, "nodes").flatMap((each) => this.#neighbours(net, each)) : [];
    for (const node of near) net.selected.add(node);
    for (const edge of adjacentEdges === "true" ? net.edges : [])
      if (this.#endsOf(edge).some((end) => net.selected.has(end))) net.selected.add(edge);
    for (const kind of ["nodes", "edges"] as const)
      for (const suid of invert === kind || invert === "both" ? net[kind] : [])
        if (!net.selected.delete(suid)) net.selected.add(suid);
  }

  #analyse(net: Net): void {
    if (net.nodes.size < 4) throw new Error("too few nodes");
    const around = new Map([...net.nodes].map((node) => [node, this.#neighbours(net, node)]));
    for (const [node, near] of around) {
      const hops = new Map([[node, 0]]);
      for (const [at, far] of hops)
        for (const next of around.get(at) ?? []) if (!hops.has(next)) hops.set(next, far + 1);
      const total = [...hops.values()].reduce((sum, far) => sum + far);
      const joined = near.flatMap((one) => around.get(one) ?? []).filter((other) => near.includes(other)).length;
      Object.assign(this.#row(node), {
        Degree: near.length,
        ClosenessCentrality: total && (hops.size - 1) / total,
        ClusteringCoefficient: joined && joined / (near.length * (near.length - 1)),
      });
    }
  }
}
