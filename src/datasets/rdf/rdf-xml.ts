import { SaxesParser, type SaxesTagNS } from "saxes";
import { messageOf } from "../../errors.js";
import { parsedByOxigraph, veiledTag } from "./oxigraph-parser.js";
import { type Reader, syntaxError } from "./parsers.js";
import { declareEntities } from "./xml-entities.js";
import { XmlLiteral, xmlAttribute, xmlText } from "./xml-literal.js";

const RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";
/** Any other `parseType` is read as `Literal`. */
const STRUCTURED = ["Resource", "Collection", "Triple"];

/**
 * Writes a document again as tags and whole texts, without entities, CDATA or comments. Oxigraph knows RDF's grammar,
 * but it takes a cut-off document for a whole one, counts no lines, and puts every namespace into an XML literal.
 */
class PlainXml {
  readonly parser = new SaxesParser({ xmlns: true });
  /** Each ends with a tag, and has that tag's line. */
  readonly pieces: (readonly [xml: string, line: number])[] = [];
  #text = "";
  #literal: XmlLiteral | undefined;
  #rooted = false;

  constructor() {
    const { parser } = this;
    const inLiteral = (xml: string): void => {
      if (this.#literal) this.#literal.text += xml;
    };
    const onText = (text: string): void => {
      if (this.#literal) inLiteral(xmlText(text));
      else this.#text += text;
    };
    parser.on("doctype", (doctype) => declareEntities(doctype, parser.ENTITIES));
    parser.on("text", onText);
    parser.on("cdata", onText);
    parser.on("comment", (comment) => inLiteral(`<!--${comment}-->`));
    parser.on("processinginstruction", ({ target, body }) => inLiteral(`<?${target}${body && ` ${body}`}?>`));
    parser.on("opentag", (tag) => (this.#literal ? this.#literal.open(tag) : this.#open(tag)));
    parser.on("closetag", (tag) => {
      if (this.#literal?.close(tag)) return;
      this.#text ||= this.#literal?.text ?? "";
      this.#literal = undefined;
      this.#put(`</${tag.name}>`);
    });
  }

  #open(tag: SaxesTagNS): void {
    if (!this.#rooted && !Object.values(tag.ns).includes(RDF)) {
      throw new Error(`its root is <${tag.name}>, and does not declare RDF's namespace`);
    }
    this.#rooted = true;
    const attributes = Object.values(tag.attributes).map(({ name, prefix, uri, local, value }) => {
      if (name === "xml:lang") return xmlAttribute(name, veiledTag(value));
      if (uri !== RDF || local !== "parseType" || STRUCTURED.includes(value)) return xmlAttribute(name, value);
      this.#literal = new XmlLiteral();
      return xmlAttribute(`${prefix}:datatype`, `${RDF}XMLLiteral`);
    });
    this.#put(`<${tag.name}${attributes.join("")}>`);
  }

  #put(tag: string): void {
    const { line } = this.parser;
    const [earlier = "", its] = this.pieces.at(-1) ?? [];
    if (its === line) this.pieces.pop();
    this.pieces.push([(its === line ? earlier : "") + xmlText(this.#text) + tag, line]);
    this.#text = "";
  }
}

export const readRdfXml: Reader = (text, { name, base }) => {
  const plain = new PlainXml();
  let line = 1;
  function* piecesAfter(piece: string | null): Generator<string> {
    try {
      plain.parser.write(piece);
    } catch (error) {
      throw syntaxError(name, plain.parser.line, "RDF/XML", messageOf(error).replace(/^\d+:\d+: /, ""));
    }
    for (const [xml, its] of plain.pieces.splice(0)) {
      line = its;
      yield xml;
    }
  }
  async function* pieces(): AsyncGenerator<string> {
    for await (const piece of text) yield* piecesAfter(piece);
    yield* piecesAfter(null);
  }
  return parsedByOxigraph(pieces(), (error) => syntaxError(name, line, "RDF/XML", messageOf(error)), base);
};
