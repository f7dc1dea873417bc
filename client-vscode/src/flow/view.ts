// The flow view: the active document's outline in the side bar, following the cursor and the typing.

import {
  Disposable,
  EventEmitter,
  l10n,
  Range,
  type TextDocument,
  type TreeDataProvider,
  type TreeDragAndDropController,
  type TreeView,
  window,
} from "vscode";

import { activeDocument, watchActiveDocument } from "../documents";
import { goTo, servedEditor } from "../edits";
import { messageOf } from "../notices";
import { type Outline, OUTLINE } from "../protocol";
import type { Server } from "../server";
import { summaryOf, treeItemOf } from "./look";
import { type Row, Rows } from "./rows";

const CURSOR_PAUSE_MS = 100;

export class FlowView implements TreeDataProvider<Row>, Disposable {
  readonly rows = new Rows();
  private readonly changed = new EventEmitter<Row[] | undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  readonly getTreeItem = treeItemOf;

  private readonly tree: TreeView<Row>;
  private readonly subscriptions: Disposable;
  private document: TextDocument | undefined;
  /** Of the text that the rows stand for. */
  private version: number | undefined;
  private summary: string | undefined;
  private following: NodeJS.Timeout | undefined;

  constructor(
    private readonly server: Server,
    dragAndDropController: TreeDragAndDropController<Row>,
  ) {
    const options = { treeDataProvider: this, dragAndDropController, canSelectMany: true, showCollapseAll: true };
    this.tree = window.createTreeView("merihari.flow", options);
    this.subscriptions = Disposable.from(
      this.tree,
      this.changed,
      this.tree.onDidChangeVisibility(() => this.redraw()),
      watchActiveDocument(() => activeDocument() !== this.document && this.redraw()),
      server.onDidChange(() => this.redraw()),
      server.onDidCheck((uri) => {
        if (uri === this.document?.uri.toString()) {
          this.describe();
        }
      }),
      server.onDidSettle((uri) => (!uri || uri.toString() === this.document?.uri.toString()) && this.redraw()),
      window.onDidChangeTextEditorSelection(({ textEditor }) => {
        if (textEditor.document === this.document) {
          this.followSoon();
        }
      }),
    );
  }

  getChildren(row?: Row): Row[] {
    return row?.children ?? this.rows.roots;
  }

  getParent(row: Row): Row | undefined {
    return row.parent;
  }

  /** What a command on `row` applies to: the selection, unless the row is outside it. */
  chosen(row: Row | undefined): readonly Row[] {
    return row && !this.tree.selection.includes(row) ? [row] : this.tree.selection;
  }

  async goTo(row: Row | undefined): Promise<void> {
    if (row) {
      await this.catchUp();
      goTo(servedEditor(), new Range(row.range.start, row.range.start));
    }
  }

  /** Makes the rows those of the present text, whether or not the view is showing. */
  async catchUp(): Promise<void> {
    if (this.version === undefined || this.version !== this.document?.version) {
      await this.ask("request");
    }
  }

  async follow(focus = false): Promise<void> {
    const editor = window.activeTextEditor;
    if (!this.tree.visible || !editor || editor.document !== this.document || editor.document.version !== this.version) {
      return;
    }
    const row = this.rows.at(editor.selection.start);
    // Revealing one of several selected rows would drop the others.
    if (row && !this.tree.selection.includes(row)) {
      // It fails if the row has gone meanwhile.
      await Promise.allSettled([this.tree.reveal(row, { focus })]);
    }
  }

  dispose(): void {
    clearTimeout(this.following);
    this.subscriptions.dispose();
  }

  private async redraw(): Promise<void> {
    if (activeDocument() !== this.document || !this.server.isRunning) {
      this.document = activeDocument();
      this.show(null, undefined);
    }
    if (this.tree.visible) {
      if (this.document && this.server.isRunning && this.version === undefined) {
        this.tree.message = l10n.t("Loading…");
      }
      await this.ask("requestInBackground").catch((error: unknown) => {
        this.tree.message = messageOf(error);
      });
    }
  }

  private async ask(how: "request" | "requestInBackground"): Promise<void> {
    const { document } = this;
    if (!document) {
      return;
    }
    const { version } = document;
    const outline = await this.server[how](OUTLINE, { uri: document.uri.toString() }).catch((error: unknown) => {
      if (version === document.version) {
        throw error;
      }
      return null;
    });
    // The answer for an older text is dropped, and the rows stand until the present one settles.
    if (document === this.document && version === document.version) {
      this.show(outline, version);
      this.followSoon();
    }
  }

  private show(outline: Outline | null, version: number | undefined): void {
    this.version = version;
    const changed = this.rows.update(outline);
    if (changed?.length !== 0) {
      this.changed.fire(changed);
    }
    this.summary = outline?.items.length ? summaryOf(this.rows.all, outline.findingCount) : undefined;
    this.describe();
  }

  private describe(): void {
    this.tree.message = (this.document && this.server.whyNotChecked(this.document.uri)) ?? this.summary;
  }

  private followSoon(): void {
    clearTimeout(this.following);
    this.following = setTimeout(() => void this.follow(), CURSOR_PAUSE_MS);
  }
}
