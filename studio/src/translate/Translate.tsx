import { useAction } from "../api/hooks";
import { useWords } from "../i18n/words";
import { preferences } from "../settings";
import { Form, SelectField } from "../ui/fields";
import { Trouble } from "../ui/Trouble";
import { isChinese } from "../ui/Verse";
import { desk, translate, type Request, type Result, type Tongue } from "./desk";
import { Outcome } from "./Outcome";

const TONGUES = ["zh", "en", "pt", "lzh"] as const satisfies Tongue[];
const SCRIPTS = ["hans", "hant"] as const;
const FORMS = ["五绝", "七绝", "五律", "七律"] as const;

export function Translate() {
  const t = useWords();
  const { language } = preferences.use();
  const { text, source, script, form, result, ...chosen } = desk.use();
  const target = chosen.target ?? (!isChinese(text) ? "zh" : language === "pt" ? "pt" : "en");
  const chinese = target === "zh" || target === "lzh";
  const request: Request = {
    text,
    source,
    target,
    script: chinese ? (script ?? (language === "zh-Hant" ? "hant" : null)) : null,
    form: target === "lzh" ? form : null,
  };
  const translating = useAction(request);
  const isAsked = JSON.stringify(result?.request) === JSON.stringify(request);
  const begun = isAsked && result!.parts.length < result!.total ? result : undefined;

  function start(from?: Result) {
    if (text.trim())
      translating.run(
        (signal) => translate(request, signal, from),
        () => {},
      );
  }

  return (
    <div class="translate">
      <h1 class="unseen">{t.translate}</h1>
      <Form class="asking" onSubmit={() => start(begun)}>
        <textarea
          aria-label={t.original}
          placeholder={t.originalHint}
          lang={isChinese(text) ? "zh" : undefined}
          spellcheck={false}
          value={text}
          onInput={(event) => desk.change({ text: event.currentTarget.value })}
        />
        <div class="fields">
          <SelectField<Tongue | null>
            label={t.from}
            value={source ?? null}
            options={[[null, t.auto], ...TONGUES.map((name) => [name, t.tongues[name]] as const)]}
            onChange={(source) => desk.change({ source })}
          />
          <SelectField
            label={t.into}
            value={target}
            options={TONGUES.map((name) => [name, name === "lzh" ? t.regulated : t.tongues[name]])}
            onChange={(target) => desk.change({ target })}
          />
          {chinese && (
            <SelectField<Request["script"]>
              label={t.script}
              value={script}
              options={[[null, t.auto], ...SCRIPTS.map((name) => [name, t[name]] as const)]}
              onChange={(script) => desk.change({ script })}
            />
          )}
          {target === "lzh" && (
            <SelectField<Request["form"]>
              label={t.form}
              value={form}
              options={[[null, t.auto], ...FORMS.map((name) => [name, t.forms[name]] as const)]}
              onChange={(form) => desk.change({ form })}
            />
          )}
          <button class="primary" aria-disabled={!text.trim()}>
            {begun && !translating.busy ? t.translateRest : t.translate}
          </button>
        </div>
      </Form>
      <div class="progress">
        <p class="working" role="status">
          {translating.busy && t.translating}
        </p>
        {begun && (
          <progress aria-label={t.partsDone} value={begun.parts.length} max={begun.total} />
        )}
        {translating.busy && (
          <button class="plain" onClick={translating.cancel}>
            {t.stop}
          </button>
        )}
      </div>
      <Trouble failure={translating.failure} />
      {result && <Outcome result={result} busy={translating.busy} />}
    </div>
  );
}
