/** Addresses live after the #, so that a work's id never reaches a log or a Referer. */

import { Store } from "./store";

export interface Screen {
  /** The address after the screen's own name. */
  path: string[];
}

const hash = new Store(location.hash);
addEventListener("hashchange", () => hash.set(location.hash));

export function usePath(): string[] {
  try {
    return hash.use().split("/").slice(1).map(decodeURIComponent);
  } catch {
    return [];
  }
}

export function href(...path: string[]): string {
  return `#/${path.map(encodeURIComponent).join("/")}`;
}

export function go(...path: string[]): void {
  location.hash = href(...path);
}
