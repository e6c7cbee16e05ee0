import { createReadStream } from "node:fs";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { codeOf, InputError, messageOf } from "../errors.js";

/** The bytes of a user's file, unpacked. `onStored` sees them as they are on the disk. */
export async function* plainBytesOf(
  name: string,
  gzipped: boolean,
  signal: AbortSignal | undefined,
  onStored: (chunk: Buffer | string) => void = () => {},
  chunkBytes = 65536,
): AsyncGenerator<Buffer> {
  const stored = createReadStream(name, { highWaterMark: chunkBytes });
  // An error in either stream destroys the last, and is thrown by the loop.
  const plain = gzipped
    ? pipeline(stored.on("data", onStored), createGunzip({ chunkSize: chunkBytes }), () => {})
    : stored;
  try {
    for await (const chunk of plain) {
      signal?.throwIfAborted();
      if (!gzipped) onStored(chunk);
      yield chunk;
    }
  } catch (error) {
    throw signal?.aborted ? error : unreadable(name, error);
  }
}

export function unreadable(name: string, error: unknown): InputError {
  if (codeOf(error) === "Z_BUF_ERROR") {
    return new InputError(`${name} is cut off: its gzip stream does not end`, "download or copy it again");
  }
  if (codeOf(error)?.startsWith("Z_")) {
    const fix = "download it again or, if it is not compressed, drop .gz from its name";
    return new InputError(`${name} is not sound gzip: ${messageOf(error)}`, fix);
  }
  const cause = codeOf(error) === "ENOENT" ? "there is no such file" : messageOf(error);
  return new InputError(`cannot read ${name}: ${cause}`, "check the path and its permissions");
}

const PACKED = /\.(bz2|xz|lzma|zstd?|lz4|br|snappy|deflate|z|zip|7z|rar|tgz|tar(?:\.gz)?)$/i;

/** Of compressions and archives, only gzip is read. */
export function checkNotPacked(name: string): void {
  const [ending] = PACKED.exec(name) ?? [];
  if (ending) throw new InputError(`${name} is packed as ${ending}, and only gzip (.gz) is read`, "unpack it first");
}

/** Decodes UTF-8 piece by piece. A last call without a piece ends the text. */
export function utf8Decoder(refusal: () => InputError): (piece?: Buffer) => string {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  return (piece) => {
    try {
      return decoder.decode(piece, { stream: piece !== undefined });
    } catch {
      throw refusal();
    }
  };
}
