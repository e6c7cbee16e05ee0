import { cypherName } from "../database/cypher.js";
import { loading, type TableFiles } from "../database/tables.js";

export function kuzuLoading(files: TableFiles): string[] {
  // A plain name may be one of Kuzu's keywords.
  const quote = (name: string): string => (cypherName(name) === name ? `\`${name}\`` : cypherName(name));
  return loading(files, quote, ({ name, ends }, columns) => {
    if (!ends) return `CREATE NODE TABLE ${quote(name)}(${columns.join(", ")}, PRIMARY KEY (id))`;
    return `CREATE REL TABLE ${quote(name)}(${[`FROM ${quote(ends[0])} TO ${quote(ends[1])}`, ...columns.slice(2)].join(", ")})`;
  });
}
