import type { Ledger } from "../evidence/ledger.js";
import { type LedgerRecord, newUuid } from "../evidence/record.js";
import { type Ending, type RecordedRecipe, recipeRecord, verdictRecord } from "../evidence/records/experiment.js";

type Described = Omit<RecordedRecipe, "started"> & { readonly blobs: readonly Uint8Array[] };

/** An experiment's two records. The recipe waits for the first trial, so that input which is refused leaves nothing. */
export class Journal {
  /** As it may be published, once the experiment has begun. */
  recipe?: Described;
  private record?: LedgerRecord;

  constructor(
    private readonly ledger: Ledger,
    private readonly describe: () => Promise<Described>,
    public node: string = newUuid(),
  ) {}

  moveTo(node = newUuid()): void {
    [this.node, this.record] = [node, undefined];
  }

  /** @returns the experiment's IRI */
  async begin(): Promise<string> {
    if (this.record) return this.node;
    this.recipe ??= await this.describe();
    const record = recipeRecord(this.node, { ...this.recipe, started: new Date() });
    await this.ledger.append({ records: [record], blobs: this.recipe.blobs });
    this.record = record;
    return this.node;
  }

  async end(ending: Omit<Ending, "ended">): Promise<void> {
    if (!this.record) return;
    await this.ledger.append({ records: [verdictRecord(this.record, this.node, { ...ending, ended: new Date() })] });
  }
}
