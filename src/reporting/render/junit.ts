import junit, { type Builder } from "junit-report-builder";
import { answersInWords, failsGate, type GateResult, type Judgement, judgementsIn } from "../../evidence/gate.js";
import { printable } from "../../printable.js";
import { ratio } from "../table.js";

function described({ verdict, answers, message, low, high, ...judgement }: Judgement): string {
  const interval = low === null || high === null ? "" : ` (${ratio(low)} to ${ratio(high)})`;
  const times = judgement.ratio === null ? undefined : `${ratio(judgement.ratio)} the baseline${interval}`;
  return printable([verdict, answers && answersInWords(answers), times, message].filter(Boolean).join(": "));
}

/** A test case for each operation and figure. What is inconclusive is skipped or, if `strict`, fails. */
export function junitOf(results: readonly GateResult[], strict: boolean): string {
  // The package declares a default export, but is CommonJS and exports the builder itself.
  const builder = (junit as unknown as Builder).newBuilder();
  for (const result of results) addSuite(builder, result, strict);
  return `${builder.build()}\n`;
}

function addSuite(builder: Builder, result: GateResult, strict: boolean): void {
  const seconds = (result.ended.getTime() - result.started.getTime()) / 1e3;
  const suite = builder.testSuite().name("assay gate").time(seconds).timestamp(result.started);
  for (const judgement of judgementsIn(result)) {
    const test = suite.testCase().className("assay.gate").name(printable(judgement.name));
    const open = judgement.verdict === "inconclusive" && result.verdict !== "improvement";
    if (failsGate(judgement) || (open && strict)) {
      test.failure(described(judgement), judgement.verdict);
    } else if (open) test.skipped();
    test.standardOutput(described(judgement));
  }
}
