/** Translating a poem part by part, correcting it, and styling it again. */

import { api, reply, type Schemas, type Step } from "../api/client";
import type { Heading } from "../share/heading";
import { corrected, draftOf, layOut, textsOf, type Line } from "./lines";
import { inPieces } from "./parts";
import { findHeading } from "./source";
import { change, translationOf, type Part, type Request, type Result } from "./translations";

const MAX_STEPS = 20;
const WORDINGS = 5;

/** The poem as it stands on screen, without its first `skipped` lines. */
export function poemOf({ parts }: Result, skipped = 0): string {
  return parts
    .map(({ runsOn, reply }, index) => {
      const lines = reply.lines.slice(index ? 0 : skipped);
      const text = reply.adaptation ? reply.text : layOut(lines, (line) => line.text);
      return (index ? (runsOn ? "\n" : "\n\n") : "") + text;
    })
    .join("");
}

/** The translated title and the source's author, unless the writer has given others. */
export function headingOf({ parts, sourceHeading, heading }: Result): Heading {
  const { lines, adaptation } = parts[0]!.reply;
  const line = lines[sourceHeading?.titleRow ?? -1];
  const title = (line?.text || line?.draft)?.replace(/^[《“"]|[》”"。.]+$/gu, "");
  // An adaptation is a new poem, and not the author's.
  return { title, author: adaptation ? undefined : sourceHeading?.author, ...heading };
}

/** With the poem as it stands for the last step, if it is whole. */
export function stepsOf(result: Result): Step[] {
  const text = poemOf(result);
  const isNew = !result.rest.length && text !== result.steps.at(-1)?.text;
  const steps: Step[] = isNew ? [...result.steps, { action: "translate", text }] : result.steps;
  return steps.slice(-MAX_STEPS);
}

function keep(id: string, result: Result): Result {
  change(id, { result: { ...result, steps: stepsOf(result) } });
  return translationOf(id).result!;
}

function ask(body: Request, signal: AbortSignal): Promise<Schemas["Translation"]> {
  return reply(api.POST("/v1/translate", { body: { gloss: true, ...body }, signal }));
}

async function piecesOf({ text, target, rhyme }: Request, signal: AbortSignal) {
  // An adaptation is of the whole poem, and so is a scheme of rhymes.
  if (target === "lzh" || (rhyme && rhyme !== "source")) return [{ text, runsOn: false }];
  const pieces = inPieces(text, Boolean(rhyme));
  if (pieces.length === 1) return pieces;
  const list = await reply(api.GET("/v1/engines", { signal })).catch(() => {});
  return list?.engines.includes("chat") ? inPieces(text, true) : pieces;
}

/** Goes on from `begun`, if that is given. Nothing is kept once `signal` has aborted. */
export async function translate(id: string, request: Request, signal: AbortSignal, begun?: Result) {
  let result = begun ?? { request, parts: [], rest: await piecesOf(request, signal), steps: [] };
  for (const piece of result.rest) {
    const source = result.parts[0]?.reply.source ?? request.source;
    const answer = await ask({ ...request, text: piece.text, source }, signal);
    const sourceHeading = result.parts.length
      ? result.sourceHeading
      : await findHeading(piece.text, answer.lines, answer.source, signal);
    if (signal.aborted) return;
    const parts = [...result.parts, { ...piece, reply: answer, corrected: false }];
    result = keep(id, { ...result, sourceHeading, parts, rest: result.rest.slice(1) });
  }
}

export async function styleAgain(id: string, signal: AbortSignal) {
  const { request, parts } = translationOf(id).result!;
  for (const [index, { text, reply: before, corrected }] of parts.entries()) {
    if (!corrected) continue;
    const draft = draftOf(before.lines);
    const answer = await ask(
      { ...request, text, source: before.source, draft, count: null },
      signal,
    );
    if (signal.aborted) return;
    // The draft is still an engine's, but for the corrections.
    const { engine, model } = answer.engine === "user" ? before : answer;
    const lines = answer.lines.map((line, at) => restyled(line, before.lines[at]));
    keep(id, withPart(id, index, { reply: { ...answer, engine, model, lines }, corrected: false }));
  }
}

/** The server judges a draft as the writer's own, but an engine's line is as doubtful as it was. */
function restyled(line: Line, before?: Line): Line {
  if (before?.own || before?.chosen) return before;
  const wasDoubtful = before?.draft === line.draft && before.doubtful;
  return { ...line, doubtful: line.doubtful || wasDoubtful };
}

export async function wordingsOf(result: Result, index: number, row: number, signal: AbortSignal) {
  const { text, reply } = result.parts[index]!;
  const asked = { text, source: reply.source, draft: draftOf(reply.lines, "text") };
  const answer = await ask(
    {
      ...result.request,
      ...asked,
      style: "plain",
      gloss: false,
      line: row + 1,
      count: WORDINGS + 1,
    },
    signal,
  );
  return (answer.alternatives ?? []).flatMap((version) => textsOf(version)[row] ?? []);
}

export function choose(id: string, index: number, row: number, text: string): void {
  const { reply } = translationOf(id).result!.parts[index]!;
  const lines = reply.lines.with(row, { ...reply.lines[row]!, text, settled: true, chosen: true });
  keep(id, { ...withPart(id, index, { reply: { ...reply, lines } }), edited: true });
}

/** A part that has fewer versions shows its first. */
export function showVersion(id: string, version: number): void {
  const result = translationOf(id).result!;
  const parts = result.parts.map((part) => {
    const { text, alternatives = [], lines } = part.reply;
    const texts = textsOf(alternatives[version - 1] ?? text);
    const shown = lines.map((line, at) => (line.settled ? line : { ...line, text: texts[at]! }));
    return alternatives.length ? { ...part, reply: { ...part.reply, lines: shown } } : part;
  });
  change(id, { result: { ...result, parts, version } });
}

export function correct(id: string, index: number, row: number, draft: string): void {
  const { reply } = translationOf(id).result!.parts[index]!;
  const lines = reply.lines.with(row, corrected(reply.lines[row]!, draft, reply.source));
  const result = withPart(id, index, { reply: { ...reply, lines }, corrected: true });
  change(id, { result: { ...result, edited: true } });
}

function withPart(id: string, index: number, fields: Partial<Part>): Result {
  const result = translationOf(id).result!;
  return { ...result, parts: result.parts.with(index, { ...result.parts[index]!, ...fields }) };
}
