/** Other versions of one line, to choose from. */

import { useQuery } from "../api/hooks";
import { useWords } from "../i18n/words";
import { Trouble } from "../ui/Trouble";
import { wordingsOf } from "./translating";
import type { Result } from "./translations";

export function Wordings(props: {
  result: Result;
  part: number;
  row: number;
  lang: string;
  onChoose(text: string): void;
}) {
  const t = useWords();
  const { result, part, row } = props;
  const { data, failure, busy } = useQuery([part, row], (signal) =>
    wordingsOf(result, part, row, signal),
  );
  return (
    <div class="wordings" role="group" aria-label={t.otherVersions} aria-busy={busy}>
      <span class="quiet" role="status">
        {busy ? t.weighing : data?.length === 0 && t.noOtherVersion}
      </span>
      {data?.map((text) => (
        <button key={text} lang={props.lang} onClick={() => props.onChoose(text)}>
          {text}
        </button>
      ))}
      <Trouble failure={failure} />
    </div>
  );
}
