/* What test/layout.test.ts lets through. An entry that is not needed any more fails that test too. */

/** Names that may stand in the files whose paths begin with one of `places`. */
interface Exception {
  readonly names: readonly string[];
  readonly places: readonly string[];
  readonly reason: string;
}

export const EXCEPTIONS: readonly Exception[] = [
  { names: ["w3c"], places: ["src/evidence/bundle/zenodo-licences.ts"], reason: "The id of a licence." },
  {
    names: ["remark", "graph500"],
    places: [
      "src/datasets/",
      "src/curation/",
      "src/cli/commands/generate-",
      "src/cli/commands/registry.ts",
      "src/evidence/vocabulary.ts",
    ],
    reason: "The generators of these names, and the prefix of ReMark's data.",
  },
  {
    names: ["bsbm", "lubm", "watdiv"],
    places: ["src/datasets/bsbm/", "src/datasets/lubm/", "src/datasets/watdiv/", "src/curation/rdf-generators.ts"],
    reason: "The generators of these names, and their registry.",
  },
  {
    names: ["remark"],
    places: ["src/index.ts"],
    reason: "The library's documented functions.",
  },
  {
    names: ["graph500", "scale"],
    places: ["src/evidence/scale/", "src/suites/scale/", "src/suites/graph500/"],
    reason: "The scale contract defines a notch by Graph500's generator and searches, so each suite uses the other.",
  },
  {
    names: ["graphalytics", "finbench", "cytoscape", "igraph", "jena", "neo4j", "spark", "tulip"],
    places: [
      "src/datasets/",
      "src/curation/graph-files.ts",
      "src/evidence/records/dataset.ts",
      "src/cli/commands/dataset-import.ts",
    ],
    reason: "Formats of data files, known by the benchmark or the program that writes them.",
  },
  {
    names: ["finbench", "snb-interactive"],
    places: ["src/evidence/peers/", "src/cli/commands/import.ts", "src/suites/ldbc/case-array.ts"],
    reason: "The files that LDBC's own drivers write.",
  },
  {
    names: ["bsbm"],
    places: ["src/evidence/peers/bsbm.ts", "src/evidence/bundle/read.ts", "src/cli/commands/import.ts"],
    reason: "The file that BSBM's own driver writes.",
  },
  {
    names: ["spark"],
    places: ["src/curation/graph-spark.ts", "src/cli/commands/generate-graph.ts", "src/suites/snb-bi/"],
    reason: "Spark as what a generator runs on, ours or LDBC's.",
  },
  {
    names: ["graphalytics"],
    places: ["src/datasets/published/"],
    reason: "LDBC as a publisher of graphs.",
  },
  {
    names: ["hunt"],
    places: ["src/cli/commands/hunt.ts", "src/cli/commands/registry.ts"],
    reason: "The commands hunt and shrink, which only make recipes of this suite.",
  },
  {
    names: ["inva"],
    places: ["src/operations/inva/", "src/systems/", "src/runner/system-check/", "src/datasets/network/"],
    reason: "INVA's vocabulary of interactions, the systems that answer it, and the paper's networks.",
  },
  {
    names: ["kuzu", "falkordb", "graphforge"],
    places: ["src/operations/request.ts"],
    reason: "The flavours of Cypher.",
  },
  {
    names: ["kuzu"],
    places: ["src/suites/finbench/", "src/suites/ldbc/placeholders.ts"],
    reason: "The dialect cypher-kuzu.",
  },
  {
    names: ["oxigraph", "comunica"],
    places: ["src/evidence/embedded-store.ts", "src/datasets/rdf/", "src/reporting/federation.ts", "server/site/"],
    reason: "Libraries that we use ourselves: the ledger's index, a parser, and queries over several ledgers.",
  },
  {
    names: ["oxigraph", "oxigraph-server"],
    places: [
      "src/reporting/store/kept-store.ts",
      "src/reporting/store/outside-store.ts",
      "src/evidence/index/excerpt.ts",
      "src/cli/options.ts",
    ],
    reason: "The native build of the ledger's own engine, which can keep its index.",
  },
  {
    names: ["neo4j"],
    places: ["src/systems/packages.ts", "src/systems/bolt/client.ts"],
    reason: "The names of npm packages.",
  },
  {
    names: ["jena", "oxigraph", "virtuoso"],
    places: [
      "src/systems/sparql/own-timeout.ts",
      "src/systems/sparql/response.ts",
      "src/systems/sparql/stalls.ts",
      "src/reference/sparql/parser/",
    ],
    reason: "What vendors add to SPARQL and its protocol, which any endpoint or user's query may bring.",
  },
  {
    names: ["cytoscape", "jena", "memgraph", "neo4j", "oxigraph", "spark", "virtuoso"],
    places: ["src/systems/config-schema.ts", "src/systems/cleanup.ts", "src/systems/bolt/"],
    reason: "The rest of the systems' registry: their settings, who removes their leftovers, and the Bolt servers.",
  },
  {
    names: ["jena", "oxigraph", "oxigraph-server"],
    places: ["src/systems/fuseki/", "src/systems/oxigraph-server/", "src/systems/oxigraph/adapter.ts"],
    reason: "A server, and the library that it is made of.",
  },
  {
    names: ["remark", "graphalytics", "oxigraph", "comunica", "kuzu"],
    places: [
      "src/reporting/asked.ts",
      "src/cli/commands/runs.ts",
      "src/suites/inva/manifest.ts",
      "src/systems/falkordb/kernels.ts",
      "server/pages/overview.ts",
    ],
    reason: "An example or a citation in a message.",
  },
];

/** Imports by `import()` that close a circle. */
export const LATE_IMPORTS: readonly { readonly edge: RegExp; readonly reason: string }[] = [
  {
    edge: /^(src\/suites\/[\w-]+\/)manifest\.ts → \1/,
    reason:
      "A manifest loads its suite's body on demand, and the body takes its options' type and its version from it.",
  },
];
