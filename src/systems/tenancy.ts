import { messageOf } from "../errors.js";
import { SystemFailure } from "../operations/reply.js";
import { describeLeftover, type Leftover, type NotedLeftover, noteLeftover } from "./leftovers.js";

/** How long a write under way may take to end before our data is removed; a later end could bring some back. */
export const WRITE_GRACE_SECONDS = 10;

/** Our data on a server that somebody else started: noted before the first write, and removed at the end. */
export class Tenancy {
  #note: Promise<NotedLeftover> | undefined;
  #ended: Promise<void> | undefined;

  /**
   * @param client the run's own, whose `close` resolves to whether every write has been seen to end
   * @param remove takes the data away, over a new connection
   */
  constructor(
    private readonly leftovers: string,
    private readonly data: Leftover,
    private readonly client: { close(graceSeconds: number): Promise<boolean> },
    private readonly remove: () => Promise<void>,
  ) {}

  /** Whether anything may have been written. */
  get begun(): boolean {
    return this.#note !== undefined;
  }

  /** It must come before the first write. */
  async begin(): Promise<void> {
    if (this.#ended)
      throw new SystemFailure("error", `the connection to ${this.data.system} has been closed`, "unsettled");
    this.#note ??= noteLeftover(this.leftovers, this.data);
    await this.#note;
  }

  /** For a first write that the server has refused. */
  async withdraw(): Promise<void> {
    await (await this.#note)?.clear();
    this.#note = undefined;
  }

  stop(): Promise<void> {
    this.#ended ??= this.#leave();
    return this.#ended;
  }

  async keep(): Promise<string> {
    this.#ended ??= this.client.close(WRITE_GRACE_SECONDS).then(async () => (await this.#note)?.keep());
    await this.#ended;
    if (!this.begun) return `nothing was written to ${this.data.system}`;
    return `the data stays in the ${describeLeftover(this.data)}; \`assay cleanup\` removes it`;
  }

  async #leave(): Promise<void> {
    const writesEnded = await this.client.close(this.begun ? WRITE_GRACE_SECONDS : 0);
    // Whoever called `begin` hears of a note that could not be written, and writes nothing.
    const note = await this.#note?.catch(() => undefined);
    if (!note) return;
    try {
      await this.remove();
      if (!writesEnded) throw new Error("the data was removed, but the server may yet apply a write that never ended");
    } catch (error) {
      // If the note cannot be rewritten, it still stands, and counts as let go once this process has ended.
      await note.keep().catch(() => undefined);
      const left = `the ${describeLeftover(this.data)} may be left: ${messageOf(error)}`;
      throw new SystemFailure("error", `${left}; run \`assay cleanup\` to remove what is there`);
    }
    await note.clear();
  }
}
