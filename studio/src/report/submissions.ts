/** What a class has handed in. It stays in this page's memory, and the server keeps none of it. */

import { api, Failure, reply, type Schemas } from "../api/client";
import type { Rules } from "../drafts/drafts";
import { Kept, Store } from "../store";

export type Submission = Schemas["Submission"];
export type Result = Schemas["Result"];

/** The submissions of each file, by its path. A file that is chosen again replaces its own. */
export const handedIn = new Store<ReadonlyMap<string, Submission[]>>(new Map());

export const assignment = new Kept<Rules>("sessionStorage", "lianzi.assignment", {
  form: null,
  tune: "",
  rhyme_book: null,
  strict: false,
  allow_zheyao: false,
});

/** What editors and systems leave beside the files that people saved. */
const CLUTTER = /(^|\/)(\.|~\$|__MACOSX\/|thumbs\.db$|desktop\.ini$)/i;
/** More than a server takes, so that a film among the poems is refused without being read. */
const MOST_BYTES = 1 << 20;

const pathOf = (file: File) => file.webkitRelativePath || file.name;

function base64(file: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^.*,|^data:$/, ""));
    reader.onerror = () => reject(new Failure(422, reader.error?.message));
    reader.readAsDataURL(file);
  });
}

/** A file that is refused is listed with the reason, so that no writer goes missing. */
async function read(file: File, signal: AbortSignal): Promise<Submission[]> {
  const name = [...pathOf(file)].slice(-300).join("");
  try {
    const body = { name, content: await base64(file.slice(0, MOST_BYTES)) };
    return (await reply(api.POST("/v1/submissions", { body, signal }))).submissions;
  } catch (error) {
    if (!(error instanceof Failure && [413, 422].includes(error.status))) throw error;
    return [{ file: name, problem: error.detail.slice(0, 300) }];
  }
}

export async function handIn(files: File[], signal: AbortSignal): Promise<void> {
  const order = new Intl.Collator("zh", { numeric: true });
  const wanted = files.filter((file) => !CLUTTER.test(pathOf(file)));
  const added: [string, Submission[]][] = [];
  for (const file of wanted.sort((a, b) => order.compare(pathOf(a), pathOf(b)))) {
    added.push([pathOf(file), await read(file, signal)]);
  }
  handedIn.set(new Map([...handedIn.value, ...added]));
}

/** Where it came from: class.csv:7 is a row, and poems.txt#2 a file's second poem. */
export function sourceOf({ file, row, poem }: Result): string {
  return file.replace(/.*\//, "") + (row ? `:${row}` : "") + (poem ? `#${poem}` : "");
}
