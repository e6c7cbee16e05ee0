/* The XML file of the official test driver, with its elements and its digits, for the scripts that plot such files. */
import type { RunJson } from "../../evidence/json.js";
import type { MixedOperation } from "../../evidence/mix-summary.js";
import type { UseCase } from "./manifest.js";

const NOTICE =
  "Written by graph-assay, not by the official driver. Whatever failed has 0 for its figures, and so has the mix.";

const numbered = (letter: string, length: number): string[] => Array.from({ length }, (_, at) => `${letter}${at + 1}`);

/** The file numbers the queries of a use case from 1 on, those that its mix leaves out too. */
const NUMBERING: Readonly<Record<UseCase, readonly string[]>> = {
  explore: numbered("E", 12),
  update: [...numbered("U", 2), ...numbered("E", 12)],
  bi: numbered("B", 8),
};

type Fields = Readonly<Record<string, string | number | undefined>>;

const fixed = (value: number | undefined, digits: number): string => (value ?? 0).toFixed(digits);

function element(name: string, attributes: string, fields: Fields, indent: string): string[] {
  const lines = Object.entries(fields).flatMap(([tag, text]) =>
    text === undefined ? [] : `  <${tag}>${text}</${tag}>`,
  );
  return [`<${name}${attributes}>`, ...lines, `</${name}>`].map((line) => indent + line);
}

function queryFields({ qps, seconds, rows }: Partial<MixedOperation>, executions = 0): Fields {
  if (qps === undefined || !seconds) return { executecount: 0, aqet: "0.0" };
  return {
    executecount: executions,
    aqet: fixed(seconds.mean, 6),
    aqetg: fixed(seconds.geometricMean, 6),
    qps: fixed(qps, 2),
    minqet: fixed(seconds.min, 8),
    maxqet: fixed(seconds.max, 8),
    avgresults: fixed(rows?.mean, 2),
    minresults: rows?.min ?? 0,
    maxresults: rows?.max ?? 0,
    timeoutcount: 0,
  };
}

export function resultFile(run: RunJson, about: { useCase: UseCase; products: number; seed: number }): string {
  const { count = 0, warmUp, clients, qmph, seconds, wallSeconds, operations = [] } = run.mixes ?? {};
  const mix = {
    scalefactor: about.products,
    warmups: warmUp,
    nrthreads: clients,
    seed: about.seed,
    querymixruns: count,
    minquerymixruntime: fixed(seconds?.min, 4),
    maxquerymixruntime: fixed(seconds?.max, 4),
    totalruntime: fixed(seconds && seconds.mean * count, 3),
    actualtotalruntime: clients && fixed(wallSeconds, 3),
    qmph: fixed(qmph, 2),
    cqet: fixed(seconds?.mean, 5),
    cqetg: fixed(seconds?.geometricMean, 5),
  };
  const queries = NUMBERING[about.useCase].flatMap((name, at) => {
    const own = run.operations.find((operation) => operation.name === name);
    const fields = queryFields(operations.find((operation) => operation.name === name) ?? {}, own?.samples);
    return element("query", ` nr="${at + 1}"${own ? ` outcome="${own.outcome}"` : ""}`, fields, "    ");
  });
  const body = [...element("querymix", "", mix, "  "), "  <queries>", ...queries, "  </queries>"];
  return ['<?xml version="1.0"?>', `<!-- ${NOTICE} -->`, "<bsbm>", ...body, "</bsbm>", ""].join("\n");
}
