import type { ComponentType } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { question } from "./api/key";
import { Compose } from "./compose/Compose";
import { Library } from "./drafts/Library";
import { Edit } from "./edit/Edit";
import { useWords, type Phrase } from "./i18n/words";
import { KeyDialog } from "./KeyDialog";
import { LookUp } from "./lookup/LookUp";
import { Preferences, usePreferences } from "./Preferences";
import { Report } from "./report/Report";
import { href, usePath, type Screen } from "./router";
import { WorkPage } from "./share/WorkPage";
import { storageIsFull } from "./store";
import { Translate } from "./translate/Translate";

/** Screens by the first part of their address. One with a `tab` is in the navigation. */
const SCREENS = new Map<string, { View: ComponentType<Screen>; tab?: Phrase }>([
  ["compose", { View: Compose, tab: "compose" }],
  ["edit", { View: Edit, tab: "edit" }],
  ["translate", { View: Translate, tab: "translate" }],
  ["lookup", { View: LookUp, tab: "lookUp" }],
  ["class", { View: Report, tab: "class" }],
  ["drafts", { View: Library, tab: "drafts" }],
  ["works", { View: WorkPage }],
]);

export function App() {
  const [asked = "", ...rest] = usePath();
  const name = SCREENS.has(asked) ? asked : "compose";
  const { View, tab } = SCREENS.get(name)!;
  const { language, theme, direction } = usePreferences();
  const t = useWords();
  const keyQuestion = question.use();
  const main = useRef<HTMLElement>(null);
  const shown = useRef(name);

  useLayoutEffect(() => {
    document.documentElement.lang = language;
    Object.assign(document.documentElement.dataset, { theme, direction });
    document.title = tab ? `${t[tab]} · ${t.lianzi}` : t.lianzi;
  }, [language, theme, direction, tab]);

  useEffect(() => {
    if (shown.current === name) return;
    shown.current = name;
    if (!main.current?.contains(document.activeElement)) main.current?.focus();
    scrollTo(0, 0);
  }, [name]);

  return (
    <>
      <header class="masthead">
        <a class="brand" href={href("compose")} aria-label={t.lianzi}>
          <span lang="zh">{language === "zh-Hant" ? "煉字" : "炼字"}</span>
        </a>
        <nav>
          {[...SCREENS].map(
            ([key, screen]) =>
              screen.tab && (
                <a key={key} href={href(key)} aria-current={key === name ? "page" : undefined}>
                  {t[screen.tab]}
                </a>
              ),
          )}
        </nav>
        <Preferences />
      </header>
      <main ref={main} tabIndex={-1}>
        {storageIsFull.use() && (
          <p class="trouble" role="alert">
            {t.storageFull}
          </p>
        )}
        <View path={rest} />
      </main>
      {keyQuestion && <KeyDialog {...keyQuestion} />}
    </>
  );
}
