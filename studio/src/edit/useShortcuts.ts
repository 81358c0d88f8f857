import { useLayoutEffect } from "preact/hooks";
import { redo, undo } from "../drafts/drafts";
import { isComposing } from "../ui/fields";

/** Undo and redo follow the draft's history, in the poem's text box too, but not in other fields. */
export function useShortcuts(onEscape: () => void): void {
  useLayoutEffect(() => {
    function press(event: KeyboardEvent) {
      const elsewhere = (event.target as Element).closest("dialog, input:not([type])");
      if (elsewhere || isComposing(event)) return;
      if (event.key === "Escape") return onEscape();
      const key = event.key.toLowerCase();
      if (!(event.ctrlKey || event.metaKey) || event.altKey || !["z", "y"].includes(key)) return;
      event.preventDefault();
      (key === "y" || event.shiftKey ? redo : undo)();
    }
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  });
}
