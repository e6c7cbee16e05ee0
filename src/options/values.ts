/* Values as users type them. These load nothing heavy, so that `--help` need not wait. */
import { InvalidArgumentError } from "commander";

export function numberBetween(least: number, most: number): (value: string) => number {
  return (value) => {
    const number = /^(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(value.trim()) ? Number(value) : Number.NaN;
    if (number >= least && number <= most) return number;
    throw new InvalidArgumentError(`Give one number from ${least} to ${most}, with a point for decimals.`);
  };
}

export function integerBetween(least: number, most: number): (value: string) => number {
  return (value) => {
    if (/^\d+$/.test(value.trim()) && Number(value) >= least && Number(value) <= most) return Number(value);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

export function commaSeparated(value: string): string[] {
  return value.split(",").map((part) => part.trim());
}

export function oneOf<Choice extends string>(...choices: Choice[]): (value: string) => Choice {
  return (value) => {
    const choice = choices.find((known) => known === value.toLowerCase());
    if (choice) return choice;
    throw new InvalidArgumentError(`Choose one of ${choices.join(", ")}.`);
  };
}

export function someText(value: string): string {
  if (value.trim() !== "" && value.length <= 1000) return value;
  throw new InvalidArgumentError("Give some text, of at most 1,000 characters.");
}

/** As text, since a double cannot hold every seed. */
export function someSeed(value: string): string {
  if (/^\d{1,20}$/.test(value) && BigInt(value) < 2n ** 64n) return String(BigInt(value));
  throw new InvalidArgumentError("Give a whole number from 0 to 18446744073709551615.");
}

/** `2G` and `2GiB` are 2^31 bytes, and `2GB` is 2·10^9. */
export function byteSize(value: string): number {
  const [, number, prefix = "", suffix = ""] =
    /^(\d+\.?\d*|\.\d+) ?(?:([kmgt])(ib|i|b)?|b)?$/i.exec(value.trim()) ?? [];
  const power = prefix ? "kmgt".indexOf(prefix.toLowerCase()) + 1 : 0;
  const bytes = Math.round(Number(number) * (suffix.toLowerCase() === "b" ? 1000 : 1024) ** power);
  if (bytes >= 1 && bytes < 2 ** 20 && number === value.trim()) {
    throw new InvalidArgumentError(`Give a size with its unit, such as ${number}G or ${number}M.`);
  }
  if (bytes >= 1 && Number.isSafeInteger(bytes)) return bytes;
  throw new InvalidArgumentError("Give a size above 0, such as 512M, 2G or 1.5T.");
}
