/** What is on the translating desk. It survives a reload. */

import { api, reply, type Schemas, type Step } from "../api/client";
import { Kept } from "../store";
import { draftOf, inPieces, type Piece } from "./parts";

export type Request = Schemas["TranslateRequest"];
export type Tongue = Request["target"];

interface Part extends Piece {
  /** With the writer's corrections in the drafts of its lines. */
  reply: Schemas["Translation"];
  /** Whether those corrections have yet to be styled. */
  corrected: boolean;
}

export interface Result {
  request: Request;
  parts: Part[];
  total: number;
  /** The poem, each time that it was whole. */
  steps: Step[];
}

const MAX_STEPS = 20;

export const desk = new Kept<
  Pick<Request, "text" | "source" | "script" | "form"> & { target: Tongue | null; result?: Result }
>("localStorage", "lianzi.translate", {
  text: "",
  source: null,
  target: null,
  script: null,
  form: null,
});

export function poemOf({ parts }: Result): string {
  return parts
    .map((part, index) => (index ? (part.runsOn ? "\n" : "\n\n") : "") + part.reply.text)
    .join("");
}

function keep(result: Result): Result {
  const text = poemOf(result);
  const isNew = result.parts.length === result.total && text !== result.steps.at(-1)?.text;
  const steps: Step[] = isNew ? [...result.steps, { action: "translate", text }] : result.steps;
  desk.change({ result: { ...result, steps: steps.slice(-MAX_STEPS) } });
  return desk.value.result!;
}

function ask(body: Request, signal: AbortSignal): Promise<Schemas["Translation"]> {
  return reply(api.POST("/v1/translate", { body, signal }));
}

/** Goes on from `begun`, if that is given. Nothing is kept once `signal` has aborted. */
export async function translate(request: Request, signal: AbortSignal, begun?: Result) {
  // An adaptation is of the whole poem.
  const pieces =
    request.target === "lzh" ? [{ text: request.text, runsOn: false }] : inPieces(request.text);
  let result = begun ?? { request, parts: [], total: pieces.length, steps: [] };
  for (const piece of pieces.slice(result.parts.length)) {
    const source = result.parts[0]?.reply.source ?? request.source;
    const answer = await ask({ ...request, text: piece.text, source }, signal);
    if (signal.aborted) return;
    const part = { ...piece, reply: answer, corrected: false };
    result = keep({ ...result, parts: [...result.parts, part] });
  }
}

export async function styleAgain(signal: AbortSignal) {
  const { request, parts } = desk.value.result!;
  for (const [index, { text, reply: before, corrected }] of parts.entries()) {
    if (!corrected) continue;
    const draft = draftOf(before.lines);
    const answer = await ask({ ...request, text, source: before.source, draft }, signal);
    if (signal.aborted) return;
    // The draft is still an engine's, but for the corrections.
    const { engine, model } = answer.engine === "user" ? before : answer;
    keep(withPart(index, { reply: { ...answer, engine, model }, corrected: false }));
  }
}

export function correct(index: number, row: number, draft: string): void {
  const { reply } = desk.value.result!.parts[index]!;
  const lines = reply.lines.map((line, at) => (at === row ? { ...line, draft } : line));
  desk.change({ result: withPart(index, { reply: { ...reply, lines }, corrected: true }) });
}

function withPart(index: number, fields: Partial<Part>): Result {
  const result = desk.value.result!;
  const parts = result.parts.map((part, at) => (at === index ? { ...part, ...fields } : part));
  return { ...result, parts };
}
