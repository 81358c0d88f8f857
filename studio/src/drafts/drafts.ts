/** Drafts, each with its whole history. They never leave the browser unless they are finished. */

import type { Book, Schemas, Step } from "../api/client";
import { Kept, Shelf } from "../store";

export interface Rules {
  rhyme_book: Book | null;
  tune: string;
  ancient: boolean;
  strict: boolean;
  allow_zheyao: boolean;
}

/** The writer's own reading, which holds while its line still says `verse`. */
export type Reading = Schemas["ReadingOverride"] & { verse: string };

export interface Draft {
  id: string;
  changed: number;
  steps: Step[];
  /** How many steps are in force. Those after them can be redone. */
  done: number;
  prompt: string;
  rules: Rules;
  readings: Reading[];
}

const MAX_STEPS = 200;
const TYPING_PAUSE_MS = 2000;

export const drafts = new Shelf<Draft>("lianzi.draft.");
const open = new Kept("sessionStorage", "lianzi.open", { id: newestFirst()[0]?.id ?? "" });

export function newestFirst(): Draft[] {
  return [...drafts.value.values()].sort((a, b) => b.changed - a.changed);
}

function blank(): Draft {
  return {
    id: crypto.getRandomValues(new Uint32Array(3)).join("-"),
    changed: 0,
    steps: [],
    done: 0,
    prompt: "",
    rules: { rhyme_book: null, tune: "", ancient: false, strict: false, allow_zheyao: false },
    readings: [],
  };
}

let unwritten = blank();

function current(): Draft {
  return drafts.value.get(open.value.id) ?? unwritten;
}

export function useDraft(): Draft {
  drafts.use();
  open.use();
  return current();
}

export function textOf(draft: Draft): string {
  return draft.steps[draft.done - 1]?.text ?? "";
}

export function openDraft(id: string): void {
  open.change({ id });
}

export function startDraft(step?: Step, rules?: Partial<Rules>): void {
  unwritten = blank();
  openDraft(unwritten.id);
  if (step) {
    amend({ prompt: step.prompt ?? "", rules: { ...unwritten.rules, ...rules } });
    record(step);
  }
}

export function removeDraft(id: string): void {
  if (id === unwritten.id) unwritten = blank();
  drafts.remove(id);
}

export function amend(fields: Partial<Draft>): void {
  const draft = { ...current(), ...fields };
  drafts.put(draft);
  if (open.value.id !== draft.id) openDraft(draft.id);
}

/** Typing without a pause is one step. */
export function record(step: Step): void {
  const draft = current();
  if (step.text === textOf(draft)) return;
  const steps = draft.steps.slice(0, draft.done);
  const flowing = Date.now() - draft.changed < TYPING_PAUSE_MS && draft.done === draft.steps.length;
  if (flowing && step.action === "type" && steps.at(-1)?.action === "type") steps.pop();
  if (step.text !== (steps.at(-1)?.text ?? "")) steps.push(step);
  if (steps.length > MAX_STEPS) steps.splice(1, 1);
  amend({ steps, done: steps.length, changed: Date.now() });
}

/** Records the model's work on `base`, unless the poem has moved on since. */
export function revise(base: string, step: Step): void {
  if (textOf(current()) === base) record(step);
}

export function travel(done: number): void {
  if (done >= 0 && done <= current().steps.length) amend({ done });
}

export const undo = () => travel(current().done - 1);
export const redo = () => travel(current().done + 1);
