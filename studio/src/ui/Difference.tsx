import { diffChars } from "diff";
import { useMemo } from "preact/hooks";

const CONTEXT = 4;

function shortened(text: string, first: boolean, last: boolean): string {
  const chars = [...text];
  if (chars.length <= 2 * CONTEXT + 1) return text;
  const head = first ? "" : chars.slice(0, CONTEXT).join("");
  return `${head}…${last ? "" : chars.slice(-CONTEXT).join("")}`;
}

/** `brief` shows what went as well as what came, and little else. */
export function Difference(props: { before: string; after: string; brief?: boolean }) {
  const { before, after, brief } = props;
  const parts = useMemo(
    () =>
      diffChars(before, after, { maxEditLength: 400 }) ?? [
        { value: before, added: false, removed: true },
        { value: after, added: true, removed: false },
      ],
    [before, after],
  );
  return (
    <span class="difference" lang="zh">
      {parts.map(({ value, added, removed }, index) => {
        if (added) return <ins>{value}</ins>;
        if (removed) return brief && <del>{value}</del>;
        return brief ? shortened(value, index === 0, index === parts.length - 1) : value;
      })}
    </span>
  );
}
