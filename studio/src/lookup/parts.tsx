/** What the look-ups' screens are made of. */

import type { Schemas } from "../api/client";
import { soundOf, ToneMark } from "../edit/Cell";
import { useWords } from "../i18n/words";
import { href } from "../router";

export interface Term {
  text: string;
  tones: string;
  count: number;
  sense?: string;
}

export function termsOf(antitheses: Schemas["Antithesis"][]): Term[] {
  return antitheses.map(({ word, ...rest }) => ({ text: word, ...rest }));
}

export function Toned({ text, tones }: { text: string; tones: string }) {
  return (
    <span class="toned" lang="zh">
      {[...text].map((char, i) => (
        <span key={i}>
          <ToneMark sound={soundOf(tones[i])} />
          {char}
        </span>
      ))}
    </span>
  );
}

/** Words with their counts. Each leads to its own entry, unless it can be taken into the poem. */
export function Terms({ terms, onTake }: { terms: Term[]; onTake?(text: string): void }) {
  return (
    <ul class="terms">
      {terms.map(({ text, tones, count, sense }) => {
        const face = (
          <>
            <Toned text={text} tones={tones} />
            <small>{count}</small>
          </>
        );
        return (
          <li key={text} title={sense || undefined}>
            {onTake ? (
              <button onClick={() => onTake(text)}>{face}</button>
            ) : (
              <a href={href("lookup", "word", text)}>{face}</a>
            )}
          </li>
        );
      })}
    </ul>
  );
}

/** Each in its couplet, with `word` marked, or else the line. */
export function Precedents(props: { precedents: Schemas["Precedent"][]; word?: string }) {
  return (
    <ul class="precedents" lang="zh">
      {props.precedents.map(({ line, context, title, author, dynasty }, index) => {
        const marked = props.word && line.includes(props.word) ? props.word : line;
        const at = context.indexOf(line) + line.indexOf(marked);
        return (
          <li key={index}>
            <span>
              {context.slice(0, at)}
              <mark>{marked}</mark>
              {context.slice(at + marked.length)}
            </span>
            <small>
              {[dynasty, author].filter(Boolean).join(" · ")}
              {title && <cite>《{title}》</cite>}
            </small>
          </li>
        );
      })}
    </ul>
  );
}

export function Story({ allusion: { name, source, meaning } }: { allusion: Schemas["Allusion"] }) {
  return (
    <p class="story" lang="zh">
      <b>{name}</b> <small>{source.includes("《") ? source : `《${source}》`}</small> {meaning}
    </p>
  );
}

/** Says how to get the poems, or that none of them has the word. */
export function NoPrecedents({ entry }: { entry: Schemas["WordEntry"] }) {
  const t = useWords();
  if (entry.precedents.length) return null;
  return <p class="quiet">{entry.indexed ? t.noPrecedents : entry.notes.join(" ")}</p>;
}
