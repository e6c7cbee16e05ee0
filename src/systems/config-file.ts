import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from "yaml";
import type { z } from "zod";
import { InputError } from "../errors.js";
import { nearest } from "./nearest.js";

export type KeyPath = readonly PropertyKey[];

/** The library's own messages quote the file, which may hold a secret, so only its error codes are used. */
const SYNTAX: Readonly<Record<string, readonly [cause: string, fix: string]>> = {
  TAB_AS_INDENT: ["it is indented with a tab", "indent with spaces"],
  DUPLICATE_KEY: ["a key appears twice", "remove or rename one of them"],
  MULTIPLE_DOCS: ["a second document starts here", "remove the --- line"],
  MISSING_CHAR: ["a quote, bracket or colon is missing", "close what is open, and write each key as `key: value`"],
};
/** What comes along with text that is copied from a page. YAML would read such a space as part of a key. */
const PASTED: readonly (readonly [sign: RegExp, cause: string, fix: string])[] = [
  [/^```/, "this line is a Markdown code fence", "remove the lines that start with ```"],
  [
    /^[ \t]*(?:- *)?(?:[\w.-]+: *)?(?! )[\p{Zs}\u200b]/u,
    "a no-break or other special space stands before a key or its value",
    "type plain spaces in its place",
  ],
];
const QUOTING = "check the indentation, and put a value in quotes if it holds a colon or starts with a symbol";
const SECRET_KEY = /^(password|pass|pwd|token|secret)$/i;

/** A YAML file that can say where each of its keys is. */
export class ConfigFile {
  readonly value: unknown;
  readonly #lines = new LineCounter();
  readonly #document: Document;

  constructor(
    readonly path: string,
    text: string,
  ) {
    const options = { lineCounter: this.#lines, prettyErrors: false, merge: true, logLevel: "error" } as const;
    // YAML counts a lone CR as a line break, and the library does not.
    const source = text.replace(/\r(?!\n)/g, "\n");
    for (const [sign, cause, fix] of PASTED) {
      const line = source.split("\n").findIndex((each) => sign.test(each)) + 1;
      if (line > 0) throw new InputError(`${path}:${line}: ${cause}`, fix);
    }
    this.#document = parseDocument(source, options);
    const [error] = [...this.#document.errors, ...this.#document.warnings];
    if (error) {
      const [cause, fix] = SYNTAX[error.code] ?? [error.code.toLowerCase().replaceAll("_", " "), QUOTING];
      throw new InputError(`${path}:${this.#lines.linePos(error.pos[0]).line}: not valid YAML: ${cause}`, fix);
    }
    visit(this.#document, {
      // Numbers stay as they were typed: version 1.10 is not 1.1.
      Scalar: (_key, node) => {
        if (typeof node.value === "number") node.value = node.source;
      },
      Alias: (_key, node) => {
        if (node.resolve(this.#document)) return;
        const { line } = this.#lines.linePos(node.range?.[0] ?? 0);
        throw new InputError(`${path}:${line}: not valid YAML: a value starts with * but names no anchor`, QUOTING);
      },
    });
    try {
      this.value = this.#document.toJS();
    } catch {
      throw new InputError(`${path}: its aliases or merge keys cannot be expanded`, "write the values out");
    }
  }

  /** Such as `assay.yaml:4: systems.mine.auth`. A key that is absent has the line of its parent. */
  placeOf(keys: KeyPath): string {
    let node: unknown = this.#document.contents;
    let offset = 0;
    for (const key of keys) {
      const pair = isMap(node) ? node.items.find((item) => isScalar(item.key) && item.key.value === key) : undefined;
      node = isSeq(node) ? node.items[Number(key)] : pair?.value;
      const marker = pair?.key ?? node;
      if (isNode(marker)) offset = marker.range?.[0] ?? offset;
    }
    const line = `${this.path}:${this.#lines.linePos(offset).line}`;
    return keys.length > 0 ? `${line}: ${keys.join(".")}` : line;
  }

  error(keys: KeyPath, cause: string, fix: string): InputError {
    return new InputError(`${this.placeOf(keys)} ${cause}`, fix);
  }

  unknownKey(keys: KeyPath, key: string, known: readonly string[]): InputError {
    // `password:abc` without a space is read as one key.
    const name = key.replace(/[:=].*/s, "");
    const place = this.placeOf([...keys, key]).replace(key, () => name);
    const suggestion = nearest(name, known);
    let fix = suggestion ? `did you mean ${suggestion}?` : `the keys here are ${known.join(", ")}`;
    if (name !== key) fix = "write it as `key: value`, with a space after the colon";
    if (SECRET_KEY.test(name)) {
      fix = "keep the secret in an environment variable, and name that under auth, as passwordEnv or tokenEnv";
    }
    return new InputError(`${place} is not a known key`, fix);
  }

  /** The value at `keys` as a map; an empty value is an empty map. */
  map(keys: KeyPath, value: unknown, example: string, known?: readonly string[]): Record<string, unknown> {
    if (value === null || value === undefined) return {};
    if (typeof value !== "object" || Array.isArray(value))
      throw this.error(keys, "is not a map of keys and values", `write it as in: ${example}`);
    const stray = Object.keys(value).find((key) => known && !known.includes(key));
    if (known && stray !== undefined) throw this.unknownKey(keys, stray, known);
    return { ...value };
  }

  /** @param knownKeys the keys that are allowed in the map at a path within the value */
  parse<T>(keys: KeyPath, value: unknown, schema: z.ZodType<T>, knownKeys: (path: KeyPath) => string[]): T {
    const result = schema.safeParse(value, { reportInput: true });
    if (result.success) return result.data;
    // A misspelt key also shows as a missing one, and the misspelling is the cause.
    const { issues } = result.error;
    const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? (issues[0] as z.core.$ZodIssue);
    const path = [...keys, ...issue.path];
    if (issue.code === "unrecognized_keys") throw this.unknownKey(path, issue.keys[0] ?? "", knownKeys(issue.path));
    const cause = issue.input === undefined ? "is missing" : issue.input === null ? "is empty" : "is not valid";
    throw this.error(path, cause, `it must be ${issue.message}`);
  }
}
