import { resolve } from "relative-to-absolute-iri";

/** Undefined for a relative IRI without a base. */
export function absolute(reference: string, base: string | undefined): string | undefined {
  if (/^[a-z][a-z\d+.-]*:/i.test(reference)) return reference;
  try {
    return base === undefined ? undefined : resolve(reference, base);
  } catch {
    return undefined;
  }
}
