import { useState } from "preact/hooks";
import { useAction } from "../api/hooks";
import { startDraft } from "../drafts/drafts";
import { summary, useWords } from "../i18n/words";
import { Finish } from "../share/Finish";
import { headed } from "../share/heading";
import { saveFile, TakeAway } from "../ui/Copying";
import { CheckField, Choice } from "../ui/fields";
import { Trouble } from "../ui/Trouble";
import { Verse } from "../ui/Verse";
import { exported, type Format } from "./exporting";
import { SideBySide } from "./SideBySide";
import {
  choose,
  correct,
  headingOf,
  poemOf,
  showVersion,
  stepsOf,
  styleAgain,
} from "./translating";
import { change, type Result } from "./translations";

export function Outcome({ id, result, busy }: { id: string; result: Result; busy: boolean }) {
  const t = useWords();
  const [finishing, setFinishing] = useState(false);
  const [glossed, setGlossed] = useState(false);
  const styling = useAction(busy);
  const exporting = useAction();
  const replies = result.parts.map((part) => part.reply);
  const { analysis } = replies[0]!;
  const poem = poemOf(result);
  const versions = 1 + Math.max(...replies.map((reply) => reply.alternatives?.length ?? 0));
  const heading = headingOf(result);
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

  function save(format: Format) {
    exporting.run(
      (signal) => exported(result, format, signal),
      (document) =>
        saveFile(`${heading.title || t.untitled}.${format}`, document, `text/${format}`),
    );
  }

  function polish() {
    startDraft({ action: "translate", text: headed(poem, heading) }, {}, heading);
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
      {versions > 1 && !busy && (
        <Choice
          label={t.versions}
          value={result.version ?? 0}
          options={Array.from({ length: versions }, (_, at) => [at, t.version(at + 1)] as const)}
          onChange={(version) => showVersion(id, version)}
        />
      )}
      {replies.some(({ lines }) => lines.some((line) => line.gloss?.length)) && (
        <CheckField label={t.wordByWord} value={glossed} onChange={setGlossed} />
      )}
      <SideBySide
        glossed={glossed}
        result={result}
        locked={busy}
        onCorrect={(...correction) => {
          styling.cancel();
          correct(id, ...correction);
        }}
        onChoose={(...choice) => {
          styling.cancel();
          choose(id, ...choice);
        }}
      />
      <Trouble failure={styling.failure ?? exporting.failure} />
      <div class="colophon">
        <div class="provenance">
          <p>
            {t.draftBy} {[...engines].join(", ")}
          </p>
          {replies.some(({ engine }) => engine === "in-house") && <p>{t.inHouseIsRough}</p>}
          {[...notes].map((note) => (
            <p key={note}>{note}</p>
          ))}
          <p>{t.correctHint}</p>
        </div>
        <div class="buttons">
          <button
            aria-disabled={!canStyle}
            onClick={() =>
              canStyle &&
              styling.run(
                (signal) => styleAgain(id, signal),
                () => {},
              )
            }
          >
            {styling.busy ? t.weighing : t.styleAgain}
          </button>
          <TakeAway text={poem} title={heading.title} />
          <button onClick={() => save("html")}>{t.sideBySidePage}</button>
          <button onClick={() => save("csv")}>{t.sideBySideTable}</button>
          {analysis && <button onClick={polish}>{t.polishThis}</button>}
          <button
            class="primary"
            disabled={busy || result.rest.length > 0}
            onClick={() => setFinishing(true)}
          >
            {t.finish}
          </button>
        </div>
      </div>
      {finishing && (
        <Finish
          text={poemOf(result, result.sourceHeading?.rows)}
          {...heading}
          steps={stepsOf(result)}
          onHeading={(fields) =>
            change(id, { result: { ...result, heading: { ...result.heading, ...fields } } })
          }
          onClose={() => setFinishing(false)}
        />
      )}
    </section>
  );
}
