import { resolve } from "node:path";
import { InputError } from "../errors.js";
import { COMUNICA } from "./comunica/packaging.js";
import type { Config, SystemEntry } from "./config.js";
import type { BuiltinEntry } from "./config-schema.js";
import { endpointFromEntry, endpointFromUrl } from "./configured-endpoint.js";
import { discloseEnvironment, withholdFor } from "./configured-secrets.js";
import { DUCKDB } from "./duckdb/packaging.js";
import { FALKORDB } from "./falkordb/packaging.js";
import { FUSEKI } from "./fuseki/packaging.js";
import { GRAPHFORGE } from "./graphforge/packaging.js";
import { IGRAPH } from "./igraph/packaging.js";
import type { Wanted } from "./install/install.js";
import { allInstalled, checkVersion, type Installed, VERSION } from "./install/installed.js";
import type { Packaging } from "./install/packaging.js";
import { JENA } from "./jena/packaging.js";
import { KUZU, LADYBUG, type Product } from "./kuzu/packaging.js";
import { nearest } from "./nearest.js";
import { NEO4J_PACKAGING } from "./neo4j/packaging.js";
import { NETWORKIT } from "./networkit/packaging.js";
import { OXIGRAPH } from "./oxigraph/packaging.js";
import { OXIGRAPH_SERVER } from "./oxigraph-server/packaging.js";
import { findProgram } from "./process/program.js";
import { RDF4J } from "./rdf4j/packaging.js";
import { SPARK } from "./spark/packaging.js";
import type { Endpoint } from "./sparql/endpoint.js";
import type { System } from "./system.js";
import { TULIP } from "./tulip/packaging.js";
import { VIRTUOSO } from "./virtuoso/packaging.js";

const BOLT_OPTIONS = ["boltUrl", "database", "user", "passwordEnv", "configuration"] as const;
const OPTIONS = [...BOLT_OPTIONS, "restUrl", "binary", "ini", "home", "entailment", "javaOptions", "master"] as const;
type BuiltinOptions = Pick<BuiltinEntry, (typeof OPTIONS)[number] | "version">;

interface Builtin {
  readonly title: string;
  readonly takes?: readonly (keyof BuiltinOptions)[];
  /** How `assay systems install` gets it. With this it takes a `version`. */
  readonly packaging?: Packaging;
  /** It throws an InputError whose fix says how to install what is missing. */
  create(name: string, options: BuiltinOptions): Promise<System>;
}

function engine(product: "ligra" | "gemini" | "galois" | "graphchi", title: string): [string, Builtin] {
  const create: Builtin["create"] = async (name, { home }) =>
    (await import("./engines/system.js")).researchEngine(product, name, home);
  return [product, { title, takes: ["home"], create }];
}

function kuzu(product: Product): [string, Builtin] {
  const create: Builtin["create"] = async (name, options) =>
    (await import("./kuzu/system.js")).kuzu(product, name, options);
  return [product.name, { title: product.title, packaging: product, create }];
}

