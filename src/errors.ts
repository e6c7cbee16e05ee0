/** Bad usage or input. The command line prints the message and the fix, without a stack, and exits 2. */
export class InputError extends Error {
  override readonly name = "InputError";

  /**
   * @param message the place and the cause
   * @param fix what the user can do about it
   */
  constructor(
    message: string,
    readonly fix: string,
  ) {
    super(message);
  }
}

/** A limit or a fault of graph-assay, or of the machine under it, whose cause is known. The command line exits 3. */
export class HarnessFault extends Error {
  override readonly name = "HarnessFault";

  constructor(
    message: string,
    readonly fix?: string,
  ) {
    super(message);
  }
}

/** Whether the operating system refused us a file descriptor, a process or memory. */
export function isShortage(error: unknown): boolean {
  return ["EMFILE", "ENFILE", "ENOMEM", "ENOBUFS", "EAGAIN"].includes(codeOf(error) ?? "");
}

/** Whether a write failed for lack of room: a full disk, a quota, or a limit on the size of files. */
export function isNoRoom(error: unknown): boolean {
  return ["ENOSPC", "EDQUOT", "EFBIG"].includes(codeOf(error) ?? "");
}

/** The text of anything thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The system error code of anything thrown, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

/** The result of some work, or nothing if it throws, whatever the cause. */
export function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** The result of some work whose failure is the user's to mend. The error's own text follows the cause. */
export function orInputError<Result>(cause: string, fix: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw new InputError(`${cause}: ${messageOf(error)}`, fix);
  }
}

/** The first few of some names, and how many more there are. */
export function someOf(names: readonly string[], most = 10): string {
  const more = names.length > most ? ` and ${(names.length - most).toLocaleString("en")} more` : "";
  return names.slice(0, most).join(", ") + more;
}
