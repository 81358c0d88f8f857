import { useState } from "preact/hooks";
import { useWords } from "./i18n/words";
import { Dialog } from "./ui/Dialog";
import { Form } from "./ui/fields";

export function KeyDialog(props: { wrong: boolean; answer(key?: string): void }) {
  const t = useWords();
  const [key, setKey] = useState("");
  return (
    <Dialog title={t.keyNeeded} onClose={() => props.answer()}>
      <Form class="finish" onSubmit={() => props.answer(key.trim())}>
        <p class={props.wrong ? "trouble" : "quiet"}>{props.wrong ? t.keyWrong : t.keyHint}</p>
        <label class="field">
          <span>{t.key}</span>
          <input
            type="password"
            required
            autocomplete="off"
            // A header holds nothing else.
            pattern="\s*[!-~]+\s*"
            value={key}
            onInput={(event) => setKey(event.currentTarget.value)}
          />
        </label>
        <div class="buttons">
          <button class="primary">{t.useKey}</button>
        </div>
      </Form>
    </Dialog>
  );
}
