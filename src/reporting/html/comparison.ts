import { idOf } from "../../evidence/record.js";
import type { Solution } from "../../evidence/results.js";
import { findByName } from "../../grouped.js";
import { aspectsOf } from "../comparability.js";
import { type ComparedOperation, type ComparedRun, type Comparison, compareRuns, methodNotes } from "../comparison.js";
import type { Arguments } from "../header.js";
import { intervalText } from "../recorded-comparisons.js";
import type { Section } from "../report.js";
import { FORMATS, outcomeName, ratio, UNKNOWN } from "../table.js";
import { emptyNotes, groupBy, rowsOfRun, runColumns, textOf, timeCell } from "../views/view.js";
import { type Content, html, type Markup } from "./markup.js";
import { type Medium, nodeLink } from "./medium.js";
import { doubtOf } from "./section-charts.js";
import { cellContent, notes, panel, scrollingTable } from "./tables.js";

/** A ratio beyond this, either way, is shaded more strongly. */
const LARGE_RATIO = 3;

const ARROWS = { faster: "▼", slower: "▲" };

/** Gives the link to a run of some rows, by its id. */
function runLinks(medium: Medium, rows: readonly Solution[]): (id: string) => Content {
  const columns = new Map(runColumns(rows).map((column) => [idOf(column.node), column]));
  return (id) => nodeLink(medium, columns.get(id)?.node, columns.get(id)?.label);
}

/** The operations that did not fail, and still have no ratio. */
function leftOut(rows: readonly Solution[]): string {
  const reasons = rows.map((row) => (row.median ? doubtOf(row) : outcomeName(textOf(row, "outcome"))));
  const counted = ["unsupported", "unchecked", "tainted"].flatMap((reason) => {
    const count = reasons.filter((other) => other === reason).length;
    return count > 0 ? `${count} ${reason}` : [];
  });
  return counted.join(", ");
}

/** Says under the bars whether they compare like with like, and how much of each time is the transport's. */
export function fairness(comparability: Section | undefined, sideBySide: Section | undefined, more?: Content): Markup {
  const aspects = aspectsOf(comparability?.results.results.bindings ?? []);
  const parts = Object.entries({ same: "The same", differs: "Different", unknown: "Unknown" }).map(
    ([verdict, words]) => {
      const names = aspects.filter((aspect) => aspect.verdict === verdict).map(({ name }) => name);
      return names.length > 0 && html`<b>${words}:</b> ${names.join(", ")}. `;
    },
  );
  const floors = groupBy(sideBySide?.results.results.bindings ?? [], "run").flatMap(([row]) =>
    row?.noop ? `${textOf(row, "system")} ${FORMATS.seconds(row.noop.value).text}` : [],
  );
  const floor = floors.length > 0 && html`<b>Each time includes a no-op round trip:</b> ${floors.join(", ")}. `;
  return html`<p class="fairness">${parts}<br>${floor}${more}</p>`;
}

/** A bar for each run's geometric mean, never without its failures. */
export function comparisonSummary(medium: Medium, section: Section, given: Arguments): Markup {
  const rows = section.results.results.bindings;
  const { baseline, runs } = compareRuns(rows, given, section.beside);
  const any = runs.some(({ covered }) => covered > 0);
  const all = [{ ...baseline, geometricMean: any ? 1 : null }, ...runs];
  const longest = Math.max(...all.map(({ geometricMean }) => geometricMean ?? 0));
  const total = groupBy(rows, "operation").length;
  // A run that failed something never heads the list on the strength of what is left.
  const ranked = all.toSorted(
    (a, b) => Math.sign(a.failed) - Math.sign(b.failed) || (a.geometricMean ?? 0) - (b.geometricMean ?? 0),
  );
  const [runLink, byId] = [runLinks(medium, rows), new Map(runs.map((run) => [run.id, run]))];
  const bars = ranked.map(({ id, geometricMean, failed }) => {
    const run = byId.get(id);
    const doubt = run?.low && `${run.verdict}, ${intervalText(run)}`;
    const over = run && run.covered < total && `over ${run.covered} of ${total}`;
    const width = geometricMean === null ? 0 : Math.max(0.5, (100 * geometricMean) / longest);
    return html`<li>
      <span class="name">${runLink(id)}${id === baseline.id && html` <small>baseline</small>`}</span>
      <svg class="bar" aria-hidden="true"><rect width="${width.toFixed(1)}%" height="100%" rx="3"/></svg>
      <strong class="figure">${geometricMean === null ? "no ratio" : ratio(geometricMean)}</strong>
      <span class="tally">${failed > 0 ? html`<span class="failure">${failed} failed</span>` : "none failed"}
        <small>${[doubt, over, leftOut(rowsOfRun(rows, id))].filter(Boolean).join("; ")}</small></span>
    </li>`;
  });
  const over = any
    ? `The geometric mean of time ratios, over the operations that have a checked time on both systems.`
    : "No operation has a checked, untainted time on the baseline and another system.";
  return panel(
    `Relative time, lower is better: ${textOf(rows[0], "dataset") || "untitled data"}`,
    html`<ol class="bars">${bars}</ol>
      ${notes([over, ...methodNotes(runs), "It weighs all operations alike, and does not say which system is best for you."])}`,
    medium.source(section),
  );
}

