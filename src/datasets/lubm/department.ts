/* One department. The order of the draws is that of Lehigh's generator, also of those whose value is not used. */
import { Bytes } from "../bytes.js";
import type { JavaRandom } from "../java-random.js";
import { type Kind, kind, type Lines, predicate, under } from "./lines.js";

const FACULTY = "Faculty Employee Person";

const RANKS = [
  { kind: kind("FullProfessor", `Professor ${FACULTY}`), count: [7, 10], publications: [15, 20] },
  { kind: kind("AssociateProfessor", `Professor ${FACULTY}`), count: [10, 14], publications: [10, 18] },
  { kind: kind("AssistantProfessor", `Professor ${FACULTY}`), count: [8, 11], publications: [5, 10] },
  { kind: kind("Lecturer", FACULTY), count: [5, 7], publications: [0, 5] },
] as const;
const PROFESSOR_RANKS = 3;

const DEPARTMENT = kind("Department", "Organization");
const GROUP = kind("ResearchGroup", "Organization");
const COURSE = kind("Course", "Work");
const GRADUATE_COURSE = kind("GraduateCourse", "Course Work");
const UNDERGRADUATE = kind("UndergraduateStudent", "Student Person");
const GRADUATE = kind("GraduateStudent", "Student Person");
const TEACHING_ASSISTANT = kind("TeachingAssistant");
const RESEARCH_ASSISTANT = kind("ResearchAssistant", "Employee");
const PUBLICATION = kind("Publication");
const CHAIR = kind("Chair");

export const NAME = predicate("name");
const ADVISOR = predicate("advisor");
const AUTHOR = predicate("publicationAuthor");
const EMAIL = predicate("emailAddress");
const TELEPHONE = predicate("telephone");
const INTEREST = predicate("researchInterest");
const TEACHES = predicate("teacherOf");
const TAKES = predicate("takesCourse");
const ASSISTS = predicate("teachingAssistantOf");
const HEADS = predicate("headOf");
const WORKS_FOR = predicate("worksFor");
const MEMBER_OF = predicate("memberOf");
const MEMBER = predicate("member");
const PART_OF = predicate("subOrganizationOf");
const DEGREE = predicate("degreeFrom");
const ALUMNUS = predicate("hasAlumnus");
const DEGREES = ["undergraduateDegreeFrom", "mastersDegreeFrom", "doctoralDegreeFrom"].map(predicate);
const FIRST_DEGREE = DEGREES.slice(0, 1);

const NUMBER = Bytes.of('"xxx-xxx-xxxx"');
const RESEARCH = Bytes.of("Research");

/** Degrees come from this many universities, however many are generated. */
export const AWARDING = 1000;
/** Of each level. */
const COURSES_ON_OFFER = 100;

/** The IRI of a university, whose type has been written by the time that it is returned. */
export type Universities = (index: number) => Bytes;

/** What `sample` has drawn so far, in order. No sample is larger than a department's graduates. */
const sorted = new Int32Array(256);

/** Different numbers below `size`, each drawn as a place among those that are left. */
function sample(random: JavaRandom, count: number, size: number): number[] {
  const drawn: number[] = [];
  while (drawn.length < count) {
    let value = random.nextInt(size - drawn.length);
    let at = 0;
    for (; at < drawn.length && (sorted[at] as number) <= value; at++) value++;
    for (let end = drawn.length; end > at; end--) sorted[end] = sorted[end - 1] as number;
    sorted[at] = value;
    drawn.push(value);
  }
  return drawn;
}

const [person, other, work] = [new Bytes(256), new Bytes(256), new Bytes(256)];

export class Department {
  readonly #iri: Bytes;
  readonly #mailHost: Bytes;
  /** By rank. */
  readonly #teachers: number[];
  readonly #courses = new Map([COURSE, GRADUATE_COURSE].map((level) => [level, 0]));
  readonly #publications: { readonly rank: Kind; readonly author: number; readonly number: number }[] = [];

  constructor(
    private readonly lines: Lines,
    private readonly random: JavaRandom,
    private readonly universities: Universities,
    private readonly place: { readonly university: number; readonly department: number },
  ) {
    const host = `Department${place.department}.University${place.university}.edu`;
    this.#iri = Bytes.of(`<http://www.${host}>`);
    this.#mailHost = Bytes.of(`@${host}`);
    this.#teachers = RANKS.map(({ count: [least, most] }) => random.between(least, most));
  }

