/* What BSBM's data describes, as drawn and not yet spelt. Dates are in milliseconds. */
import type { ProductType } from "./model.js";

/** Positions in the list of words. */
export type Text = readonly number[];

interface Described {
  readonly number: number;
  readonly label: Text;
  readonly comment: Text;
  readonly date: number;
}

/** The root has no drawn text. */
export interface Type extends Described {
  readonly kind: "type";
  readonly parent?: number;
}

export interface Feature extends Described {
  readonly kind: "feature";
}

export interface Company extends Described {
  readonly kind: "producer" | "vendor";
  readonly country: string;
}

export interface Product extends Described {
  readonly kind: "product";
  readonly producer: number;
  readonly type: ProductType;
  /** Six of each, some of them missing. */
  readonly numbers: readonly (number | undefined)[];
  readonly texts: readonly (Text | undefined)[];
  readonly features: readonly number[];
}

export interface Offer {
  readonly kind: "offer";
  readonly number: number;
  readonly vendor: number;
  readonly product: number;
  readonly cents: number;
  readonly date: number;
  readonly validFrom: number;
  readonly validTo: number;
  readonly deliveryDays: number;
}

export interface Reviewer {
  readonly kind: "reviewer";
  readonly number: number;
  readonly site: number;
  /** A position in the list of names. */
  readonly name: number;
  /** The 32 bits whose hash stands for the mailbox. */
  readonly mailbox: number;
  readonly country: string;
  readonly date: number;
}

export interface Review {
  readonly kind: "review";
  readonly number: number;
  readonly reviewer: Reviewer;
  readonly product: number;
  readonly reviewed: number;
  readonly title: Text;
  readonly text: Text;
  /** Four, some of them missing. */
  readonly ratings: readonly (number | undefined)[];
  readonly date: number;
}

export type Entity = Type | Feature | Company | Product | Offer | Reviewer | Review;
