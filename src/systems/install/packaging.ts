/** What one of the ecosystems' clients gets. FOLDER is that of the installation. */
export type Need =
  /** A virtual environment, with `FOLDER/bin/python` and the packages' commands. Such as `name==1.2`. Wheels only. */
  | { readonly client: "pip"; readonly packages: readonly string[] }
  /** A prefix from conda-forge, with `FOLDER/bin`. Such as `name=1.2`. It comes first, and never with pip. */
  | { readonly client: "micromamba"; readonly packages: readonly string[] }
  | NpmNeed
  | MavenNeed;

/** `FOLDER/node_modules`. */
export interface NpmNeed {
  readonly client: "npm";
  /** Such as `name@1.2.0`. */
  readonly packages: readonly string[];
  /** The only install script that is run, as a path within node_modules. */
  readonly script?: string;
}

/** Files named `ARTIFACT-VERSION[-CLASSIFIER].TYPE`, in `FOLDER/lib`. */
export interface MavenNeed {
  readonly client: "maven";
  /** Each is `GROUP:ARTIFACT:VERSION[:TYPE[:CLASSIFIER]]`, and comes with all that it needs at run time. */
  readonly packages: readonly string[];
  /** Dependencies to leave out, each `GROUP:ARTIFACT` with `*` for any. So `*:*` gets the packages alone. */
  readonly without?: readonly string[];
  /** A folder in place of `lib`, for what must stay off the class path. */
  readonly into?: string;
}

/** How a system is installed from what its makers, or conda-forge, publish. */
export interface Packaging {
  /** As `assay systems install` takes it. */
  readonly name: string;
  /** The version that we test, which is taken when none is given. */
  readonly version: string;
  needs(version: string): readonly Need[];
}
