import { grouped } from "../../grouped.js";
import type { Section } from "../report.js";
import { bytes, type Cell, type Table, textColumns, UNKNOWN } from "../table.js";
import { groupBy, rowsWith, textOf } from "../views/view.js";
import { type Content, html } from "./markup.js";
import type { Medium } from "./medium.js";
import { panel, tableMarkup } from "./tables.js";

const TOPICS = {
  machine: "Hardware and software",
  system: "Store configuration, storage and indexes",
  dataset: "Dataset",
  generation: "Generator",
  workload: "Workload",
  run: "Conditions of the run",
};

function inWords(item: string, value: string): string {
  if (item === "memoryBytes") return bytes(Number(value));
  return item === "clockHertz" ? `${Number(value) / 1e9} GHz` : value;
}

/**
 * The report `disclosure`, by topic. Runs that agree on a whole topic share a table.
 * @param names each run's name, by node
 */
export function disclosurePanels(
  medium: Medium,
  section: Section | undefined,
  names: ReadonlyMap<string, string>,
): Content {
  if (!section) return undefined;
  return Object.entries(TOPICS).map(([topic, title]) => {
    const runs = groupBy(rowsWith(section.results.results.bindings, "topic", topic), "run").map((own) => ({
      name: names.get(textOf(own[0], "run")) ?? "",
      rows: own.map((row): Cell[] => {
        const [item, value] = [textOf(row, "item"), textOf(row, "value")];
        return [{ text: item }, value === "unknown" ? UNKNOWN : { text: inWords(item, value) }];
      }),
    }));
    const tables = [...grouped(runs, ({ rows }) => JSON.stringify(rows)).values()].map((alike): Table => {
      const who = alike.map(({ name }) => name).join(", ");
      return { title: `${title}: ${who}`, columns: textColumns("item", who), rows: alike[0]?.rows ?? [], notes: [] };
    });
    const body = html`<div class="pairs">${tables.map((table) => tableMarkup(medium, table))}</div>`;
    return tables.length > 0 && panel(title, body, medium.source(section));
  });
}
