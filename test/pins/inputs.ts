const lines = (...all: string[]): string => `${all.join("\n")}\n`;

/** Own queries with their data. The expected answer of `misjudged` is wrong on purpose. */
export const QUERIES = {
  "says.nt": lines('<urn:a> <urn:says> "Grüße" .', '<urn:b> <urn:says> "hello" .', "<urn:a> <urn:knows> <urn:b> ."),
  "queries/texts.rq": "SELECT ?text { ?s <urn:says> ?text }",
  "queries/knows.rq": "ASK { <urn:a> <urn:knows> ?other }",
  "wrong/misjudged.rq": "SELECT ?text { ?s <urn:says> ?text }",
  "wrong/misjudged.srj": '{ "head": { "vars": ["text"] }, "results": { "bindings": [] } }',
};

/** A Graphalytics dataset with a loop, a repeated edge and an isolated vertex. */
export const GRAPH = {
  "small.e": lines("1 2 0.5", "2 3 1.5", "3 1 1", "3 4 2", "4 4 1", "1 2 0.25", "7 9 1"),
  "small.v": lines("1", "2", "3", "4", "7", "8", "9"),
  "small.properties": lines(
    ...[
      "vertex-file = small.v",
      "edge-file = small.e",
      "directed = true",
      "algorithms = bfs, cdlp, lcc, pr, sssp, wcc",
      "edge-properties.names = weight",
      "edge-properties.types = real",
      "bfs.source-vertex = 1",
      "cdlp.max-iterations = 2",
      "pr.damping-factor = 0.85",
      "pr.num-iterations = 2",
      "sssp.weight-property = weight",
      "sssp.source-vertex = 1",
    ].map((line) => `graph.small.${line}`),
  ),
};

const AT = "1325376000000";
const person = (id: number, name: string) => `${id}|${name}|Doe|female|0|${AT}|ip|Lynx|3|en|${name}@example.org`;

/** Three people in the layout CsvCompositeMergeForeign of SNB Interactive, and enough updates for the mix to reach a complex read. */
export const SNB = Object.fromEntries(
  Object.entries({
    "static/place_0_0.csv": [
      "id|name|url|type|isPartOf",
      "1|Europe|u|continent|",
      "2|Alba|u|country|1",
      "3|Ayr|u|city|2",
    ],
    "static/organisation_0_0.csv": ["id|type|name|url|place", "1|university|Uni|u|3", "2|company|Acme|u|2"],
    "static/tag_0_0.csv": ["id|name|url|hasType", "1|jazz|u|1"],
    "static/tagclass_0_0.csv": ["id|name|url|isSubclassOf", "1|Music|u|"],
    "dynamic/person_0_0.csv": [
      "id|firstName|lastName|gender|birthday|creationDate|locationIP|browserUsed|place|language|email",
      ...["Ann", "Bob", "Cy"].map((name, at) => person(at + 1, name)),
    ],
    "dynamic/forum_0_0.csv": ["id|title|creationDate|moderator", `1|Wall of Ann|${AT}|1`],
    "dynamic/post_0_0.csv": [
      "id|imageFile|creationDate|locationIP|browserUsed|language|content|length|creator|Forum.id|place",
      `11||${AT}|ip|Lynx|en|hello|5|1|1|2`,
    ],
    "dynamic/comment_0_0.csv": [
      "id|creationDate|locationIP|browserUsed|content|length|creator|place|replyOfPost|replyOfComment",
      `12|${AT}|ip|Lynx|yes|3|2|2|11|`,
    ],
    "dynamic/person_knows_person_0_0.csv": ["Person.id|Person.id|creationDate", `1|2|${AT}`],
    "dynamic/person_likes_post_0_0.csv": ["Person.id|Post.id|creationDate", `2|11|${AT}`],
    "dynamic/person_likes_comment_0_0.csv": ["Person.id|Comment.id|creationDate", `1|12|${AT}`],
    "dynamic/person_hasInterest_tag_0_0.csv": ["Person.id|Tag.id", "1|1"],
    "dynamic/person_studyAt_organisation_0_0.csv": ["Person.id|Organisation.id|classYear", "1|1|2000"],
    "dynamic/person_workAt_organisation_0_0.csv": ["Person.id|Organisation.id|workFrom", "2|2|2010"],
    "dynamic/forum_hasMember_person_0_0.csv": ["Forum.id|Person.id|joinDate", `1|2|${AT}`],
    "dynamic/forum_hasTag_tag_0_0.csv": ["Forum.id|Tag.id", "1|1"],
    "dynamic/post_hasTag_tag_0_0.csv": ["Post.id|Tag.id", "11|1"],
    "dynamic/comment_hasTag_tag_0_0.csv": ["Comment.id|Tag.id", "12|1"],
    "interactive_8_param.txt": ["personId", "1"],
    "interactive_13_param.txt": ["person1Id|person2Id", "1|2"],
    "updateStream_0_0_person.csv": Array.from(
      { length: 20 },
      (_, at) => `${AT}|0|1|${person(at + 4, "Di")}|1|1,2001|2,2011`,
    ),
    "updateStream_0_0_forum.csv": ["1325376001000|0|8|2|3|1325376001000", "1325376002000|0|2|3|11|1325376002000"],
  }).map(([name, rows]) => [`snb/${name}`, lines(...rows)]),
);
