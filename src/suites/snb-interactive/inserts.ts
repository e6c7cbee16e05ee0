import { SNB_SCHEMA } from "../../datasets/snb/schema.js";
import type { TableRow } from "../../datasets/tables/batch.js";
import { tableNamed } from "../../datasets/tables/schema.js";
import { triplesOf } from "../../datasets/tables/write-ntriples.js";
import type { Cell, Cells, CellTypes } from "../../operations/cell.js";
import type { LdbcOperation, Procedure } from "../ldbc/workload.js";

interface Definition {
  /** The end of its class's name in the official driver. */
  readonly title: string;
  readonly description: string;
  /** In the order of an update stream's fields. */
  readonly parameters: CellTypes;
  readonly procedures?: LdbcOperation["procedures"];
  /** The rows that it adds, by table. */
  rows(values: Cells): Readonly<Record<string, readonly Cells[]>>;
}

const ORIGIN = { creationDate: "time", locationIp: "string", browserUsed: "string" } as const;
const TEXT = { content: "string", length: "integer", authorPersonId: "integer" } as const;
const TAGS = { tagIds: { list: "integer" } } as const;
const AFFILIATIONS = { list: { record: { organizationId: "integer", year: "integer" } } } as const;

function edges(source: Cell | undefined, targets: Cell | undefined, properties: Partial<Cells> = {}): Cells[] {
  return [targets].flat().map((target) => ({ source, target, ...properties }) as Cells);
}

function affiliations(personId: Cell | undefined, given: Cell | undefined, year: string): Cells[] {
  return (given as Cells[]).flatMap((each) => edges(personId, each.organizationId, { [year]: each.year }));
}

function node(values: Cells, renamed: Partial<Cells>): Cells[] {
  return [{ ...values, locationIP: values.locationIp, ...renamed } as Cells];
}

function message(id: Cell | undefined, type: string, values: Cells): Record<string, Cells[]> {
  return {
    Message: node(values, { id, type }),
    hasCreator: edges(id, values.authorPersonId),
    messageIsLocatedIn: edges(id, values.countryId),
    messageHasTag: edges(id, values.tagIds),
  };
}

function like(title: string, kind: "post" | "comment"): Definition {
  return {
    title,
    description: `add a like of a ${kind}`,
    parameters: { personId: "integer", [`${kind}Id`]: "integer", creationDate: "time" },
    rows: (values) => ({ likes: edges(values.personId, values[`${kind}Id`], { creationDate: values.creationDate }) }),
  };
}

/** The other of the two is -1. */
function parentOf({ replyToPostId, replyToCommentId }: Cells): Cell {
  return (replyToPostId === -1n ? replyToCommentId : replyToPostId) ?? null;
}

const PERSON_IN_PARTS: Procedure = {
  files: ["person", "person-interests", "person-studies", "person-work"],
  loop: "the language has no subqueries and no transaction of several statements, so a person and each of their three lists are added in a transaction of their own",
  async run(client, values) {
    for (const file of this.files) await client.update(file, values);
    return [];
  },
};

const DEFINITIONS: readonly Definition[] = [
  {
    title: "AddPerson",
    description: "add a person",
    parameters: {
      personId: "integer",
      personFirstName: "string",
      personLastName: "string",
      gender: "string",
      birthday: "time",
      ...ORIGIN,
      cityId: "integer",
      languages: { list: "string" },
      emails: { list: "string" },
      ...TAGS,
      studyAt: AFFILIATIONS,
      workAt: AFFILIATIONS,
    },
    procedures: { cypher: PERSON_IN_PARTS },
    rows: ({ personId: id, personFirstName: firstName, personLastName: lastName, ...values }) => ({
      Person: node(values, { id, firstName, lastName, speaks: values.languages, email: values.emails }),
      personIsLocatedIn: edges(id, values.cityId),
      hasInterest: edges(id, values.tagIds),
      studyAt: affiliations(id, values.studyAt, "classYear"),
      workAt: affiliations(id, values.workAt, "workFrom"),
    }),
  },
  like("AddPostLike", "post"),
  like("AddCommentLike", "comment"),
  {
    title: "AddForum",
    description: "add a forum",
    parameters: {
      forumId: "integer",
      forumTitle: "string",
      creationDate: "time",
      moderatorPersonId: "integer",
      ...TAGS,
    },
    rows: ({ forumId: id, forumTitle: title, ...values }) => ({
      Forum: node(values, { id, title }),
      hasModerator: edges(id, values.moderatorPersonId),
      forumHasTag: edges(id, values.tagIds),
    }),
  },
  {
    title: "AddForumMembership",
    description: "add a member to a forum",
    parameters: { forumId: "integer", personId: "integer", joinDate: "time" },
    rows: ({ forumId, personId, joinDate }) => ({ hasMember: edges(forumId, personId, { creationDate: joinDate }) }),
  },
  {
    title: "AddPost",
    description: "add a post",
    parameters: {
      postId: "integer",
      imageFile: "string",
      ...ORIGIN,
      language: "string",
      ...TEXT,
      forumId: "integer",
      countryId: "integer",
      ...TAGS,
    },
    rows: (values) => ({
      ...message(values.postId, "Post", values),
      containerOf: edges(values.forumId, values.postId),
    }),
  },
  {
    title: "AddComment",
    description: "add a comment",
    parameters: {
      commentId: "integer",
      ...ORIGIN,
      ...TEXT,
      countryId: "integer",
      replyToPostId: "integer",
      replyToCommentId: "integer",
      ...TAGS,
    },
    rows: (values) => ({
      ...message(values.commentId, "Comment", values),
      replyOf: edges(values.commentId, parentOf(values)),
    }),
  },
  {
    title: "AddFriendship",
    description: "add a friendship",
    parameters: { person1Id: "integer", person2Id: "integer", creationDate: "time" },
    rows: ({ person1Id, person2Id, creationDate }) => ({ knows: edges(person1Id, person2Id, { creationDate }) }),
  },
];

function triples(rows: ReturnType<Definition["rows"]>): string {
  return Object.entries(rows)
    .map(([name, own]) => triplesOf(tableNamed(SNB_SCHEMA, name), SNB_SCHEMA.namespace, own as TableRow[]))
    .join("");
}

/** In the order of their numbers in an update stream. */
export const INSERTS: readonly LdbcOperation[] = DEFINITIONS.map(
  ({ title, description, parameters, procedures, rows }, at) => ({
    name: `INS${at + 1}`,
    group: "inserts",
    description,
    kind: "write",
    file: `interactive-update-${at + 1}`,
    aliases: [`IU${at + 1}`, `LdbcUpdate${at + 1}${title}`],
    parameters,
    procedures: {
      ...procedures,
      sparql: { files: ["insert"], run: (client, values) => client.update("insert", values).then(() => []) },
    },
    derive: (values, dialect) => ({
      // As in the snapshot, an empty text is no value.
      ...Object.fromEntries(Object.keys(values).flatMap((name) => (values[name] === "" ? [[name, null]] : []))),
      ...("replyToPostId" in values && { parentId: parentOf(values) }),
      ...(dialect === "sparql" && { triples: triples(rows(values)) }),
    }),
    adds: (values) => Object.fromEntries(Object.entries(rows(values)).map(([name, own]) => [name, own.length])),
  }),
);
