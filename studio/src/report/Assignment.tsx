import { useTunes } from "../api/tables";
import { ANY_FORM, type Rules } from "../drafts/drafts";
import { optionsOf, BookField, CheckField, SelectField } from "../ui/fields";
import { useWords } from "../i18n/words";
import { ShapeFields } from "../ui/ShapeFields";
import { assignment } from "./submissions";

/** The form and the books that every poem is held to. */
export function Assignment() {
  const t = useWords();
  const rules = assignment.use();
  const isLyric = !!rules.tune || rules.form === "词" || rules.form === "散曲";
  const tunes = useTunes(isLyric).data?.tunes.map((tune) => tune.name) ?? [];
  const names = [...new Set([rules.tune, ...tunes])].filter(Boolean);

  function bind<K extends keyof Rules>(name: K) {
    const onChange = (value: Rules[K]) => assignment.change({ [name]: value });
    return { value: rules[name], onChange };
  }

  return (
    <>
      <div class="fields">
        <SelectField<Rules["form"]>
          label={t.assignedForm}
          options={[[null, t.anyForm], ...optionsOf(t.forms)]}
          value={rules.form}
          onChange={(form) => assignment.change({ ...ANY_FORM, form })}
        />
        <BookField {...bind("rhyme_book")} />
        {isLyric && (
          <SelectField
            label={t.tune}
            options={[["", t.anyForm], ...names.map((name) => [name, name] as const)]}
            value={rules.tune}
            onChange={(tune) => assignment.change({ ...ANY_FORM, form: rules.form, tune })}
          />
        )}
        {rules.form === "词" && (
          <ShapeFields
            tune={rules.tune}
            value={rules}
            onChange={(choice) => assignment.change(choice)}
          />
        )}
      </div>
      {!isLyric && (
        <div class="choices">
          <CheckField label={t.strict} {...bind("strict")} />
          <CheckField label={t.allowZheyao} {...bind("allow_zheyao")} />
        </div>
      )}
    </>
  );
}
