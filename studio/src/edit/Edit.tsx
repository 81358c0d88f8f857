import { useLayoutEffect, useState } from "preact/hooks";
import { api, reply } from "../api/client";
import { useAction } from "../api/hooks";
import {
  amend,
  ANY_FORM,
  openDraft,
  record,
  redo,
  revise,
  undo,
  useDraft,
  type Draft,
} from "../drafts/drafts";
import { lineage, redone, textOf } from "../drafts/history";
import { useWords } from "../i18n/words";
import { Beside } from "../lookup/Beside";
import { go, NEW, useOwnAddress, type Screen } from "../router";
import { Finish } from "../share/Finish";
import { headingRows } from "../share/heading";
import { Rounds, useEngine, useHasChat } from "../ui/Engine";
import { Choice } from "../ui/fields";
import { IconButton } from "../ui/Icon";
import { Trouble } from "../ui/Trouble";
import { Verse } from "../ui/Verse";
import { Legend } from "./Cell";
import { Comments } from "./Comments";
import { Findings } from "./Findings";
import { History } from "./History";
import { Mends, useMending } from "./Mends";
import { verseOf, withPart, type Place } from "./places";
import { Rewrites } from "./Rewrites";
import { RuleOptions } from "./RuleOptions";
import { cellAt, Sheet } from "./Sheet";
import { Source } from "./Source";
import { Substitutes } from "./Substitutes";
import { polishing, useCheck } from "./useCheck";
import { useSelection, type Mode } from "./useSelection";
import { useShortcuts } from "./useShortcuts";
import { countErrors, hasBlanks, PoemList, Verdict } from "./Verdict";

export function Edit({ path: [asked = ""] }: Screen) {
  const draft = useDraft(useOwnAddress("edit", asked, openDraft));
  return <Desk key={draft.id} draft={draft} />;
}

