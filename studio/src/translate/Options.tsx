/** A translator's choices beyond the languages: style, rhyme, versions and a glossary. */

import { useWords } from "../i18n/words";
import { CheckField, SelectField, TextField } from "../ui/fields";
import { change, type Request, type Translation } from "./translations";

const SCHEMES = ["AABB", "ABAB", "ABBA", "AABA", "XAXA"];
const COUNTS = [2, 3, 4, 5];
const ENTRY = /^(.*?\S)\s*(?:[=＝→\t]|->)\s*(\S.*)$/u;

/** A row for each `word = translation`. `stray` is the first row that is not one. */
export function readGlossary(terms = "") {
  const rows = terms.split("\n").flatMap((row) => row.trim() || []);
  const entries = rows.map((row) => ENTRY.exec(row)).flatMap((found) => (found ? [found] : []));
  return {
    glossary: entries.length ? Object.fromEntries(entries.map(([, a, b]) => [a!, b!])) : undefined,
    stray: rows.find((row) => !ENTRY.test(row)),
  };
}

export function Options({ of, adapts }: { of: Translation; adapts: boolean }) {
  const t = useWords();
  const { id, style, rhyme, count, terms } = of;
  const { stray } = readGlossary(terms);
  const inForce = (adapts ? [terms] : [style, rhyme, count, terms]).filter(Boolean).length;
  return (
    <details class="options" open={stray ? true : undefined}>
      <summary>
        {t.translatorsOptions}
        {inForce > 0 && <span class="count">{inForce}</span>}
      </summary>
      <div class="fields">
        {!adapts && (
          <>
            <SelectField<Request["style"]>
              label={t.wording}
              value={style}
              options={[
                [undefined, t.poetic],
                ["plain", t.asDrafted],
              ]}
              onChange={(style) => change(id, { style })}
            />
            <SelectField<Request["count"]>
              label={t.versions}
              value={count}
              options={[[undefined, "1"], ...COUNTS.map((n) => [n, `${n}`] as const)]}
              onChange={(count) => change(id, { count })}
            />
            {rhyme !== "source" && (
              <TextField
                label={t.rhymeScheme}
                value={rhyme ?? ""}
                maxLength={400}
                placeholder="ABAB"
                choices={SCHEMES}
                onChange={(rhyme) => change(id, { rhyme })}
              />
            )}
            <CheckField
              label={t.rhymeAsSource}
              value={rhyme === "source"}
              onChange={(on) => change(id, { rhyme: on ? "source" : undefined })}
            />
          </>
        )}
        <label class="field wide">
          <span>{t.glossary}</span>
          <textarea
            rows={2}
            spellcheck={false}
            placeholder={t.glossaryHint}
            aria-invalid={Boolean(stray)}
            value={terms ?? ""}
            onInput={(event) => change(id, { terms: event.currentTarget.value })}
          />
          {stray && <small role="alert">{t.glossaryStray(stray)}</small>}
        </label>
      </div>
    </details>
  );
}
