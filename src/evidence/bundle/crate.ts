import { packageVersion } from "../../package.js";
import { uuidOf } from "../named-activities.js";
import { blobsOf, sha256 } from "../record.js";
import { CHECKSUMS_FILE, CRATE_FILE, REPORT_FILE, STEPS_FOLDER, ZENODO_FILE } from "../verify/files.js";
import type { Publication } from "./publication.js";

/** The files of a bundle, by relative name. */
export type Contents = ReadonlyMap<string, Uint8Array>;

const SPECIFICATION = "https://w3id.org/ro/crate/1.2";

/** By a file's name or folder. */
const KINDS: Readonly<Record<string, readonly [name: string, mediaType: string]>> = {
  records: ["A record", "application/n-triples"],
  blobs: ["Data that a record holds by its hash", "application/octet-stream"],
  [STEPS_FOLDER]: ["A step as the scale contract writes it", "application/json"],
  FORMAT: ["The version of the ledger format", "text/plain"],
  ".gitattributes": ["Keeps git from changing line ends", "text/plain"],
  [REPORT_FILE]: ["The report", "text/html"],
  [ZENODO_FILE]: ["Metadata for a Zenodo deposition", "application/json"],
};

function link(id: string): { "@id": string } {
  return { "@id": id };
}

function harnessLink(version: string): { "@id": string } {
  return link(`#graph-assay-${encodeURIComponent(version)}`);
}

function fileEntity([path, bytes]: [string, Uint8Array]): object {
  const [name, mediaType] = KINDS[path.replace(/\/.*/, "")] ?? [];
  const isParquet = Buffer.from(bytes.subarray(0, 4)).toString() === "PAR1";
  return {
    ...link(path),
    "@type": "File",
    name: isParquet ? "Raw samples" : name,
    encodingFormat: isParquet ? "application/vnd.apache.parquet" : mediaType,
    contentSize: String(bytes.length),
    sha256: sha256(bytes),
  };
}

/** The RO-Crate metadata document of some files, to which it and the list of checksums are still to be added. */
export function crateMetadata(publication: Publication, contents: Contents): unknown {
  const { title, description, date, licence, runs, doi } = publication;
  const doiUrl = doi && `https://doi.org/${doi.split("/").map(encodeURIComponent).join("/")}`;
  const people = publication.creators.map((name, index) => ({
    ...link(`#creator-${index + 1}`),
    "@type": "Person",
    name,
  }));
  const authors = people.length > 0 ? people.map((person) => link(person["@id"])) : undefined;
  const root = {
    ...link("./"),
    "@type": "Dataset",
    identifier: doiUrl
      ? link(doiUrl)
      : uuidOf(
          runs
            .map(({ record }) => record.hash)
            .sort()
            .join(),
        ),
    "cite-as": doiUrl,
    name: title,
    description,
    datePublished: date,
    // The specification demands this property, and allows words where there is no licence to link to.
    license: licence ? link(licence.url) : "No licence has been given.",
    author: authors,
    hasPart: [...contents.keys(), CHECKSUMS_FILE].map(link),
    mentions: runs.map(({ node }) => link(node)),
  };
  const actions = runs.map(({ node, name, started, ended, harnessVersion, reproduced, record }) => ({
    ...link(node),
    "@type": "CreateAction",
    name,
    startTime: started,
    endTime: ended,
    agent: reproduced ? undefined : authors,
    instrument: harnessVersion && harnessLink(harnessVersion),
    result: [`records/${record.hash}.nt`, ...blobsOf(record).map((hash) => `blobs/${hash}`)].map(link),
  }));
  const harnesses = [...new Set(runs.flatMap(({ harnessVersion }) => harnessVersion ?? []))].map((version) => ({
    ...harnessLink(version),
    "@type": "SoftwareApplication",
    name: "graph-assay",
    version,
  }));
  const identifiers = (doiUrl ? [doiUrl] : []).map((url) => ({
    ...link(url),
    "@type": "PropertyValue",
    name: `doi:${doi}`,
    propertyID: "https://registry.identifiers.org/registry/doi",
    value: `doi:${doi}`,
    url,
  }));
  const licences = (licence ? [licence] : []).map(({ url, spdxId }) => ({
    ...link(url),
    "@type": "CreativeWork",
    name: spdxId ?? url,
    description: `The licence whose terms are at ${url}`,
  }));
  return {
    "@context": `${SPECIFICATION}/context`,
    "@graph": [
      {
        ...link(CRATE_FILE),
        "@type": "CreativeWork",
        conformsTo: link(SPECIFICATION),
        about: link("./"),
        description: `Written by graph-assay ${packageVersion}`,
      },
      root,
      ...people,
      ...licences,
      ...identifiers,
      ...harnesses,
      ...actions,
      ...[...contents].map(fileEntity),
      { ...link(CHECKSUMS_FILE), "@type": "File", name: "Checksums of the other files", encodingFormat: "text/plain" },
    ],
  };
}
