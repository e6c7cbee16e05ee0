/*
 * The inverse of the normal distribution as Marsaglia, Zaman and Marsaglia (1994) approximate it: a cubic around the
 * nearest of some known points. It is good to six digits. An exact inverse would give other data than BSBM's.
 */

/** The known points in each halving of the tail. */
const STEPS = 32;

// biome-ignore lint/suspicious/noApproximativeNumericConstant: the data depends on the paper's seven digits
const ROOT_2 = 1.414214;
const THIRD_OF_ROOT_2 = 0.4714045;

/** Each point's value and slope, to twelve digits as in the published tables, computed when first needed. */
const POINTS = new Float64Array(2 * 54 * (STEPS + 1));

export function quickNormal(unit: number): number {
  const tails = 2 * Math.min(unit, 1 - unit);
  if (tails === 0) return Number.NEGATIVE_INFINITY;
  let doublings = 0;
  let scale = 2 * STEPS;
  for (; tails * scale < STEPS; scale *= 2) doublings++;
  const step = Math.floor(tails * scale);
  const at = 2 * (doublings * (STEPS + 1) + step - STEPS);
  if (POINTS[at + 1] === 0) computePoint(at, step / scale);
  const known = POINTS[at] as number;
  const v = (tails - step / scale) * (POINTS[at + 1] as number);
  const value = known - v * (ROOT_2 - v * (known - THIRD_OF_ROOT_2 * (1 + 2 * known * known) * v));
  return unit < 0.5 ? -value : value;
}

function computePoint(at: number, tails: number): void {
  // Newton's method on the logarithm of the upper tail, which is concave.
  let x = Math.sqrt(-2 * Math.log(tails));
  for (let round = 0; round < 8; round++) {
    const ratio = millsRatio(x);
    x += ratio * (Math.log((ratio * Math.sqrt(2 / Math.PI)) / tails) - (x * x) / 2);
  }
  POINTS[at] = Number(x.toPrecision(12));
  POINTS[at + 1] = Number(Math.exp((x * x) / 2 - 0.12078224).toPrecision(12));
}

/** The upper tail over the density: a series near the middle, and Laplace's continued fraction beyond. */
function millsRatio(x: number): number {
  let rest = 0;
  if (x < 1.5) {
    for (let n = 61; n > 1; n -= 2) rest = ((1 + rest) * x * x) / n;
    return Math.sqrt(Math.PI / 2) * Math.exp((x * x) / 2) - x * (1 + rest);
  }
  for (let n = 200; n > 0; n--) rest = n / (x + rest);
  return 1 / (x + rest);
}
