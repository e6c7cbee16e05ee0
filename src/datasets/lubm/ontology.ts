/* The axioms of LUBM's ontology, without its labels. */
import { iri, type Term, type Triple } from "../../terms.js";

export const UB = "http://swat.cse.lehigh.edu/onto/univ-bench.owl#";

export const ub = (name: string): Term => iri(UB + name);
export const rdf = (name: string): Term => iri(`http://www.w3.org/1999/02/22-rdf-syntax-ns#${name}`);
const rdfs = (name: string): Term => iri(`http://www.w3.org/2000/01/rdf-schema#${name}`);
const owl = (name: string): Term => iri(`http://www.w3.org/2002/07/owl#${name}`);

/** The direct subclasses of each class. That a graduate student is a student follows only from the courses taken. */
const SUBCLASSES: Readonly<Record<string, string>> = {
  Person: "GraduateStudent ResearchAssistant",
  Student: "UndergraduateStudent",
  Employee: "AdministrativeStaff Faculty",
  AdministrativeStaff: "ClericalStaff SystemsStaff",
  Faculty: "Lecturer PostDoc Professor",
  Professor: "AssistantProfessor AssociateProfessor Chair Dean FullProfessor VisitingProfessor",
  Organization: "College Department Institute Program ResearchGroup University",
  Publication: "Article Book Manual Software Specification UnofficialPublication",
  Article: "ConferencePaper JournalArticle TechnicalReport",
  Work: "Course Research",
  Course: "GraduateCourse",
};

/** Each is exactly those that have such a property with such a value, and that are of a further class if one is named. */
const DEFINED = [
  "Chair headOf Department Person",
  "Dean headOf College",
  "Director headOf Program Person",
  "Employee worksFor Organization Person",
  "Student takesCourse Course Person",
  "TeachingAssistant teachingAssistantOf Course Person",
];

/** Each member has such a property with such a value. */
const OBLIGED = ["GraduateStudent takesCourse GraduateCourse", "ResearchAssistant worksFor ResearchGroup"];

/** The domain, range and superproperty of each, where `-` is none. */
const OBJECT_PROPERTIES = [
  "advisor Person Professor",
  "affiliatedOrganizationOf Organization Organization",
  "affiliateOf Organization Person",
  "degreeFrom Person University",
  "undergraduateDegreeFrom Person University degreeFrom",
  "mastersDegreeFrom Person University degreeFrom",
  "doctoralDegreeFrom Person University degreeFrom",
  "hasAlumnus University Person",
  "member Organization Person",
  "memberOf",
  "worksFor - - memberOf",
  "headOf - - worksFor",
  "listedCourse Schedule Course",
  "orgPublication Organization Publication",
  "publicationAuthor Publication Person",
  "publicationDate Publication",
  "publicationResearch Publication Research",
  "researchProject ResearchGroup Research",
  "softwareDocumentation Software Publication",
  "softwareVersion Software",
  "subOrganizationOf Organization Organization",
  "takesCourse",
  "teacherOf Faculty Course",
  "teachingAssistantOf TeachingAssistant Course",
  "tenured Professor",
];
const DATATYPE_PROPERTIES = [
  "age Person",
  "emailAddress Person",
  "telephone Person",
  "title Person",
  "name",
  "officeNumber",
  "researchInterest",
];
const INVERSES = ["degreeFrom hasAlumnus", "hasAlumnus degreeFrom", "memberOf member"];

const words = (line: string): [string, string, string, string?] => line.split(" ") as [string, string, string];

export function ontologyTriples(): Triple[] {
  const triples: Triple[] = [];
  const type = rdf("type");
  let blanks = 0;
  const blank = (...pairs: [Term, Term][]): Term => {
    const node = `_:axiom${++blanks}`;
    for (const pair of pairs) triples.push([node, ...pair]);
    return node;
  };
  const some = (property: string, value: string): Term =>
    blank([type, owl("Restriction")], [owl("onProperty"), ub(property)], [owl("someValuesFrom"), ub(value)]);
  const list = (items: Term[]): Term =>
    items.reduceRight((rest, first) => blank([rdf("first"), first], [rdf("rest"), rest]), rdf("nil"));

  const pairs = Object.entries(SUBCLASSES).flatMap(([upper, all]) =>
    all.split(" ").map((one) => [one, upper] as const),
  );
  for (const name of new Set([...pairs.flat(), ...DEFINED.map((line) => words(line)[0]), "Schedule"])) {
    triples.push([ub(name), type, owl("Class")]);
  }
  for (const [lower, upper] of pairs) triples.push([ub(lower), rdfs("subClassOf"), ub(upper)]);
  for (const [name, property, value, also] of DEFINED.map(words)) {
    triples.push([ub(name), owl("intersectionOf"), list([...(also ? [ub(also)] : []), some(property, value)])]);
  }
  for (const [name, property, value] of OBLIGED.map(words)) {
    triples.push([ub(name), rdfs("subClassOf"), some(property, value)]);
  }
  for (const [kind, lines] of Object.entries({
    ObjectProperty: OBJECT_PROPERTIES,
    DatatypeProperty: DATATYPE_PROPERTIES,
  })) {
    for (const [name, ...values] of lines.map(words)) {
      triples.push([ub(name), type, owl(kind)]);
      for (const [at, key] of ["domain", "range", "subPropertyOf"].entries()) {
        const value = values[at];
        if (value && value !== "-") triples.push([ub(name), rdfs(key), ub(value)]);
      }
    }
  }
  for (const [one, other] of INVERSES.map(words)) triples.push([ub(one), owl("inverseOf"), ub(other)]);
  return [...triples, [ub("subOrganizationOf"), type, owl("TransitiveProperty")]];
}