  write(): void {
    const { lines, random, place } = this;
    const faculty = this.#teachers.reduce((sum, count) => sum + count);
    const undergraduates = random.between(8 * faculty, 14 * faculty);
    const graduates = random.between(3 * faculty, 4 * faculty);
    const teaching = random.between(Math.floor(graduates / 5), Math.floor(graduates / 4));
    const researching = random.between(Math.floor(graduates / 4), Math.floor(graduates / 3));
    const groups = random.between(10, 20);
    const head = random.nextInt(this.#teachers[0] as number);

    const university = this.universities(place.university);
    this.#named(this.#iri, DEPARTMENT, place.department);
    lines.link(this.#iri, PART_OF, university);
    for (const [rank, count] of this.#teachers.entries()) {
      for (let number = 0; number < count; number++) this.#teacher(rank, number, rank === 0 && number === head);
    }
    for (let number = 0; number < undergraduates; number++) this.#undergraduate(number);
    for (let number = 0; number < graduates; number++) this.#graduate(number);
    for (let number = 0; number < groups; number++) {
      lines.type(under(other, this.#iri, GROUP, number), GROUP);
      lines.link(other, PART_OF, this.#iri);
      lines.infer(other, PART_OF, university);
    }
    const assistants = sample(random, teaching + researching, graduates);
    const assisted = sample(random, teaching, this.#courses.get(COURSE) as number);
    for (const [at, number] of assistants.entries()) {
      lines.type(under(person, this.#iri, GRADUATE, number), at < teaching ? TEACHING_ASSISTANT : RESEARCH_ASSISTANT);
      if (at < teaching) lines.link(person, ASSISTS, under(other, this.#iri, COURSE, assisted[at] as number));
    }
  }

  #named(subject: Bytes, own: Kind, number: number): void {
    this.lines.type(subject, own);
    this.lines.text(subject, NAME, own.name, number);
  }

  /** Makes `person` this one. */
  #person(own: Kind, number: number, belongs: Bytes): void {
    const { lines } = this;
    this.#named(under(person, this.#iri, own, number), own, number);
    lines.text(person, EMAIL, own.name, number, this.#mailHost);
    lines.link(person, TELEPHONE, NUMBER);
    lines.link(person, belongs, this.#iri);
    if (belongs !== MEMBER_OF) lines.infer(person, MEMBER_OF, this.#iri);
    lines.infer(this.#iri, MEMBER, person);
  }

  #teacher(rank: number, number: number, heads: boolean): void {
    const { lines, random } = this;
    const { kind: own, publications } = RANKS[rank] as (typeof RANKS)[number];
    this.#person(own, number, WORKS_FOR);
    for (const [level, first] of this.#courses) {
      const end = first + random.between(1, 2);
      for (let course = first; course < end; course++) {
        random.nextInt(COURSES_ON_OFFER - course);
        lines.link(person, TEACHES, under(other, this.#iri, level, course));
        this.#named(other, level, course);
      }
      this.#courses.set(level, end);
    }
    this.#degrees(DEGREES);
    if (rank < PROFESSOR_RANKS) lines.text(person, INTEREST, RESEARCH, random.nextInt(30));
    if (heads) lines.link(person, HEADS, this.#iri);
    if (heads && lines.closure) lines.type(person, CHAIR);
    for (let at = 0, count = random.between(publications[0], publications[1]); at < count; at++) {
      this.#named(under(work, person, PUBLICATION, at), PUBLICATION, at);
      lines.link(work, AUTHOR, person);
      this.#publications.push({ rank: own, author: number, number: at });
    }
  }

  #undergraduate(number: number): void {
    this.#person(UNDERGRADUATE, number, MEMBER_OF);
    this.#takes(COURSE, this.random.between(2, 4));
    this.#advised(5);
  }

  #graduate(number: number): void {
    const { random } = this;
    this.#person(GRADUATE, number, MEMBER_OF);
    this.#takes(GRADUATE_COURSE, random.between(1, 3));
    this.#degrees(FIRST_DEGREE);
    this.#advised(1);
    const all = this.#publications;
    for (const index of sample(random, random.between(0, 5), all.length)) {
      const { rank, author, number: at } = all[index] as (typeof all)[number];
      this.lines.link(under(work, under(other, this.#iri, rank, author), PUBLICATION, at), AUTHOR, person);
    }
  }

  #takes(level: Kind, count: number): void {
    for (const course of sample(this.random, count, this.#courses.get(level) as number)) {
      this.lines.link(person, TAKES, under(other, this.#iri, level, course));
    }
  }

  #degrees(degrees: readonly Bytes[]): void {
    const { lines } = this;
    const attended: Bytes[] = [];
    for (const degree of degrees) {
      const university = this.universities(this.random.nextInt(AWARDING));
      lines.link(person, degree, university);
      if (attended.includes(university)) continue;
      attended.push(university);
      lines.infer(person, DEGREE, university);
      lines.infer(university, ALUMNUS, person);
    }
  }

  #advised(oneIn: number): void {
    const { random } = this;
    if (random.nextInt(oneIn) !== 0) return;
    const rank = random.nextInt(PROFESSOR_RANKS);
    const { kind: own } = RANKS[rank] as (typeof RANKS)[number];
    this.lines.link(person, ADVISOR, under(other, this.#iri, own, random.nextInt(this.#teachers[rank] as number)));
  }
}
