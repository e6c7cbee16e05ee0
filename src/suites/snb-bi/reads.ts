import { DAY_MILLISECONDS } from "../../datasets/tables/time.js";
import type { Cell, CellTypes } from "../../operations/cell.js";
import type { LdbcOperation } from "../ldbc/workload.js";
import { EXPERTS, INTERACTION_PATH, RECRUITMENT, TRUSTED_PATH } from "./path-reads.js";

/** One of the specification's twenty queries. Its variants differ only in how their parameters are chosen. */
interface Query extends Pick<LdbcOperation, "description" | "parameters" | "derive" | "procedures"> {
  readonly columns: CellTypes;
  readonly variants?: readonly [a: string, b: string];
}

const WINDOW_DAYS = 100;
const INTERVAL = { startDate: "time", endDate: "time" } as const;
const NAMED_PERSON = { personId: "integer", firstName: "string", lastName: "string" } as const;
const PAIR = { person1Id: "integer", person2Id: "integer" } as const;

function daysAfter(date: Cell | undefined, days: number): Date {
  return new Date(Number(date) + days * DAY_MILLISECONDS);
}

/** As BI13 counts them in Cypher. */
function monthsSinceMarch1968(date: Date): bigint {
  return BigInt(12 * (date.getUTCFullYear() - 1968) + date.getUTCMonth() - 2);
}

