import { useRef, useState } from "preact/hooks";
import type { Analysis } from "../api/client";
import { useWords } from "../i18n/words";
import { preferences } from "../settings";
import { Cell, worst } from "./Cell";
import { charsOf, covers, samePlace, type Place, type Span } from "./places";

/** How far each arrow moves along a line, and across lines. */
const MOVES: Record<string, Record<string, [along: number, across: number]>> = {
  horizontal: { ArrowRight: [1, 0], ArrowLeft: [-1, 0], ArrowDown: [0, 1], ArrowUp: [0, -1] },
  vertical: { ArrowDown: [1, 0], ArrowUp: [-1, 0], ArrowLeft: [0, 1], ArrowRight: [0, -1] },
};

/** Position 0 is the line's number, which stands for all of it. */
function placeOf(target: EventTarget | null): Place | undefined {
  const data = (target as Element | null)?.closest<HTMLElement>("[data-position]")?.dataset;
  return data && { line: Number(data.line), position: Number(data.position) };
}

export function cellAt({ line, position }: Place): HTMLElement | null {
  return document.querySelector(`.sheet [data-line="${line}"][data-position="${position}"]`);
}

/** From a chosen place, Tab leads past the buttons under the poem to what is offered for it. */
function toOffers(event: KeyboardEvent): void {
  const next =
    document.querySelector<HTMLElement>(".offers button, .tray .primary") ??
    document.querySelector<HTMLElement>(".tray :is(a, button)");
  if (!next) return;
  event.preventDefault();
  next.focus();
}

/** The poem with its tones. It is one stop for Tab, and the arrows move within it. */
export function Sheet(props: {
  analysis: Analysis;
  chosen: Span[];
  weak: Place[];
  /** `swept` is true for a drag or a Shift, as opposed to a click. */
  onPick(span: Span, swept: boolean): void;
}) {
  const t = useWords();
  const { analysis } = props;
  const { direction } = preferences.use();
  const [focused, setFocused] = useState<Place>({ line: 1, position: 1 });
  const anchor = useRef<Place>();
  const dragging = useRef(false);
  const size = (line: number) => charsOf(analysis, line).length;

  function within(line: number, position: number): Place {
    line = Math.max(1, Math.min(line, analysis.lines.length));
    return { line, position: Math.max(0, Math.min(position, size(line))) };
  }

  function sweep({ line, position }: Place): boolean {
    const from = anchor.current;
    if (from?.line !== line || !from.position || !position || from.position > size(line))
      return false;
    const length = Math.abs(position - from.position) + 1;
    props.onPick({ line, position: Math.min(position, from.position), length }, true);
    return true;
  }

  function click(event: MouseEvent) {
    const place = placeOf(event.target);
    if (!place || (event.shiftKey && sweep(place))) return;
    anchor.current = place;
    const { line, position } = place;
    props.onPick({ line, position: position || 1, length: position ? 1 : size(line) }, false);
  }

  function press(event: KeyboardEvent) {
    if (event.key === "Tab" && !event.shiftKey) return toOffers(event);
    const from = placeOf(event.target);
    const move = MOVES[direction]?.[event.key];
    if (!from || !move || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const to = within(from.line + move[1], from.position + move[0]);
    cellAt(to)?.focus();
    if (!event.shiftKey || anchor.current?.line !== from.line)
      anchor.current = event.shiftKey ? from : to;
    if (event.shiftKey) sweep(to);
  }

  const tabStop = within(focused.line, focused.position);
  const isCouplet = analysis.form === "对联";
  // The gap after a couplet's clause is as wide as 0.4 of a cell.
  const gaps = (index: number) => (isCouplet && analysis.details[index]?.pauses.length) || 0;
  const longest = Math.max(...analysis.lines.map((line, i) => [...line].length + 0.4 * gaps(i)));
  const sheet = (
    <div
      class="sheet"
      role="group"
      aria-label={t.sheet}
      data-paired={analysis.lines.length > 6 && longest <= 7 && analysis.form !== "词"}
      data-couplet={isCouplet}
      data-long={analysis.lines.length > 6}
      style={{ "--longest": longest, "--lines": analysis.lines.length }}
      onClick={click}
      onKeyDown={press}
      onFocusIn={(event) => setFocused(placeOf(event.target) ?? focused)}
      onMouseDown={(event) => {
        dragging.current = !event.shiftKey && !!placeOf(event.target);
        if (dragging.current) anchor.current = placeOf(event.target);
      }}
      onMouseOver={(event) => {
        dragging.current &&= event.buttons === 1;
        const place = placeOf(event.target);
        const moved = place && anchor.current && !samePlace(place, anchor.current);
        if (dragging.current && moved) sweep(place);
      }}
    >
      {analysis.details.map((detail, index) => {
        const line = index + 1;
        return (
          <div
            key={line}
            class="line"
            data-break={detail.stanza > (analysis.details[index - 1]?.stanza ?? 1)}
          >
            <button
              class="number"
              aria-label={t.line(line)}
              title={t.wholeLine}
              tabIndex={samePlace(tabStop, { line, position: 0 }) ? 0 : -1}
              data-line={line}
              data-position={0}
              data-fault={worst(analysis.findings.filter((f) => f.line === line && !f.position))}
            >
              {line}
            </button>
            {charsOf(analysis, line).map((_, column) => {
              const place = { line, position: column + 1 };
              return (
                <Cell
                  key={column}
                  analysis={analysis}
                  place={place}
                  chosen={props.chosen.some((span) => covers(span, place))}
                  weak={props.weak.some((weak) => samePlace(weak, place))}
                  tabbable={samePlace(tabStop, place)}
                />
              );
            })}
          </div>
        );
      })}
    </div>
  );
  return (
    <>
      {analysis.banner && (
        <p class="couplet-banner">
          <small>{t.banner}</small> <span lang="zh">{analysis.banner}</span>
        </p>
      )}
      {sheet}
    </>
  );
}
