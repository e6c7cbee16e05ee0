/* Constructs that stores commonly build on the same code. Unlike a detour, putting one for the other changes what is asked. */
import { everywhere, isWord, type Part, type Parts, partsOf, spell, VARIABLE } from "./parts.js";

const IRI = /^(a$|<.*>$|[^"']*:)/;
const namesPredicate = (part: Part | undefined): boolean =>
  typeof part === "object" ? part[0] === "(" && part[1].some(namesPredicate) : isWord(part, IRI);

/** Each leads to the construct that does all that the other does, and none leads back. */
function sibling(part: Part, at: number, parts: Parts): Part {
  if (part === "+" && namesPredicate(parts[at - 1])) return "*";
  return isWord(part, /^SUM$/i) ? "AVG" : part;
}

/** A request with `p*` for `p+` and AVG for SUM, if it has either. */
export function siblingText(text: string): string | undefined {
  const parts = partsOf(text);
  const turned = spell(everywhere(parts, (list) => list.map(sibling)));
  return turned === spell(parts) ? undefined : turned;
}

/** The same for requests that differ only in what their variables and IRIs are called. */
export function shapeOf(text: string): string {
  const names = new Map<string, string>();
  const numbered = (part: Part, at: number, parts: Parts): Part => {
    const isName = isWord(part, VARIABLE) || (isWord(part, IRI) && parts[at + 1]?.[0] !== "(");
    if (!isName || typeof part !== "string") return part;
    if (!names.has(part)) names.set(part, `${VARIABLE.test(part) ? "?" : ":"}${names.size}`);
    return names.get(part) ?? part;
  };
  return spell(everywhere(partsOf(text.replace(/^PREFIX.*/gm, "")), (list) => list.map(numbered)));
}
