/** Where each collection keeps a graph, how its archive names the file to read, and how it asks to be cited. */
export const PUBLISHERS = {
  snap: {
    base: "https://snap.stanford.edu/data/",
    fileOf: (name: string) => `${name}.txt.gz`,
    main: /\.txt\.gz$/,
    citation: "J. Leskovec and A. Krevl. SNAP Datasets: Stanford Large Network Dataset Collection. 2014.",
  },
  konect: {
    base: "http://konect.cc/files/",
    fileOf: (name: string) => `download.tsv.${name}.tar.bz2`,
    main: /^out\./,
    citation: "J. Kunegis. KONECT: The Koblenz Network Collection. WWW Companion, 2013.",
  },
  graphalytics: {
    base: "https://datasets.ldbcouncil.org/graphalytics/",
    fileOf: (name: string) => `${name}.tar.zst`,
    main: /^[^.].*\.properties$/,
    citation: "A. Iosup et al. The LDBC Graphalytics Benchmark. arXiv:2011.15028.",
  },
} as const;

export type Publisher = keyof typeof PUBLISHERS;

const NAME = new RegExp(`^(${Object.keys(PUBLISHERS).join("|")}):(\\w[\\w.-]*)$`, "i");

/** The two parts of a name such as `snap:wiki-Vote`. */
export function publishedName(text: string): { publisher: Publisher; name: string } | undefined {
  const [, publisher, name] = NAME.exec(text) ?? [];
  return publisher && name ? { publisher: publisher.toLowerCase() as Publisher, name } : undefined;
}
