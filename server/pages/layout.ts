import { type Content, endnotesOf, html } from "../../src/reporting/html/markup.js";

const NAVIGATION = [
  ["/", "Overview"],
  ["/compare", "Compare"],
  ["/reports", "Reports"],
  ["/editor", "Query"],
] as const;

export interface Page {
  readonly title: string;
  readonly lead?: Content;
  readonly body: Content;
  /** The entry of the navigation that this page is. */
  readonly path?: (typeof NAVIGATION)[number][0];
  readonly head?: Content;
  /** What the search box holds. */
  readonly searched?: string;
}

/** A whole document. It loads nothing but the package's own files. */
export function layout({ title, lead, body, path, head, searched }: Page): string {
  const links = NAVIGATION.map(
    ([href, label]) => html`<a href="${href}" aria-current="${href === path ? "page" : "false"}">${label}</a>`,
  );
  return html`<!doctype html>
    <html lang="en"><head><meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${title} · graph-assay</title>
    <link rel="icon" href="/assets/icon.svg">${head}
    <link rel="stylesheet" href="/assets/report.css"><link rel="stylesheet" href="/assets/pages.css"></head>
    <body><a class="skip" href="#content">Skip to content</a>
    <header><nav aria-label="Main"><strong>graph-assay</strong>${links}
    <form role="search" action="/search"><input type="search" name="q" value="${searched}" aria-label="Search"
    placeholder="DOI, hash, commit, label…"><button>Search</button></form></nav></header>
    <main id="content" tabindex="-1"><h1>${title}</h1>${lead && html`<p class="lead">${lead}</p>`}${body}${endnotesOf(body)}</main>
    <footer><a href="/ontology">Ontology</a> · <a href="/shapes">Shapes</a> ·
    <a href="/openapi.json">OpenAPI description</a> · SPARQL endpoint: /sparql</footer>
    </body></html>\n`.source;
}