const BUILTINS: ReadonlyMap<string, Builtin> = new Map<string, Builtin>([
  [
    "oxigraph",
    {
      title: "Oxigraph",
      packaging: OXIGRAPH,
      takes: ["home"],
      create: async (name, options) => (await import("./oxigraph/system.js")).oxigraph(name, options),
    },
  ],
  [
    "oxigraph-server",
    {
      title: "Oxigraph's server",
      packaging: OXIGRAPH_SERVER,
      create: async (name, options) => (await import("./oxigraph-server/system.js")).oxigraphServer(name, options),
    },
  ],
  [
    "fuseki",
    {
      title: "Apache Jena Fuseki",
      takes: ["javaOptions"],
      packaging: FUSEKI,
      create: async (name, options) => (await import("./fuseki/system.js")).fuseki(name, options),
    },
  ],
  [
    "rdf4j",
    {
      title: "Eclipse RDF4J Server",
      takes: ["javaOptions"],
      packaging: RDF4J,
      create: async (name, options) => (await import("./rdf4j/system.js")).rdf4j(name, options),
    },
  ],
  [
    "comunica",
    {
      title: "Comunica",
      packaging: COMUNICA,
      create: async (name, options) => (await import("./comunica/system.js")).comunica(name, options),
    },
  ],
  [
    "virtuoso",
    {
      title: "Virtuoso",
      packaging: VIRTUOSO,
      takes: ["binary", "ini"],
      create: async (name, options) => (await import("./virtuoso/system.js")).virtuoso(name, options),
    },
  ],
  [
    "jena",
    {
      title: "Apache Jena",
      packaging: JENA,
      takes: ["home", "entailment", "javaOptions"],
      create: async (name, options) => (await import("./jena/system.js")).jena(name, options),
    },
  ],
  [
    "jena-rdfs",
    {
      title: "Apache Jena with RDFS entailment",
      packaging: JENA,
      takes: ["home", "entailment", "javaOptions"],
      create: async (name, options) =>
        (await import("./jena/system.js")).jena(name, { ...options, entailment: "rdfs" }),
    },
  ],
  ...[KUZU, LADYBUG].map(kuzu),
  [
    "duckdb",
    {
      title: "DuckDB",
      packaging: DUCKDB,
      create: async (name, options) => (await import("./duckdb/system.js")).duckdb(name, options),
    },
  ],
  [
    "falkordb",
    {
      title: "FalkorDB",
      packaging: FALKORDB,
      takes: ["binary"],
      create: async (name, options) => (await import("./falkordb/system.js")).falkordb(name, options),
    },
  ],
  [
    "graphforge",
    {
      title: "GraphForge",
      packaging: GRAPHFORGE,
      takes: ["binary"],
      create: async (name, options) => (await import("./graphforge/system.js")).graphforge(name, options),
    },
  ],
  [
    "networkit",
    {
      title: "NetworKit",
      packaging: NETWORKIT,
      takes: ["binary"],
      create: async (name, options) => (await import("./networkit/system.js")).networkit(name, options),
    },
  ],
  [
    "igraph",
    {
      title: "igraph",
      packaging: IGRAPH,
      takes: ["binary"],
      create: async (name, options) => (await import("./igraph/system.js")).igraph(name, options),
    },
  ],
  [
    "spark",
    {
      title: "Apache Spark",
      packaging: SPARK,
      takes: ["binary", "master"],
      create: async (name, options) => (await import("./spark/system.js")).spark(name, options),
    },
  ],
  [
    "neo4j",
    {
      title: "Neo4j",
      takes: [...BOLT_OPTIONS, "javaOptions"],
      packaging: NEO4J_PACKAGING,
      create: async (name, options) => (await import("./neo4j/system.js")).neo4j(name, options),
    },
  ],
  [
    "memgraph",
    {
      title: "Memgraph with MAGE (not run against the real system)",
      takes: BOLT_OPTIONS,
      create: async (name, options) => (await import("./bolt/system.js")).boltSystem("memgraph", name, options),
    },
  ],
  [
    "cytoscape",
    {
      title: "Cytoscape through CyREST (not run against the real system)",
      takes: ["restUrl", "configuration"],
      create: async (name, options) => (await import("./cytoscape/system.js")).cytoscape(name, options),
    },
  ],
  [
    "tulip",
    {
      title: "Tulip",
      packaging: TULIP,
      takes: ["binary"],
      create: async (name, options) => (await import("./tulip/system.js")).tulip(name, options),
    },
  ],
  engine("ligra", "Ligra"),
  engine("gemini", "Gemini (adapter never run with the real programs)"),
  engine("galois", "Galois (adapter never run with the real programs)"),
  engine("graphchi", "GraphChi"),
  [
    "reference",
    { title: "Reference kernels", create: async (name) => (await import("./reference/system.js")).reference(name) },
  ],
]);

export interface ListedSystem {
  readonly name: string;
  readonly title: string;
  /** Whether it can be started or, for an endpoint, tried: no endpoint is contacted. */
  readonly available: boolean;
  readonly version?: string;
  /** What to do about a system that is not available. */
  readonly install?: string;
  /** The versions that `assay systems install` has installed, of a system that it can install. */
  readonly installed?: readonly Installed[];
}

/** The system for a `--system` value: a URL, a name from assay.yaml, or a built-in NAME[@VERSION]. */
export async function resolveSystem(name: string, config: Config): Promise<System> {
  const { product, version } = splitVersion(name);
  const names = namesIn(config);
  // Anything else before an @ may be a token, which no message must repeat.
  const versioned =
    version !== undefined && (names.includes(product) || (VERSION.test(version) && nearest(product, names)));
  const endpoint = versioned ? undefined : endpointFromUrl(name);
  const entry = config.systems.get(name);
  withholdFor(endpoint?.name ?? name, entry);
  if (endpoint) return createEndpoint(endpoint);
  if (entry?.kind === "endpoint") return createEndpoint(endpointFromEntry(name, entry));
  if (entry?.kind === "server") return createServer(name, entry);
  if (entry?.kind === "adapter") return createAdapter(name, entry);
  if (entry) return createConfiguredBuiltin(name, entry);
  const builtin = BUILTINS.get(product);
  if (builtin && (version === undefined || builtin.packaging)) return builtin.create(name, { version });
  if (builtin || config.systems.has(product)) {
    throw new InputError(
      `${product} takes no @VERSION`,
      `use ${product} alone, or give an entry of assay.yaml a version`,
    );
  }
  const suggestion = nearest(product, names);
  throw new InputError(
    `there is no system named ${product}`,
    suggestion
      ? `did you mean ${suggestion}?`
      : `use ${names.join(", ")}, an endpoint's URL, or a name from assay.yaml`,
  );
}

function splitVersion(word: string): { product: string; version?: string } {
  const at = word.indexOf("@");
  if (at < 1) return { product: word };
  const [product, version] = [word.slice(0, at), word.slice(at + 1)];
  if (BUILTINS.has(product)) checkVersion(product, version);
  return { product, version };
}

