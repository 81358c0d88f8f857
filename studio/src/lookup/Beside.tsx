/** The look-ups in the desk's margin: for the chosen words, and for the whole draft. */

import { api, reply, type Analysis, type Schemas } from "../api/client";
import { useQuery } from "../api/hooks";
import { revise, type Draft } from "../drafts/drafts";
import { charsOf, substituted, textAt, type Checked, type Span } from "../edit/places";
import { polishing } from "../edit/useCheck";
import { useWords } from "../i18n/words";
import { href } from "../router";
import { Trouble } from "../ui/Trouble";
import { NoPrecedents, Precedents, Story, Terms, termsOf } from "./parts";
import { Phrases } from "./Phrases";
import { useWord, type Script } from "./queries";

const SETTLE_MS = 400;
const LONGEST_TERM = 3;
const LONGEST_WORD = 9;
const HAN = /^\p{Script=Han}+$/u;

export function Beside(props: { draft: Draft; poem?: Checked; chosen?: Span }) {
  const t = useWords();
  const { poem, chosen } = props;
  const { prompt: _, ...body } = poem ? polishing(props.draft, poem) : { prompt: "", text: "" };
  const { latest: found, failure } = useQuery(
    body,
    // While the writer types, what was found before stays.
    (signal) =>
      poem ? reply(api.POST("/v1/sources", { body, signal })) : new Promise<never>(() => {}),
    SETTLE_MS,
  );
  const count = found ? found.known_lines.length + found.allusions.length : 0;
  return (
    <>
      {poem && chosen && (
        <Chosen key={JSON.stringify(chosen)} poem={poem} span={chosen} script={found?.script} />
      )}
      <details class="beside">
        <summary>
          {t.sources}
          {count > 0 && <span class="count">{count}</span>}
        </summary>
        {failure && <p class="quiet">{failure.translated ? failure.detail : t.busy}</p>}
        {found && <Sources found={found} />}
      </details>
    </>
  );
}

function Sources({ found }: { found: Schemas["Sources"] }) {
  const t = useWords();
  return (
    <>
      {found.known_lines.map(({ line, position, text, exact, sources }) => (
        <div key={`${line} ${position}`}>
          <h3>
            {t.line(line)} · <span lang="zh">{text}</span> · {exact ? t.knownLine : t.nearLine}
          </h3>
          <Precedents precedents={sources} />
        </div>
      ))}
      {found.allusions.map(({ line, text, allusion }) => (
        <div key={allusion.name}>
          <h3>
            {t.line(line)} · <span lang="zh">{text}</span> · {t.mayAllude}
          </h3>
          <Story allusion={allusion} />
        </div>
      ))}
      {found.indexed && !found.known_lines.length && <p class="quiet">{t.noKnownLines}</p>}
      {!found.allusions.length && <p class="quiet">{t.noAllusions}</p>}
      {found.notes.map((note) => (
        <p key={note} class="quiet">
          {note}
        </p>
      ))}
    </>
  );
}

/** What stands opposite a span in the other line of its couplet, if that is a word. */
function facing(analysis: Analysis, span: Span): string {
  const line = span.line + (span.line % 2 ? 1 : -1);
  const isPair =
    !analysis.tune && charsOf(analysis, line).length === charsOf(analysis, span.line).length;
  const text = isPair && span.length <= LONGEST_TERM ? textAt(analysis, { ...span, line }) : "";
  return HAN.test(text) ? text : "";
}

/** The group that a line should rhyme in, which a faulty or blank last character does not show. */
function rhymeOf(analysis: Analysis, line: number): string | null {
  const own = analysis.details[line - 1]?.rhyme ?? null;
  if (analysis.tune || analysis.form === "古体" || analysis.form === "对联") return own;
  return own || line % 2 === 0 ? analysis.rhyme : null;
}

function fits(tones: string, pattern: string): boolean {
  return [...pattern].every((need, i) => need === tones[i] || [need, tones[i]].includes("中"));
}

function Chosen({ poem, span, script }: { poem: Checked; span: Span; script?: Script }) {
  const t = useWords();
  const { analysis } = poem;
  const { line, position, length } = span;
  const book = analysis.rhyme_book;
  const size = charsOf(analysis, line).length;
  const pattern = analysis.details[line - 1]?.pattern ?? "";
  const text = textAt(analysis, span);
  const word = HAN.test(text) && length <= LONGEST_WORD ? text : "";
  const own = useWord(word, { count: 6, rhyme_book: book, script });
  const rhyme = position + length > size && length <= LONGEST_TERM && rhymeOf(analysis, line);
  // An antithesis would break the rhyme.
  const opposite = rhyme ? "" : facing(analysis, span);
  const answers = termsOf(
    useWord(opposite, { count: 40, rhyme_book: book, script }).data?.antitheses ?? [],
  )
    .filter((term) => term.text !== text)
    .filter((term) => fits(term.tones, pattern.slice(position - 1, position - 1 + length)))
    .slice(0, 12);
  const otherEnds = analysis.lines.flatMap((own, i) => (i + 1 === line ? [] : [...own].slice(-1)));

  /** In place of the span's last characters. */
  function take(substitute: string) {
    const { length: taken } = [...substitute];
    const target = { line, position: position + length - taken, length: taken };
    if (target.position < 1) return;
    const changed = substituted(poem, target, substitute);
    revise(poem.text, { action: "suggest", text: changed, targets: [target] });
  }

  if (!word && !answers.length && !rhyme) return null;
  return (
    <section class="beside" aria-label={t.lookUp}>
      <h2>
        {t.lookUp} <span lang="zh">{text}</span>
      </h2>
      {answers.length > 0 && (
        <div role="group" aria-label={t.against(opposite)}>
          <h3>{t.against(opposite)}</h3>
          <Terms terms={answers} onTake={take} />
        </div>
      )}
      {rhyme && (
        <div role="group" aria-label={t.rhymePhrases}>
          <h3>
            {t.rhymePhrases} · <span lang="zh">{rhyme}</span>
          </h3>
          <Phrases
            question={{
              book,
              name: rhyme,
              tones: pattern.slice(-LONGEST_TERM),
              length: Math.max(length, 2),
              count: 4,
              limit: 5,
              offset: 0,
              script,
            }}
            without={otherEnds}
            onTake={take}
          />
        </div>
      )}
      <Trouble failure={own.failure} still />
      {own.data && (
        <>
          {own.data.antitheses.length > 0 && (
            <div>
              <h3>{t.against(word)}</h3>
              <Terms terms={termsOf(own.data.antitheses)} />
            </div>
          )}
          <div>
            <h3>{t.precedents}</h3>
            <Precedents precedents={own.data.precedents} word={word} />
            <NoPrecedents entry={own.data} />
          </div>
          <a href={href("lookup", "word", word)}>{t.wholeEntry}</a>
        </>
      )}
    </section>
  );
}
