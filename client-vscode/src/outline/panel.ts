// The outline beside the editor: the last active draft by its key sentences, following the typing and the cursor.

import {
  Disposable,
  env,
  l10n,
  Position,
  Range,
  type TextDocument,
  type TextEditor,
  Uri,
  ViewColumn,
  type WebviewPanel,
  window,
  workspace,
} from "vscode";

import { activeDocument, watchActiveDocument } from "../documents";
import { goTo, servedEditor } from "../edits";
import { messageOf, reportingErrors } from "../notices";
import { type Point, POINTS, type Points } from "../protocol";
import type { Server } from "../server";
import type { FromPage, ToPage } from "./messages";

const VIEW_TYPE = "merihari.outline";

export class Outlines implements Disposable {
  private panel: WebviewPanel | undefined;
  private readonly restoring: Disposable;

  constructor(
    private readonly server: Server,
    private readonly root: Uri,
  ) {
    this.restoring = window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel: (panel) => {
        this.adopt(panel);
        return Promise.resolve();
      },
    });
  }

  /** It takes the focus, so that the keyboard can go on from there. */
  show(): void {
    if (this.panel) {
      this.panel.reveal();
    } else {
      servedEditor();
      this.adopt(window.createWebviewPanel(VIEW_TYPE, l10n.t("Outline"), ViewColumn.Beside, { enableFindWidget: true }));
    }
  }

  dispose(): void {
    this.restoring.dispose();
  }

  private adopt(panel: WebviewPanel): void {
    const outline = new Outline(this.server, panel, this.root);
    this.panel = panel;
    panel.onDidDispose(() => {
      outline.dispose();
      this.panel = undefined;
    });
  }
}

class Outline implements Disposable {
  private readonly subscriptions: Disposable;
  private document: TextDocument | undefined;
  private column: ViewColumn | undefined;
  private skim = false;
  /** A hidden page is thrown away, and says when it is back. */
  private isReady = false;
  /** What the page holds, and the version of the text that it stands for. */
  private shown: (Points & { version: number }) | undefined;
  private rows: Point[] = [];
  private asking: Promise<void> | undefined;
  private isStale = false;

  constructor(
    private readonly server: Server,
    private readonly panel: WebviewPanel,
    root: Uri,
  ) {
    this.subscriptions = Disposable.from(
      panel.webview.onDidReceiveMessage(reportingErrors((message: FromPage) => this.hear(message))),
      panel.onDidChangeViewState(() => (this.isReady &&= panel.visible)),
      watchActiveDocument(() => {
        if (activeDocument()) {
          this.column = window.activeTextEditor?.viewColumn;
          this.turnTo(activeDocument());
        }
      }),
      workspace.onDidCloseTextDocument((document) => {
        if (document === this.document) {
          this.turnTo(undefined);
        }
      }),
      server.onDidChange(() => this.refresh()),
      server.onDidSettle((uri) => (!uri || uri.toString() === this.document?.uri.toString()) && this.refresh()),
      window.onDidChangeTextEditorSelection(() => {
        this.followCursor(window.activeTextEditor);
      }),
    );
    panel.webview.options = { enableScripts: true, localResourceRoots: [root] };
    panel.webview.html = pageIn(panel, root);
  }

  dispose(): void {
    this.isReady = false;
    this.subscriptions.dispose();
  }

  private async hear(message: FromPage): Promise<void> {
    if (message.kind === "go") {
      await this.go(message.row, message.takeFocus);
      return;
    }
    this.isReady = true;
    this.skim = message.skim;
    if (message.kind === "ready") {
      this.clear();
    }
    const place = message.kind === "skim" && message.row >= 0 && positionIn(this.shown?.keys ?? [], message.row);
    await this.refresh();
    if (place) {
      const distances = this.rows.map((_, row) => Math.abs(positionIn(this.shown?.keys ?? [], row).line - place.line));
      this.post({ kind: "cursor", row: distances.indexOf(distances.reduce((a, b) => Math.min(a, b), Infinity)) });
    }
  }

  private turnTo(document: TextDocument | undefined): void {
    if (document !== this.document) {
      this.document = document;
      this.panel.title = document ? l10n.t("Outline: {0}", document.uri.path.split("/").at(-1) ?? "") : l10n.t("Outline");
      this.clear();
      void this.refresh();
    }
  }

