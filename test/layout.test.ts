import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { expect, it } from "vitest";
import { packageFile } from "../src/package.js";

/** A folder of src/ may import from itself and from the layers below it. */
const LAYERS = [
  ["cli"],
  ["curation"],
  ["reporting"],
  ["systems"],
  ["evidence"],
  ["operations"],
  ["datasets"],
  ["reference"],
  ["secrets"],
];

const layerOf = (folder = "") => LAYERS.findIndex((layer) => layer.includes(folder));

it("imports point one way", () => {
  const source = packageFile("src");
  const files = readdirSync(source, { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".ts"));
  const upward = files.flatMap((file) =>
    [...readFileSync(join(source, file), "utf8").matchAll(/(?:from |import\()"(\.[^"]+)"/g)].flatMap(
      ([, path = ""]) => {
        const [from, to] = [file, relative(source, join(source, dirname(file), path))].map(
          (name) => name.split(sep)[0],
        );
        const allowed = from === to || layerOf(from) < 0 || layerOf(to) < 0 || layerOf(to) > layerOf(from);
        return allowed ? [] : [`${file} imports ${path}`];
      },
    ),
  );
  expect(files.length).toBeGreaterThan(50);
  expect(upward).toEqual([]);
});
