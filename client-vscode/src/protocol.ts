// What the server offers beyond LSP. Every text is already in the user's language.

import { NotificationType, type Position, type Range, RequestType } from "vscode-languageclient/node";

export interface Status {
  state: "loading" | "ready" | "error";
  message?: string;
}

/** It comes just before a document's findings. */
export interface Checked {
  uri: string;
  /** Why little or nothing of it was checked. */
  whyNot: string | null;
}

/** Means something only to the server, and only with the stamp that it came with. */
export type Span = [number, number];

export interface Item {
  kind: "heading" | "unit";
  label: string;
  /** A heading's covers its whole section. */
  range: Range;
  span: Span;
  children: Item[];
  /** The reasons of those that concern it, one on each line. */
  finding: string | null;
  /** Of those that are underlined in it. */
  findingCount: number;
  isWeakJoin: boolean;
  isUnchecked: boolean;
  phrases: string[];
}

export interface Outline {
  stamp: string;
  findingCount: number;
  items: Item[];
}

/** A row of the outline of key sentences. */
export interface Point {
  isHeading: boolean;
  depth: number;
  pieces: [text: string, stress: "" | "bold" | "highlight"][];
  findings: string[];
}

export interface Points {
  /** For the next request's `since`. */
  id: string;
  /** How many of the rows of `since` stay, before and after `rows`. */
  head: number;
  tail: number;
  rows: Point[];
  /** A line and a character for every row: where its paragraphs start, and where its words do. */
  starts: number[];
  keys: number[];
  /** Of each heading's section, and of all the prose. */
  lengths: number[];
  characters: number;
}

export interface Destination {
  /** Null is the end of the document. */
  target: Span | null;
  side: "before" | "after" | "inside";
}

export type Move = { uri: string; stamp: string; spans: Span[] } & (Destination | { direction: -1 | 1 });

export const ACTIONS = [
  "swapWithPrevious",
  "swapWithNext",
  "reorder",
  "emphasize",
  "emphasizeAll",
  "breakParagraph",
] as const;
export type Action = (typeof ACTIONS)[number];

export interface Outcome {
  refused: string | null;
  message: string | null;
  selection: Range | null;
}

interface Places {
  refused: string | null;
  message: string | null;
  stamp: string;
  span: Span;
  places: (Destination & { label: string; detail: string; isPresent: boolean })[];
}

interface Dismissal {
  label: string;
  detail: string;
  entry: unknown;
}

interface CloseReading {
  uri: string;
  /** Nothing outside it is sent. Null is the whole document. */
  range: Range | null;
  model: string;
  /** With null, the server puts its questions through `ASK`. */
  url: string | null;
  key: string | null;
  maxInputTokens: number | null;
}

/** Both are null if a later reading took its place. */
export interface ReadingOutcome {
  failure: string | null;
  message: string | null;
}

export interface ReadingProgress {
  uri: string;
  message: string;
  percentage: number;
}

export interface Question {
  uri: string;
  question: string;
}

export interface Answer {
  answer: string | null;
  failure: string | null;
}

export const STATUS = new NotificationType<Status>("merihari/status");
export const CHECKED = new NotificationType<Checked>("merihari/checked");
export const OUTLINE = new RequestType<{ uri: string }, Outline | null, void>("merihari/outline");
export const POINTS = new RequestType<{ uri: string; skim: boolean; since: string | null }, Points | null, void>("merihari/points");
export const MOVE = new RequestType<Move, Outcome, void>("merihari/move");
export const ACT = new RequestType<{ uri: string; range: Range; action: Action }, Outcome, void>("merihari/act");
export const PLACES = new RequestType<{ uri: string; position: Position }, Places, void>("merihari/places");
export const DISMISSALS = new RequestType<{ uri: string | null }, Dismissal[], void>("merihari/dismissals");
export const RESTORE = new RequestType<{ entry: unknown }, null, void>("merihari/restore");
export const CLOSE_READING = new RequestType<CloseReading, ReadingOutcome, void>("merihari/closeReading");
export const READING_PROGRESS = new NotificationType<ReadingProgress>("merihari/readingProgress");
/** The one request that goes from the server to the client. */
export const ASK = new RequestType<Question, Answer, void>("merihari/ask");