/** What `assay systems install` gets for a built-in NAME[@VERSION], or for a name from assay.yaml. */
export function wantedFor(word: string, config: Config): Wanted {
  const entry = config.systems.get(word);
  const { product, version } =
    entry?.kind === "builtin" ? { product: entry.builtin ?? word, version: entry.version } : splitVersion(word);
  const packaging = BUILTINS.get(product)?.packaging;
  if (packaging) return { packaging, version: version ?? packaging.version };
  const names = [...BUILTINS].flatMap(([name, builtin]) => (builtin.packaging ? name : []));
  if (BUILTINS.has(product) || entry) {
    const fix = `\`assay systems\` says what it needs; these can be installed: ${names.join(", ")}`;
    throw new InputError(`there is no package of ${product} to install`, fix);
  }
  const suggestion = nearest(product, names);
  const fix = suggestion ? `did you mean ${suggestion}?` : `use ${names.join(", ")}`;
  throw new InputError(`there is no system named ${product}`, fix);
}

/** The built-in systems, then those of assay.yaml. Nothing is started. */
export function listSystems(config: Config): Promise<ListedSystem[]> {
  return Promise.all(
    namesIn(config).map(async (name) => {
      const packaging = BUILTINS.get(name)?.packaging;
      return { ...(await listSystem(name, config)), ...(packaging && { installed: allInstalled(packaging) }) };
    }),
  );
}

function namesIn(config: Config): string[] {
  return [...new Set([...BUILTINS.keys(), ...config.systems.keys()])];
}

async function listSystem(name: string, config: Config): Promise<ListedSystem> {
  try {
    const { title, version } = (await resolveSystem(name, config)).disclosure;
    return { name, title, available: true, ...(version !== "unknown" && { version }) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const entry = config.systems.get(name);
    const title = (entry && "title" in entry ? entry.title : BUILTINS.get(name)?.title) ?? name;
    return { name, title, available: false, install: entry ? `${error.message}; ${error.fix}` : error.fix };
  }
}

async function createEndpoint(endpoint: Endpoint): Promise<System> {
  return (await import("./sparql/system.js")).endpointSystem(endpoint);
}

async function createServer(name: string, entry: SystemEntry & { kind: "server" }): Promise<System> {
  for (const key of ["start", "load", "stop", "pid"] as const) {
    const command = entry[key];
    if (Array.isArray(command) && !command[0]?.includes("{")) assertProgram(command, entry, key);
  }
  return (await import("./commanded/system.js")).commandedSystem(name, entry);
}

function assertProgram(
  [program = ""]: readonly string[],
  entry: Pick<SystemEntry & { kind: "adapter" }, "folder" | "env" | "placeOf">,
  key: string,
): void {
  if (findProgram(program, entry.folder, entry.env?.PATH)) return;
  throw new InputError(
    `${entry.placeOf(key)} starts with ${program}, which is not a program that can be run`,
    "install it, or give its path from the folder of this file, such as ./adapter, and make it executable",
  );
}

async function createAdapter(name: string, entry: SystemEntry & { kind: "adapter" }): Promise<System> {
  const { command, folder, env, knownFailures } = entry;
  assertProgram(command, entry, "command");
  const configuration = { ...entry.configuration, ...discloseEnvironment(entry) };
  const { lineSystem } = await import("./line/system.js");
  const echoes = "withheld env" in configuration;
  return { ...lineSystem({ name, command, cwd: folder, env, configuration, echoes, knownFailures }), jit: entry.jit };
}

async function createConfiguredBuiltin(name: string, entry: SystemEntry & { kind: "builtin" }): Promise<System> {
  const { builtin: product = name, binary, home, folder, knownFailures = [], placeOf } = entry;
  const builtin = BUILTINS.get(product);
  if (!builtin) {
    const suggestion = nearest(product, [...BUILTINS.keys()]);
    const choices = `one of ${[...BUILTINS.keys()].join(", ")}`;
    if (entry.builtin === undefined) {
      throw new InputError(
        `${placeOf()} does not say what it is`,
        `give it a queryUrl, a command, or builtin: ${choices}`,
      );
    }
    const fix = suggestion ? `did you mean ${suggestion}?` : `use ${choices}`;
    throw new InputError(`${placeOf("builtin")} names no built-in system`, fix);
  }
  const stray = OPTIONS.find((key) => entry[key] !== undefined && !builtin.takes?.includes(key));
  if (stray) throw new InputError(`${placeOf(stray)} is not an option of ${product}`, "remove it");
  if (entry.version !== undefined) {
    if (!builtin.packaging) throw new InputError(`${placeOf("version")} is not an option of ${product}`, "remove it");
    const rival = (["binary", "home"] as const).find((key) => entry[key] !== undefined);
    if (rival) throw new InputError(`${placeOf()} has both version and ${rival}`, "keep one of them");
  }
  const system = await builtin.create(name, {
    ...entry,
    binary: binary?.includes("/") ? resolve(folder, binary) : binary,
    home: home && resolve(folder, home),
  });
  return { ...system, knownFailures };
}
