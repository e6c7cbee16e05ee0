#!/usr/bin/env node
import "../late-tiering.js";
import { guarded } from "./guarded.js";
import { assayProgram } from "./program.js";

const program = await assayProgram(process.argv.slice(2));
await guarded(
  () => program.parseAsync(),
  () => program.opts().json === true,
);
