import type { ColumnType, Table } from "../../datasets/tables/schema.js";
import type { GraphFiles } from "../system.js";
import { linkFiles } from "./parquet-files.js";

export type TableFiles = Extract<GraphFiles, { format: "tables" }>;

/** DuckDB knows these names too. */
const TYPES: Readonly<Record<ColumnType, string>> = {
  integer: "INT64",
  time: "INT64",
  float: "DOUBLE",
  boolean: "BOOLEAN",
  string: "STRING",
  class: "STRING",
  strings: "STRING[]",
};

/** Links the files, and gives the statements that declare and fill each table. */
export function loading(
  { tables }: TableFiles,
  quote: (name: string) => string,
  declare: (table: Table, columns: string[]) => string,
): string[] {
  linkFiles(Object.fromEntries(tables.map(({ path }, at) => [`${at}.parquet`, path])));
  const statements = tables.flatMap((table, at) => [
    declare(
      table,
      table.columns.map(({ name, type }) => `${quote(name)} ${TYPES[type]}`),
    ),
    `COPY ${quote(table.name)} FROM '${at}.parquet'`,
  ]);
  return [...statements, "CHECKPOINT"];
}

export function sqlLoading(files: TableFiles): string[] {
  const quote = (name: string): string => `"${name.replaceAll('"', '""')}"`;
  return loading(files, quote, ({ name }, columns) => `CREATE TABLE ${quote(name)} (${columns.join(", ")})`);
}
