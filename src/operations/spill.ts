import { randomUUID } from "node:crypto";
import { close, openSync, read, unlinkSync, writev } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { HarnessFault, messageOf } from "../errors.js";

export const SPILL = {
  /** A longer reply to a user's query is parsed as a stream. In one piece, it takes about ten times its size. */
  aboveBytes: 16 * 2 ** 20,
  mostBytes: 32 * 2 ** 30,
  /** How much of the memory that is available one reply may take before it goes to a file. */
  memoryShare: 0.25,
  /** How far the file may fall behind the reply, beyond what was in memory when it was begun. */
  backlogBytes: 2 ** 30,
};

const CHUNK_BYTES = 2 ** 16;
const readAt = promisify(read);
const writeAll = promisify(writev);

/** It has lost its name, so that it is gone however the process ends. */
export function temporaryFile(): number {
  const path = join(tmpdir(), `assay-reply-${randomUUID()}`);
  const descriptor = openSync(path, "wx+", 0o600);
  unlinkSync(path);
  return descriptor;
}

/**
 * The bytes of a reply. They arrive while its clock runs, so taking them never waits for a disk: they stay in memory
 * while there is room, and beyond that another thread writes them to a file.
 */
export class Spill {
  /** As many as were appended. */
  bytes = 0;
  /** In batches of about `aboveBytes`, each of which is one write. */
  #held: Buffer[][] = [[]];
  #unwrittenBytes = 0;
  /** Set once the reply goes to a file. */
  #mostUnwritten: number | undefined;
  #nextLook = SPILL.aboveBytes;
  #writing = Promise.resolve();
  #fault: HarnessFault | undefined;
  #open = true;

  private constructor(private descriptor?: number) {}

  static create(): Spill {
    return new Spill();
  }

  static of(path: string): Spill {
    return new Spill(openSync(path, "r"));
  }

  /** It never throws. A reply that could not be kept fails when it is read. */
  append(chunk: Buffer): void {
    if (!this.#open) return;
    this.#held.at(-1)?.push(chunk);
    this.#unwrittenBytes += chunk.length;
    this.bytes += chunk.length;
    if (this.bytes <= this.#nextLook) return;
    this.#nextLook = this.bytes + SPILL.aboveBytes;
    if (this.bytes > SPILL.mostBytes) this.#fail(`it is over ${SPILL.mostBytes / 2 ** 30} GiB`, "ask for fewer rows");
    else if (this.#unwrittenBytes > (this.#mostUnwritten ?? Infinity)) this.#fail("the disk is slower than the reply");
    else if (this.#mostUnwritten || this.bytes > SPILL.memoryShare * process.availableMemory()) this.#flush();
    this.#held.push([]);
  }

  /** @throws HarnessFault if the reply could not be kept */
  async written(): Promise<void> {
    await this.#writing;
    if (this.#fault) throw this.#fault;
  }

  async *chunks(): AsyncGenerator<Buffer> {
    await this.written();
    for (let position = 0; this.descriptor !== undefined; ) {
      const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
      const { bytesRead } = await readAt(this.descriptor, buffer, 0, CHUNK_BYTES, position);
      if (bytesRead === 0) break;
      position += bytesRead;
      yield buffer.subarray(0, bytesRead);
    }
    yield* this.#held.flat();
  }

  /** All that was appended, in memory of its own that starts at offset 0. It closes the spill. */
  async whole(): Promise<Buffer> {
    try {
      const all = Buffer.allocUnsafeSlow(this.bytes);
      let at = 0;
      for await (const chunk of this.chunks()) at += chunk.copy(all, at);
      return all;
    } finally {
      this.close();
    }
  }

  close(): void {
    if (!this.#open) return;
    this.#open = false;
    this.#held = [];
    void this.#writing.then(() => this.descriptor !== undefined && close(this.descriptor, () => {}));
  }

  #flush(): void {
    this.#mostUnwritten ??= this.#unwrittenBytes + SPILL.backlogBytes;
    for (const pieces of this.#held.splice(0)) {
      this.#writing = this.#writing.then(() => this.#write(pieces)).catch((error) => this.#fail(messageOf(error)));
    }
  }

  async #write(pieces: Buffer[]): Promise<void> {
    if (!this.#open) return;
    this.descriptor ??= temporaryFile();
    const { bytesWritten } = await writeAll(this.descriptor, pieces);
    if (bytesWritten < pieces.reduce((sum, { length }) => sum + length, 0)) throw new Error("the disk is full");
    this.#unwrittenBytes -= bytesWritten;
  }

  #fail(cause: string, fix = "free some memory, or set TMPDIR to a fast disk with room"): void {
    this.#fault ??= new HarnessFault(`a long reply could not be kept: ${cause}`, fix);
    this.close();
  }
}
