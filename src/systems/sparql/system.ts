import { sha256 } from "../../evidence/record.js";
import type { System } from "../system.js";
import { EndpointConnection } from "./connection.js";
import { discloseEndpoint, type Endpoint } from "./endpoint.js";
import { proxySetting } from "./proxy.js";

/** One address for the spellings of a URL. Two paths of one server may well be two stores. The query may hold a secret. */
function storeAt(url: string): string {
  const { host, pathname, search } = new URL(url);
  return (
    host.replace(/^(localhost|\[::1\])(?=:|$)/, "127.0.0.1") +
    pathname.replace(/\/$/, "") +
    (search && `?${sha256(search)}`)
  );
}

/** Any SPARQL 1.1 endpoint. We neither start nor stop it, and write only in a graph of our own. */
export function endpointSystem(endpoint: Endpoint): System {
  return {
    name: endpoint.name,
    disclosure: discloseEndpoint(endpoint, { settings: proxySetting(endpoint) }),
    managed: false,
    occupies: [endpoint.queryUrl, endpoint.updateUrl ?? []].flat().map(storeAt),
    entails: endpoint.entailment === "rdfs",
    jit: endpoint.jit ?? "unknown",
    knownFailures: endpoint.knownFailures ?? [],
    async start(options) {
      const connection = new EndpointConnection(endpoint, options);
      await connection.open();
      return connection;
    },
  };
}
