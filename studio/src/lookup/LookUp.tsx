import { useWords } from "../i18n/words";
import { href, type Screen } from "../router";
import { Character } from "./Character";
import { Rhymes } from "./Rhymes";
import { Tunes } from "./Tunes";
import { Word } from "./Word";

const SHELVES = [
  ["character", "characters", Character],
  ["word", "words", Word],
  ["rhyme", "rhymeGroups", Rhymes],
  ["tune", "tunes", Tunes],
] as const;

export function LookUp({ path: [asked, ...rest] }: Screen) {
  const t = useWords();
  const [open, , View] = SHELVES.find(([name]) => name === asked) ?? SHELVES[0];
  return (
    <div class="lookup">
      <h1 class="unseen">{t.lookUp}</h1>
      <nav class="chips" aria-label={t.lookUp}>
        {SHELVES.map(([name, phrase]) => (
          <a
            key={name}
            href={href("lookup", name)}
            aria-current={name === open ? "page" : undefined}
          >
            {t[phrase]}
          </a>
        ))}
      </nav>
      <View path={rest} />
    </div>
  );
}
