import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Analysis } from "../api/client";
import { startDraft, type Rules } from "../drafts/drafts";
import { Legend } from "../edit/Cell";
import { Findings } from "../edit/Findings";
import type { Span } from "../edit/places";
import { Sheet } from "../edit/Sheet";
import { summary, useWords } from "../i18n/words";
import { Dialog } from "../ui/Dialog";
import { Choice } from "../ui/fields";
import { sourceOf, type Result } from "./submissions";

type Verdict = Result["verdict"];

const SEVERITIES: Record<Verdict, string> = {
  regular: "none",
  errors: "error",
  unfinished: "warning",
  unregulated: "warning",
  unread: "warning",
};

const writerOf = (result: Result) =>
  [result.group, result.number, result.author || sourceOf(result)].filter(Boolean).join(" ");

/** The summary table. A title opens its marked poem. */
export function Results(props: {
  results: Result[];
  rules: Rules;
  busy: boolean;
  children: ComponentChildren;
}) {
  const t = useWords();
  const { results } = props;
  const [filter, setFilter] = useState<Verdict | null>(null);
  const [opened, setOpened] = useState<number>();
  const count = (verdict: Verdict) => results.filter((one) => one.verdict === verdict).length;
  const verdicts = (Object.keys(SEVERITIES) as Verdict[]).filter(count);
  const only = filter && count(filter) ? filter : null;
  const shown = opened === undefined ? undefined : results[opened];

  return (
    <section class="paper results" aria-label={t.reportName} aria-busy={props.busy}>
      <div class="heading">
        <Choice<Verdict | null>
          label={t.verdict}
          options={[
            [null, `${t.allPoems} ${results.length}`],
            ...verdicts.map((one) => [one, `${t.verdicts[one]} ${count(one)}`] as const),
          ]}
          value={only}
          onChange={setFilter}
        />
        <div class="choices">{props.children}</div>
      </div>
      <table>
        <thead>
          <tr>
            <th>#</th>
            <th>{t.author}</th>
            <th>{t.title}</th>
            <th>{t.form}</th>
            <th>{t.verdict}</th>
            <th>{t.rulesBroken}</th>
          </tr>
        </thead>
        <tbody>
          {results.map(
            (result, index) =>
              (!only || result.verdict === only) && (
                <Row key={index} ordinal={index + 1} {...result} onOpen={() => setOpened(index)} />
              ),
          )}
        </tbody>
      </table>
      {shown?.analysis && (
        <Dialog title={shown.title || t.untitled} onClose={() => setOpened(undefined)}>
          <MarkedPoem result={shown} analysis={shown.analysis} rules={props.rules} />
        </Dialog>
      )}
    </section>
  );
}

function Row(props: Result & { ordinal: number; onOpen(): void }) {
  const t = useWords();
  const { analysis, verdict } = props;
  const errors = analysis?.findings.filter((finding) => finding.severity === "error") ?? [];
  const books = analysis?.regular_in.map((book) => t[book]).join(", ");
  const remarks = [
    ...new Set(errors.map((finding) => t.term(finding.rule))),
    analysis?.nearest?.errors &&
      t.nearest(t.forms[analysis.nearest.form], t.errors(analysis.nearest.errors)),
    books && `(${t.regularIn} ${books})`,
    ...props.notes,
  ];
  return (
    <tr>
      <td>{props.ordinal}</td>
      <td>{writerOf(props)}</td>
      <td lang="zh">
        {analysis ? (
          <button class="plain" onClick={props.onOpen}>
            {props.title || `${[...analysis.lines[0]!].slice(0, 9).join("")}…`}
          </button>
        ) : (
          props.title
        )}
      </td>
      <td>{analysis && summary(analysis, t)}</td>
      <td data-severity={SEVERITIES[verdict]}>
        {verdict === "errors" ? t.errors(props.errors) : t.verdicts[verdict]}
      </td>
      <td>{remarks.filter(Boolean).join(" ")}</td>
    </tr>
  );
}

function MarkedPoem(props: { result: Result; analysis: Analysis; rules: Rules }) {
  const t = useWords();
  const { analysis, result } = props;
  const [chosen, setChosen] = useState<Span[]>([]);
  const pick = (span: Span) => setChosen([span]);

  function openAsDraft() {
    const rules = { ...props.rules, rhyme_book: analysis.rhyme_book };
    const { title, author } = analysis;
    startDraft({ action: "import", text: result.text }, rules, { title, author });
  }

  return (
    <div class="marked">
      <p class="quiet">
        {[writerOf(result), summary(analysis, t), analysis.source].filter(Boolean).join(" · ")}
      </p>
      <div class="marked-sheet">
        <Sheet analysis={analysis} chosen={chosen} weak={[]} onPick={pick} />
        <Legend sounds={["level", "oblique", "entering"]} />
      </div>
      <Findings analysis={analysis} onPick={pick} />
      <div class="buttons">
        <button onClick={openAsDraft}>{t.openAsDraft}</button>
      </div>
    </div>
  );
}
