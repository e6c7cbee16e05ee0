import { COMUNICA } from "./comunica/packaging.js";
import type { BuiltinEntry } from "./config-schema.js";
import { DUCKDB } from "./duckdb/packaging.js";
import { FALKORDB } from "./falkordb/packaging.js";
import { FUSEKI } from "./fuseki/packaging.js";
import { GRAPHFORGE } from "./graphforge/packaging.js";
import { IGRAPH } from "./igraph/packaging.js";
import type { Packaging } from "./install/packaging.js";
import { JENA } from "./jena/packaging.js";
import { KUZU, LADYBUG, type Product } from "./kuzu/packaging.js";
import { NEO4J_PACKAGING } from "./neo4j/packaging.js";
import { NETWORKIT } from "./networkit/packaging.js";
import { OXIGRAPH } from "./oxigraph/packaging.js";
import { OXIGRAPH_SERVER } from "./oxigraph-server/packaging.js";
import type { PythonAdapter } from "./python/system.js";
import { RDF4J } from "./rdf4j/packaging.js";
import { SPARK } from "./spark/packaging.js";
import type { System } from "./system.js";
import { TULIP } from "./tulip/packaging.js";
import { VIRTUOSO } from "./virtuoso/packaging.js";

const BOLT_OPTIONS = ["boltUrl", "database", "user", "passwordEnv", "configuration"] as const;
export const OPTIONS = [
  ...BOLT_OPTIONS,
  "restUrl",
  "binary",
  "ini",
  "home",
  "entailment",
  "javaOptions",
  "master",
] as const;
type BuiltinOptions = Pick<BuiltinEntry, (typeof OPTIONS)[number] | "version">;

/** It throws an InputError whose fix says how to install what is missing. */
type Create = (name: string, options: BuiltinOptions) => System | Promise<System>;

interface Builtin {
  readonly name: string;
  readonly title: string;
  readonly takes: readonly (keyof BuiltinOptions)[];
  /** How `assay systems install` gets it. With this it takes a `version`. */
  readonly packaging?: Packaging;
  readonly create: Create;
}

/** @param source its packaging, or only its name if we cannot install it */
function builtin(source: Packaging | string, title: string, takes: Builtin["takes"], create: Create): Builtin {
  const named = typeof source === "string" ? { name: source } : { name: source.name, packaging: source };
  return { ...named, title, takes, create };
}

const engine = (product: "ligra" | "gemini" | "galois" | "graphchi" | "gap", title: string): Builtin =>
  builtin(product, title, ["home"], async (name, { home }) =>
    (await import("./engines/system.js")).researchEngine(product, name, home),
  );

const kuzu = (product: Product): Builtin =>
  builtin(product, product.title, [], async (...given) => (await import("./kuzu/system.js")).kuzu(product, ...given));

const python = (library: PythonAdapter, title: string): Builtin =>
  builtin(library, title, ["binary"], async (name, options) =>
    (await import("./python/system.js")).pythonSystem(name, library, options),
  );

const jena = builtin(JENA, "Apache Jena", ["home", "entailment", "javaOptions"], async (...given) =>
  (await import("./jena/system.js")).jena(...given),
);

const ALL: readonly Builtin[] = [
  builtin(OXIGRAPH, "Oxigraph", ["home"], async (...given) =>
    (await import("./oxigraph/system.js")).oxigraph(...given),
  ),
  builtin(OXIGRAPH_SERVER, "Oxigraph's server", [], async (...given) =>
    (await import("./oxigraph-server/system.js")).oxigraphServer(...given),
  ),
  builtin(FUSEKI, "Apache Jena Fuseki", ["javaOptions"], async (...given) =>
    (await import("./fuseki/system.js")).fuseki(...given),
  ),
  builtin(RDF4J, "Eclipse RDF4J Server", ["javaOptions"], async (...given) =>
    (await import("./rdf4j/system.js")).rdf4j(...given),
  ),
  builtin(COMUNICA, "Comunica", [], async (...given) => (await import("./comunica/system.js")).comunica(...given)),
  builtin(VIRTUOSO, "Virtuoso", ["binary", "ini"], async (...given) =>
    (await import("./virtuoso/system.js")).virtuoso(...given),
  ),
  jena,
  {
    ...jena,
    name: "jena-rdfs",
    title: "Apache Jena with RDFS entailment",
    create: (name, options) => jena.create(name, { ...options, entailment: "rdfs" }),
  },
  kuzu(KUZU),
  kuzu(LADYBUG),
  builtin(DUCKDB, "DuckDB", [], async (...given) => (await import("./duckdb/system.js")).duckdb(...given)),
  builtin(FALKORDB, "FalkorDB", ["binary"], async (...given) =>
    (await import("./falkordb/system.js")).falkordb(...given),
  ),
  python(GRAPHFORGE, "GraphForge"),
  python(NETWORKIT, "NetworKit"),
  python(IGRAPH, "igraph"),
  builtin(SPARK, "Apache Spark", ["binary", "master"], async (...given) =>
    (await import("./spark/system.js")).spark(...given),
  ),
  builtin(NEO4J_PACKAGING, "Neo4j", [...BOLT_OPTIONS, "javaOptions"], async (...given) =>
    (await import("./neo4j/system.js")).neo4j(...given),
  ),
  builtin("memgraph", "Memgraph with MAGE (not run against the real system)", BOLT_OPTIONS, async (...given) =>
    (await import("./bolt/system.js")).boltSystem("memgraph", ...given),
  ),
  builtin(
    "cytoscape",
    "Cytoscape through CyREST (not run against the real system)",
    ["restUrl", "configuration"],
    async (...given) => (await import("./cytoscape/system.js")).cytoscape(...given),
  ),
  python(TULIP, "Tulip"),
  engine("ligra", "Ligra"),
  engine("gemini", "Gemini"),
  engine("galois", "Galois"),
  engine("graphchi", "GraphChi"),
  engine("gap", "GAP Benchmark Suite"),
  builtin("reference", "Reference kernels", [], async (name) =>
    (await import("./reference/system.js")).reference(name),
  ),
];

export const BUILTINS: ReadonlyMap<string, Builtin> = new Map(ALL.map((each) => [each.name, each]));

/** The built-in SPARQL engines that share no code, each in the first of its builds that is at hand. */
export const ENGINES: readonly (readonly Packaging[])[] = [[OXIGRAPH], [COMUNICA], [JENA, FUSEKI], [RDF4J], [VIRTUOSO]];
