import type { Packaging } from "../install/packaging.js";

/** Kuzu, whose makers have archived it, or its fork LadybugDB. They have one API and one dialect. */
export interface Product extends Packaging {
  readonly title: string;
  readonly binding: string;
  /** Whether the `algo` extension is in the binary. Otherwise the database would download it. */
  readonly algorithms: boolean;
}

function product(about: Omit<Product, "needs">): Product {
  const { binding } = about;
  // The script puts this platform's binary, which is among the packages, in its place.
  const script = `${binding}/install.js`;
  return { ...about, needs: (version) => [{ client: "npm", packages: [`${binding}@${version}`], script }] };
}

export const KUZU = product({ name: "kuzu", version: "0.11.3", title: "Kuzu", binding: "kuzu", algorithms: true });

export const LADYBUG = product({
  name: "ladybug",
  version: "0.22.0",
  title: "LadybugDB",
  binding: "@ladybugdb/core",
  algorithms: false,
});
