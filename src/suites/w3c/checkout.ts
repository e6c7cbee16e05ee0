/* The user's copy of the suites. Files are known by the IRIs at which the W3C publishes them, wherever the copy lies. */
import { existsSync, readFileSync } from "node:fs";
import { basename, join, resolve, sep } from "node:path";
import { unescape as decoded } from "node:querystring";
import { Readable } from "node:stream";
import type { Quad } from "@rdfjs/types";
import { unreadable } from "../../datasets/file-bytes.js";
import { rdfFormatOf } from "../../datasets/rdf/formats.js";
import { InputError } from "../../errors.js";
import { iri, type Term } from "../../terms.js";

const SITE = "https://w3c.github.io/rdf-tests/";
export const PUBLISHED = `${SITE}sparql/`;

const VERSIONS = ["sparql10", "sparql11", "sparql12"];
/** In 1.1, `manifest.ttl` leaves out federation, entailment and the protocols. */
const ENTRIES = ["manifest-all.ttl", "manifest.ttl"];

export class Checkout {
  /** The manifests to begin with. */
  readonly entries: readonly Term[];
  readonly folder: string;
  /** The IRI of the folder. */
  readonly #base: string;

  /** @param dir the top of the repository, its folder `sparql`, or any folder with a manifest */
  constructor(readonly dir: string) {
    this.folder = resolve(dir);
    const entryIn = (folder: string): string[] =>
      ENTRIES.map((name) => folder + name)
        .filter((name) => existsSync(join(dir, name)))
        .slice(0, 1);
    const [whole = [], part = []] = ["sparql/", ""].map((above) =>
      VERSIONS.flatMap((one) => entryIn(`${above}${one}/`)),
    );
    const segments = this.folder.split(sep);
    const version = segments.findLastIndex((segment) => VERSIONS.includes(segment));
    const own = (version < 0 ? [basename(this.folder)] : segments.slice(version)).map(encodeURIComponent).join("/");
    this.#base = whole.length > 0 ? SITE : part.length > 0 ? PUBLISHED : `${PUBLISHED}${own}/`;
    const names = [whole, part, entryIn("")].find(({ length }) => length > 0);
    if (!names) {
      throw new InputError(
        existsSync(dir) ? `${dir} holds no manifest of SPARQL tests` : `${dir} does not exist`,
        "give a clone of https://github.com/w3c/rdf-tests, or a folder that has a manifest.ttl",
      );
    }
    this.entries = names.map((name) => iri(this.#base + name));
  }

  /** Undefined for an IRI that names nothing in the folder. */
  pathOf(file: Term): string | undefined {
    if (!file.startsWith(`<${this.#base}`)) return undefined;
    const path = join(this.folder, decoded(file.slice(1 + this.#base.length, -1)));
    return path.startsWith(this.folder + sep) ? path : undefined;
  }

  bytesOf(file: Term): Buffer {
    const path = this.pathOf(file);
    if (!path)
      throw new InputError(`a manifest names ${file}, which is outside ${this.dir}`, "give a folder that holds it");
    try {
      return readFileSync(path);
    } catch (error) {
      throw unreadable(path, error);
    }
  }

  textOf(file: Term): string {
    return this.bytesOf(file).toString();
  }

  async quadsOf(file: Term): Promise<Quad[]> {
    const bytes = this.bytesOf(file);
    const name = this.pathOf(file) as string;
    const about = { name, bytes: bytes.length, base: file.slice(1, -1) };
    const quads: Quad[] = [];
    for await (const some of rdfFormatOf(name).format.read(Readable.from([bytes.toString()]), about))
      quads.push(...some);
    return quads;
  }
}
