import { counted } from "../../counted.js";
import { grouped } from "../../grouped.js";
import { doisIn, type HeldDoi } from "../dois.js";
import { openAmong, type Pointer } from "../rdf.js";
import type { LedgerRecord } from "../record.js";
import { annotationsIn } from "../records/annotation.js";
import type { Licence } from "./identifiers.js";
import type { Selection } from "./select.js";

/** What the publisher says of a bundle. */
export interface Details {
  readonly title?: string;
  readonly description?: string;
  readonly creators?: readonly string[];
  readonly licence?: Licence;
  /** The bundle's own. */
  readonly doi?: string;
}

export interface PublishedRun {
  readonly node: string;
  readonly name: string;
  readonly started?: string;
  readonly ended?: string;
  /** Of graph-assay, if that made the run. */
  readonly harnessVersion?: string;
  /** Whether another run of the bundle repeats it. It is then earlier work, and may be someone else's. */
  readonly reproduced: boolean;
  readonly retracted: boolean;
  readonly record: LedgerRecord;
}

/** What the crate's and Zenodo's metadata are both written from. */
export interface Publication extends Details {
  readonly title: string;
  readonly description: string;
  readonly creators: readonly string[];
  /** YYYY-MM-DD */
  readonly date: string;
  readonly runs: readonly PublishedRun[];
  /** The DOIs of other works: the data, and runs that were published before. */
  readonly cited: readonly string[];
  /** The runs' DOIs, if any of them could be the bundle's own. They are then neither claimed nor cited. */
  readonly undecidedDois: readonly string[];
}

function listed(names: readonly string[]): string {
  const distinct = [...new Set(names)];
  return new Intl.ListFormat("en-GB").format(distinct.length > 6 ? [...distinct.slice(0, 5), "others"] : distinct);
}

/** Unless the publisher names it, a bundle's DOI is the one that all its own runs have. */
function doisOf(
  held: readonly HeldDoi[],
  runs: readonly PublishedRun[],
  named?: string,
): Pick<Publication, "doi" | "cited" | "undecidedDois"> {
  const distinct = (some: readonly HeldDoi[]): string[] => [...new Set(some.map(({ doi }) => doi))].sort();
  const byNode = grouped(held, ({ node }) => node);
  const own = runs
    .filter(({ reproduced, retracted }) => !reproduced && !retracted)
    .map((run) => distinct(byNode.get(run.node) ?? []));
  const candidates = [...new Set(own.flat())];
  const common = candidates.filter((doi) => own.every((dois) => dois.includes(doi)));
  const doi = named ?? (common.length === 1 ? common[0] : undefined);
  const undecidedDois = doi === undefined ? candidates : [];
  const uncited = new Set([doi, ...undecidedDois]);
  const cited = distinct(held).filter((other) => !uncited.has(other));
  return { doi, cited, undecidedDois };
}

/** A title and description that are not given are put together from the runs. People and licences never are. */
export function publicationOf({ records, runs }: Selection, details: Details): Publication {
  const byNode = new Map(records.map((record) => [record.node, record]));
  const opened = (node = ""): Pointer => openAmong(node, [byNode.get(node) ?? []].flat());
  const annotations = records.filter(({ node }) => node.startsWith("urn:graph-assay:annotation:"));
  const retracted = new Set(annotationsIn(annotations).flatMap((one) => (one.retractionReason ? one.about : [])));
  const facts = runs.map((node) => {
    const run = opened(node);
    const system = opened(run.at("assay:system"));
    return {
      node,
      suite: run.at("assay:suite") ?? "",
      system: [system.at("assay:product"), system.at("assay:version")].join(" "),
      started: run.at("prov:startedAtTime"),
      ended: run.at("prov:endedAtTime"),
      harnessVersion: run.at("assay:harnessVersion"),
      reproduces: run.at("assay:reproduces"),
      retracted: retracted.has(node),
      record: byNode.get(node) as LedgerRecord,
    };
  });
  const repeated = new Set(facts.map(({ reproduces }) => reproduces));
  const described = facts.map((run) => ({
    ...run,
    name: `${run.suite} on ${run.system}${run.retracted ? " (retracted)" : ""}`,
    reproduced: repeated.has(run.node),
  }));
  const subject = `${listed(described.map(({ suite }) => suite))} on ${listed(described.map(({ system }) => system))}`;
  const count = counted(runs.length, "run");
  return {
    title: details.title ?? `Benchmark results: ${subject}`,
    description:
      details.description ??
      `The evidence of ${count} of ${subject}${retracted.size > 0 ? `, ${retracted.size} retracted` : ""}. ` +
        "Open report.html to read the results. Check them with graph-assay's command: assay verify.",
    creators: details.creators ?? [],
    licence: details.licence,
    date: new Date().toISOString().slice(0, 10),
    runs: described,
    ...doisOf(doisIn(annotations), described, details.doi),
  };
}
