/** A long poem goes to the server in parts, so that progress shows and no limit is met. */

import type { Schemas } from "../api/client";

export type Line = Schemas["TranslatedLine"];

export interface Piece {
  text: string;
  /** Whether it goes on with the stanza that the piece before ended in. */
  runsOn: boolean;
}

/** After this many rows a piece ends with a sentence; after twice that, with a stanza. */
const ROWS = 14;
const FEWEST_ROWS = 4;
const STOP = /[.!?。！？][”’"'」』»）)]*$/u;
const WORD = /\p{Ll}{3}|\p{Script=Han}/u;

export function inPieces(text: string): Piece[] {
  const rows = text.trim().split(/\r\n|[\n\r\u2028\u2029]/);
  const pieces: Piece[] = [{ text: "", runsOn: false }];
  let [taken, left] = [0, rows.filter((row) => WORD.test(row)).length];
  rows.forEach((row, index) => {
    pieces.at(-1)!.text += `${row}\n`;
    if (!WORD.test(row)) return;
    [taken, left] = [taken + 1, left - 1];
    const runsOn = Boolean(rows[index + 1]?.trim());
    const enough = ROWS * (STOP.test(row.trim()) ? 1 : runsOn ? 4 : 2);
    if (taken < enough || left < FEWEST_ROWS) return;
    pieces.push({ text: "", runsOn });
    taken = 0;
  });
  return pieces;
}

export function draftOf(all: Line[]): string {
  const lines = all.filter((line) => line.draft.trim());
  return lines
    .map(
      (line, index) => (index && line.stanza !== lines[index - 1]!.stanza ? "\n" : "") + line.draft,
    )
    .join("\n");
}
