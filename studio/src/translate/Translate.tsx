import { useState } from "preact/hooks";
import { useAction } from "../api/hooks";
import { useWords } from "../i18n/words";
import { go, NEW, useOwnAddress, type Screen } from "../router";
import { preferences } from "../settings";
import { Confirm } from "../ui/Dialog";
import { Form, optionsOf, SelectField } from "../ui/fields";
import { Trouble } from "../ui/Trouble";
import { isChinese } from "../ui/Verse";
import { Options, readGlossary } from "./Options";
import { Outcome } from "./Outcome";
import { translate } from "./translating";
import {
  change,
  openTranslation,
  setAside,
  translationOf,
  translations,
  type Language,
  type Request,
  type Result,
} from "./translations";

const LANGUAGES = ["zh", "en", "pt", "lzh"] as const satisfies Language[];
const SCRIPTS = ["hans", "hant"] as const;
const FORMS = ["五绝", "七绝", "五律", "七律"] as const;

export function Translate({ path: [asked = ""] }: Screen) {
  const id = useOwnAddress("translate", asked, openTranslation);
  return <Desk key={id} id={id} />;
}

function Desk({ id }: { id: string }) {
  const t = useWords();
  const { language } = preferences.use();
  const [asking, setAsking] = useState(false);
  translations.use();
  const { text, source, script, form, result, ...chosen } = translationOf(id);
  const { glossary, stray } = readGlossary(chosen.terms);
  const target = chosen.target ?? (!isChinese(text) ? "zh" : language === "pt" ? "pt" : "en");
  const chinese = target === "zh" || target === "lzh";
  const request: Request = {
    text,
    source,
    target,
    script: chinese ? (script ?? (language === "zh-Hant" ? "hant" : null)) : null,
    form: target === "lzh" ? form : null,
    glossary,
    variety: target === "pt" ? chosen.variety : undefined,
    ...(target !== "lzh" && {
      style: chosen.style,
      rhyme: chosen.rhyme?.trim() || undefined,
      count: chosen.count,
    }),
  };
  const translating = useAction(request);
  const isAsked = JSON.stringify(result?.request) === JSON.stringify(request);
  const begun = isAsked && result!.rest.length ? result : undefined;

  const isReady = Boolean(text.trim()) && !stray;

  function start(from?: Result) {
    if (isReady)
      translating.run(
        (signal) => translate(id, request, signal, from),
        () => {},
      );
  }

  return (
    <div class="translate">
      <h1 class="unseen">{t.translate}</h1>
      <Form
        class="asking"
        onSubmit={() => (result?.edited && !begun && isReady ? setAsking(true) : start(begun))}
      >
        <textarea
          aria-label={t.original}
          placeholder={t.originalHint}
          lang={isChinese(text) ? "zh" : undefined}
          spellcheck={false}
          value={text}
          onInput={(event) => change(id, { text: event.currentTarget.value })}
        />
        <div class="fields">
          <SelectField<Language | null>
            label={t.from}
            value={source ?? null}
            options={[[null, t.auto], ...LANGUAGES.map((name) => [name, t.tongues[name]] as const)]}
            onChange={(source) => change(id, { source })}
          />
          <SelectField
            label={t.into}
            value={target}
            options={LANGUAGES.map((name) => [
              name,
              name === "lzh" ? t.regulated : t.tongues[name],
            ])}
            onChange={(target) => change(id, { target })}
          />
          {chinese && (
            <SelectField<Request["script"]>
              label={t.script}
              value={script}
              options={[[null, t.auto], ...SCRIPTS.map((name) => [name, t[name]] as const)]}
              onChange={(script) => change(id, { script })}
            />
          )}
          {target === "lzh" && (
            <SelectField<Request["form"]>
              label={t.form}
              value={form}
              options={[[null, t.auto], ...FORMS.map((name) => [name, t.forms[name]] as const)]}
              onChange={(form) => change(id, { form })}
            />
          )}
          {target === "pt" && (
            <SelectField<Request["variety"]>
              label={t.variety}
              value={chosen.variety}
              options={[[undefined, t.auto], ...optionsOf(t.varieties)]}
              onChange={(variety) => change(id, { variety })}
            />
          )}
          <Options of={translationOf(id)} adapts={target === "lzh"} />
          <button class="primary" aria-disabled={!isReady}>
            {begun && !translating.busy ? t.translateRest : t.translate}
          </button>
        </div>
      </Form>
      <div class="progress">
        <p class="working" role="status">
          {translating.busy && t.translating}
        </p>
        {begun && (
          <progress
            aria-label={t.partsDone}
            value={begun.parts.length}
            max={begun.parts.length + begun.rest.length}
          />
        )}
        {translating.busy && (
          <button class="plain" onClick={translating.cancel}>
            {t.stop}
          </button>
        )}
        {result && !translating.busy && (
          <button class="plain" onClick={() => go("translate", NEW)}>
            {t.newTranslation}
          </button>
        )}
      </div>
      <Trouble failure={translating.failure} />
      {result && <Outcome id={id} result={result} busy={translating.busy} />}
      {asking && (
        <Confirm
          question={t.translateAnewQuestion}
          warning={t.translateAnewWarning}
          deed={t.translateAnew}
          onClose={() => setAsking(false)}
          onConfirm={() => {
            setAsking(false);
            setAside(id);
            start();
          }}
        />
      )}
    </div>
  );
}
