/* A module hook that plants one fault in the reference as it is loaded. */
import type { LoadHook } from "node:module";
import type { Planted } from "./hunt-faults.js";

let fault: Planted;

export function initialize(given: Planted): void {
  fault = given;
}

export const load: LoadHook = async (url, context, next) => {
  const [name, file, right, wrong] = fault;
  const loaded = await next(url, context);
  if (!url.endsWith(`/reference/sparql/${file}.js`)) return loaded;
  const source = String(loaded.source);
  if (!source.includes(right)) throw new Error(`${file}.js no longer has the code for "${name}"`);
  return { ...loaded, source: source.replace(right, () => wrong) };
};
