declare module "grapoi" {
  /** It has no types of its own. evidence/rdf.ts declares what we use of it. */
  export const Grapoi: unknown;
}
