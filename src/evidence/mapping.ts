/* Plain data as statements, and back. One table of fields gives both directions. */

import type { Term } from "@rdfjs/types";
import { XSD } from "../terms.js";
import type { Description, Part, Value } from "./build.js";
import { link, type Pointer } from "./rdf.js";
import type { Name } from "./vocabulary.js";

/** How one value becomes the objects of a property, and comes back from them. */
export interface Codec {
  /** @param path names the parts that it makes */
  write(value: never, path: string): Value | Value[];
  /** @returns undefined if there is no value */
  read(subject: Pointer, name: Name): unknown;
}

/** Each field's property. Without a codec, it holds a string, a boolean, a number or a date. */
export type Fields<Data> = { readonly [key in keyof Data]?: Name | readonly [Name, Codec] };

/** Writes an object as statements about one subject, and reads it back. */
export interface Mapping<Data> {
  describe(object: Data, path?: string): Description;
  recover(subject: Pointer): Data;
}

export function single(subject: Pointer, name: Name): Pointer | undefined {
  const objects = subject.all(name);
  if (objects.length > 1) throw new Error(`one field has the values ${objects.map(({ iri }) => iri).join(", ")}`);
  return objects[0];
}

function plainValue(term: Term): string | number | boolean | Date {
  const datatype = term.termType === "Literal" ? term.datatype.value : "";
  if (datatype === `${XSD}boolean`) return term.value === "true";
  if (datatype === `${XSD}dateTime`) return new Date(term.value);
  return datatype === `${XSD}double` || datatype === `${XSD}integer` ? Number(term.value) : term.value;
}

const literal: Codec = {
  write: (value: Value) => value,
  read: (subject, name) => single(subject, name)?.terms.map(plainValue)[0],
};

/** A string that is an IRI. */
export const address: Codec = { ...literal, write: (iri: string) => link(iri) };

/** An object in which a field has a value or is left out. */
export function plain<Data extends object>(fields: Fields<Data>): Mapping<Data> {
  const all = (Object.entries(fields) as [keyof Data & string, Name | [Name, Codec]][]).map(
    ([key, field]) => [key, ...(typeof field === "string" ? ([field, literal] as const) : field)] as const,
  );
  return {
    describe: (object, path) =>
      Object.fromEntries(
        all
          .filter(([key]) => object[key] !== undefined && object[key] !== null)
          .map(([key, name, { write }]) => [name, write(object[key] as never, `${path}/${key}`)]),
      ),
    recover: (subject) =>
      Object.fromEntries(
        all.map(([key, name, { read }]) => [key, read(subject, name)]).filter(([, value]) => value !== undefined),
      ),
  };
}

/** An object as a part of the record. */
export function part<Data>({ describe, recover }: Mapping<Data>): Codec {
  return {
    write: (value: Data, path) => ({ part: path, is: describe(value, path) }),
    read(subject, name) {
      const object = single(subject, name);
      return object && recover(object);
    },
  };
}

/** Some items as the parts `path/1`, `path/2` and so on, each with its `assay:rank`. */
export function ranked<Item>(
  path: string,
  items: readonly Item[],
  describe: (item: Item, path: string) => Description,
): Part[] {
  return items.map((item, at) => ({
    part: `${path}/${at + 1}`,
    is: { ...describe(item, `${path}/${at + 1}`), "assay:rank": at + 1 },
  }));
}
