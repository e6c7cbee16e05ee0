/*
 * The shapes of expressions, by what they give. A capital after % stands for an operand: %B a boolean, %N a number,
 * %T a text, %I a node, %A anything, %V a variable and %G a group. Functions whose results the standard leaves open,
 * such as RAND and NOW, are not among them.
 */
const COMPARISONS = ["=", "!=", "<", ">", "<=", ">="];

/** These come up in every request, since most faults of patterns need some filter to show. */
export const PLAIN_TESTS = [
  "(%I = %I)",
  "(%I != %I)",
  "(%A = %A)",
  "BOUND(%V)",
  "(!BOUND(%V))",
  "(%N < %N)",
  "(%N >= %N)",
  "(%B || %B)",
  "(%B && %B)",
  "(!%B)",
];

export const SHAPES = {
  B: [
    ...COMPARISONS.flatMap((sign) => [`(%N ${sign} %N)`, `(%A ${sign} %A)`]),
    ...["(%T < %T)", "(%T = %T)", "(!(%B || %B))", "(!(%B && %B))", "(%A || %B)", "(!%A)"],
    ...["sameTerm(%A, %A)", "sameTerm(%N, %N)", "(sameTerm(%I, %I) || sameTerm(%I, %I))", "(%I = %I || %I = %I)"],
    ...["(%I IN (%I, %I))", "(%A IN (%A, %A))", "(%N NOT IN (%N, %A))", "(%A NOT IN ())"],
    ...["isIRI(%A)", "isBlank(%A)", "isLiteral(%A)", "isNumeric(%A)", "xsd:boolean(%A)"],
    ...[
      "STRSTARTS(%T, %T)",
      "STRENDS(%T, %T)",
      "CONTAINS(%T, %T)",
      'langMatches(LANG(%T), "en")',
      'langMatches(LANG(%T), "*")',
    ],
    ...["REGEX(%T, %T)", 'REGEX(%T, "^b", "i")', 'REGEX(%T, "a|^$")'],
    ...["(EXISTS %G)", "(NOT EXISTS %G)", "IF(%B, %B, %B)", "COALESCE(%B, %B)"],
  ],
  N: [
    ...["+", "-", "*", "/"].map((sign) => `(%N ${sign} %N)`),
    ...["(%N - %N - %N)", "(%N + %N * %N)", "(%N / %N * %N)", "(- %N)"],
    ...["ABS", "ROUND", "CEIL", "FLOOR", "xsd:integer", "xsd:decimal", "xsd:double"].map((name) => `${name}(%N)`),
    ...["YEAR", "MONTH", "DAY", "HOURS", "MINUTES", "SECONDS"].map((name) => `${name}(%A)`),
    ...["STRLEN(%T)", "xsd:integer(%A)", "IF(%B, %N, %N)", "COALESCE(%N, %N)"],
  ],
  T: [
    ...["UCASE", "LCASE", "LANG", "ENCODE_FOR_URI", "MD5", "STR"].map((name) => `${name}(%T)`),
    ...["CONCAT", "STRBEFORE", "STRAFTER"].map((name) => `${name}(%T, %T)`),
    ...["STR(%I)", "STR(%A)", "xsd:string(%I)", "SUBSTR(%T, 2)", "SUBSTR(%T, %N, %N)", 'STRLANG(%T, "en")'],
    ...['REPLACE(%T, "a", "x")', 'REPLACE(%T, "(.)$", "$1$1")', "IF(%B, %T, %T)", "TZ(%A)"],
  ],
  I: ["IRI(STR(%I))", "DATATYPE(%A)", "DATATYPE(%N)", "IF(%B, %I, %I)", "COALESCE(%I, %I)"],
  A: ["IF(%A, %A, %A)", "COALESCE(%A, %A)", "STRDT(%T, :type)"],
};

export type Gives = keyof typeof SHAPES;
