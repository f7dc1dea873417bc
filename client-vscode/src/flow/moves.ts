// Moving paragraphs and sections from the flow view, by dragging or by keyboard.

import { type DataTransfer, DataTransferItem, l10n, type TreeDragAndDropController, window } from "vscode";

import { edit, servedEditor } from "../edits";
import { reportingErrors, withoutIcons } from "../notices";
import { type Destination, MOVE, type Move } from "../protocol";
import type { Server } from "../server";
import type { Row } from "./rows";
import { FlowView } from "./view";

const MIME = "application/vnd.code.tree.merihari.flow";

export class FlowMoves implements TreeDragAndDropController<Row> {
  readonly dragMimeTypes = [];
  readonly dropMimeTypes = [MIME];
  readonly view: FlowView;

  constructor(private readonly server: Server) {
    this.view = new FlowView(server, this);
  }

  handleDrag(rows: readonly Row[], transfer: DataTransfer): void {
    // VS Code writes the value as JSON, which a row cannot be.
    transfer.set(MIME, new DataTransferItem(rows.map(({ id }) => id)));
  }

  readonly handleDrop = reportingErrors(async (target: Row | undefined, transfer: DataTransfer) => {
    const ids: unknown = transfer.get(MIME)?.value;
    const dragged = new Set(Array.isArray(ids) ? ids : []);
    const rows = this.view.rows.all.filter(({ id }) => dragged.has(id));
    if (!target || !rows.includes(target)) {
      await this.move(
        () => rows,
        () => (target ? dropOn(target, rows) : { target: null, side: "after" }),
      );
    }
  });

  async step(direction: -1 | 1, row: Row | undefined): Promise<void> {
    await this.move(
      () => this.view.chosen(row),
      () => ({ direction }),
    );
  }

  /** From the editor, it moves the paragraph or section at the cursor. */
  async moveTo(row: Row | undefined): Promise<void> {
    const editor = servedEditor();
    await this.view.catchUp();
    const atCursor = this.view.rows.at(editor.selection.start);
    const rows = this.view.chosen(row ?? atCursor);
    const moving = new Set(rows);
    const isMoving = (each: Row | undefined): boolean => !!each && (moving.has(each) || isMoving(each.parent));
    const sections = rows.some(isHeading);
    const choices = this.view.rows.all
      .filter((each) => !isMoving(each) && (!sections || isHeading(each)))
      .map((target) => ({ target, label: (isHeading(target) ? "$(symbol-numeric) " : "") + withoutIcons(target.item.label) }));
    const placeHolder = sections ? l10n.t("Move it after which section?") : l10n.t("Move it after which paragraph or heading?");
    const target = (await window.showQuickPick(choices, { placeHolder }))?.target;
    if (target) {
      await this.move(
        () => rows,
        () => ({ target: target.item.span, side: isHeading(target) && !sections ? "inside" : "after" }),
      );
    }
  }

  /** The rows and their spans are read only once earlier edits have reached the view. */
  private move(rows: () => readonly Row[], where: () => Destination | { direction: -1 | 1 }): Promise<void> {
    return edit(async ({ document }) => {
      await this.view.catchUp();
      const present = new Set(this.view.rows.all);
      const spans = rows().flatMap((row) => (present.has(row) ? [row.item.span] : []));
      const move: Move = { uri: document.uri.toString(), stamp: this.view.rows.stamp, spans, ...where() };
      return spans.length > 0 ? this.server.request(MOVE, move) : undefined;
    });
  }
}

/** A tree has no drop between rows. What is dragged takes the target's place, and a paragraph enters a section. */
function dropOn(target: Row, rows: Row[]): Destination {
  if (isHeading(target) && !rows.some(isHeading)) {
    return { target: target.item.span, side: "inside" };
  }
  const isDownwards = rows.some((row) => row.range.start.isBefore(target.range.start));
  return { target: target.item.span, side: isDownwards ? "after" : "before" };
}

function isHeading(row: Row): boolean {
  return row.item.kind === "heading";
}
