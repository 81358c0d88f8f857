import { api, Failure, reply } from "../api/client";
import { useQuery, type Query } from "../api/hooks";
import { textOf, type Draft, type Reading } from "../drafts/drafts";
import type { Checked } from "./places";

const TYPING_DELAY_MS = 250;
const ENOUGH_TO_CHECK = /^(?=[^]*\p{Script=Han})(?:[^\p{Script=Han}□]*[\p{Script=Han}□]){4}/u;

/** The checker's report on the draft, a moment after each change. */
export function useCheck(draft: Draft): Query<Checked> {
  const text = textOf(draft);
  const { ancient, tune, ...rules } = draft.rules;
  const form = ancient && !tune ? ("古体" as const) : null;
  const request = { text, ...rules, tune: tune || null, form };

  async function load(signal: AbortSignal): Promise<Checked> {
    const ask = (own: Reading[]) => {
      const readings = own.map(({ line, position, tone }) => ({ line, position, tone }));
      return reply(api.POST("/v1/analyze", { body: { ...request, readings }, signal }));
    };
    // Only the checker knows where the lines now fall, and so which readings still hold.
    const plain = await ask([]);
    const held = draft.readings.filter(({ line, verse }) => plain.lines[line - 1] === verse);
    if (!held.length) return { text, analysis: plain };
    const analysis = await ask(held).catch((failure: Failure) => {
      if (failure.status === 422) return plain; // Another rhyme book may lack the reading.
      throw failure;
    });
    return { text, analysis };
  }

  const typing = draft.steps[draft.done - 1]?.action === "type";
  const question = ENOUGH_TO_CHECK.test(text) ? [request, draft.readings] : null;
  return useQuery(question, load, typing ? TYPING_DELAY_MS : 0);
}

/** What every polishing request says about the poem. */
export function polishing(draft: Draft) {
  const { rhyme_book, tune } = draft.rules;
  return { text: textOf(draft), prompt: draft.prompt, rhyme_book, tune: tune || null };
}
