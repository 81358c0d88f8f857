/** A long poem goes to the server in parts, so that progress shows and no limit is met. */

export interface Piece {
  text: string;
  /** Whether it goes on with the stanza that the piece before ended in. */
  runsOn: boolean;
}

/** After this many rows a piece ends with a sentence; after twice that, with a stanza. */
const ROWS = 14;
const FEWEST_ROWS = 4;
const MOST_ROWS = 100;
/** Half of the server's limit. It counts a Chinese character as a word. */
const MOST_WORDS = 400;
/** A row of more Chinese characters than this is a paragraph, and no line of verse. */
const LONGEST_CHINESE_LINE = 32;
const STOP = /[.!?。！？][”’"'」』»）)]*$/u;
const WORDED = /\p{Ll}{3}|\p{L}\s+\p{L}{3}|\p{Script=Han}/u;
const WORD = /\p{Script=Han}|(?:(?!\p{Script=Han})[\p{L}\p{N}])+/gu;
/** Where a row may be broken, best first: after a sentence, a clause, or a word. */
const BREAKS = [
  /(?<=[。！？][”’」』）]*)(?=[\p{L}“‘「『（])|(?<=[.!?][”’"'»)]*)\s+/u,
  /(?<=[，；、])|(?<=[,;:])\s+/u,
  /\s+|(?<=\p{Script=Han})/u,
];

function count(text: string, unit = WORD): number {
  return text.match(unit)?.length ?? 0;
}

/** Rows that each fit in a piece. Those of one sentence are packed together again. */
function broken(row: string, level = 0): string[] {
  const rows: string[] = [];
  for (const part of row.split(BREAKS[level]!)) {
    const last = rows.at(-1) ?? "";
    const joined = last + (/[\p{Script=Han}，；、]$/u.test(last) ? "" : " ") + part;
    if (level && last && count(joined) <= MOST_WORDS / 8) rows.splice(-1, 1, joined);
    else if (count(part) > MOST_WORDS && BREAKS[level + 1]) rows.push(...broken(part, level + 1));
    else rows.push(part);
  }
  return rows;
}

/** In a poem too long for one piece, a paragraph becomes a stanza with a row for each sentence. */
function rowsOf(text: string): string[] {
  const rows = text.trim().split(/\r\n|[\n\r\u2028\u2029]/);
  if (count(text) <= MOST_WORDS) return rows;
  return rows.flatMap((row) =>
    count(row) > MOST_WORDS || count(row, /\p{Script=Han}/gu) > LONGEST_CHINESE_LINE
      ? ["", ...broken(row), ""]
      : row,
  );
}

/** `few` asks for pieces as long as the server takes, for a model that should see the whole. */
export function inPieces(text: string, few = false): Piece[] {
  const rows = rowsOf(text);
  const pieces: Piece[] = [{ text: "", runsOn: false }];
  let [taken, words, left] = [0, 0, rows.filter((row) => WORDED.test(row)).length];
  rows.forEach((row, index) => {
    pieces.at(-1)!.text += `${row}\n`;
    words += count(row);
    if (!WORDED.test(row)) return;
    [taken, left] = [taken + 1, left - 1];
    const runsOn = Boolean(rows[index + 1]?.trim());
    const enough = few ? MOST_ROWS : ROWS * (STOP.test(row.trim()) ? 1 : runsOn ? 4 : 2);
    // Some room is left for a row that is not counted, such as a numeral.
    const full = words >= MOST_WORDS * 0.9 && left > 0;
    if (!full && (taken < enough || left < FEWEST_ROWS)) return;
    pieces.push({ text: "", runsOn });
    [taken, words] = [0, 0];
  });
  return pieces;
}