const QUERIES: readonly Query[] = [
  {
    description: "Messages before a moment, by year, kind and length",
    parameters: { datetime: "time" },
    columns: {
      year: "integer",
      isComment: "boolean",
      lengthCategory: "integer",
      messageCount: "integer",
      averageMessageLength: "float",
      sumMessageLength: "integer",
      percentageOfMessages: "float",
    },
  },
  {
    description: "The use of a class's tags in two windows of 100 days",
    variants: ["from a day with a burst of messages", "from an ordinary day"],
    parameters: { date: "time", tagClass: "string" },
    derive: ({ date }) => ({
      secondWindow: daysAfter(date, WINDOW_DAYS),
      windowsEnd: daysAfter(date, 2 * WINDOW_DAYS),
    }),
    columns: { tagName: "string", countWindow1: "integer", countWindow2: "integer", diff: "integer" },
  },
  {
    description: "A country's forums with the most messages on a class of tags",
    parameters: { tagClass: "string", country: "string" },
    columns: {
      forumId: "integer",
      title: "string",
      creationDate: "time",
      personId: "integer",
      messageCount: "integer",
    },
  },
  {
    description: "The members who write most in the hundred most popular forums",
    parameters: { date: "time" },
    columns: { ...NAMED_PERSON, creationDate: "time", messageCount: "integer" },
  },
  {
    description: "Authors on a tag, scored by their messages, replies and likes",
    parameters: { tag: "string" },
    columns: {
      personId: "integer",
      replyCount: "integer",
      likeCount: "integer",
      messageCount: "integer",
      score: "integer",
    },
  },
  {
    description: "Authors on a tag, scored by the popularity of those who like them",
    parameters: { tag: "string" },
    columns: { personId: "integer", authorityScore: "integer" },
  },
  {
    description: "The tags of replies that leave a tag behind",
    parameters: { tag: "string" },
    columns: { tagName: "string", count: "integer" },
  },
  {
    description: "People engaged with a tag, and how much their friends are",
    variants: ["during a burst of messages", "in an ordinary interval"],
    parameters: { tag: "string", ...INTERVAL },
    columns: { personId: "integer", score: "integer", friendsScore: "integer" },
  },
  {
    description: "Those whose threads drew the most messages in an interval",
    parameters: INTERVAL,
    columns: { ...NAMED_PERSON, threadCount: "integer", messageCount: "integer" },
  },
  {
    description: "The tags of people in a country who are three or four hops away",
    variants: ["from someone with an average number of friends", "from someone with one friend"],
    parameters: {
      personId: "integer",
      country: "string",
      tagClass: "string",
      minPathDistance: "integer",
      maxPathDistance: "integer",
    },
    procedures: { sparql: EXPERTS, cypher: EXPERTS },
    columns: { personId: "integer", tagName: "string", messageCount: "integer" },
  },
  {
    description: "Triangles of friendships made within a country and an interval",
    parameters: { country: "string", ...INTERVAL },
    columns: { count: "integer" },
  },
  {
    description: "How many people wrote each number of short messages in some languages",
    parameters: { startDate: "time", lengthThreshold: "integer", languages: { list: "string" } },
    columns: { messageCount: "integer", personCount: "integer" },
  },
  {
    description: "A country's least active people, and the likes that they give each other",
    parameters: { country: "string", endDate: "time" },
    derive: ({ endDate }) => ({ endMonth: monthsSinceMarch1968(new Date(Number(endDate))) }),
    columns: { zombieId: "integer", zombieLikeCount: "integer", totalLikeCount: "integer", zombieScore: "float" },
  },
  {
    description: "For each city, the friendship into another country with the most kinds of interaction",
    variants: ["between close countries", "between distant countries"],
    parameters: { country1: "string", country2: "string" },
    columns: { ...PAIR, cityName: "string", score: "integer" },
  },
  {
    description: "The cheapest path between two people, where replies in some forums make a friendship cheaper",
    variants: ["four hops apart, over a week", "two hops apart, over a month"],
    parameters: { ...PAIR, ...INTERVAL },
    procedures: { sparql: TRUSTED_PATH, cypher: TRUSTED_PATH },
    columns: { weight: "float" },
  },
  {
    description: "People who wrote on two tags on two days, while few of their friends did",
    variants: ["on days with a burst of messages", "on ordinary days"],
    parameters: { tagA: "string", dateA: "time", tagB: "string", dateB: "time", maxKnowsLimit: "integer" },
    derive: ({ dateA, dateB }) => ({ dayAfterA: daysAfter(dateA, 1), dayAfterB: daysAfter(dateB, 1) }),
    columns: { personId: "integer", messageCountA: "integer", messageCountB: "integer" },
  },
  {
    description: "Authors whose tag their readers later discussed in another forum",
    parameters: { tag: "string", delta: "integer" },
    columns: { personId: "integer", messageCount: "integer" },
  },
  {
    description: "Strangers who share an interest, by their mutual friends",
    parameters: { tag: "string" },
    columns: { ...PAIR, mutualFriendCount: "integer" },
  },
  {
    description: "The cheapest paths between two cities, over friends who reply to each other",
    variants: ["within a country", "across countries"],
    parameters: { city1Id: "integer", city2Id: "integer" },
    procedures: { sparql: INTERACTION_PATH, cypher: INTERACTION_PATH },
    columns: { ...PAIR, totalWeight: "integer" },
  },
  {
    description: "A company's employees nearest to a person, over friends who studied together",
    variants: ["where no path exists", "where one of two hops does"],
    parameters: { company: "string", person2Id: "integer" },
    procedures: { sparql: RECRUITMENT, cypher: RECRUITMENT },
    columns: { personId: "integer", totalWeight: "integer" },
  },
];

export interface Read extends LdbcOperation {
  /** As the official files name it, such as 2a. */
  readonly variant: string;
}

/** The 28 variants, in the order in which a batch runs them. */
export const READS: readonly Read[] = QUERIES.flatMap(({ columns, variants, description, ...query }, at) =>
  (variants ?? [""]).map((choice, letter): Read => {
    const variant = `${at + 1}${variants ? "ab"[letter] : ""}`;
    return {
      ...query,
      variant,
      name: `BI${variant}`,
      aliases: [variant],
      group: "reads",
      kind: "read",
      description: variants ? `${description}; ${choice}` : description,
      file: `bi-${at + 1}`,
      result: { columns, order: "fixed" },
    };
  }),
);
