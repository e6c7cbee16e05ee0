import { grouped } from "../../grouped.js";
import type { Finding } from "../rule-finding.js";
import { RecordRefused } from "../validate.js";

/** A finding, with the file that it was made in. */
export interface FileFinding extends Finding {
  readonly file: string;
}

export function violation(rule: string, focus: string, message: string): Finding {
  return { rule, severity: "violation", focus, message };
}

/** A record says one thing, and its raw samples another. */
export function mismatch(focus: string, path: string, stated: unknown, derived: unknown): Finding {
  const message = `The record states ${stated ?? "nothing"}, but its samples give ${derived ?? "nothing"}.`;
  return { ...violation("samples-agree", focus, message), path };
}

export function fileFinding(
  rule: string,
  file: string,
  message: string,
  severity: Finding["severity"] = "violation",
): FileFinding {
  return { rule, severity, file, focus: file, message };
}

export function violationsIn<Kind extends Finding>(findings: readonly Kind[]): Kind[] {
  return findings.filter(({ severity }) => severity === "violation");
}

/** @throws RecordRefused if any finding is a violation */
export function refuseViolations(findings: readonly Finding[]): void {
  const violations = violationsIn(findings);
  if (violations.length > 0) throw new RecordRefused(violations);
}

/** Enough to show what is wrong, where one cause gives hundreds of findings. */
const SHOWN_PER_RULE = 10;

/** Findings for people: grouped by rule, each with its file. */
export function findingsText(findings: readonly (Finding & { readonly file?: string })[]): string {
  const lines = [...grouped(findings, ({ severity, rule }) => `${severity} ${rule}`)].flatMap(([heading, own]) => {
    const shown = own.slice(0, SHOWN_PER_RULE).map(({ file, focus, path, message }) => {
      const place = [file ?? focus, file && /#(?!part\/)(.*)/.exec(focus)?.[1], path].filter(Boolean).join(" ");
      return `  ${place}: ${message}`;
    });
    const more = own.length > shown.length ? [`  and ${own.length - shown.length} more; --json lists them all`] : [];
    return [heading, ...shown, ...more];
  });
  return lines.join("\n");
}
