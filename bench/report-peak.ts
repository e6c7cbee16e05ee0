/** For `node --import`: the last line of standard error is then the process's peak memory, in megabytes. */
import { peakMegabytes } from "./peak-memory.js";

process.on("exit", () => console.error(peakMegabytes()));
