import { cpSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { workplace } from "./workplace.js";

/** What commit 98085e4 wrote with scripts/make-fixture-ledger: `ledger`, `bundle` and `bundle.zip`. */
export const RELEASED = fileURLToPath(new URL("../fixtures/release-98085e4", import.meta.url));

/** The ledger's batches, oldest first. `bundle` holds `remark`, and `bundle.zip` all. */
export const BATCHES = {
  remark: "urn:uuid:5a5d2c7b-a9f2-4752-bfcd-faa08cb852ae",
  queries: "urn:uuid:3d0dd64c-ed87-46da-981d-91f5ba6da444",
  load: "urn:uuid:9a0e8137-9fb1-4fa1-ae76-7370e185b44d",
  gate: "urn:uuid:555b3d02-8905-4b94-98c5-0a1141e1bd55",
  ladder: "urn:uuid:0e72e25d-f439-4a88-bf73-b041682c94da",
  densities: "urn:uuid:fce933ae-5010-4daf-845d-a90e0e6a683e",
  graph500: "urn:uuid:306b270d-66d6-4d10-b067-4848a51b4d8d",
  analytics: "urn:uuid:40c61760-7092-4b86-acf0-f66b8fb26a5a",
  graphalytics: "urn:uuid:252a383f-7220-4b0c-8ec3-3c42b6de173a",
  inva: "urn:uuid:209e5bc1-733d-4275-99ee-ce2c173f59bb",
  retracted: "urn:uuid:8d7c9c98-da24-49ba-b945-4a74070cd974",
  campaign: "urn:uuid:2e8e6c89-0fa6-5538-baf4-51cde111da55",
  reproduction: "urn:uuid:9b54e888-f50c-4cc7-ab6a-7ffd1b8c6d70",
};

/** The runs of the batch `remark`, and the one that repeats the first. */
export const RUNS = {
  oxigraph: "urn:uuid:35798020-832e-4978-bbf9-28ff8d26fdab",
  comunica: "urn:uuid:de91c5ed-822c-4899-94eb-6d7049ddae8c",
  reproduction: "urn:uuid:78a6875e-0e4c-4e1c-8e32-ebb89587cfef",
};

/** A user's folder with the bundles, and a copy of the ledger as its own unless it is to start empty. */
export function releasedWorkplace({ empty = false } = {}) {
  const place = workplace();
  for (const name of ["bundle", "bundle.zip"])
    cpSync(`${RELEASED}/${name}`, `${place.cwd}/${name}`, { recursive: true });
  if (!empty) cpSync(`${RELEASED}/ledger`, place.ledger, { recursive: true });
  return place;
}
