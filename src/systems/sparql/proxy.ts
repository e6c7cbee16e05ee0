import { BlockList, isIP } from "node:net";
import { InputError } from "../../errors.js";
import type { Credentials } from "./auth.js";
import { credentialsInUrl, type Endpoint, isEndpointUrl } from "./endpoint.js";

export interface HttpProxy {
  /** Without credentials, so that it can be disclosed. */
  readonly origin: string;
  readonly credentials?: Credentials;
}

/** A URL's host as sockets take it: an IPv6 address has no brackets. */
export const hostOf = (url: URL): string => url.hostname.replace(/^\[|\]$/g, "");
export const portOf = (url: URL): string => url.port || (url.protocol === "https:" ? "443" : "80");

export const isLoopback = (url: URL): boolean =>
  /^((.+\.)?localhost\.?|127(\.\d+){3}|::1|0\.0\.0\.0)$/.test(hostOf(url));

function variable(...names: string[]): { name: string; value: string } | undefined {
  const name = names.flatMap((each) => [each, each.toUpperCase()]).find((each) => process.env[each]?.trim());
  return name === undefined ? undefined : { name, value: process.env[name]?.trim() ?? "" };
}

/** Whether an entry of no_proxy covers a URL: `*`, a domain with those below it, an address or a range of them. */
function covers(entry: string, url: URL): boolean {
  const host = hostOf(url);
  const [, network = "", bits] = /^(.*)\/(\d+)$/.exec(entry) ?? [];
  if (isIP(network)) {
    const [family, most] = isIP(network) === 6 ? (["ipv6", 128] as const) : (["ipv4", 32] as const);
    const range = new BlockList();
    range.addSubnet(network, Math.min(Number(bits), most), family);
    return isIP(host) !== 0 && range.check(host, family);
  }
  const domain = entry.replace(/^\*?\./, "");
  const spellings = [host, url.hostname, `${url.hostname}:${portOf(url)}`];
  return entry === "*" || spellings.some((spelling) => `.${spelling}`.endsWith(`.${domain}`));
}

/** The proxy that http_proxy, https_proxy, all_proxy and no_proxy, or the same in capitals, give for a URL. */
export function proxyFor(address: string): HttpProxy | undefined {
  const url = new URL(address);
  const given = variable(`${url.protocol.slice(0, -1)}_proxy`, "all_proxy");
  const exempt =
    variable("no_proxy")
      ?.value.toLowerCase()
      .match(/[^\s,]+/g) ?? [];
  if (!given || exempt.some((entry) => covers(entry, url))) return undefined;
  const written = given.value.includes("://") ? given.value : `http://${given.value}`;
  const proxy = isEndpointUrl(written) ? new URL(written) : undefined;
  // To a proxy on another machine, localhost is that machine, with other people's stores.
  if (isLoopback(url) && !(proxy && isLoopback(proxy))) return undefined;
  if (proxy) {
    const credentials = credentialsInUrl(written);
    return { origin: proxy.origin, credentials: credentials && ({ ...credentials, scheme: "basic" } as Credentials) };
  }
  // It may hold a password, so it is not repeated.
  throw new InputError(
    `the environment variable ${given.name} is not the URL of an HTTP proxy`,
    `write it as http://HOST:PORT, with any password percent-encoded, or add ${url.hostname} to no_proxy`,
  );
}

/** For the commands of a server that we start, since curl would send even what is for loopback to a proxy. */
export function loopbackExempted(): Record<string, string> {
  if (!variable("http_proxy", "https_proxy", "all_proxy")) return {};
  const given = variable("no_proxy")?.value;
  const exempt = given === "*" ? given : [given ?? [], "localhost", "127.0.0.1"].flat().join(",");
  return { no_proxy: exempt, NO_PROXY: exempt };
}

/** The setting that discloses the proxies on the way to an endpoint, since they are in every time. */
export function proxySetting({ queryUrl, updateUrl, graphStoreUrl, entailmentUrl }: Endpoint): { proxy?: string } {
  const urls = [queryUrl, updateUrl, graphStoreUrl, entailmentUrl];
  const origins = new Set(urls.flatMap((url) => (url && proxyFor(url)?.origin) || []));
  return origins.size > 0 ? { proxy: [...origins].join(", ") } : {};
}
