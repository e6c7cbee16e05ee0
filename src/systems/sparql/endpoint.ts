import { unescape as percentDecode } from "node:querystring";
import { fingerprintOf, MASK } from "../../secrets/secret.js";
import { distinctUrl } from "../../secrets/urls.js";
import type { Disclosure } from "../system.js";
import type { Credentials } from "./auth.js";

/** A SPARQL endpoint that somebody else runs. Its URLs may hold secrets. */
export interface Endpoint extends Partial<Omit<Disclosure, "name" | "transport">> {
  readonly name: string;
  readonly queryUrl: string;
  readonly updateUrl?: string;
  readonly graphStoreUrl?: string;
  readonly entailmentUrl?: string;
  readonly credentials?: Credentials;
  /** Where preloaded data is, if not in the default graph. */
  readonly graph?: string;
  readonly entailment?: "rdfs";
  /** The store stops working on a request when its connection closes. */
  readonly cancelsOnDisconnect?: boolean;
  readonly jit?: boolean;
  readonly knownFailures?: readonly string[];
}

/** Whether text is an HTTP URL. A stray "@" is the sign of a password that was read as part of the host or path. */
export function isEndpointUrl(text: string): boolean {
  if (!/^https?:\/\/\S+$/i.test(text) || !URL.canParse(text)) return false;
  const { pathname, search, hash } = new URL(text);
  return !(pathname + search + hash).includes("@");
}

export function credentialsInUrl(address: string): Credentials | undefined {
  const { username, password } = new URL(address);
  if (username === "" && password === "") return undefined;
  return { scheme: "negotiate", user: percentDecode(username), password: percentDecode(password) };
}

/** The endpoint that a user knows by this URL. */
export function endpointAt(url: string): Endpoint {
  return { name: distinctUrl(url), queryUrl: url, credentials: credentialsInUrl(url) };
}

export function publicUpdateUrl(endpoint: Endpoint): string {
  return distinctUrl(endpoint.updateUrl ?? endpoint.queryUrl);
}

/** A store may give each user other data or other limits. */
function withheldUser(value: string, system: string): string {
  return `${MASK} (${fingerprintOf([{ kind: "value", value }], system)})`;
}

/** @param found what a start has found out: the Server header, and settings such as the load method */
export function discloseEndpoint(
  endpoint: Endpoint,
  found: { readonly server?: string; readonly settings?: Readonly<Record<string, string>> } = {},
): Disclosure {
  const { queryUrl, updateUrl, graphStoreUrl, entailmentUrl, credentials, entailment, threads } = endpoint;
  const urls = Object.entries({ queryUrl, updateUrl, graphStoreUrl, entailmentUrl }).flatMap(([key, url]) =>
    url === undefined ? [] : [[key, distinctUrl(url)]],
  );
  return {
    name: "sparql-endpoint",
    title: endpoint.title ?? `SPARQL endpoint ${endpoint.name}`,
    version: endpoint.version ?? (found.server || "unknown"),
    transport: "http",
    configuration: {
      ...endpoint.configuration,
      ...Object.fromEntries(urls),
      ...(credentials && { authentication: credentials.scheme }),
      ...(credentials && "user" in credentials && { user: withheldUser(credentials.user, endpoint.name) }),
      ...(entailment && { entailment }),
      ...found.settings,
    },
    storage: endpoint.storage ?? "unknown",
    indexes: endpoint.indexes ?? "unknown",
    ...(threads && { threads }),
  };
}
