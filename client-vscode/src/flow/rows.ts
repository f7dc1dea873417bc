// The outline as rows that keep their identity from one version of the text to the next.

import type { Position, Range } from "vscode";

import { rangeOf } from "../edits";
import type { Item, Outline } from "../protocol";

export class Row {
  children: Row[] = [];
  parent: Row | undefined;
  /** Its own findings, and those of its section. */
  findings = 0;
  /** Changes whenever the row must be drawn again. */
  look = "";

  constructor(
    readonly id: string,
    public item: Item,
  ) {}

  get range(): Range {
    return rangeOf(this.item.range);
  }
}

/** A command's argument is a row only when it comes from the view. */
export function rowIn(argument: unknown): Row | undefined {
  return argument instanceof Row ? argument : undefined;
}

export class Rows {
  stamp = "";
  roots: Row[] = [];
  /** In the document's order. */
  all: Row[] = [];
  private made = 0;

  /** The rows to draw again, or undefined when the tree's shape has changed. Typing seldom changes any. */
  update(outline: Outline | null): Row[] | undefined {
    const items = flattened(outline?.items ?? []);
    const before = { shape: this.shape(), looks: new Map(this.all.map((row) => [row, row.look])) };
    const rows = this.match(items);
    const adopt = (item: Item, parent?: Row): Row => {
      const row = rows.get(item) ?? new Row(String(this.made++), item);
      this.all.push(Object.assign(row, { item, parent }));
      row.children = item.children.map((child) => adopt(child, row));
      row.findings = row.children.reduce((sum, child) => sum + child.findings, item.findingCount);
      row.look = JSON.stringify([item.label, item.finding, item.isWeakJoin, item.isUnchecked, item.phrases, row.findings]);
      return row;
    };
    this.all = [];
    this.roots = (outline?.items ?? []).map((item) => adopt(item));
    this.stamp = outline?.stamp ?? "";
    return this.shape() === before.shape ? this.all.filter((row) => row.look !== before.looks.get(row)) : undefined;
  }

  /** The row that `position` is in, or else the one before it. */
  at(position: Position): Row | undefined {
    return this.all.findLast((row) => row.range.start.isBeforeOrEqual(position));
  }

  /** An item takes the row that had its label, or else, as that is being typed, the one in its place. */
  private match(items: Item[]): Map<Item, Row> {
    const byName = new Map<string, Row[]>();
    for (const row of this.all.toReversed()) {
      const namesakes = byName.get(nameOf(row.item)) ?? [];
      namesakes.push(row);
      byName.set(nameOf(row.item), namesakes);
    }
    const named = items.map((item) => byName.get(nameOf(item))?.pop());
    const taken = new Set(named);
    const matches = new Map<Item, Row>();
    items.forEach((item, index) => {
      const inPlace = this.all[index];
      const row = named[index] ?? (inPlace?.item.kind === item.kind && !taken.has(inPlace) ? inPlace : undefined);
      if (row) {
        matches.set(item, row);
      }
    });
    return matches;
  }

  private shape(): string {
    return this.all.map((row) => `${row.parent?.id ?? ""}/${row.id}`).join();
  }
}

function flattened(items: Item[]): Item[] {
  return items.flatMap((item) => [item, ...flattened(item.children)]);
}

function nameOf({ kind, label }: Item): string {
  return `${kind} ${label}`;
}
