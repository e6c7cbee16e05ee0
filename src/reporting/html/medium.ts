import { sha256 } from "../../evidence/record.js";
import { valueIn } from "../../grouped.js";
import type { Section } from "../report.js";
import { type Content, html, Markup } from "./markup.js";

/** What differs between a page of the service and a file that stands alone. */
export interface Medium {
  /** Leads the reader from a table or chart to the query behind it. */
  source(section: Section): Markup;
  /** Where a node can be read about, if anywhere. */
  href(node: string): string | undefined;
}

/** Only a query that lists dozens of runs has more characters. */
const LONG_QUERY = 8000;

/** A long query is shown in an endnote. Beside each of its runs' tables, it would make a page grow as their square. */
export function longOnce(whole: Medium["source"]): Medium["source"] {
  const links = new WeakMap<Section, Markup>();
  const linkTo = (section: Section): Markup => {
    const id = `query-${sha256(section.query).slice(0, 12)}`;
    const title = `Query of the report ${section.name}`;
    const endnote = html`<section id="${id}"><h2>${title}</h2>${whole(section)}</section>`;
    return new Markup(html`<p class="source"><a href="#${id}">${title}</a></p>`.source, [endnote]);
  };
  return (section) =>
    section.query.length > LONG_QUERY ? valueIn(links, section, () => linkTo(section)) : whole(section);
}

export function nodeLink(medium: Medium, node: string | undefined, content: Content): Content {
  const href = node === undefined ? undefined : medium.href(node);
  return href ? html`<a href="${href}">${content}</a>` : content;
}
