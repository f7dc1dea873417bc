// What the outline's panel and its page say to each other.

import type { Points } from "../protocol";

export type ToPage =
  | ({ kind: "rows" } & Pick<Points, "head" | "tail" | "rows" | "lengths" | "characters">)
  | { kind: "notice"; text: string }
  | { kind: "cursor"; row: number };

export type FromPage =
  | { kind: "ready"; skim: boolean }
  | { kind: "skim"; skim: boolean; row: number }
  | { kind: "go"; row: number; takeFocus: boolean };
