import { useState } from "preact/hooks";
import { useAction } from "../api/hooks";
import { startDraft } from "../drafts/drafts";
import { summary, useWords } from "../i18n/words";
import { go } from "../router";
import { Finish } from "../share/Finish";
import { Trouble } from "../ui/Trouble";
import { Verse } from "../ui/Verse";
import { correct, poemOf, styleAgain, type Result } from "./desk";
import { SideBySide } from "./SideBySide";

export function Outcome({ result, busy }: { result: Result; busy: boolean }) {
  const t = useWords();
  const [finishing, setFinishing] = useState(false);
  const styling = useAction(busy);
  const replies = result.parts.map((part) => part.reply);
  const { analysis } = replies[0]!;
  const poem = poemOf(result);
  const canStyle = !busy && result.parts.some((part) => part.corrected);
  const engines = new Set(
    replies.map(({ engine, model }) => [t.engines[engine], model].filter(Boolean).join(" · ")),
  );
  // The page says two of the server's notes in the reader's own language.
  const notes = new Set(
    replies
      .flatMap((reply) => reply.notes)
      .filter((note) => !/^(The in-house engine gives only|This is an adaptation)/.test(note)),
  );

  function polish() {
    startDraft({ action: "translate", text: poem });
    go("edit");
  }

  return (
    <section class="paper outcome" aria-label={t.translation} aria-busy={busy || styling.busy}>
      {analysis && (
        <div class="adaptation">
          <Verse text={poem} />
          <small>{summary(analysis, t)}</small>
          <p class="quiet">{t.adaptation}</p>
        </div>
      )}
      <SideBySide
        result={result}
        locked={busy}
        onCorrect={(...correction) => {
          styling.cancel();
          correct(...correction);
        }}
      />
      <Trouble failure={styling.failure} />
      <div class="colophon">
        <div class="provenance">
          <p>
            {t.draftBy} {[...engines].join(", ")}
          </p>
          {replies.some(({ engine }) => engine === "in-house") && <p>{t.inHouseIsRough}</p>}
          {[...notes].map((note) => (
            <p key={note} lang="en">
              {note}
            </p>
          ))}
          <p>{t.correctHint}</p>
        </div>
        <div class="buttons">
          <button
            aria-disabled={!canStyle}
            onClick={() => canStyle && styling.run(styleAgain, () => {})}
          >
            {styling.busy ? t.weighing : t.styleAgain}
          </button>
          {analysis && <button onClick={polish}>{t.polishThis}</button>}
          <button
            class="primary"
            disabled={busy || result.parts.length < result.total}
            onClick={() => setFinishing(true)}
          >
            {t.finish}
          </button>
        </div>
      </div>
      {finishing && <Finish text={poem} steps={result.steps} onClose={() => setFinishing(false)} />}
    </section>
  );
}
