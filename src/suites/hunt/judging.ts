/* How a case's answer is judged, where its suite asked more or less than the reference does by itself. */
import { alignRows } from "../../operations/check.js";
import { rowByValue } from "../../operations/difference.js";
import { exampleAnswer, KEPT_ROWS } from "../../operations/expected.js";
import { judgeReading } from "../../operations/judge.js";
import { judgeExactly, RETYPED } from "../../operations/judge-exactly.js";
import type { Row } from "../../operations/operation.js";
import { RDF_12 } from "../../operations/rdf12.js";
import { type Referee, referenceStandard } from "../../operations/reference/judging.js";
import type { Question } from "../../operations/reference/question.js";
import type { Answers, Verdict } from "../../operations/reply.js";
import type { Standard } from "../../operations/standard.js";
import { answerDiff } from "../../operations/whole-diff.js";
import { hasBlank } from "../../rdf12-terms.js";
import type { Allowed } from "../../reference/sparql/allowed.js";
import { MAY_RESPELL } from "../../reference/sparql/casts.js";
import { isOpen } from "../../reference/sparql/open.js";
import type { Rules } from "./case.js";

const NOT_AT_FAULT: Verdict = { outcome: "unchecked", rows: 0, deviations: [] };

const LACKS = "lacks rows that RDFS entails";

function faulted(message: string, answers: Answers): Verdict {
  return { outcome: "wrong", message, diff: [...answerDiff(answers, "short")].join("\n"), answers };
}

function exactStandard(referee: Referee, question: Question): Standard {
  return async (read) => {
    const ruling = await referee.ask({ ...question, whole: true });
    if ("refusal" in ruling || ruling.expected.form === "digest") return NOT_AT_FAULT;
    const verdict = await judgeReading(read, ruling.expected);
    const answer = await read({ keepRows: KEPT_ROWS.most });
    if (verdict.outcome === "wrong" || answer.form === "summary") return verdict;
    const exactly = judgeExactly(exampleAnswer(ruling.expected), answer);
    if (verdict.outcome !== "correct") return ruling.expected.doubt?.why === MAY_RESPELL ? exactly : verdict;
    return "message" in exactly && exactly.message.startsWith(RETYPED) ? exactly : verdict;
  };
}

/** The rows that every right answer has, and that can be told by their values. */
function sureRows({ doubt, stretches }: Allowed): Row[] {
  const whole = stretches.flatMap(({ size, pool }) => (size === pool.length ? pool : []));
  const sure = doubt ? (doubt.bounds?.sure ?? []) : whole;
  return sure.filter((row): row is Row => row.every((cell) => !isOpen(cell) && !hasBlank(cell)));
}

/** Less data entails no more, so a row that all of it did not entail stays wrong. Of other rows too many, nothing is known. */
function withinStronger(standard: Standard, referee: Referee, question: Question, rules: Rules): Standard {
  const { unentailed, owl } = rules;
  const keyOf = (row: Row): string => String(rowByValue(row));
  return async (read) => {
    const verdict = await standard(read);
    if ("rows" in verdict) return verdict;
    const [ruling, received] = [
      await referee.ask({ ...question, whole: true }),
      await read({ keepRows: KEPT_ROWS.most }),
    ];
    if ("refusal" in ruling || ruling.expected.form === "digest") return NOT_AT_FAULT;
    if (received.form === "ask" || received.form === "summary") return NOT_AT_FAULT;
    const rows = received.form === "graph" ? received.triples : alignRows(ruling.expected.variables, received);
    const given = new Set(rows.map(keyOf));
    const missing = unentailed ? [] : sureRows(ruling.expected).filter((row) => !given.has(keyOf(row)));
    const unexpected = unentailed && given.has(keyOf(unentailed)) ? [unentailed] : [];
    if (missing.length + unexpected.length === 0) return NOT_AT_FAULT;
    const lacks = owl ? "lacks rows that the benchmark's rules of RDFS and OWL entail" : LACKS;
    const message = unentailed ? "returned a row that the data does not entail" : lacks;
    return faulted(message, { expected: exampleAnswer(ruling.expected), received, fault: { missing, unexpected } });
  };
}

/** The reference lets a store leave out what follows from the axioms, and a test of the regime does not. */
function withAxioms(standard: Standard, referee: Referee, question: Question, due: Record<string, string>): Standard {
  return async (read) => {
    const [verdict, ruling] = [await standard(read), await referee.ask(question)];
    const received = await read({ keepRows: KEPT_ROWS.most });
    if (verdict.outcome === "wrong" || "refusal" in ruling || received.form !== "select") return verdict;
    if (ruling.expected.form !== "select") return verdict;
    const { variables, doubt } = ruling.expected;
    const row = variables.map((name) => due[name] ?? null);
    const hasRow = (rows: readonly (readonly unknown[])[]): boolean =>
      rows.some((cells) => row.every((term, at) => term === (cells[at] ?? null)));
    const given = alignRows(variables, received);
    if (!hasRow(doubt?.bounds?.possible ?? []) || hasRow(given)) return verdict;
    const expected = { form: "select", variables, rows: [...given, row] } as const;
    return faulted(LACKS, { expected, received, fault: { missing: [row], unexpected: [] } });
  };
}

export function standardOf(referee: Referee, question: Question, rules: Rules): Standard {
  const usual = rules.exact ? exactStandard(referee, question) : referenceStandard(referee, question);
  const standard: Standard = rules.version ? (read) => usual((options) => read({ ...options, terms: RDF_12 })) : usual;
  if (rules.entailed) return withAxioms(standard, referee, question, rules.entailed);
  return rules.entailsMore ? withinStronger(standard, referee, question, rules) : standard;
}
