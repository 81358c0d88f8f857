import { useLayoutEffect, useState } from "preact/hooks";
import { api, reply } from "../api/client";
import { useQuery } from "../api/hooks";
import { useTune, useTunes } from "../api/tables";
import { startDraft } from "../drafts/drafts";
import { Legend, soundOf, ToneMark } from "../edit/Cell";
import { useWords } from "../i18n/words";
import { go, href, NEW, type Screen } from "../router";
import { Choice, SelectField } from "../ui/fields";
import { shapeName, type Shape, type TuneBook } from "../ui/ShapeFields";
import { Trouble } from "../ui/Trouble";
import { Search } from "./Search";

const COMMONEST = 60;
const LONGEST_NAME = 8;

/** Chinese characters as the tables write them, whichever script they were typed in. */
function useStandardForm(text: string): string | undefined {
  const chars = text.match(/\p{Script=Han}/gu)?.slice(0, LONGEST_NAME) ?? null;
  return useQuery(chars, async (signal) => {
    const entries = chars!.map((character) =>
      reply(api.GET("/v1/characters/{character}", { params: { path: { character } }, signal })),
    );
    return (await Promise.all(entries))
      .map((entry) => ("standard" in entry ? entry.standard : entry.word))
      .join("");
  }).latest;
}

export function Tunes({ path: [name = ""] }: Screen) {
  const t = useWords();
  const list = useTunes();
  const [filter, setFilter] = useState("");
  const [all, setAll] = useState(false);
  const matching = (part: string) =>
    (list.data?.tunes ?? []).filter((tune) =>
      [tune.name, ...tune.aliases].some((known) => known.includes(part)),
    );
  const standard = useStandardForm(matching(filter).length ? "" : filter);
  const tunes = matching(standard ?? filter);
  useLayoutEffect(() => {
    setFilter("");
    scrollTo(0, 0);
  }, [name]);
  return (
    <>
      <Search
        label={t.tuneHint}
        asked={name}
        onInput={setFilter}
        onSearch={(q) => {
          setFilter("");
          go("lookup", "tune", q);
        }}
      />
      {name && !filter && <Tune key={name} name={name} />}
      <Trouble failure={list.failure} />
      <ul class="index">
        {tunes.slice(0, all ? undefined : COMMONEST).map((tune) => (
          <li key={tune.name}>
            <a href={href("lookup", "tune", tune.name)} onClick={() => setFilter("")}>
              <span lang="zh">{tune.name}</span>{" "}
              <small>{tune.kinds[0] === "曲" ? t.forms.散曲 : t.length(tune.characters)}</small>
            </a>
          </li>
        ))}
      </ul>
      {!all && tunes.length > COMMONEST && (
        <button onClick={() => setAll(true)}>{t.showAll}</button>
      )}
    </>
  );
}

function blanks(name: string, { lines }: Shape): string {
  const rows = lines.map((line, index) => {
    const cells = [...line.tones].map(
      (_, i) => (line.words[i] ?? "□") + (line.pauses.includes(i + 1) ? "、" : ""),
    );
    const endsStanza = line.stanza !== lines[index + 1]?.stanza;
    return cells.join("") + (endsStanza ? "。\n\n" : line.rhyme ? "。" : "，");
  });
  return `《${name}》\n${rows.join("").trim()}`;
}

function Tune({ name }: { name: string }) {
  const t = useWords();
  const [index, setIndex] = useState(0);
  const [chosen, setChosen] = useState<TuneBook | "corpus">();
  const { data, failure } = useTune(name);
  const books = [...new Set(data?.shapes.map(({ book }) => book ?? ("corpus" as const)))];
  const book = chosen ?? books[0] ?? "corpus";
  const shapes = data?.shapes.filter((one) => (one.book ?? "corpus") === book) ?? [];
  const shape = shapes[index];
  if (!data || !shape) return <Trouble failure={failure} />;
  // The usual shape is left unnamed, so that what any book attests is no error.
  const number = shape.book ? index + 1 : data.shapes.indexOf(shape) + 1;
  const choice = { tune_book: shape.book, shape: shape.book || number > 1 ? number : null };
  const changesRhyme = shape.lines.some((line) => (line.rhyme ?? 0) > 1);
  return (
    <section class="paper tune">
      <div class="heading">
        <h2 lang="zh">
          {data.name} <small>{data.aliases.join(" · ")}</small>
        </h2>
      </div>
      {books.length > 1 && (
        <Choice
          label={t.tuneBook}
          value={book}
          options={books.map((one) => [one, t.tuneBooks[one]])}
          onChange={(one) => {
            setChosen(one);
            setIndex(0);
          }}
        />
      )}
      {shapes.length > 1 && (
        <SelectField
          label={t.shape}
          value={index}
          options={shapes.map((one, i) => [i, shapeName(one, i, t)])}
          onChange={setIndex}
        />
      )}
      {[...new Set(shape.lines.map((line) => line.stanza))].map((stanza) => (
        <p key={stanza} class="pattern" lang="zh">
          {shape.lines
            .filter((line) => line.stanza === stanza)
            .map((line, row) => (
              <span key={row}>
                {[...line.tones].map((tone, i) => (
                  <span
                    key={i}
                    data-pause={line.pauses.includes(i + 1)}
                    data-rhyme={
                      line.rhyme && i === line.tones.length - 1
                        ? line.optional_rhyme
                          ? "optional"
                          : "true"
                        : undefined
                    }
                  >
                    <ToneMark sound={soundOf(tone)} />
                    <span class="glyph">{line.words[i]?.replace("□", tone) ?? tone}</span>
                  </span>
                ))}
                {changesRhyme && <sub>{line.rhyme}</sub>}
              </span>
            ))}
        </p>
      ))}
      <p class="quiet">
        {shape.book ? (
          <span lang="zh">
            {shape.source} {shape.author}
          </span>
        ) : (
          t.learntFrom(shape.examples)
        )}{" "}
        {!shape.book && shape.source && t.sameAs(shape.source)} {shape.book === "qu" && t.aboutQu}{" "}
        {shape.entering && t.enteringRhyme}{" "}
        {shape.lines.some((line) => line.optional_rhyme) && t.optionalRhyme}{" "}
        {shape.repeats.map((repeat) => t.repeats(repeat.line, repeat.source_line)).join(" ")}
      </p>
      <div class="colophon">
        <Legend sounds={["level", "oblique", "either"]} />
        <span class="spacer" />
        <a href={href("compose", "tune", data.name, ...(choice.shape ? [book, `${number}`] : []))}>
          {t.composeToTune}
        </a>
        <a
          href={href("edit", NEW)}
          onClick={(event) => {
            event.preventDefault();
            startDraft(
              { action: "import", text: blanks(data.name, shape) },
              { tune: data.name, ...choice },
            );
          }}
        >
          {t.fillTune}
        </a>
      </div>
    </section>
  );
}