function ratioCell(time: Content, compared: ComparedOperation | undefined): Markup {
  if (!compared?.ratio) return html`<td class="number timed"><span class="time">${time}</span><span></span></td>`;
  const { ratio: value, rounds } = compared;
  const verdict = compared.verdict === "undecided" ? undefined : compared.verdict;
  const large = verdict && Math.abs(Math.log(value)) > Math.log(LARGE_RATIO) && " large";
  const interval = intervalText(compared) || (rounds > 0 ? "too few samples" : "");
  const word = rounds > 0 && `${verdict ? ARROWS[verdict] : "≈"} ${compared.verdict}`;
  return html`<td class="number timed ${verdict}${large}"><span class="time">${time}</span>
    <span><i>${word}</i> <b>${ratio(value)}</b>
    <small>${interval}</small></span></td>`;
}

function operationRows(medium: Medium, rows: readonly Solution[], { baseline, runs }: Comparison): Markup[] {
  return groupBy(rows, "operation").map((times) => {
    const name = textOf(times[0], "operation");
    const time = (id: string): Content => cellContent(medium, timeCell(rowsOfRun(times, id)[0]));
    const cells = runs.map(({ id, operations }) => ratioCell(time(id), findByName(operations, name)));
    return html`<tr><th scope="row">${name}</th><td class="number">${time(baseline.id)}</td>${cells}</tr>`;
  });
}

/**
 * Operations down and runs across, each time with its ratio to the baseline.
 * @param sideBySide the section of that name, which has the no-op round trips
 */
export function comparisonTable(medium: Medium, section: Section, given: Arguments, sideBySide?: Section): Markup {
  const rows = section.results.results.bindings;
  const comparison = compareRuns(rows, given, section.beside);
  const { baseline, runs } = comparison;
  const noop = (id: string): Content => {
    const value = rowsOfRun(sideBySide?.results.results.bindings ?? [], id)[0]?.noop?.value;
    return cellContent(medium, value ? { ...FORMATS.seconds(value), tone: "muted" } : UNKNOWN);
  };
  const runLink = runLinks(medium, rows);
  const heading = ({ id, rounds }: ComparedRun): Markup =>
    html`<th scope="col" class="timed"><span class="time">${runLink(id)}</span>
      <span><small>ratio of times${rounds > 0 && ", 95% interval"}</small></span></th>`;
  const title = "Warm median by operation";
  const table = scrollingTable(
    title,
    html`<th scope="col">operation</th>
      <th scope="col" class="number">${runLink(baseline.id)} <small>baseline</small></th>
      ${runs.map(heading)}`,
    html`${operationRows(medium, rows, comparison)}
      <tr><th scope="row" class="muted">no-op round trip</th><td class="number">${noop(baseline.id)}</td>
      ${runs.map(({ id }) => ratioCell(noop(id), undefined))}</tr>`,
  );
  const remarks = [`Each ratio is a time divided by that of ${baseline.system}.`, ...methodNotes(runs)];
  return panel(title, [table, notes(remarks), notes(emptyNotes(rows))], medium.source(section));
}
