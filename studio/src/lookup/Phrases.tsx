import { useState } from "preact/hooks";
import type { Book } from "../api/client";
import { useWords } from "../i18n/words";
import { CheckField, SelectField } from "../ui/fields";
import { Trouble } from "../ui/Trouble";
import { Terms, Toned } from "./parts";
import { usePhrases, useReadersScript, type PhraseQuestion } from "./queries";

const HEADS = ["平", "仄", "平平", "仄平", "平仄", "仄仄"];

/** A rhyme's phrases in the Look up tab. `tones` are those that the group holds: 平, 仄 or both. */
export function RhymePhrases(props: { book: Book; name: string; tones: string[] }) {
  const t = useWords();
  const [tones, setTones] = useState("");
  const [senses, setSenses] = useState(false);
  const patterns = props.tones.flatMap((last) => HEADS.map((head) => head + last));
  const question = {
    book: props.book,
    name: props.name,
    tones,
    length: tones.length || undefined,
    count: 12,
    limit: 10,
    offset: 0,
    script: useReadersScript(),
  };
  return (
    <section class="paper word" aria-label={t.rhymePhrases}>
      <h2>{t.rhymePhrases}</h2>
      <div class="fields">
        <SelectField
          label={t.tonePattern}
          value={tones}
          options={[["", t.anyForm], ...patterns.map((pattern) => [pattern, pattern] as const)]}
          onChange={setTones}
        />
        <CheckField label={t.showSenses} value={senses} onChange={setSenses} />
      </div>
      <Phrases key={tones} question={question} senses={senses} />
    </section>
  );
}

/** One page of characters, and then the next on request. */
export function Phrases(props: {
  question: PhraseQuestion;
  senses?: boolean;
  /** Characters that the poem has rhymed on already. */
  without?: string[];
  onTake?(text: string): void;
}) {
  const t = useWords();
  const [more, setMore] = useState(false);
  const { data, failure } = usePhrases(props.question);
  if (!data) return <Trouble failure={failure} still />;
  const offset = data.next_offset;
  const characters = data.characters.filter((each) => !props.without?.includes(each.character));
  return (
    <>
      {!data.characters.length && <p class="quiet">{t.noPhrases}</p>}
      {characters.map(({ character, tone, sense, phrases }) => (
        <div key={character + tone} class="ending">
          <p>
            <b lang="zh">{character}</b> <small>{sense}</small>
          </p>
          {props.senses ? (
            <dl>
              {phrases.map((phrase) => (
                <div key={phrase.text}>
                  <dt>
                    <Toned text={phrase.text} tones={phrase.tones} />
                  </dt>
                  <dd class="quiet">{[phrase.count, phrase.sense].filter(Boolean).join(" · ")}</dd>
                </div>
              ))}
            </dl>
          ) : (
            <Terms terms={phrases} onTake={props.onTake} />
          )}
        </div>
      ))}
      {offset !== null &&
        (more ? (
          <Phrases {...props} question={{ ...props.question, offset }} />
        ) : (
          <button class="plain" onClick={() => setMore(true)}>
            {t.showMore}
          </button>
        ))}
    </>
  );
}
