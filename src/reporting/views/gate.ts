import { counted } from "../../counted.js";
import { ANSWERS, answersInWords } from "../../evidence/gate.js";
import { type Column, cellOf, FORMATS } from "../table.js";
import { emptyNotes, flagged, groupBy, textOf, type View } from "./view.js";

/** A table for each gate, headed by its verdict. */
export const gate: View = ({ results }) =>
  groupBy(results.bindings, "gate").map((rows) => {
    const about = (variable: string): string => textOf(rows[0], variable);
    const percent = (variable: string): string => FORMATS.percent(about(variable)).text;
    const explained = rows.some((row) => row.message);
    const cpu = rows.some((row) => row.baselineCpu && row.candidateCpu);
    const answers = rows.map((row) => cellOf(row.answers, "verdict"));
    const tallies = ANSWERS.flatMap((kind) => {
      const count = answers.filter(({ text }) => text === kind).length;
      return count > 0 ? `${answersInWords(kind)}: ${count}` : [];
    });
    return {
      title: `Gate: ${[FORMATS.verdict(about("overall")).text, ...tallies].join("; ")} (${about("candidate")} against ${about("baseline")})`,
      columns: [
        { label: "operation", kind: "text" },
        ...["baseline", "candidate", "ratio", "low", "high", "rounds", ...(cpu ? ["CPU"] : [])].map(
          (label): Column => ({ label, kind: "number" }),
        ),
        { label: "verdict", kind: "text" },
        ...(tallies.length > 0 ? [{ label: "answers", kind: "text" } as const] : []),
        ...(explained ? [{ label: "why", kind: "text" } as const] : []),
      ],
      rows: rows.map((row, index) => {
        const { text: kind = "", tone } = answers[index] ?? {};
        return [
          cellOf(row.name),
          ...[row.baselineMedian, row.candidateMedian].map((median) => flagged(cellOf(median, "seconds"), row)),
          ...[row.ratio, row.low, row.high].map((ratio) => cellOf(ratio, "ratio")),
          cellOf(row.ratio && row.rounds, "count"),
          ...(cpu
            ? [
                row.baselineCpu && row.candidateCpu
                  ? FORMATS.ratio(String(Number(row.candidateCpu.value) / Number(row.baselineCpu.value)))
                  : cellOf(undefined),
              ]
            : []),
          cellOf(row.verdict, "verdict"),
          ...(tallies.length > 0 ? [{ text: answersInWords(kind), tone }] : []),
          ...(explained ? [cellOf(row.message)] : []),
        ];
      }),
      notes: [
        ...(about("conclusion") ? [`In short: ${about("conclusion")}.`] : []),
        ...(about("secondsNeeded")
          ? [`A budget of about ${Number(about("secondsNeeded"))} s would decide what is unstable.`]
          : []),
        `The ratio is candidate over baseline, from pairs of equal requests in up to ${counted(Number(about("allRounds")), "round")}.`,
        ...(about("margin")
          ? [
              `A regression has its low bound above +${percent("threshold")}. A pass has the high bound of the whole below that, and of each operation below +${percent("margin")}.`,
              `Each of the two verdicts has ${percent("confidence")} confidence. Load time, memory and very short requests have wider limits.`,
            ]
          : [
              `All intervals hold together with ${percent("confidence")} confidence. A regression lies wholly above the threshold of ${percent("threshold")}.`,
            ]),
        ...emptyNotes(rows),
      ],
    };
  });
