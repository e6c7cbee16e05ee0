/** HTML that is safe to send. Any other value that enters a page is text, and is escaped. */
export class Markup {
  /** @param endnotes what it refers to, which its page shows once, at the end */
  constructor(
    readonly source: string,
    readonly endnotes: readonly Markup[] = [],
  ) {}
}

/** `false` and `undefined` write nothing, so that a part can be conditional. */
export type Content = Markup | string | number | false | undefined | readonly Content[];

function write(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (content === false || content === undefined) return "";
  if (typeof content === "object") return content.map(write).join("");
  return String(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function endnotesOf(content: Content): readonly Markup[] {
  if (content instanceof Markup) return content.endnotes;
  return typeof content === "object" ? [...new Set(content.flatMap(endnotesOf))] : [];
}

/** The escaping template. A value may stand between tags or in a quoted attribute. */
export function html(literals: TemplateStringsArray, ...values: readonly Content[]): Markup {
  const parts = literals.map((literal, index) => literal.replace(/\n +/g, "\n") + write(values[index]));
  return new Markup(parts.join(""), endnotesOf(values));
}