  private clear(): void {
    this.shown = undefined;
    this.rows = [];
    this.post({ kind: "rows", head: 0, tail: 0, rows: [], lengths: [], characters: 0 });
    this.post({ kind: "notice", text: this.document ? l10n.t("Loading…") : l10n.t("Open a draft first.") });
  }

  /** One question at a time, since each answer builds on the last. */
  private refresh(): Promise<void> {
    this.isStale = true;
    return (this.asking ??= this.askWhileStale().finally(() => (this.asking = undefined)));
  }

  private async askWhileStale(): Promise<void> {
    while (this.isStale && this.isReady && this.document) {
      this.isStale = false;
      await this.ask(this.document).catch((error: unknown) => {
        this.post({ kind: "notice", text: messageOf(error) });
      });
    }
  }

  private async ask(document: TextDocument): Promise<void> {
    const { shown, skim } = this;
    const { version } = document;
    const question = { uri: document.uri.toString(), skim, since: shown?.id ?? null };
    const points = await this.server.requestInBackground(POINTS, question);
    // With no answer for an older text, the rows stand until the present one settles.
    if (document !== this.document || shown !== this.shown || (!points && version !== document.version)) {
      return;
    }
    if (points) {
      const { head, tail, rows, lengths, characters } = points;
      this.shown = { ...points, version };
      this.rows = [...this.rows.slice(0, head), ...rows, ...this.rows.slice(this.rows.length - tail)];
      this.post({ kind: "rows", head, tail, rows, lengths, characters });
      // It opens at the cursor. After that, the row that the keyboard has walked to stays.
      this.followCursor(shown ? window.activeTextEditor : this.editor());
    } else {
      this.clear();
    }
    this.post({ kind: "notice", text: this.server.whyNotChecked(document.uri) ?? this.whyEmpty() });
  }

  private whyEmpty(): string {
    if (this.rows.some((row) => !row.isHeading)) {
      return "";
    }
    return this.skim ? l10n.t("Nothing is bold or highlighted.") : l10n.t("There are no paragraphs to show.");
  }

  private async go(index: number, takeFocus: boolean): Promise<void> {
    const { document } = this;
    const row = this.rows[index];
    if (!document || !row) {
      return;
    }
    if (this.shown?.version !== document.version) {
      await this.refresh();
    }
    const position = positionIn(this.shown?.keys ?? [], this.rows.includes(row) ? this.rows.indexOf(row) : index);
    const viewColumn = this.editor()?.viewColumn ?? this.column;
    const editor = await window.showTextDocument(document, { viewColumn, preserveFocus: !takeFocus });
    goTo(editor, new Range(position, position));
  }

  private editor(): TextEditor | undefined {
    return [window.activeTextEditor, ...window.visibleTextEditors].find((editor) => editor?.document === this.document);
  }

  private followCursor(editor: TextEditor | undefined): void {
    const { shown } = this;
    if (editor && editor.document === this.document && shown?.version === editor.document.version) {
      const cursor = editor.selection.active;
      const row = this.rows.findLastIndex((_, index) => positionIn(shown.starts, index).isBeforeOrEqual(cursor));
      this.post({ kind: "cursor", row: Math.max(row, 0) });
    }
  }

  private post(message: ToPage): void {
    if (this.isReady) {
      void this.panel.webview.postMessage(message);
    }
  }
}

function positionIn(numbers: number[], row: number): Position {
  return new Position(numbers[2 * row] ?? 0, numbers[2 * row + 1] ?? 0);
}

/** None of the draft is in it. The page's script adds that, as text. */
function pageIn({ webview }: WebviewPanel, root: Uri): string {
  const address = (path: string): string => webview.asWebviewUri(Uri.joinPath(root, path)).toString();
  const policy = `default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource}`;
  return `<!doctype html>
<html lang="${env.language}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<link rel="stylesheet" href="${address("media/outline.css")}">
</head>
<body>
<header>
<label title="${l10n.t("Only the headings, the bold and the highlights")}">
<input type="checkbox" role="switch" aria-keyshortcuts="S">${l10n.t("Skim")}</label>
<p role="status"></p>
</header>
<ul role="listbox" tabindex="0" aria-label="${l10n.t("Outline")}" data-length="${l10n.t("{0} characters, {1}%")}"></ul>
<script src="${address("dist/page.js")}"></script>
</body>
</html>`;
}
