import { useState } from "preact/hooks";
import { useWords } from "../i18n/words";
import { isComposing } from "../ui/fields";
import { isOrnament, rowsOf } from "./lines";
import type { Language, Result } from "./translations";
import { Wordings } from "./Wordings";

export function SideBySide(props: {
  result: Result;
  locked: boolean;
  glossed: boolean;
  onCorrect(part: number, row: number, draft: string): void;
  onChoose(part: number, row: number, text: string): void;
}) {
  const t = useWords();
  const { parts, request } = props.result;
  const { source, target, adaptation } = parts[0]!.reply;
  const [from, into] = [tag(source), tag(target, request.script)];
  const headingRows = props.result.sourceHeading?.rows ?? 0;
  const rows = rowsOf(parts);
  const [open, setOpen] = useState<number>();
  return (
    <div class="side-by-side" data-adaptation={adaptation}>
      <div class="columns" aria-hidden="true">
        <span>{t.tongues[source]}</span>
        <span>{t.plainDraft}</span>
        {!adaptation && <span>{t.poemText}</span>}
      </div>
      <ol>
        {rows.map(({ line, part, row, opens }, index) => (
          <li key={index} class="columns" data-opens={opens} data-doubtful={line.doubtful}>
            <div>
              <p class="original" lang={from}>
                {line.source}
              </p>
              {props.glossed && line.gloss?.length > 0 && (
                <dl class="gloss">
                  {line.gloss.map(({ word, pinyin, meaning }, at) => (
                    <div key={at}>
                      <dt>
                        <span lang={from}>{word}</span> <span lang="zh-Latn">{pinyin}</span>
                      </dt>
                      <dd lang={target === "zh" ? into : "en"}>{meaning}</dd>
                    </div>
                  ))}
                </dl>
              )}
            </div>
            <textarea
              rows={1}
              lang={into}
              aria-label={`${t.plainDraft}, ${t.line(index + 1)}`}
              readOnly={props.locked}
              spellcheck={false}
              value={line.draft}
              onKeyDown={(event) => {
                if (event.key === "Enter" && !isComposing(event)) event.preventDefault();
              }}
              onFocus={() => setOpen(undefined)}
              onInput={({ currentTarget: { value } }) =>
                props.onCorrect(part, row, value.replace(/\s*\n\s*/g, " "))
              }
            />
            {!adaptation && (
              <p class="rendered">
                <span lang={into}>{line.text}</span>{" "}
                {line.doubtful && <small title={t.doubtHint}>{t.doubtful}</small>}
                {!props.locked && index >= headingRows && !isOrnament(line, source) && (
                  <button
                    class="plain others"
                    title={t.otherVersions}
                    aria-label={`${t.otherVersions}, ${t.line(index + 1)}`}
                    aria-expanded={open === index}
                    onClick={() => setOpen(open === index ? undefined : index)}
                  />
                )}
              </p>
            )}
            {open === index && !props.locked && (
              <Wordings
                result={props.result}
                part={part}
                row={row}
                lang={into}
                onChoose={(text) => {
                  setOpen(undefined);
                  props.onChoose(part, row, text);
                }}
              />
            )}
          </li>
        ))}
      </ol>
    </div>
  );
}

function tag(tongue: Language, script?: string | null): string {
  if (tongue === "en" || tongue === "pt") return tongue;
  return script === "hant" ? "zh-Hant" : "zh";
}
