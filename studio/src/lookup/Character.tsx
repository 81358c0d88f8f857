import { api, BOOKS, reply } from "../api/client";
import { useQuery } from "../api/hooks";
import { soundOf, ToneMark } from "../edit/Cell";
import { useWords } from "../i18n/words";
import { go, href, type Screen } from "../router";
import { Trouble } from "../ui/Trouble";
import { Search } from "./Search";

export function Character({ path: [asked = ""] }: Screen) {
  const t = useWords();
  const chars = [...new Set(asked.match(/\p{Script=Han}/gu))].slice(0, 8);
  return (
    <>
      <Search
        label={t.characterHint}
        asked={asked}
        onSearch={(q) => go("lookup", "character", q)}
      />
      {!chars.length && <p class="hint">{t.characterIntro}</p>}
      {chars.length > 0 && (
        <a href={href("lookup", "word", asked)}>
          {t.asWord} <span lang="zh">{asked}</span>
        </a>
      )}
      {chars.map((char) => (
        <Entry key={char} character={char} />
      ))}
    </>
  );
}

function Entry({ character }: { character: string }) {
  const t = useWords();
  const { data, failure } = useQuery(character, (signal) =>
    reply(api.GET("/v1/characters/{character}", { params: { path: { character } }, signal })),
  );
  if (!data || !("readings" in data)) return <Trouble failure={failure} />;
  return (
    <section class="paper character">
      <h2 lang="zh">{character}</h2>
      {!data.readings.length && <p class="quiet">{t.notInBooks}</p>}
      <dl>
        {BOOKS.filter((book) => data.readings.some((reading) => reading.book === book)).map(
          (book) => (
            <div key={book}>
              <dt>{t[book]}</dt>
              {data.readings
                .filter((reading) => reading.book === book)
                .map(({ tone, contour, group, pinyin, sense, rare }, index) => (
                  <dd key={index} lang="zh">
                    <ToneMark sound={contour === "入" ? "entering" : soundOf(tone)} />
                    <a href={href("lookup", "rhyme", book, group)}>{group}</a>
                    <span>{contour}</span>
                    <span>{pinyin}</span>
                    <small>{[sense, rare && t.rare].filter(Boolean).join(" · ")}</small>
                  </dd>
                ))}
            </div>
          ),
        )}
      </dl>
    </section>
  );
}
