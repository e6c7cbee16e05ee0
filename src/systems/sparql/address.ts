/* Where a store takes queries or updates, when the URL that its users know is not quite the place. Only a refusal that
 * shows that nothing was carried out leads to another try, and only on the same origin. */
import { HttpFailure } from "./response.js";

const MISDIRECTED = [400, 404, 405, 415];
/** QLever's words. Elsewhere a parameter stays in the URL, where a gateway or a router may need it. */
const NO_PARAMETERS = "must not contain query parameters in the URL";

type Rule = readonly [path: RegExp, replacement: string];

/** Oxigraph's server shows a page at its root. */
export const QUERY_RULES: readonly Rule[] = [[/^\/$/, "/query"]];
/** RDF4J and GraphDB, then Fuseki and Oxigraph's server. */
export const UPDATE_RULES: readonly Rule[] = [
  [/(\/repositories\/[^/]+)\/?$/, "$1/statements"],
  [/^\/$|\/(query|sparql)\/?$/, "/update"],
];

/** Where a form is posted. */
export interface Target {
  readonly url: string;
  /** The URL's own parameters go in the form. */
  readonly inForm: boolean;
}

/** Finds the target for one kind of request by the first that succeeds, and keeps to it. */
export class Address {
  #found: Target | undefined;
  readonly #given: Target;

  constructor(
    url: string,
    private readonly rules: readonly Rule[] = [],
  ) {
    this.#given = { url, inForm: false };
  }

  get target(): Target {
    return this.#found ?? this.#given;
  }

  /** The URL that is used, if it is not the one that was given. */
  get detour(): string | undefined {
    return this.target.url === this.#given.url ? undefined : this.target.url;
  }

  /** If another path fails too, the first refusal is thrown, unless that path shows itself to be the right one. */
  async send<Result>(post: (target: Target) => Promise<Result>): Promise<Result> {
    if (this.#found) return post(this.#found);
    const attempt = async (target: Target): Promise<Result> => {
      const result = await post(target);
      this.#found = target;
      return result;
    };
    try {
      return await attempt(this.#given);
    } catch (refusal) {
      const next = isMisdirected(refusal) && this.#after(refusal);
      if (!next) throw refusal;
      return attempt(next).catch((error) => Promise.reject(isMisdirected(error) && !next.inForm ? refusal : error));
    }
  }

  #after(refusal: HttpFailure): Target | undefined {
    if (refusal.message.includes(NO_PARAMETERS)) return { ...this.#given, inForm: true };
    const url = new URL(this.#given.url);
    const rule = this.rules.find(([path]) => path.test(url.pathname));
    if (!rule) return undefined;
    url.pathname = url.pathname.replace(...rule);
    return { url: url.href, inForm: false };
  }
}

function isMisdirected(error: unknown): error is HttpFailure {
  return error instanceof HttpFailure && MISDIRECTED.includes(error.status);
}
