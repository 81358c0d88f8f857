/** The look-ups that both the Look up tab and the desk make. */

import { api, reply, type Book, type Schemas } from "../api/client";
import { useQuery } from "../api/hooks";
import { preferences } from "../settings";

export type Script = Schemas["Sources"]["script"];

const SETTLE_MS = 150;

/** Undefined leaves it to the server, which goes by how the question is written. */
export function useReadersScript(): Script | undefined {
  return preferences.use().language === "zh-Hant" ? "hant" : undefined;
}

/** Nothing is asked for an empty word. */
export function useWord(
  word: string,
  query: { count: number; rhyme_book?: Book; script?: Script },
) {
  return useQuery(
    word ? [word, query] : null,
    (signal) => reply(api.GET("/v1/words/{word}", { params: { path: { word }, query }, signal })),
    SETTLE_MS,
  );
}

export interface PhraseQuestion {
  book: Book;
  name: string;
  tones: string;
  length?: number;
  count: number;
  limit: number;
  offset: number;
  script?: Script;
}

export function usePhrases(question: PhraseQuestion) {
  const { book, name, ...query } = question;
  return useQuery(
    question,
    (signal) =>
      reply(
        api.GET("/v1/rhyme-books/{rhyme_book}/groups/{name}/phrases", {
          params: { path: { rhyme_book: book, name }, query },
          signal,
        }),
      ),
    SETTLE_MS,
  );
}
