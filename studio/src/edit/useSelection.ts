import { useLayoutEffect, useState } from "preact/hooks";
import { spans, toggled, type Place, type Span } from "./places";
import { cellAt } from "./Sheet";

export type Mode = "substitute" | "mark";

/** The places chosen for polishing. They belong to one text, and lapse when it changes. */
export function useSelection(text: string) {
  const [mode, setMode] = useState<Mode>("substitute");
  const [held, setHeld] = useState({ text, places: [] as Place[] });
  const places = held.text === text ? held.places : [];
  const chosen = spans(places);
  useLayoutEffect(() => setHeld({ text, places: [] }), [text]);

  const select = (span: Span) => setHeld({ text, places: toggled([], span) });
  return {
    mode,
    chosen,
    select,
    changeMode(next: Mode) {
      setMode(next);
      if (next === "substitute" && chosen[0]) select(chosen[0]);
    },
    pick(span: Span, swept: boolean) {
      if (mode === "substitute") return select(span);
      setHeld({ text, places: toggled(places, span, swept ? "mark" : undefined) });
    },
    /** The keyboard goes back to the character that it came from. */
    clear() {
      if (chosen[0] && document.activeElement?.closest(".tray")) cellAt(chosen[0])?.focus();
      setHeld({ text, places: [] });
    },
  };
}
