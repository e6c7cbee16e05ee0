import type { OperationLabel } from "../../operations/workload.js";
import type { Survey } from "./survey/survey.js";
import { DATES, FILTERS, NUMBERS, SEARCH, STRINGS } from "./templates/expressions.js";
import { COUNTS, DISTINCT, EXPORT, GROUPING, ORDERING } from "./templates/modifiers.js";
import { EXISTENCE, JOINS, MINUSES, OPTIONALS, PATHS, UNIONS } from "./templates/patterns.js";
import { LACKING, type Template } from "./templates/template.js";

const FAMILIES: Readonly<Record<string, readonly Template[]>> = {
  joins: JOINS,
  optional: OPTIONALS,
  minus: MINUSES,
  exists: EXISTENCE,
  union: UNIONS,
  paths: PATHS,
  grouping: GROUPING,
  distinct: DISTINCT,
  ordering: ORDERING,
  filters: FILTERS,
  search: SEARCH,
  strings: STRINGS,
  numbers: NUMBERS,
  dates: DATES,
  export: EXPORT,
  counts: COUNTS,
};

/** Its group is its family, and its template is its query, or else an empty text. */
export interface Feature extends OperationLabel {
  /** Why it has no query on this data. */
  readonly lacking?: string;
}

export function featuresOf(survey: Survey): Feature[] {
  const where = survey.graph ? ` FROM ${survey.graph} WHERE ` : " WHERE ";
  return Object.entries(FAMILIES).flatMap(([group, templates]) =>
    templates.map(({ name, description, needs, fill }): Feature => {
      const lacking = needs && survey[needs] === undefined ? LACKING[needs] : undefined;
      return {
        name,
        group,
        description,
        lacking,
        template: lacking ? "" : fill(survey).replace(" WHERE ", () => where),
      };
    }),
  );
}
