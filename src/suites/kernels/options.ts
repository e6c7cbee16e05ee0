import { number, option, toggle } from "../../options/schema.js";
import { DAY_SECONDS, only, samples } from "../../options/shared.js";

const shape = {
  baseline: option(toggle.default(true), {
    about: "add the single-thread reference kernels to the systems",
    off: "do not add the single-thread reference kernels to the systems",
  }),
  only,
  samples: samples(),
  timeout: number(0.001, DAY_SECONDS).optional(),
};

/** The options of the suites of kernels. One on a large graph takes far longer than a query, and so gets more `seconds`. */
export function kernelOptions(seconds: number): typeof shape {
  const about = `the time allowed for one kernel (default: ${seconds}, and more for a system that runs a job each round)`;
  return { ...shape, timeout: option(shape.timeout, { value: "<seconds>", about }) };
}
