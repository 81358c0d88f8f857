/** A translation's lines, and what the writer's corrections do to them. */

import type { Schemas } from "../api/client";

export interface Line extends Readonly<Schemas["TranslatedLine"]> {
  /** The writer's own wording of a numeral or an ornament, which the server never translates. */
  own?: boolean;
  /** The writer corrected it or chose its wording, so no other version of the poem replaces it. */
  settled?: boolean;
  /** Its wording was chosen from the other versions, and outlasts styling. */
  chosen?: boolean;
}

const NUMERAL = /^\P{L}*[IVXL]+\P{L}*$/iu;

export function isOrnament({ source, text }: Line, language: string): boolean {
  const letter = language.endsWith("zh") ? /\p{Script=Han}/u : /\p{Script=Latin}/u;
  return !letter.test(source) || (text === source && NUMERAL.test(source));
}

/** A correction stands in the poem at once, as it was typed, until it is styled. */
export function corrected(line: Line, draft: string, language: string): Line {
  const own = line.own || isOrnament(line, language);
  return { ...line, draft, text: draft, doubtful: false, own, settled: true, chosen: false };
}

/** The rows that are not blank, with an empty one between stanzas. */
export function layOut(all: Line[], row: (line: Line) => string): string {
  return all
    .filter((line) => row(line).trim())
    .map((line, at, lines) => (at && line.stanza !== lines[at - 1]!.stanza ? "\n" : "") + row(line))
    .join("\n");
}

/** The server knows an ornament only as the poem has it, and would take any other for verse. */
export function draftOf(lines: Line[], column: "draft" | "text" = "draft"): string {
  return layOut(lines, (line) => (line.own ? line.source : line[column]));
}

/** A version of the poem as a row for each line. */
export function textsOf(version: string): string[] {
  return version.split("\n").filter(Boolean);
}

/** The lines of all the parts, each with its place and whether it `opens` a later stanza. */
export function rowsOf(parts: { reply: { lines: Line[] }; runsOn: boolean }[]) {
  return parts.flatMap(({ reply: { lines }, runsOn }, part) =>
    lines.map((line, row) => {
      const opens = row ? line.stanza !== lines[row - 1]!.stanza : part > 0 && !runsOn;
      return { line, part, row, opens };
    }),
  );
}
