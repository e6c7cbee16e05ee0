import { DAY_MILLISECONDS } from "../../datasets/tables/time.js";
import type { Cells, CellType, CellTypes } from "../../operations/cell.js";
import type { LdbcOperation } from "../ldbc/workload.js";
import { SHORTEST_LENGTH, WEIGHTED_PATHS } from "./paths.js";

const LEAP_SECOND = Date.UTC(2012, 6, 1);

/** The specification allows IC7's latency a minute where it spans the leap second of June 2012. */
function leapSecondMinutes({ likeCreationDate, minutesLatency }: Cells): bigint {
  const since = Number(likeCreationDate) - LEAP_SECOND;
  return since >= 0 && since <= (Number(minutesLatency) + 1) * 60_000 ? 1n : 0n;
}

/** Parameters and columns have the names, and the order, of the official driver's. */
interface Definition extends Pick<LdbcOperation, "description" | "parameters" | "derive" | "procedures"> {
  readonly columns: CellTypes;
  /** For a read whose order leaves ties. */
  readonly order?: NonNullable<LdbcOperation["result"]>["order"];
  readonly latitude?: NonNullable<LdbcOperation["result"]>["latitude"];
  /** The parameter by which the driver's validation file tells it, unless that is personIdQ or personIdSQ and its number. */
  readonly mark?: string;
}

const PERSON_ID = { personId: "integer" } as const;
const MESSAGE_ID = { messageId: "integer" } as const;
const TWO_PERSONS = { person1Id: "integer", person2Id: "integer" } as const;
const PERIOD = { startDate: "time", durationDays: "integer" } as const;
const PERSON = { ...PERSON_ID, personFirstName: "string", personLastName: "string" } as const;
const NAME = { firstName: "string", lastName: "string" } as const;
const MESSAGE = { ...MESSAGE_ID, messageContent: "string", messageCreationDate: "time" } as const;
const TAG_COUNT = { tagName: "string", postCount: "integer" } as const;

const TEXTS: CellType = { list: "string", unordered: true };
/** Names may hold commas and semicolons, but never a pipe. */
const NAMES: CellType = { list: "string", unordered: true, separator: "|" };
const AFFILIATIONS: CellType = {
  list: { record: { organizationName: "string", year: "integer", placeName: "string" }, separator: "|" },
  unordered: true,
  separator: "||",
};

function endOfPeriod({ startDate, durationDays }: Cells): Cells {
  return { endDate: new Date(Number(startDate) + Number(durationDays) * DAY_MILLISECONDS) };
}

const COMPLEX: readonly Definition[] = [
  {
    description: "people of a given first name within three steps",
    parameters: { ...PERSON_ID, firstName: "string" },
    columns: {
      friendId: "integer",
      friendLastName: "string",
      distanceFromPerson: "integer",
      friendBirthday: "time",
      friendCreationDate: "time",
      friendGender: "string",
      friendBrowserUsed: "string",
      friendLocationIp: "string",
      friendEmails: TEXTS,
      friendLanguages: TEXTS,
      friendCityName: "string",
      friendUniversities: AFFILIATIONS,
      friendCompanies: AFFILIATIONS,
    },
  },
  {
    description: "friends' latest messages before a date",
    parameters: { ...PERSON_ID, maxDate: "time" },
    columns: { ...PERSON, ...MESSAGE },
  },
  {
    description: "people within two steps who wrote from two foreign countries",
    parameters: { ...PERSON_ID, countryXName: "string", countryYName: "string", ...PERIOD },
    derive: endOfPeriod,
    columns: { ...PERSON, xCount: "integer", yCount: "integer", count: "integer" },
  },
  {
    description: "tags that friends first posted on in a period",
    parameters: { ...PERSON_ID, ...PERIOD },
    derive: endOfPeriod,
    columns: TAG_COUNT,
  },
  {
    description: "forums that people within two steps have lately joined",
    parameters: { ...PERSON_ID, minDate: "time" },
    columns: { forumTitle: "string", postCount: "integer" },
  },
  {
    description: "tags that go with a given one, in posts within two steps",
    parameters: { ...PERSON_ID, tagName: "string" },
    columns: TAG_COUNT,
  },
  {
    description: "who last liked a person's messages",
    parameters: PERSON_ID,
    columns: {
      ...PERSON,
      likeCreationDate: "time",
      ...MESSAGE_ID,
      messageContent: "string",
      minutesLatency: "integer",
      isNew: "boolean",
    },
    latitude: { minutesLatency: leapSecondMinutes },
  },
  {
    description: "the latest replies to a person's messages",
    parameters: PERSON_ID,
    columns: { ...PERSON, commentCreationDate: "time", commentId: "integer", commentContent: "string" },
  },
  {
    description: "the latest messages within two steps before a date",
    parameters: { ...PERSON_ID, maxDate: "time" },
    columns: { ...PERSON, ...MESSAGE },
  },
  {
    description: "friends of friends of one star sign, by shared interests",
    parameters: { ...PERSON_ID, month: "integer" },
    derive: ({ month }) => ({ nextMonth: ((month as bigint) % 12n) + 1n }),
    columns: { ...PERSON, commonInterestScore: "integer", personGender: "string", personCityName: "string" },
  },
  {
    description: "people within two steps who have long worked in a country",
    parameters: { ...PERSON_ID, countryName: "string", workFromYear: "integer" },
    columns: { ...PERSON, organizationName: "string", organizationWorkFromYear: "integer" },
  },
  {
    description: "friends who reply most to posts on a class of tags",
    parameters: { ...PERSON_ID, tagClassName: "string" },
    columns: { ...PERSON, tagNames: NAMES, replyCount: "integer" },
  },
  {
    description: "the length of a shortest path between two people",
    parameters: TWO_PERSONS,
    mark: "person1IdQ13StartNode",
    procedures: { sparql: SHORTEST_LENGTH, cypher: SHORTEST_LENGTH },
    columns: { shortestPathLength: "integer" },
  },
  {
    description: "all shortest paths between two people, weighted by replies",
    parameters: TWO_PERSONS,
    mark: "person1IdQ14StartNode",
    procedures: { sparql: WEIGHTED_PATHS, cypher: WEIGHTED_PATHS },
    columns: { personIdsInPath: { list: "integer" }, pathWeight: "float" },
    order: { by: ["pathWeight"] },
  },
];

