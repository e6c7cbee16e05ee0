import { engineSystem } from "../line/system.js";
import { locatePackage } from "../packages.js";
import type { System } from "../system.js";
import { kuzuDisclosure } from "./disclosure.js";
import type { Product } from "./packaging.js";

/** The Node binding of Kuzu or LadybugDB, in a child process. */
export function kuzu(product: Product, name: string, options: { readonly version?: string } = {}): System {
  const { folder, version, installed } = locatePackage(product.binding, product, options.version);
  const args = [folder, product.name];
  return engineSystem(name, kuzuDisclosure(product, version), "dist/src/systems/kuzu/adapter.js", { args, installed });
}
