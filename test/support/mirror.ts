import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished, vi } from "vitest";

/** Stands in for all publishers until the test ends, so that none of them is asked. Gives the paths that were requested. */
export async function startMirror(files: Record<string, Uint8Array>): Promise<string[]> {
  const requested: string[] = [];
  const server = createServer(({ url = "" }, response) => {
    requested.push(url);
    response.writeHead(files[url] ? 200 : 404, { connection: "close" }).end(files[url]);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  vi.stubEnv("ASSAY_DATA_MIRROR", `http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    server.close();
  });
  return requested;
}

export function tarOf(compression: "bzip2" | "zstd", folder: string, ...names: string[]): Buffer {
  return execFileSync(compression, { input: execFileSync("tar", ["-cf", "-", "-C", folder, ...names]) });
}
