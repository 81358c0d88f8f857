/** Poems being translated, each kept in the browser with its result and the writer's corrections. */

import type { Schemas, Step } from "../api/client";
import type { Heading } from "../share/heading";
import { Kept, newId, read, Shelf, storageIsFull, write } from "../store";
import { corrected, type Line } from "./lines";
import { inPieces, type Piece } from "./parts";
import type { SourceHeading } from "./source";

export type Request = Schemas["TranslateRequest"];
export type Language = Request["target"];

export interface Part extends Piece {
  /** With the writer's corrections in its lines. */
  reply: Omit<Schemas["Translation"], "lines"> & { lines: Line[] };
  /** Whether those corrections have yet to be styled. */
  corrected: boolean;
}

export interface Result {
  request: Request;
  parts: Part[];
  /** What has yet to be translated. */
  rest: Piece[];
  /** The poem, each time that it was whole. */
  steps: Step[];
  /** Whether the writer has put work into it. */
  edited?: boolean;
  /** Which of the poem's versions is shown, from 0. */
  version?: number;
  sourceHeading?: SourceHeading;
  /** What the writer gave in Finish. */
  heading?: Heading;
}

type Asked = "text" | "source" | "script" | "form" | "style" | "rhyme" | "count" | "variety";

export interface Translation extends Pick<Request, Asked> {
  /** The glossary, as it was typed. */
  terms?: string;
  id: string;
  changed: number;
  target: Language | null;
  result?: Result;
}

export const translations = new Shelf<Translation>("lianzi.translation.");
/** A new tab starts a translation of its own, so that it cannot overwrite another tab's. */
export const openTranslation = new Kept("sessionStorage", "lianzi.translating", { id: newId() });

export function translationOf(id: string): Translation {
  const blank = { id, changed: 0, text: "", source: null, target: null, script: null, form: null };
  return translations.value.get(id) ?? blank;
}

export function change(id: string, fields: Partial<Translation>): void {
  translations.put({ ...translationOf(id), ...fields, changed: Date.now() });
}

/** Moves the result to a translation of its own, out of the way of a new one. */
export function setAside(id: string): void {
  const { result } = translationOf(id);
  const { glossary = {}, ...asked } = result!.request;
  const terms = Object.entries(glossary).map((entry) => entry.join(" = "));
  change(newId(), { ...asked, terms: terms.join("\n"), result });
  change(id, { result: undefined });
}

/** 0.1.0 left a correction out of the poem until it was styled, and did not keep the `rest`. */
function migrated(result: Result): Result {
  const { request, parts, steps } = result;
  const squeezed = (text: string) => text.replace(/\s/g, "");
  for (const { reply } of parts.filter((part) => part.corrected)) {
    reply.lines = reply.lines.map((line) =>
      squeezed(reply.draft).includes(squeezed(line.draft))
        ? line
        : corrected(line, line.draft, reply.source),
    );
  }
  const sent = parts.map((part) => part.text).join("");
  const left = request.text.trim().slice(sent.length);
  const rest = left.trim() ? inPieces(left) : [];
  if (rest[0]) rest[0].runsOn = !/^\s*\n/.test(left);
  return { ...result, rest, edited: steps.length > 1 || parts.some((part) => part.corrected) };
}

/** 0.1.0 kept one translation, under a key of its own. */
function migrate(key = "lianzi.translate", id = newId()): void {
  const old = read<Translation>("localStorage", key);
  if (!old) return;
  write("localStorage", key, undefined); // First, in case there is no room for both.
  change(id, { ...old, result: old.result && migrated(old.result) });
  if (storageIsFull.value) write("localStorage", key, old);
  openTranslation.change({ id });
}

migrate();
