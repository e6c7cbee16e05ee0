// The one place that knows what this process withholds, and takes it out of a text.
import { withRelativePaths } from "./paths.js";
import { fingerprintOf, isCredential, MASK, type Secret, secretNamed } from "./secret.js";
import { escaped, inBase64, literally } from "./spellings.js";
import { secretsSpeltOut, withoutSpeltOut } from "./spelt-out.js";

/**
 * What a text is. The more it matters that it stays exact, the less is taken for a secret.
 * - `data`, such as a query, a name or a hash, loses only credentials that cannot be there by chance.
 * - A `message` also loses credentials that are plain words, and other values that are long.
 * - An `echo` is a system's own words. It also loses plain values, any value beside its name, and what it spells out.
 */
export type Origin = "data" | "message" | "echo";

const NUMBER = /^[-+]?\d[\d.,:_-]*[a-z]{0,3}$/i;
const ORDINARY = /^(.{0,6}|\p{L}{0,11}|[\d.,:_-]+)$/su;
/** Such as a graph's IRI, which the data may share, or a JVM's options, which another system may disclose. */
const COMMON = /^([a-z][a-z0-9+.-]*:\/\/|urn:|-|(application|text)\/)/i;
const SWITCH = /^(.{0,2}|true|false|yes|off|null|none)$/is;
const LONG = 12;
const WORD_START = String.raw`(?:(?<![\p{L}\p{N}]|\d[.,])|(?<=%[\dA-Fa-f]{2}|\\[nrt]))`;
const WORD_END = String.raw`(?![\p{L}\p{N}]|[.,]\d)`;
const OUTSIDE_IRI = String.raw`(?![^\s<>"']*>)`;

const secrets = new Map<string, Secret>();
const published = new Set<string>();
const patterns = new Map<string, RegExp | null>();

/** From now on, `scrub` takes these out. */
export function withhold(...given: readonly Secret[]): void {
  for (const secret of given) {
    const key = JSON.stringify([secret.kind, secret.name, secret.value]);
    if (/^[\s*]*$/.test(secret.value) || secrets.has(key)) continue;
    secrets.set(key, secret);
    patterns.clear();
  }
}

/** Words that results must show, such as a system's name. To mask one that is also a password would give that away. */
export function publish(...words: readonly (string | undefined)[]): void {
  for (const word of words) if (word && !published.has(word) && published.add(word)) patterns.clear();
}

function isMaskedAlone(secret: Secret, origin: Origin): boolean {
  const { kind, value } = secret;
  if (kind === "inherited" || published.has(value) || SWITCH.test(value)) return false;
  if (isCredential(secret)) {
    return !ORDINARY.test(value) || origin === "echo" || (origin === "message" && !NUMBER.test(value));
  }
  if (origin === "echo") return value.length >= (NUMBER.test(value) ? 8 : 5);
  return origin === "message" && value.length >= LONG && !ORDINARY.test(value) && !COMMON.test(value);
}

function formsOf(secret: Secret, origin: Origin, names: readonly string[]): string[] {
  const { name, value } = secret;
  const spelt = escaped(value);
  if (!isMaskedAlone(secret, origin)) {
    const named = name && names.includes(name);
    return named ? [String.raw`(?<=(?<!\w)${literally(name)}\\?["']? ?[=:] ?\\?["']?)${spelt}${WORD_END}`] : [];
  }
  const ordinary = ORDINARY.test(value);
  const anywhere = !ordinary && (origin === "echo" || value.length >= LONG);
  const end = WORD_END + (ordinary && origin !== "echo" ? OUTSIDE_IRI : "");
  return [anywhere ? spelt : WORD_START + spelt + end, ...inBase64(value)];
}

/** A form beside a name takes milliseconds to compile, and each inherited variable has one, so only those of `text` are made. */
function patternFor(origin: Origin, text: string): RegExp | null {
  const names =
    origin === "echo" ? [...secrets.values()].flatMap(({ name }) => (name && text.includes(name) ? name : [])) : [];
  const key = [origin, ...names].join("\0");
  if (!patterns.has(key)) {
    // Longest first, so that a secret inside another does not leave the rest of that one behind.
    const sorted = [...secrets.values()].sort((a, b) => b.value.length - a.value.length);
    const forms = new Set(sorted.flatMap((secret) => formsOf(secret, origin, names)));
    patterns.set(key, forms.size > 0 ? new RegExp([...forms].join("|"), "gu") : null);
  }
  return patterns.get(key) ?? null;
}

/** A text without what is withheld. Scrub a text before cutting it, since half of a secret cannot be found. */
export function scrub(text: string, origin: Origin): string {
  const pattern = patternFor(origin, text);
  const masked = pattern ? text.replace(pattern, MASK) : text;
  return origin === "echo" ? withRelativePaths(withoutSpeltOut(masked)) : masked;
}

/** Fields of a record or of JSON output that hold prose, which may quote a system. */
const PROSE = /^(assay:)?(message|fix|diff|taints?|checking|deviations?|notes|label)$/;
/** Fields that are sent or compared as they stand, even where they name a folder. */
const VERBATIM = /^(assay:(template|request|binding)|dcterms:identifier)$/;

/** The text of a record's field. */
export function scrubRecorded(predicate: string, text: string): string {
  const safe = scrub(text, PROSE.test(predicate) ? "message" : "data");
  return VERBATIM.test(predicate) ? safe : withRelativePaths(safe);
}

/** For `JSON.stringify`. Outside prose, paths stay as they are, since a script opens them. */
export function scrubJson(key: string, value: unknown): unknown {
  if (!PROSE.test(key)) return typeof value === "string" ? scrub(value, "data") : value;
  if (Array.isArray(value)) return value.map((each) => scrubJson(key, each));
  return typeof value === "string" ? scrubRecorded(key, value) : value;
}

/** The secrets in a setting: all of its value if its name gives that away, and otherwise what the value spells out. */
export function secretsInSetting(name: string, value: string): Secret[] {
  const secret = secretNamed(name, value);
  return isCredential(secret) ? [secret] : secretsSpeltOut(value);
}

/** A system's settings as they may be shown. The setting `withheld` stands for what was taken out of them. */
export function scrubSettings(settings: Readonly<Record<string, string>>): Record<string, string> {
  const shown = (text: string): string => withRelativePaths(scrub(withoutSpeltOut(text), "message"));
  const entries = Object.entries(settings);
  const safe = entries.map(([name, value]) => [
    scrub(name, "data"),
    isCredential(secretNamed(name, value)) ? MASK : shown(value),
  ]);
  const taken = entries.flatMap(([name, value]) => secretsInSetting(name, value));
  const withheld = fingerprintOf(taken, "settings");
  return { ...Object.fromEntries(safe), ...(withheld && { withheld }) };
}
