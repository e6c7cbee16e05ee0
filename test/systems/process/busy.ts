import { fileURLToPath } from "node:url";
import type { Read, Request } from "../../../src/operations/operation.js";
import { lineSystem } from "../../../src/systems/line/system.js";

export const busy = lineSystem({
  name: "busy",
  command: [process.execPath, fileURLToPath(new URL("busy-adapter.mjs", import.meta.url))],
});

export const deed = (text: string, form: Request["form"] = "ask") => ({ dialect: "sparql", form, text }) as Request;

export const reading = (text: string): Read => ({
  kind: "read",
  parameters: {},
  request: deed(text),
  expected: { rule: "boolean", value: true },
});
