import { useLayoutEffect, useState } from "preact/hooks";
import { api, BOOKS, reply, type Book } from "../api/client";
import { useQuery } from "../api/hooks";
import { useGroups } from "../api/tables";
import { useWords } from "../i18n/words";
import { go, href, type Screen } from "../router";
import { Choice } from "../ui/fields";
import { Trouble } from "../ui/Trouble";
import { RhymePhrases } from "./Phrases";
import { Search } from "./Search";

/** The rest are rare, and each would fetch another slice of the font. */
const COMMONEST = 96;

export function Rhymes({ path: [asked, name = ""] }: Screen) {
  const t = useWords();
  const book = BOOKS.find((known) => known === asked) ?? "pingshui";
  const list = useGroups(book);
  useLayoutEffect(() => scrollTo(0, 0), [name]);
  return (
    <>
      <Search label={t.groupHint} asked={name} onSearch={(q) => go("lookup", "rhyme", book, q)} />
      <Choice
        label={t.rhymeBook}
        value={book}
        options={BOOKS.map((known) => [known, t[known]])}
        onChange={(other) => go("lookup", "rhyme", other, [...name].length === 1 ? name : "")}
      />
      {name && <Group key={book + name} book={book} name={name} />}
      <Trouble failure={list.failure} />
      <ul class="index" lang="zh">
        {list.data?.groups.map((group) => (
          <li key={group.name}>
            <a href={href("lookup", "rhyme", book, group.name)}>
              {group.name} <small>{[...group.examples].slice(0, 5).join("")}</small>
            </a>
          </li>
        ))}
      </ul>
    </>
  );
}

function Group({ book, name }: { book: Book; name: string }) {
  const t = useWords();
  const [all, setAll] = useState(false);
  const { data, failure } = useQuery([book, name], (signal) =>
    reply(
      api.GET("/v1/rhyme-books/{rhyme_book}/groups/{name}", {
        params: { path: { rhyme_book: book, name } },
        signal,
      }),
    ),
  );
  if (!data) return <Trouble failure={failure} />;
  const tones = (["level", "oblique"] as const).filter((tone) => data[tone]);
  const members = (
    <section class="paper group">
      <div class="heading">
        <h2 lang="zh">{data.name}</h2>
        <a href={href("compose", "rhyme", data.name, book)}>{t.composeInRhyme}</a>
      </div>
      {tones.map((tone) => (
        <div key={tone}>
          <h3>{t[tone]}</h3>
          <p class="members" lang="zh">
            {[...data[tone]].slice(0, all ? undefined : COMMONEST).map((char) => (
              <a
                key={char}
                href={href("lookup", "character", char)}
                data-polyphone={data.polyphones.includes(char)}
              >
                {char}
              </a>
            ))}
          </p>
        </div>
      ))}
      <div class="colophon">
        <small>{t.groupLegend}</small>
        {!all && tones.some((tone) => [...data[tone]].length > COMMONEST) && (
          <button class="plain" onClick={() => setAll(true)}>
            {t.showAll}
          </button>
        )}
      </div>
      {data.other_groups.length > 0 && (
        <p class="also">
          {t.alsoIn}
          {data.other_groups.map((other) => (
            <a key={other} lang="zh" href={href("lookup", "rhyme", book, other)}>
              {other}
            </a>
          ))}
        </p>
      )}
    </section>
  );
  return (
    <>
      {members}
      <RhymePhrases
        book={book}
        name={name}
        tones={tones.map((tone) => (tone === "level" ? "平" : "仄"))}
      />
    </>
  );
}
