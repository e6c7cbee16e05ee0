import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { parseAst } from "vitest/node";
import { packageFile } from "../../src/package.js";

/** What a TypeScript file says, without its comments. */
export interface Source {
  /** From the package's root, with `/`. */
  readonly path: string;
  /** The package's own files that it imports at once, or for their types. */
  readonly imports: readonly string[];
  /** Those that it loads with `import()`. */
  readonly late: readonly string[];
  /** Its identifiers, strings and patterns, other than the paths of those imports. */
  readonly words: readonly string[];
  /** The strings that it compares with, or gives as, a suite, a system or a product. */
  readonly singledOut: readonly string[];
}

// biome-ignore lint/suspicious/noExplicitAny: the walk reads nodes of every kind
type Node = Record<string, any>;

const SUBJECT = /^(suite|system|systemName|product)$/;

function singledOutBy(node: Node): unknown[] {
  const isSubject = (side?: Node): boolean =>
    SUBJECT.test(side?.name ?? side?.property?.name ?? "") ||
    (side?.property?.name === "name" && isSubject(side.object));
  if (node.type === "SwitchStatement" && isSubject(node.discriminant)) {
    return node.cases.map(({ test }: Node) => test?.value);
  }
  const [left, right] = [node.left ?? node.key ?? node.id, node.right ?? node.value ?? node.init];
  return [isSubject(left) && right?.value, isSubject(right) && left?.value];
}

export function parseSource(path: string, text: string): Source {
  const [imports, late, words, singledOut]: string[][] = [[], [], [], []];
  const visit = (node: Node): void => {
    const from = /^(Import|Export|TSImport)/.test(node.type) ? node.source?.value : undefined;
    const own = from?.startsWith(".") && posix.join(posix.dirname(path), from).replace(/\.js$/, ".ts");
    if (own) (node.type === "ImportExpression" ? late : imports).push(own);
    const word = node.name ?? node.regex?.pattern ?? node.cooked ?? node.value;
    if (typeof word === "string") words.push(word);
    singledOut.push(...singledOutBy(node).filter((value) => typeof value === "string"));
    for (const child of Object.values(node).flat()) {
      if (typeof child === "object" && child !== null && !(own && child === node.source)) visit(child);
    }
  };
  visit(parseAst(text, { lang: path.endsWith(".d.ts") ? "dts" : "ts" }));
  return { path, imports, late, words, singledOut };
}

export function sourcesIn(folder: string): Source[] {
  return readdirSync(packageFile(folder), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".ts"))
    .map((name) => `${folder}/${name.replaceAll("\\", "/")}`)
    .sort()
    .map((path) => parseSource(path, readFileSync(packageFile(path), "utf8")));
}
