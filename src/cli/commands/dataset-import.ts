import { type Command, InvalidArgumentError } from "commander";
import type { Given } from "../../curation/dataset-names.js";
import type { GraphReading } from "../../curation/graph-options.js";
import { graphReading, importOptionsOf } from "../../curation/graph-options.js";
import { numberBetween, someText } from "../../options/values.js";
import { addFields } from "../fields.js";
import { type ProfileFlags, withProfileOptions } from "../graph-options.js";
import { domainOption, type GlobalOptions, sharedDoiOption } from "../options.js";
import { say } from "../output.js";

interface Options extends GlobalOptions, GraphReading, ProfileFlags, Given {
  readonly sha256?: string;
  readonly timeout: number;
}

function checksum(value: string): string {
  const hex = value.trim().replace(/^(sha-?256|rdf1):/i, "");
  if (/^[0-9a-f]{64}$/i.test(hex)) return hex;
  throw new InvalidArgumentError("Give the 64 hexadecimal digits of a SHA-256.");
}

export function datasetImport(parent: Command): void {
  const command = parent
    .command("import")
    .description("hash and count a graph or an RDF file, and record it in the ledger")
    .argument(
      "<file>",
      "the path or URL of a graph file or of RDF, gzipped or not; a folder of Spark's parts; or a name, such as snap:wiki-Vote",
    )
    .option("--sha256 <hex>", "refuse the file unless it has this checksum", checksum)
    .option("--doi <doi>", "such as 10.5281/zenodo.1234, or its doi.org address", someText)
    .addOption(sharedDoiOption())
    .option("--title <text>", "its name in reports (default: the file's name)", someText)
    .option("--license <id>", "an SPDX id, such as CC-BY-4.0, or a URL", someText)
    .option("--source <url>", "where others can get it (default: the URL that it came from)", someText)
    .addOption(domainOption())
    .option("--timeout <seconds>", "how long a server may be silent", numberBetween(0.001, 86_400), 30)
    .action((file: string) => record(file, command.optsWithGlobals()));
  withProfileOptions(addFields(command, { shape: graphReading }));
}

async function record(address: string, options: Options): Promise<void> {
  const { normalised, sourceWarnings } = await import("../../evidence/bundle/identifiers.js");
  const given = { ...normalised(options), ...importOptionsOf(options), timeoutSeconds: options.timeout };
  for (const warning of sourceWarnings(options.source)) say(`warning: ${warning}`);

  const { importDataset } = await import("../../curation/dataset-import.js");
  const { emitDataset, watched } = await import("../dataset-output.js");

  const imported = await watched("importing", options, (ledger, watch) =>
    importDataset(ledger, address, { ...given, ...watch }),
  );
  await emitDataset(imported, options);
  if (imported.citation) say(`cite: ${imported.citation}`);
}
