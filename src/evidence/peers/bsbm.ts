/* The XML result file of BSBM's test driver. Its times are seconds. */

import { SaxesParser } from "saxes";
import { InputError, messageOf } from "../../errors.js";
import { placeByName } from "../../grouped.js";
import { sha256 } from "../record.js";
import { mixedFigures, mixFigures, ofMixes } from "../records/mixes.js";
import type { PeerOperation, PeerRun } from "./peer-run.js";

const TOOL = { suite: "bsbm-tools", version: "unknown", clock: "assay:BsbmDriverClock" } as const;

const CAVEAT = "timed by BSBM's test driver, which checks no answer, and counts a graph's bytes for its results";
const OUR_CAVEAT = "written by graph-assay, and without its samples or its checking; a bundle has those";
const AS_WRITTEN = "give the result file of BSBM's test driver, as that wrote it";

const NUMBER = /^\d{1,15}(\.\d+)?(e[+-]?\d\d?)?$/i;

/** `querymix` or a `query`, with the texts of its attributes and children. */
class Fields extends Map<string, string> {
  constructor(private readonly place: string) {
    super();
  }

  refuse(cause: string): never {
    throw new InputError(`${this.place} ${cause}`, AS_WRITTEN);
  }

  number(name: string): number {
    const text = this.get(name)?.trim();
    if (text === undefined) this.refuse(`has no ${name}`);
    return NUMBER.test(text) ? Number(text) : this.refuse(`has "${text.slice(0, 40)}" for ${name}, which is no number`);
  }

  count(name: string): number {
    const number = this.number(name);
    return Number.isSafeInteger(number) ? number : this.refuse(`has ${number} for ${name}, which is not whole`);
  }
}

function parse(text: string, source: string): { mixes: Fields[]; queries: Fields[] } {
  const parser = new SaxesParser({ xmlns: false });
  const found = { mixes: [] as Fields[], queries: [] as Fields[] };
  const open: { name: string; text: string; fields?: Fields }[] = [];
  const addText = (more: string): void => {
    const element = open.at(-1);
    if (element) element.text += more;
  };
  parser.on("text", addText);
  parser.on("cdata", addText);
  parser.on("opentag", ({ name, attributes }) => {
    if (open.length === 0 && name !== "bsbm")
      throw new InputError(`${source} is XML, but its root is <${name.slice(0, 40)}> and not <bsbm>`, AS_WRITTEN);
    const list = name === "querymix" ? found.mixes : name === "query" ? found.queries : undefined;
    const fields = list && new Fields(`${source}, line ${parser.line}: <${name}>`);
    for (const [key, value] of Object.entries(attributes)) fields?.set(key, value);
    if (fields) list.push(fields);
    open.push({ name, text: "", fields });
  });
  parser.on("closetag", () => {
    const { name, text } = open.pop() as (typeof open)[number];
    const fields = open.at(-1)?.fields;
    if (fields?.has(name)) fields.refuse(`has ${name} twice`);
    fields?.set(name, text);
  });
  try {
    parser.write(text.trimStart()).close();
  } catch (error) {
    throw error instanceof InputError
      ? error
      : new InputError(`${source} is not whole XML: ${messageOf(error)}`, AS_WRITTEN);
  }
  return found;
}

/** The driver lets a timeout stand in its averages, at the timeout's length. Here such a query has no time. */
function operationOf(query: Fields): PeerOperation[] {
  const [name, count] = [`Q${query.count("nr")}`, query.count("executecount")];
  // Only our own files say this.
  const outcome = query.get("outcome");
  if (outcome === "wrong" || outcome === "error" || outcome === "timeout")
    return [
      {
        name,
        outcome: outcome === "timeout" ? outcome : "error",
        message: `the file says that its outcome was ${outcome}`,
      },
    ];
  if (count === 0) return [];
  const timeouts = query.has("timeoutcount") ? query.count("timeoutcount") : 0;
  if (timeouts > 0) return [{ name, outcome: "timeout", message: `${timeouts} of ${count} executions timed out` }];
  const [mean, geometricMean, min, max] = ["aqet", "aqetg", "minqet", "maxqet"].map((tag) => query.number(tag)) as [
    number,
    number,
    number,
    number,
  ];
  // The mean has fewer digits than its bounds.
  if (mean < min - 1e-6 || mean > max + 1e-6) query.refuse(`has an aqet of ${mean}, outside its minqet and maxqet`);
  const rows = { mean: query.number("avgresults"), min: query.count("minresults"), max: query.count("maxresults") };
  const figures = { unchecked: count, qps: query.number("qps"), seconds: { mean, geometricMean, min, max }, rows };
  const also = mean > 0 ? mixedFigures(figures) : undefined;
  return [{ name, outcome: "unchecked", totals: { count, mean, min, max }, rows: rows.mean, also }];
}

export function readBsbmXml(text: string, source: string): PeerRun {
  const { mixes, queries } = parse(text, source);
  const [mix, another] = mixes;
  if (!mix || another) throw new InputError(`${source} has ${mixes.length} <querymix> elements, not one`, AS_WRITTEN);
  const operations = queries.flatMap(operationOf);
  const again = operations.find(({ name }, at) => placeByName(operations, name) < at);
  if (again) throw new InputError(`${source} has ${again.name} twice`, AS_WRITTEN);
  const count = mix.count("querymixruns");
  if (operations.length === 0 || count === 0) throw new InputError(`${source} has no query that was run`, AS_WRITTEN);

  const clients = mix.has("nrthreads") ? mix.count("nrthreads") : undefined;
  if (clients === 0) mix.refuse("has 0 for nrthreads");
  const [qmph, warmUp] = [mix.number("qmph"), mix.count("warmups")];
  const seconds = {
    mean: mix.number("cqet"),
    geometricMean: mix.number("cqetg"),
    min: mix.number("minquerymixruntime"),
    max: mix.number("maxquerymixruntime"),
  };
  const wallSeconds = clients && mix.number("actualtotalruntime");
  const whole = qmph > 0 && operations.every(({ outcome }) => outcome === "unchecked");
  const stated = { ...ofMixes({ count, warmUp, clients }), ...(whole && mixFigures({ qmph, seconds, wallSeconds })) };
  const dataTitle = `BSBM, ${mix.count("scalefactor").toLocaleString("en")} products (not seen)`;
  const batch = sha256(JSON.stringify([dataTitle, stated, operations]));
  const ours = queries.some((query) => query.has("outcome"));
  const [tool, caveat] = ours ? [{ ...TOOL, clock: "assay:RoundTrip" as const }, OUR_CAVEAT] : [TOOL, CAVEAT];
  return { tool, batch, dataTitle, warmedUp: warmUp > 0, operations, caveats: [caveat], also: () => stated };
}
