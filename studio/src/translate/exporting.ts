/** Saving the source and the poem side by side, as they stand on screen. */

import { api, reply, type Schemas } from "../api/client";
import { preferences } from "../settings";
import { rowsOf } from "./lines";
import type { Result } from "./translations";

export type Format = NonNullable<Schemas["ExportTranslationRequest"]["format"]>;

export async function exported({ parts }: Result, format: Format, signal: AbortSignal) {
  const { source, target, adaptation, text } = parts[0]!.reply;
  let stanza = 1;
  const lines = rowsOf(parts).map(({ line: { source, draft, text, doubtful }, opens }) => {
    stanza += Number(opens);
    return { stanza, source, draft, text, doubtful };
  });
  const body = {
    source,
    target,
    lines,
    notes: [...new Set(parts.flatMap((part) => part.reply.notes))].slice(0, 50),
    adaptation: adaptation ? text : null,
    format,
    language: preferences.value.language,
  };
  return (await reply(api.POST("/v1/translate/export", { body, signal }))).document;
}
