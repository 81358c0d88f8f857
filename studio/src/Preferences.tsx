import { LANGUAGES, useWords, type Language } from "./i18n/words";
import { preferences } from "./settings";
import { IconButton } from "./ui/Icon";
import { Store } from "./store";

const darkQuery = matchMedia("(prefers-color-scheme: dark)");
const systemIsDark = new Store(darkQuery.matches);
darkQuery.addEventListener("change", () => systemIsDark.set(darkQuery.matches));

export function usePreferences() {
  const chosen = preferences.use();
  const system = systemIsDark.use() ? "dark" : "light";
  return { ...chosen, theme: chosen.theme ?? system, system };
}

export function Preferences() {
  const t = useWords();
  const { language, theme, system, direction } = usePreferences();
  const other = theme === "dark" ? "light" : "dark";
  const turned = direction === "vertical" ? "horizontal" : "vertical";
  return (
    <div class="preferences">
      <IconButton
        icon={turned}
        label={t[turned]}
        onClick={() => preferences.change({ direction: turned })}
      />
      <IconButton
        icon={other}
        label={t[other]}
        onClick={() => preferences.change({ theme: other === system ? null : other })}
      />
      <select
        aria-label={t.language}
        value={language}
        onChange={(event) =>
          preferences.change({ language: event.currentTarget.value as Language })
        }
      >
        {Object.entries(LANGUAGES).map(([code, words]) => (
          <option key={code} value={code} lang={code}>
            {words.ownName}
          </option>
        ))}
      </select>
    </div>
  );
}