function Desk({ draft }: { draft: Draft }) {
  const t = useWords();
  const text = textOf(draft);
  const [chosen, setChosen] = useState(0);
  const subject = `${chosen} ${text}`;
  const check = useCheck(draft, chosen);
  const shown = check.latest?.analysis;
  const title = shown?.title ?? draft.heading.title;
  const poem = check.latest?.text === text ? check.latest : undefined;
  const selection = useSelection(subject);
  const [first] = selection.chosen;
  const [weak, setWeak] = useState<{ subject: string; places: Place[] }>();
  const [finishing, setFinishing] = useState(false);
  const body = poem && polishing(draft, poem);
  const helper = useAction(body);
  const hasChat = useHasChat();
  const engine = useEngine();
  const mending = useMending(subject);
  useShortcuts(mending.locked ? mending.close : selection.clear);
  useLayoutEffect(() => {
    if (first && selection.mode === "substitute")
      cellAt(first)?.scrollIntoView({ block: "nearest" });
  }, [first?.line]);

  const errors = shown ? countErrors(shown) : 0;
  const blanks = !!shown && hasBlanks(shown);
  // A heading that we wrote is known, however the checker reads it.
  const rows = headingRows(draft.heading);
  const found = rows && text.startsWith(rows) ? draft.heading : poem?.analysis;
  const weakest = weak?.subject === subject ? weak.places : undefined;

  function mend() {
    if (!poem || !body) return;
    if (errors) {
      selection.clear();
      return mending.open(draft, poem);
    }
    helper.run(
      (signal) => reply(api.POST("/v1/polish", { body: { ...body, engine }, signal })),
      ({ poems: [mended] }) =>
        mended && revise(text, { action: "mend", text: withPart(poem, mended.text) }),
    );
  }

  function critique() {
    if (!body) return;
    helper.run(
      (signal) => reply(api.POST("/v1/critique", { body, signal })),
      (found) => setWeak({ subject, places: found.weakest }),
    );
  }

  function choose(index: number) {
    if (index === check.latest?.index) return;
    amend({ rules: { ...draft.rules, ...ANY_FORM } });
    setChosen(index);
  }

  return (
    <div class="desk">
      <h1 class="unseen">{t.edit}</h1>
      <div class="writing">
        <Source text={text} onTouch={helper.cancel} />
        <button class="plain" onClick={() => go("edit", NEW)}>
          {t.newDraft}
        </button>
      </div>
      <div class="easel">
        <Trouble failure={check.failure} still />
        <div class="tools">
          <Choice<Mode>
            label={t.polishMode}
            value={selection.mode}
            options={[
              ["substitute", t.substituteMode],
              ["mark", t.markMode],
            ]}
            onChange={(mode) => {
              mending.close();
              selection.changeMode(mode);
            }}
          />
          <span class="spacer" />
          <IconButton icon="undo" label={t.undo} off={!draft.done} onClick={undo} />
          <IconButton icon="redo" label={t.redo} off={!redone(draft)} onClick={redo} />
          <button class="primary" disabled={!text.trim()} onClick={() => setFinishing(true)}>
            {t.finish}
          </button>
        </div>
        {check.latest && <PoemList poem={check.latest} onChoose={choose} />}
        <div class="paper" aria-busy={check.busy}>
          {shown ? (
            <>
              <Verdict draft={draft} analysis={shown} />
              {title && title !== shown.banner && (
                <h2 class="title" lang="zh">
                  {title} <small>{shown.author ?? draft.heading.author}</small>
                </h2>
              )}
              <Sheet
                analysis={shown}
                chosen={mending.locked ?? selection.chosen}
                weak={weakest ?? []}
                onPick={(span, swept) =>
                  poem && (mending.locked ? mending.toggle : selection.pick)(span, swept)
                }
              />
              <div class="colophon">
                <Legend sounds={["level", "oblique", "entering"]} />
                <span class="spacer" />
                <button class="plain" onClick={errors || blanks ? mend : critique}>
                  {errors && !blanks ? t.mend : blanks ? t.fillBlanks : t.findWeak}
                </button>
              </div>
            </>
          ) : text.trim() ? (
            <Verse text={text} />
          ) : (
            <div class="empty">
              <p>{t.emptySheet}</p>
              <button onClick={() => record({ action: "import", text: t.samplePoem })}>
                {t.trySample}
              </button>
            </div>
          )}
        </div>
        <Trouble failure={helper.failure} />
        {poem && mending.locked ? (
          <Mends draft={draft} poem={poem} locked={mending.locked} onClose={mending.close} />
        ) : poem && first ? (
          selection.mode === "mark" ? (
            <Rewrites
              draft={draft}
              poem={poem}
              targets={selection.chosen}
              onClose={selection.clear}
            />
          ) : (
            <Substitutes
              draft={draft}
              poem={poem}
              target={first}
              onResize={selection.select}
              onClose={selection.clear}
            />
          )
        ) : (
          shown && (
            <p class="hint">{weakest ? t.weakHint(weakest.length) : t[`${selection.mode}Hint`]}</p>
          )
        )}
        <p class="working" role="status">
          {helper.busy && <Rounds label={t.weighing} onStop={helper.cancel} />}
        </p>
      </div>
      <div class="margin">
        {shown && (
          <Findings
            analysis={shown}
            onPick={(span) => {
              if (!poem) return;
              mending.close();
              selection.pick(span, true);
              cellAt(span)?.focus();
            }}
          />
        )}
        {shown && <Beside draft={draft} poem={poem} chosen={mending.locked ? undefined : first} />}
        {hasChat && <Comments text={poem && verseOf(poem)} />}
        <RuleOptions draft={draft} found={shown?.tune} />
        <History draft={draft} />
      </div>
      {finishing && (
        <Finish
          text={poem ? verseOf(poem) : text}
          title={found?.title ?? draft.heading.title ?? poem?.analysis.tune}
          author={found?.author ?? draft.heading.author}
          steps={lineage(draft)}
          onHeading={(fields) => amend({ heading: { ...draft.heading, ...fields } })}
          onClose={() => setFinishing(false)}
        />
      )}
    </div>
  );
}
