/* Every operation of SNB Interactive on BI's six people, with parameters for which each read has rows. */
import { SPARK_LAYOUT } from "../../../src/datasets/snb/layouts.js";
import { parametersAt } from "../../../src/suites/ldbc/cases.js";
import type { Call, LdbcOperation, LdbcWorkload } from "../../../src/suites/ldbc/workload.js";
import { SNB_INTERACTIVE } from "../../../src/suites/snb-interactive/workload.js";
import { folderWith, networkFiles } from "../snb-bi/network.js";

const FLO = "9007199254740993";
const NOW = Date.UTC(2012, 10, 29);

/** An operation's name, and its parameters as an update stream has them. */
export function callOf(line: string): Call {
  const [name, ...fields] = line.split("|");
  const operation = SNB_INTERACTIVE.operations.find((each) => each.name === name) as LdbcOperation;
  return {
    operation,
    parameters: parametersAt({ path: "tour", line: 1, text: line }, fields, operation.parameters, ""),
  };
}

/** Gil has every list, Hal only his last, and Ivy none. */
export const TOUR = [
  "IC1|3|Flo",
  "IS2|7",
  `IC13|1|${FLO}`,
  "IS2|4",
  `INS1|7|Gil|O'"Gil\\|male|${Date.UTC(1985, 11, 21)}|${NOW}|ip|Lynx|101|en;fr|gil@example.org|1;3|1,2002|2,2012`,
  `INS1|8|Hal|Hal|male|${Date.UTC(1984, 11, 20)}|${NOW}|ip|Lynx|110|en|hal@example.org|||2,2009`,
  `INS1|9|Gil|Ivy|female|0|${NOW}|ip|Lynx|110|||||`,
  `INS8|7|3|${NOW}`,
  `INS8|3|8|${NOW}`,
  `INS4|4|Wall of Gil|${NOW}|7|1;2`,
  `INS5|4|7|${NOW}`,
  `INS6|41||${NOW}|ip|Lynx|en|hello|5|7|4|12|1;2`,
  `INS6|42|photo.jpg|${NOW}|ip|Lynx|||0|7|4|10|`,
  `INS7|43|${NOW + 1}|ip|Lynx|yes|3|4|12|41|-1|3`,
  `INS7|44|${NOW + 2}|ip|Lynx|no|2|3|10|-1|43|`,
  `INS7|45|${NOW + 3}|ip|Lynx|so|2|3|10|41|-1|`,
  `INS2|${FLO}|41|${NOW + 150_000}`,
  `INS2|3|41|${NOW + 60_000}`,
  `INS3|7|44|${NOW + 9}`,
  "IC1|1|Gil",
  "IC1|1|Di",
  `IC2|3|${NOW + 1}`,
  `IC3|1|Alba|Cora|${Date.UTC(2012, 0, 1)}|365`,
  `IC4|3|${Date.UTC(2012, 4, 1)}|300`,
  "IC5|1|0",
  "IC6|1|jazz",
  "IC7|7",
  "IC8|7",
  `IC9|1|${NOW + 2}`,
  "IC10|1|12",
  "IC11|1|Alba|2012",
  "IC12|2|Music",
  "IC12|1|Music",
  ...[`7|${FLO}`, "7|7", "7|9"].flatMap((ends) => [`IC13|${ends}`, `IC14|${ends}`]),
  `IS1|${FLO}`,
  "IS2|3",
  "IS3|3",
  "IS4|42",
  "IS5|9007199254740995",
  "IS6|44",
  "IS6|41",
  "IS7|41",
];

export function workloadOf(calls: readonly Call[]): LdbcWorkload {
  return {
    ...SNB_INTERACTIVE,
    layouts: [SPARK_LAYOUT],
    script: async () => ({
      files: [],
      async *calls(withWrites) {
        yield* calls.filter(({ operation }) => withWrites || operation.kind === "read");
      },
    }),
  };
}

export function tourData(spell?: (text: string) => string): string {
  const files = networkFiles();
  files["graph/initial_snapshot/static/Place/part-0.csv"]?.push("12|Cora|u|Country|1");
  return folderWith(files, spell);
}
