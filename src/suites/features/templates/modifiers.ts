/* The features that sum up, arrange and send rows. */
import { count, one, type Template, template } from "./template.js";

/** Figures about the groups stand in for the groups, among which a LIMIT could tie. */
const groups = (key: string, pattern: string): string =>
  "SELECT (COUNT(*) AS ?groups) (MAX(?size) AS ?largest) WHERE " +
  `{ SELECT ${key} (COUNT(*) AS ?size) WHERE { ${pattern} } GROUP BY ${key} }`;

export const GROUPING: readonly Template[] = [
  template("group-few", "few large groups", "fewObjects", (p) => groups("?o", `?s ${p} ?o`)),
  template("group-many", "many small groups", "manyObjects", (p) => groups("?o", `?s ${p} ?o`)),
  template("group-joined", "groups of the rows of a join", "steps", ([p, q]) =>
    groups("?c", `?a ${p} ?b . ?b ${q} ?c`),
  ),
  template("group-having", "the subjects with several objects", "largest", (p) =>
    count(`SELECT ?s WHERE { ?s ${p} ?o } GROUP BY ?s HAVING (COUNT(*) > 1)`),
  ),
  ...["SUM", "AVG", "MIN", "MAX"].map((name) =>
    template(`${name.toLowerCase()}-numbers`, `${name} of numbers`, "numbers", ({ predicate }) =>
      one(`${name}(?o)`, `?s ${predicate} ?o`),
    ),
  ),
  ...["MIN", "MAX"].map((name) =>
    template(`${name.toLowerCase()}-strings`, `${name} of strings`, "strings", (predicate) =>
      one(`${name}(?o)`, `?s ${predicate} ?o`),
    ),
  ),
  template("group-concat", "the length of each subject's strings, joined", "strings", (predicate) =>
    one("SUM(STRLEN(?all))", `SELECT (GROUP_CONCAT(?o) AS ?all) WHERE { ?s ${predicate} ?o } GROUP BY ?s`),
  ),
];

export const DISTINCT: readonly Template[] = [
  template("distinct-few", "a count of few objects", "fewObjects", (p) => one("COUNT(DISTINCT ?o)", `?s ${p} ?o`)),
  template("distinct-many", "a count of many objects", "manyObjects", (p) => one("COUNT(DISTINCT ?o)", `?s ${p} ?o`)),
  template("distinct-joined", "the distinct pairs of objects in a join", "large", ([p, q]) =>
    count(`SELECT DISTINCT ?o1 ?o2 WHERE { ?s ${p} ?o1 . ?s ${q} ?o2 }`),
  ),
];

/** Only the key is shown, so rows that tie are alike. */
export const ORDERING: readonly Template[] = [
  template(
    "order-numbers",
    "the ten highest numbers",
    "numbers",
    ({ predicate }) => `SELECT ?o WHERE { ?s ${predicate} ?o } ORDER BY DESC(?o) LIMIT 10`,
  ),
  template(
    "order-strings",
    "the ten first strings",
    "strings",
    (predicate) => `SELECT ?o WHERE { ?s ${predicate} ?o } ORDER BY ?o LIMIT 10`,
  ),
  template(
    "order-groups",
    "the sizes of the ten largest groups",
    "largest",
    (p) => `SELECT (COUNT(*) AS ?size) WHERE { ?s ${p} ?o } GROUP BY ?o ORDER BY DESC(?size) LIMIT 10`,
  ),
];

export const EXPORT: readonly Template[] = [
  template("export-10", "any ten rows of a predicate", "exported", (p) => `SELECT ?s ?o WHERE { ?s ${p} ?o } LIMIT 10`),
  template("export-1000", "any 1,000 rows", "thousands", (p) => `SELECT ?s ?o WHERE { ?s ${p} ?o } LIMIT 1000`),
  template("export-all", "all rows of a predicate", "exported", (p) => `SELECT ?s ?o WHERE { ?s ${p} ?o }`),
  template("export-graph", "the same as triples", "exported", (p) => `CONSTRUCT { ?s ${p} ?o } WHERE { ?s ${p} ?o }`),
];

const whole = (things: string, aggregate: string, filter = ""): Template => ({
  name: `count-${things}`,
  description: `the number of ${things.replace("-", " ")}`,
  fill: () => one(aggregate, `?s ?p ?o${filter}`),
});

export const COUNTS: readonly Template[] = [
  whole("triples", "COUNT(*)"),
  whole("subjects", "COUNT(DISTINCT ?s)"),
  whole("predicates", "COUNT(DISTINCT ?p)"),
  whole("objects", "COUNT(DISTINCT ?o)"),
  whole("literal-objects", "COUNT(*)", " FILTER isLiteral(?o)"),
  whole("blank-subjects", "COUNT(*)", " FILTER isBlank(?s)"),
];
