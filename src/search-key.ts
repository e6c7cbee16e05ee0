/* From what a user types to what is looked up. */

/** As in git. reports/search.rq has the same number. */
const LEAST_START = 4;

function unescaped(text: string): string {
  return text.replace(/(?:%[\da-f]{2})+/gi, (escapes) => {
    try {
      return decodeURIComponent(escapes);
    } catch {
      return escapes;
    }
  });
}

/** The DOI that a text is, bare and in lower case, since DOIs are case-insensitive. */
export function doiOf(pasted: string): string | undefined {
  const trimmed = pasted.trim().replace(/^(?:(?:urn:)?doi:?(?!\.)|info:doi\/)\s*/i, "");
  const inUrl = /^(?:https?:\/\/)?(?:dx\.|www\.)?doi\.org\/([^?#]*)/i.exec(trimmed)?.[1];
  const doi = inUrl ?? trimmed;
  const plain = inUrl === undefined && doi.includes("/") ? doi : unescaped(doi);
  return /^10\.[0-9.]+\/\S+$/.test(plain) ? plain.toLowerCase() : undefined;
}

/** Hexadecimal digits, after a hash's scheme or the start of an IRI, or in the address of a commit. */
const DIGITS = /^(?:(?:[a-z][a-z\d-]*:)+|https?:\/\/\S+\/commits?\/)?([\da-f][\da-f-]*)(?:…|\.\.\.)?$/;

/** A bare DOI, the digits of a hash, id or commit, or else the text itself; all in lower case. */
export function searchKey(typed: string): string {
  const text = typed.trim().toLowerCase();
  const bare = /^<(.*)>$/.exec(text)?.[1] ?? text;
  const digits = DIGITS.exec(bare)?.[1] ?? "";
  // In a list of references, a full stop follows a DOI.
  return doiOf(bare)?.replace(/[.,;]$/, "") ?? (digits.length >= LEAST_START ? digits : text);
}
