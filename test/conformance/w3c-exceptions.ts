const under = (folder: string, reason: string, names: string): [string, string][] =>
  names.split(" ").map((name) => [`sparql11/${folder}/${name}`, reason]);

const OWL = "entailment: it needs OWL, and the evaluator has only RDFS";

/** The W3C's evaluation tests that the reference evaluator does not pass, each with its reason. */
export const NOT_PASSED = new Map([
  ...under("entailment", OWL, "paper-sparqldl-Q1 paper-sparqldl-Q2 paper-sparqldl-Q3 paper-sparqldl-Q4"),
  ...under("entailment", OWL, "parent3 parent4 parent5 parent6 parent7 parent8 parent9 parent10"),
  ...under("entailment", OWL, "simple1 simple2 simple3 simple4 simple5 simple6 simple7 simple8"),
  ...under("entailment", OWL, "sparqldl-10 sparqldl-11 sparqldl-12 sparqldl-13"),
  ...under("entailment", "entailment: it needs the RDF regime without RDFS", "rdf01"),
  ...under("entailment", "entailment: it needs RIF's rules", "rif01 rif03 rif04 rif06"),
  ...under(
    "service",
    "SERVICE: the evaluator asks no other",
    "service1 service2 service3 service4a service5 service6 service7",
  ),
  [
    "sparql12/expression/not-not",
    "a truth value that 1.2 changes is left open, so its result is neither right nor wrong",
  ],
]);
