import { useState } from "preact/hooks";
import { useWords } from "../i18n/words";
import { go, href } from "../router";
import { preferences } from "../settings";
import { finished } from "../share/finished";
import { ConfirmDeletion } from "../ui/Dialog";
import { IconButton } from "../ui/Icon";
import { drafts, newestFirst, openDraft, removeDraft, startDraft, textOf } from "./drafts";

function When({ time }: { time: number }) {
  const { language } = preferences.use();
  const style = { dateStyle: "medium", timeStyle: "short" } as const;
  return <small>{new Date(time).toLocaleString(language, style)}</small>;
}

export function Library() {
  const t = useWords();
  const [doomed, setDoomed] = useState<string>();
  drafts.use();
  const written = newestFirst().filter((draft) => draft.steps.length);
  const works = [...finished.use().values()].sort((a, b) => b.saved - a.saved);
  return (
    <div class="library">
      <div class="heading">
        <h1>{t.drafts}</h1>
        <button
          onClick={() => {
            startDraft();
            go("edit");
          }}
        >
          {t.newDraft}
        </button>
      </div>
      <p class="quiet">{written.length ? t.draftsStayHere : t.noDrafts}</p>
      <ul class="slips">
        {written.map((draft) => (
          <li key={draft.id}>
            <a href={href("edit")} onClick={() => openDraft(draft.id)}>
              <span lang="zh">{textOf(draft).trim() || t.emptyDraft}</span>
              <When time={draft.changed} />
            </a>
            <IconButton icon="bin" label={t.delete} onClick={() => setDoomed(draft.id)} />
          </li>
        ))}
      </ul>
      {works.length > 0 && <h2>{t.finishedWorks}</h2>}
      <ul class="slips">
        {works.map((work) => (
          <li key={work.id}>
            <a href={href("works", work.id)}>
              <span lang="zh">{work.excerpt}</span>
              <When time={work.saved} />
            </a>
          </li>
        ))}
      </ul>
      {doomed && (
        <ConfirmDeletion
          warning={t.deleteDraftWarning}
          onClose={() => setDoomed(undefined)}
          onConfirm={() => {
            removeDraft(doomed);
            setDoomed(undefined);
          }}
        />
      )}
    </div>
  );
}
