import { useLayoutEffect, useState } from "preact/hooks";
import { useWords } from "../i18n/words";
import { go, href, type Screen } from "../router";
import { Trouble } from "../ui/Trouble";
import { NoPrecedents, Precedents, Story, Terms, termsOf, Toned } from "./parts";
import { useReadersScript, useWord } from "./queries";
import { Search } from "./Search";

const [FIRST, MOST] = [20, 100];

export function Word({ path: [asked = ""] }: Screen) {
  const t = useWords();
  useLayoutEffect(() => scrollTo(0, 0), [asked]);
  return (
    <>
      <Search label={t.wordHint} asked={asked} onSearch={(q) => go("lookup", "word", q)} />
      {/\p{Script=Han}/u.test(asked) ? (
        <Entry key={asked} word={asked.replaceAll("/", "／")} />
      ) : (
        <p class="hint">{t.wordIntro}</p>
      )}
    </>
  );
}

function Entry({ word }: { word: string }) {
  const t = useWords();
  const [count, setCount] = useState(FIRST);
  const { latest: entry, failure } = useWord(word, { count, script: useReadersScript() });
  if (!entry) return <Trouble failure={failure} />;
  const { antitheses, phrases, precedents, allusions } = entry;
  const isCut = [antitheses, phrases, precedents].some((list) => list.length === FIRST);
  return (
    <section class="paper word">
      <div class="heading">
        <h2>
          <Toned text={entry.word} tones={entry.tones} />
        </h2>
        <a href={href("lookup", "character", entry.word)}>{t.itsReadings}</a>
      </div>
      {allusions.map((allusion) => (
        <Story key={allusion.name} allusion={allusion} />
      ))}
      {!allusions.length && entry.sense && <p class="quiet">{entry.sense}</p>}
      <h3>{t.antitheses}</h3>
      {antitheses.length ? (
        <Terms terms={termsOf(antitheses)} />
      ) : (
        <p class="quiet">{t.noAntitheses}</p>
      )}
      {phrases.length > 0 && (
        <>
          <h3>{t.lineEndings}</h3>
          <Terms terms={phrases} />
        </>
      )}
      <h3>{t.precedents}</h3>
      <Precedents precedents={precedents} word={entry.word} />
      <NoPrecedents entry={entry} />
      {isCut && count < MOST && (
        <button class="plain" onClick={() => setCount(MOST)}>
          {t.showMore}
        </button>
      )}
    </section>
  );
}
