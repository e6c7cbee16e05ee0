import { deflateRawSync } from "node:zlib";
import { Zip, ZipPassThrough } from "fflate";

/** The number by which ZIP knows the method. */
const DEFLATE = 8;

/** A file that is pushed whole. Node's zlib packs it faster than fflate's JavaScript. */
class Deflated extends ZipPassThrough {
  override compression = DEFLATE;

  protected override process(bytes: Uint8Array): void {
    this.ondata(null, deflateRawSync(bytes), true);
  }
}

/** The bytes of a ZIP archive. Each file is taken when those before it have been given. */
export function* zipped(files: Iterable<readonly [name: string, bytes: Uint8Array]>): Generator<Uint8Array> {
  const pieces: Uint8Array[] = [];
  const zip = new Zip((error, piece) => {
    if (error) throw error;
    pieces.push(piece);
  });
  for (const [name, bytes] of files) {
    const file = new Deflated(name);
    zip.add(file);
    file.push(bytes, true);
    yield* pieces.splice(0);
  }
  zip.end();
  yield* pieces;
}
