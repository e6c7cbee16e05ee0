import type { Command } from "commander";
import { InputError } from "../../errors.js";
import type { Remarks } from "../../evidence/bundle/annotate.js";
import { someText } from "../../options/values.js";
import { domainOption, type GlobalOptions, sharedDoiOption } from "../options.js";
import { emit, emitJson, say } from "../output.js";

export function annotate(parent: Command): void {
  const command = parent
    .command("annotate")
    .description("give a run or dataset a DOI, title, licence or source, in a new record")
    .argument("<id>", "the id of a run or dataset, or the start of it")
    .option("--doi <doi>", "such as 10.5281/zenodo.1234, or its doi.org address", someText)
    .addOption(sharedDoiOption())
    .option("--withdraw-doi <doi>", "take back a DOI that was given by mistake", someText)
    .option("--title <text>", "replaces an earlier title", someText)
    .option("--license <id>", "an SPDX id, such as CC-BY-4.0, or a URL", someText)
    .option("--source <url>", "where the data can be had", someText)
    .addOption(domainOption())
    .action((id: string) => run(id, command.optsWithGlobals()));
}

async function run(id: string, options: GlobalOptions & Remarks): Promise<void> {
  const { doi, sharedDoi, title, license, source, domain } = options;
  if (!(doi || options.withdrawDoi || title || license || source || domain))
    throw new InputError(
      "there is nothing to record",
      "add --doi, --withdraw-doi, --title, --license, --source or --domain",
    );
  const { bareDoi, normalised, sourceWarnings } = await import("../../evidence/bundle/identifiers.js");
  const withdrawDoi = options.withdrawDoi && bareDoi(options.withdrawDoi);
  const annotation = normalised({ doi, withdrawDoi, sharedDoi, title, license, source, domain });
  for (const warning of sourceWarnings(source)) say(`warning: ${warning}`);
  await recordAnnotation({ id }, annotation, "annotated", options);
}

/** Annotates the node that the user means, and says whether that added a record. */
export async function recordAnnotation(
  target: { readonly id: string; readonly kind?: string },
  annotation: Remarks,
  done: string,
  options: GlobalOptions,
): Promise<void> {
  const { annotateNode } = await import("../../evidence/bundle/annotate.js");
  const { idOf } = await import("../../evidence/record.js");
  const { reading } = await import("../reading.js");
  await reading(options, async (catalogue) => {
    const { node, kind } = catalogue.resolve(target.id, target.kind);
    const record = await annotateNode(catalogue, node, annotation);
    if (options.json)
      return emitJson({ id: idOf(node), ...annotation, added: Boolean(record), record: record?.hash ?? null });
    const subject = `${kind.toLowerCase()} ${idOf(node)}`;
    await emit(record ? `${done} ${subject}\n` : `${subject} was already ${done} so; nothing was added\n`);
  });
}
