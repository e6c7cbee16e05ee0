/** BSBM's generator in a process of its own: `bsbm-generation-child.js PARAMETERS FOLDER [FORMAT…]`, the first as JSON. */
import { bsbmGenerator } from "../src/datasets/bsbm/generate.js";
import { writeGenerated } from "../src/datasets/write-generated.js";
import { peakMegabytes } from "./peak-memory.js";

const [parameters = "", out = "", ...formats] = process.argv.slice(2);
const generator = await bsbmGenerator(JSON.parse(parameters));
const options = { out, formats: formats as ("ntriples" | "parquet")[], gzip: false };
const { triples, contentHash } = await writeGenerated(generator, options);
console.log(JSON.stringify({ triples, contentHash, megabytes: peakMegabytes() }));
