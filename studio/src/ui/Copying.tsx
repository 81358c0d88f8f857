import { useState } from "preact/hooks";
import { useWords } from "../i18n/words";

/** Whether it worked. There is no clipboard API on plain HTTP, away from localhost. */
async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    const fill = (event: ClipboardEvent) => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    };
    addEventListener("copy", fill);
    const done = document.execCommand("copy");
    removeEventListener("copy", fill);
    return done;
  }
}

export function CopyButton({ text, label }: { text: string; label: string }) {
  const t = useWords();
  const [copied, setCopied] = useState<string>();
  return (
    <button
      type="button"
      aria-live="polite"
      onClick={() => copy(text).then((done) => done && setCopied(text))}
    >
      {copied === text ? t.copied : label}
    </button>
  );
}

export function saveFile(name: string, content: string, type: string): void {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** Ways to take a poem away that need no server, and have no limit. */
export function TakeAway({ text, title }: { text: string; title?: string | null }) {
  const t = useWords();
  const download = () => saveFile(`${title || t.untitled}.txt`, `${text}\n`, "text/plain");
  return (
    <>
      <CopyButton text={text} label={t.copyText} />
      <button type="button" onClick={download}>
        {t.downloadText}
      </button>
    </>
  );
}
