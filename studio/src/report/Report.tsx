import { useState } from "preact/hooks";
import { api, reply } from "../api/client";
import { useAction, useQuery } from "../api/hooks";
import { useWords } from "../i18n/words";
import { preferences } from "../settings";
import { saveFile } from "../ui/Copying";
import { Trouble } from "../ui/Trouble";
import { Assignment } from "./Assignment";
import { Results } from "./Results";
import { assignment, handedIn, handIn } from "./submissions";

const MEDIA_TYPES = { html: "text/html", csv: "text/csv" };

/** A class or a contest: its poems, the assignment, and a verdict on each. */
export function Report() {
  const t = useWords();
  const rules = assignment.use();
  const submissions = [...handedIn.use().values()].flat();
  const body = { ...rules, tune: rules.tune || null, submissions };
  const report = useQuery(submissions.length ? body : null, (signal) =>
    reply(api.POST("/v1/report", { body, signal })),
  );
  const reading = useAction();
  const saving = useAction(body);
  const [pasted, setPasted] = useState("");

  function add(files: File[], then = () => {}) {
    reading.run((signal) => handIn(files, signal), then);
  }

  function choose({ currentTarget: input }: { currentTarget: HTMLInputElement }) {
    add([...(input.files ?? [])]);
    input.value = "";
  }

  function addPasted() {
    const name = `${t.pasted} ${handedIn.value.size + 1}`;
    add([new File(["\ufeff", pasted], name)], () => setPasted(""));
  }

  function save(format: keyof typeof MEDIA_TYPES) {
    const asked = { ...body, format, language: preferences.value.language };
    saving.run(
      (signal) => reply(api.POST("/v1/report", { body: asked, signal })),
      ({ document }) => saveFile(`${t.reportName}.${format}`, document!, MEDIA_TYPES[format]),
    );
  }

  return (
    <div class="report">
      <section class="paper">
        <h1>{t.classHeading}</h1>
        <p class="quiet">{t.classHint}</p>
        <Assignment />
        <div class="choices">
          <label class="button primary">
            {t.chooseFiles}
            <input class="unseen" type="file" multiple onChange={choose} />
          </label>
          <label class="button">
            {t.chooseFolder}
            <input class="unseen" type="file" {...{ webkitdirectory: true }} onChange={choose} />
          </label>
          {submissions.length > 0 && (
            <button class="plain" onClick={() => handedIn.set(new Map())}>
              {t.clear}
            </button>
          )}
        </div>
        <details>
          <summary>{t.pastePoems}</summary>
          <textarea
            lang="zh"
            rows={6}
            aria-label={t.pastePoems}
            value={pasted}
            onInput={(event) => setPasted(event.currentTarget.value)}
          />
          <button disabled={!pasted.trim()} onClick={addPasted}>
            {t.addPasted}
          </button>
        </details>
      </section>
      <p class="working" role="status">
        {(reading.busy || report.busy || saving.busy) && t.checking}
      </p>
      <Trouble failure={reading.failure ?? report.failure ?? saving.failure} />
      {report.latest && (
        <Results results={report.latest.results} rules={rules} busy={report.busy}>
          <button onClick={() => save("html")}>{t.printableReport}</button>
          <button onClick={() => save("csv")}>{t.reportTable}</button>
        </Results>
      )}
    </div>
  );
}
