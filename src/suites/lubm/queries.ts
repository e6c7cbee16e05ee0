/* LUBM's 14 queries. They have no parameters. */
import type { TemplatedRead } from "../../curation/judged-trial.js";
import { UB } from "../../datasets/lubm/ontology.js";

export interface LubmQuery extends TemplatedRead {
  /** The published number of answers on LUBM(1,0). */
  readonly published: number;
}

const UNIVERSITY = "<http://www.University0.edu>";
const DEPARTMENT = "<http://www.Department0.University0.edu>";
const local = (name: string): string => `${DEPARTMENT.slice(0, -1)}/${name}>`;

/** By the least that a store must infer to give all answers. */
type Group = "no inference" | "RDFS" | "OWL";

const SPECIFIED: readonly (readonly [Group, published: number, description: string, ...patterns: string[]])[] = [
  [
    "no inference",
    4,
    "the graduate students in one course",
    `?student a ub:GraduateStudent ; ub:takesCourse ${local("GraduateCourse0")}`,
  ],
  [
    "no inference",
    0,
    "graduate students at the university of their first degree",
    "?student a ub:GraduateStudent",
    "?university a ub:University",
    "?department a ub:Department",
    "?student ub:memberOf ?department",
    "?department ub:subOrganizationOf ?university",
    "?student ub:undergraduateDegreeFrom ?university",
  ],
  [
    "no inference",
    6,
    "one professor's publications",
    `?publication a ub:Publication ; ub:publicationAuthor ${local("AssistantProfessor0")}`,
  ],
  [
    "RDFS",
    34,
    "one department's professors, and how to reach them",
    `?professor a ub:Professor ; ub:worksFor ${DEPARTMENT}`,
    "?professor ub:name ?name ; ub:emailAddress ?email ; ub:telephone ?telephone",
  ],
  ["RDFS", 719, "one department's members", `?person a ub:Person ; ub:memberOf ${DEPARTMENT}`],
  ["OWL", 7790, "all students", "?student a ub:Student"],
  [
    "OWL",
    67,
    "the students in one professor's courses",
    "?student a ub:Student",
    "?course a ub:Course",
    "?student ub:takesCourse ?course",
    `${local("AssociateProfessor0")} ub:teacherOf ?course`,
  ],
  [
    "OWL",
    7790,
    "one university's students, with department and address",
    "?student a ub:Student",
    "?department a ub:Department",
    "?student ub:memberOf ?department",
    `?department ub:subOrganizationOf ${UNIVERSITY}`,
    "?student ub:emailAddress ?email",
  ],
  [
    "OWL",
    208,
    "students in a course of their advisor",
    "?student a ub:Student",
    "?advisor a ub:Faculty",
    "?course a ub:Course",
    "?student ub:advisor ?advisor",
    "?advisor ub:teacherOf ?course",
    "?student ub:takesCourse ?course",
  ],
  [
    "OWL",
    4,
    "the students in one graduate course",
    `?student a ub:Student ; ub:takesCourse ${local("GraduateCourse0")}`,
  ],
  ["OWL", 224, "one university's research groups", `?group a ub:ResearchGroup ; ub:subOrganizationOf ${UNIVERSITY}`],
  [
    "OWL",
    15,
    "the chairs of one university's departments",
    "?chair a ub:Chair",
    "?department a ub:Department",
    "?chair ub:worksFor ?department",
    `?department ub:subOrganizationOf ${UNIVERSITY}`,
  ],
  ["OWL", 1, "one university's alumni", "?person a ub:Person", `${UNIVERSITY} ub:hasAlumnus ?person`],
  ["no inference", 5916, "all undergraduate students", "?student a ub:UndergraduateStudent"],
];

/** Each selects all its variables. The patterns keep their published order, since some stores join in the order given. */
export const QUERIES: readonly LubmQuery[] = SPECIFIED.map(([group, published, description, ...patterns], index) => {
  const body = patterns.map((pattern) => `  ${pattern} .\n`).join("");
  const text = `PREFIX ub: <${UB}>\nSELECT ${[...new Set(body.match(/\?\w+/g))].join(" ")} WHERE {\n${body}}\n`;
  return { name: `Q${index + 1}`, group, description, published, template: text, requests: [{ text }] };
});