/** Each with the end of its class's name in the official driver. */
const SHORT: Readonly<Record<string, Definition>> = {
  PersonProfile: {
    description: "a person's profile",
    parameters: PERSON_ID,
    columns: {
      ...NAME,
      birthday: "time",
      locationIp: "string",
      browserUsed: "string",
      cityId: "integer",
      gender: "string",
      creationDate: "time",
    },
  },
  PersonPosts: {
    description: "a person's last ten messages, with the posts that began their threads",
    parameters: PERSON_ID,
    columns: {
      ...MESSAGE,
      originalPostId: "integer",
      originalPostAuthorId: "integer",
      originalPostAuthorFirstName: "string",
      originalPostAuthorLastName: "string",
    },
  },
  PersonFriends: {
    description: "a person's friends",
    parameters: PERSON_ID,
    columns: { ...PERSON_ID, ...NAME, friendshipCreationDate: "time" },
  },
  MessageContent: {
    description: "a message's content",
    parameters: MESSAGE_ID,
    mark: "messageIdContent",
    columns: { messageContent: "string", messageCreationDate: "time" },
  },
  MessageCreator: {
    description: "a message's author",
    parameters: MESSAGE_ID,
    mark: "messageIdCreator",
    columns: { ...PERSON_ID, ...NAME },
  },
  MessageForum: {
    description: "a message's forum and its moderator",
    parameters: MESSAGE_ID,
    mark: "messageForumId",
    columns: {
      forumId: "integer",
      forumTitle: "string",
      moderatorId: "integer",
      moderatorFirstName: "string",
      moderatorLastName: "string",
    },
  },
  MessageReplies: {
    description: "the replies to a message",
    parameters: MESSAGE_ID,
    mark: "messageRepliesId",
    columns: {
      commentId: "integer",
      commentContent: "string",
      commentCreationDate: "time",
      replyAuthorId: "integer",
      replyAuthorFirstName: "string",
      replyAuthorLastName: "string",
      isReplyAuthorKnowsOriginalMessageAuthor: "boolean",
    },
    order: { by: ["commentCreationDate", "replyAuthorId"] },
  },
};

function read(
  name: string,
  group: string,
  file: string,
  aliases: readonly string[],
  definition: Definition,
): LdbcOperation {
  const { columns, order = "fixed", latitude, mark: _, ...rest } = definition;
  return { ...rest, name, group, kind: "read", file, aliases, result: { columns, order, latitude } };
}

export const COMPLEX_READS: readonly LdbcOperation[] = COMPLEX.map((definition, at) => {
  const aliases = [`LdbcQuery${at + 1}`, definition.mark ?? `personIdQ${at + 1}`];
  return read(`IC${at + 1}`, "complex reads", `interactive-complex-${at + 1}`, aliases, definition);
});

export const SHORT_READS: readonly LdbcOperation[] = Object.entries(SHORT).map(([title, definition], at) => {
  const aliases = [`LdbcShortQuery${at + 1}${title}`, definition.mark ?? `personIdSQ${at + 1}`];
  return read(`IS${at + 1}`, "short reads", `interactive-short-${at + 1}`, aliases, definition);
});
