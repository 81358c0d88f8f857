import type { Failure } from "../api/client";
import { askForKey } from "../api/key";
import { useWords } from "../i18n/words";

export function Trouble({ failure }: { failure?: Failure }) {
  const t = useWords();
  if (!failure) return null;
  const { status, detail } = failure;
  if (status === 401) {
    return (
      <p class="trouble" role="alert">
        <button type="button" class="plain" onClick={askForKey}>
          {t.keyNeeded}
        </button>
      </p>
    );
  }
  const refused = status >= 400 && status < 500 && status !== 429;
  const lead = status === 404 ? t.notFound : refused ? t.refused : status ? t.busy : t.offline;
  return (
    <p class="trouble" role="alert">
      {lead} <span lang="en">{detail}</span>
    </p>
  );
}
