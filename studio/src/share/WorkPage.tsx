import { useRef, useState } from "preact/hooks";
import { api, reply, type Schemas } from "../api/client";
import { useAction, useQuery } from "../api/hooks";
import type { operations } from "../api/schema";
import { startDraft } from "../drafts/drafts";
import { useWords } from "../i18n/words";
import { go, type Screen } from "../router";
import { ConfirmDeletion } from "../ui/Dialog";
import { Choice } from "../ui/fields";
import { Trouble } from "../ui/Trouble";
import { isChinese, Verse } from "../ui/Verse";
import { finished } from "./finished";
import { Stars } from "./Stars";

type Look = NonNullable<operations["getPoster"]["parameters"]["query"]>;

const THEMES = ["paper", "mist", "night", "vermilion"] as const satisfies Look["theme"][];
const DIRECTIONS = ["vertical", "horizontal"] as const satisfies Look["direction"][];

export function WorkPage({ path: [id = ""] }: Screen) {
  const t = useWords();
  const found = useQuery(id, (signal) =>
    reply(api.GET("/v1/works/{id}", { params: { path: { id: id || "0" } }, signal })),
  );
  if (found.data) return <Work key={id} work={found.data} />;
  if (found.failure?.status === 404) return <h1 class="gone">{t.workGone}</h1>;
  return <Trouble failure={found.failure} />;
}

function Work({ work }: { work: Schemas["Work"] }) {
  const t = useWords();
  const [theme, setTheme] = useState<(typeof THEMES)[number]>("paper");
  const [direction, setDirection] = useState<(typeof DIRECTIONS)[number]>(
    isChinese(work.text) ? "vertical" : "horizontal",
  );
  const [printed, setPrinted] = useState("");
  const poster = `/v1/works/${work.id}/poster.png?${new URLSearchParams({ theme, direction })}`;
  return (
    <div class="work">
      <img
        class="poster"
        src={poster}
        alt={t.poster}
        width={1200}
        height={1600}
        aria-busy={printed !== poster}
        onLoad={() => setPrinted(poster)}
      />
      <div class="about">
        <article>
          <h1>{work.title || t.untitled}</h1>
          <p class="byline">
            {work.author} {work.rating && <Stars value={work.rating} />}
          </p>
          <Verse text={work.text} />
        </article>
        <div class="sharing">
          <Choice
            label={t.posterTheme}
            value={theme}
            options={THEMES.map((name) => [name, t.themes[name]])}
            onChange={setTheme}
          />
          {isChinese(work.text) && (
            <Choice
              label={t.posterDirection}
              value={direction}
              options={DIRECTIONS.map((name) => [name, t[name]])}
              onChange={setDirection}
            />
          )}
          <a class="button primary" href={poster} download={`${work.title || t.untitled}.png`}>
            {t.download}
          </a>
          <Link />
          <Keeping work={work} />
        </div>
      </div>
    </div>
  );
}

function Link() {
  const t = useWords();
  const input = useRef<HTMLInputElement>(null);
  const [copied, setCopied] = useState(false);
  function copy() {
    input.current?.select();
    // There is no clipboard API on plain HTTP, away from localhost.
    const copying = navigator.clipboard?.writeText(location.href) ?? Promise.reject();
    copying.then(
      () => setCopied(true),
      () => setCopied(document.execCommand("copy")),
    );
  }
  return (
    <div class="link">
      <input ref={input} readOnly aria-label={t.link} value={location.href} />
      <button aria-live="polite" onClick={copy}>
        {copied ? t.copied : t.copyLink}
      </button>
    </div>
  );
}

function Keeping({ work: { id, text } }: { work: Schemas["Work"] }) {
  const t = useWords();
  const receipt = finished.use().get(id);
  const [asking, setAsking] = useState(false);
  const deleting = useAction();

  async function erase() {
    const headers = { Authorization: `Bearer ${receipt?.delete_key}` };
    await reply(api.DELETE("/v1/works/{id}", { params: { path: { id } }, headers }));
    finished.remove(id);
  }

  return (
    <div class="keeping">
      <button
        class="plain"
        onClick={() => {
          startDraft({ action: "import", text });
          go("edit");
        }}
      >
        {t.openAsDraft}
      </button>
      {receipt && (
        <button class="plain" onClick={() => setAsking(true)}>
          {t.deleteWork}
        </button>
      )}
      {asking && (
        <ConfirmDeletion
          warning={t.deleteWorkWarning}
          onClose={() => setAsking(false)}
          onConfirm={() => deleting.busy || deleting.run(erase, () => go("drafts"))}
        >
          <Trouble failure={deleting.failure} />
        </ConfirmDeletion>
      )}
    </div>
  );
}
