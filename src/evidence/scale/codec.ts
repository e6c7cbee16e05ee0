import { type Codec, type Fields, type Mapping, part, plain, ranked, single } from "../mapping.js";
import { canonicalJson, parseJson, sortedEntries } from "./json-text.js";

type JsonObject = Readonly<Record<string, unknown>>;

/** An object that comes back as it was given. A null has no statement; absent and unknown fields are noted. */
export function exact(fields: Fields<JsonObject>): Mapping<JsonObject> {
  const known = plain(fields);
  const keys = Object.keys(fields);
  const others = (object: JsonObject): [string, unknown][] =>
    Object.entries(object).filter(([key, value]) => !keys.includes(key) && value !== undefined);
  return {
    describe: (object, path) => ({
      ...known.describe(object, path),
      "assay:absentField": keys.filter((key) => object[key] === undefined),
      "assay:otherFields": others(object).length > 0 ? canonicalJson(Object.fromEntries(others(object))) : [],
    }),
    recover(subject) {
      const absent = subject.texts("assay:absentField");
      const nulls = keys.filter((key) => !absent.includes(key)).map((key) => [key, null]);
      const rest = others(Object(parseJson(single(subject, "assay:otherFields")?.at() ?? "{}")));
      return { ...Object.fromEntries(nulls), ...known.recover(subject), ...Object.fromEntries(rest) };
    },
  };
}

/** An array of objects. An empty one has no statement. */
export function list<Item>({ describe, recover }: Mapping<Item>): Codec {
  return {
    write: (items: Item[], path) => ranked(path, items, describe),
    read(subject, name) {
      const items = subject.ranked(name).map(recover);
      return items.length > 0 ? items : undefined;
    },
  };
}

const ENTRY = plain<{ name: string; value?: unknown }>({ name: "dcterms:identifier", value: "rdf:value" });

/** An array of strings that is always there, though it may be empty. */
export const names: Codec = {
  write: (all: string[], path) => ranked(path, all, (name) => ENTRY.describe({ name })),
  read: (subject, name) => subject.ranked(name).map((entry) => ENTRY.recover(entry).name),
};

/** An object with any keys, as a part with an `assay:entry` for each. */
export const dictionary: Codec = part<JsonObject>({
  describe: (object, path = "") => ({
    "assay:entry": ranked(path, sortedEntries(object), ([name, value]) => ENTRY.describe({ name, value })),
  }),
  recover(subject) {
    const entries = subject.ranked("assay:entry").map(ENTRY.recover);
    return Object.fromEntries(entries.map(({ name, value }) => [name, value]));
  },
});
