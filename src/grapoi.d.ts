declare module "#bundled/grapoi/Grapoi.js" {
  /** It has no types of its own. evidence/rdf.ts declares what we use of it. */
  const Grapoi: unknown;
  export default Grapoi;
}
