const XSD = "http://www.w3.org/2001/XMLSchema#";
export const ex = (name) => `<http://example.org/${name}>`;

/** Triples that have something for every feature. */
export function shop() {
  const triples = [];
  const add = (s, p, o) => triples.push([ex(s), ex(p), o]);
  for (let kind = 1; kind < 16; kind++) {
    add(`kind${kind}`, "broader", ex(`kind${kind >> 1}`));
    add(`kind${kind}`, "label", `"Größe ${kind} \\"(a+\\\\u"@${kind % 3 ? "en-gb" : "de"}`);
  }
  for (let maker = 0; maker < 6; maker++) add(`maker${maker}`, "sells", ex(`kind${maker + 4}`));
  for (let item = 0; item < 60; item++) {
    const name = `item${item}`;
    for (let tag = 0; tag < 18; tag++) add(name, "tag", ex(`tag${(item + tag * tag) % 997}`));
    add(name, "kind", ex(`kind${4 + (item % 12)}`));
    add(name, "maker", ex(`maker${item % 6}`));
    if (item % 2) add(name, "seller", ex(`maker${item % 3}`));
    add(name, "name", `"item number ${item * 37}"`);
    if (item % 4 === 0) add(name, "name", `"also 𠮷 ${item}"`);
    add(name, "weight", `"${item - 20}"^^<${XSD}integer>`);
    if (item % 5 === 0)
      add(name, "made", `"20${10 + (item % 9)}-0${1 + (item % 7)}-1${item % 8}T10:00:00Z"^^<${XSD}dateTime>`);
  }
  return triples;
}

export const linesOf = (quads) => quads.map((quad) => `${quad.join(" ")} .\n`).join("");
