import { numberBetween } from "../../options/values.js";

/** Reads a scale as it is typed. */
export const remarkScale = numberBetween(0.01, 50_000);
