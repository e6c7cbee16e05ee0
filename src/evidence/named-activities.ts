/* Activities that are named by what they say, so that a second import gives the same record. */

import { v5 as nameBasedUuid } from "uuid";
import { contentNode, type Description, describe, recordOf, SELF } from "./build.js";
import type { LedgerRecord } from "./record.js";

export function uuidOf(name: string): string {
  return `urn:uuid:${nameBasedUuid(name, nameBasedUuid.URL)}`;
}

export function derivedRecord(context: string, description: Description): LedgerRecord {
  return recordOf(describe(uuidOf(`${context} ${contentNode("import", describe(SELF, description))}`), description));
}
