/** A rule that a record breaks. A violation keeps it out of the ledger. */
export interface Finding {
  readonly rule: string;
  readonly severity: "violation" | "warning";
  readonly message: string;
  /** The node or part that breaks it. */
  readonly focus: string;
  /** The property concerned, as a prefixed name. */
  readonly path?: string;
}
