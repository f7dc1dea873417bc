// Runs inside the outline's panel: draws the rows, and takes the clicks and keys.

/// <reference lib="dom" />

import type { Point } from "../protocol";
import type { FromPage, ToPage } from "./messages";

declare function acquireVsCodeApi(): {
  postMessage(message: FromPage): void;
  getState(): { skim: boolean } | undefined;
  setState(state: { skim: boolean }): void;
};

const ROWS_A_PAGE = 10;

const host = acquireVsCodeApi();
const list = find("ul");
const skim = find("input");
const notice = find("p");
let rows: HTMLElement[] = [];
let current: HTMLElement | undefined;

function find<Name extends keyof HTMLElementTagNameMap>(name: Name): HTMLElementTagNameMap[Name] {
  return document.querySelector(name) as HTMLElementTagNameMap[Name];
}

function element(name: string, className: string, ...children: (string | Node)[]): HTMLElement {
  const made = Object.assign(document.createElement(name), { className });
  made.append(...children);
  return made;
}

function drawn({ isHeading, depth, pieces, findings }: Point): HTMLElement {
  const tags = { "": "span", bold: "strong", highlight: "mark" };
  const words = element("span", "words", ...pieces.map(([text, stress]) => element(tags[stress], "", text)));
  words.lang = "ja";
  const row = element("li", isHeading ? "heading" : "paragraph", words);
  row.append(...(isHeading ? [element("span", "length")] : []), ...findings.map((text) => element("span", "finding", text)));
  row.role = "option";
  row.style.setProperty("--depth", String(depth));
  return row;
}

function splice({ head, tail, rows: changed, lengths, characters }: Extract<ToPage, { kind: "rows" }>): void {
  const added = changed.map(drawn);
  const fragment = new DocumentFragment();
  added.forEach((row) => fragment.appendChild(row));
  const place = current ? rows.indexOf(current) : -1;
  if (head + tail === 0) {
    list.replaceChildren();
  }
  for (const row of rows.slice(head, rows.length - tail)) {
    row.remove();
  }
  list.insertBefore(fragment, rows[rows.length - tail] ?? null);
  rows = [...rows.slice(0, head), ...added, ...rows.slice(rows.length - tail)];
  if (!current?.isConnected) {
    select(rows[Math.min(place, rows.length - 1)]);
  }
  list.querySelectorAll<HTMLElement>(".length").forEach((label, index) => {
    const length = lengths[index] ?? 0;
    const share = String(Math.round((100 * length) / Math.max(characters, 1)));
    const text = list.dataset.length?.replace("{0}", length.toLocaleString()).replace("{1}", share) ?? "";
    if (label.textContent !== text) {
      label.textContent = text;
      label.style.setProperty("--share", `${share}%`);
    }
  });
}

function select(row: HTMLElement | undefined): void {
  current?.removeAttribute("aria-selected");
  current?.removeAttribute("id");
  current = row;
  if (row) {
    // Each row gets a name of its own, or a screen reader would hear no change.
    Object.assign(row, { id: `row${String(rows.indexOf(row))}`, ariaSelected: "true" });
  }
  list.setAttribute("aria-activedescendant", row?.id ?? "");
}

function reveal(index: number): void {
  const row = rows[Math.max(0, Math.min(index, rows.length - 1))];
  select(row);
  row?.scrollIntoView({ block: "nearest" });
}

function go(takeFocus: boolean): void {
  if (current) {
    host.postMessage({ kind: "go", row: rows.indexOf(current), takeFocus });
  }
}

function switchSkim(): void {
  host.setState({ skim: skim.checked });
  host.postMessage({ kind: "skim", skim: skim.checked, row: current ? rows.indexOf(current) : -1 });
}

window.addEventListener("message", ({ data }: MessageEvent<ToPage>) => {
  if (data.kind === "rows") {
    splice(data);
  } else if (data.kind === "notice") {
    notice.textContent = data.text;
  } else {
    reveal(data.row);
  }
});

list.addEventListener("click", ({ target }) => {
  const row = target instanceof Element && target.closest("li");
  // Dragging over words to copy them is not a click.
  if (row && getSelection()?.isCollapsed !== false) {
    select(row);
    go(true);
  }
});

document.addEventListener("keydown", (event) => {
  const at = current ? rows.indexOf(current) : -1;
  const targets: Partial<Record<string, number>> = {
    ArrowUp: at - 1,
    ArrowDown: at + 1,
    PageUp: at - ROWS_A_PAGE,
    PageDown: at + ROWS_A_PAGE,
    Home: 0,
    End: rows.length,
  };
  const target = targets[event.key];
  if (event.ctrlKey || event.metaKey || event.altKey || (event.target === skim && event.key === " ")) {
    return;
  } else if (target !== undefined) {
    reveal(target);
  } else if (event.key === "Enter" || event.key === " ") {
    go(event.key === "Enter");
  } else if (event.code === "KeyS") {
    skim.click();
  } else {
    return;
  }
  event.preventDefault();
  list.focus({ preventScroll: true });
});

skim.addEventListener("change", switchSkim);
window.addEventListener("focus", () => {
  if (document.activeElement === document.body) {
    list.focus({ preventScroll: true });
  }
});

skim.checked = host.getState()?.skim ?? false;
if (document.hasFocus()) {
  list.focus();
}
host.postMessage({ kind: "ready", skim: skim.checked });
