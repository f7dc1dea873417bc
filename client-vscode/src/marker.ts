// The marker pen. A token's theme rule cannot set a background, so the server's tokens are drawn as decorations.

import {
  DecorationRangeBehavior,
  Disposable,
  EventEmitter,
  Range,
  type TextDocument,
  type TextEditor,
  ThemeColor,
  window,
  workspace,
} from "vscode";
import { SemanticTokensRangeRequest } from "vscode-languageclient/node";

import { isServed } from "./documents";
import type { Server } from "./server";
import { SECTION } from "./settings";

// Long enough for an edit to be sent before the question about it, and for a burst of scrolling to ask once.
const PAUSE_MS = 30;
// Drawn above and below the screen, so that scrolling finds them there.
const MARGIN_LINES = 60;

/** It asks only about what is on screen, so a key costs the same in a book as in a note. */
export class Marker implements Disposable {
  private readonly switchedOn = new Map<TextDocument, boolean>();
  private readonly changed = new EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  private readonly pen = window.createTextEditorDecorationType({
    backgroundColor: new ThemeColor("merihari.highlightBackground"),
    borderColor: new ThemeColor("merihari.highlightBorder"),
    borderStyle: "solid",
    borderWidth: "0 0 1px 0",
    borderRadius: "2px",
    // Text typed at either edge, by an IME too, stays outside the highlight.
    rangeBehavior: DecorationRangeBehavior.ClosedClosed,
  });

  private readonly subscriptions: Disposable;
  private readonly stale = new Set<TextEditor>();
  private readonly asking = new Set<TextEditor>();
  private pause: NodeJS.Timeout | undefined;

  /** It asks for the tokens itself, since VS Code would not where semantic highlighting is off. */
  constructor(private readonly server: Server) {
    const refresh = (isWanted: (editor: TextEditor) => boolean = () => true): void => {
      window.visibleTextEditors.filter(isWanted).forEach((editor) => this.stale.add(editor));
      this.askSoon();
    };
    this.subscriptions = Disposable.from(
      this.pen,
      this.changed,
      server.onDidChange(() => {
        refresh();
      }),
      server.onDidSettle((uri) => {
        refresh(({ document }) => !uri || document.uri.toString() === uri.toString());
      }),
      window.onDidChangeVisibleTextEditors(() => {
        refresh();
      }),
      window.onDidChangeTextEditorVisibleRanges(({ textEditor }) => {
        refresh((editor) => editor === textEditor);
      }),
      workspace.onDidChangeTextDocument(({ document }) => {
        refresh((editor) => editor.document === document);
      }),
      workspace.onDidCloseTextDocument((document) => {
        this.switchedOn.delete(document);
        // A change of language also closes the document, while its editor stays.
        refresh((editor) => editor.document === document);
      }),
    );
  }

  /** As the server last answered, since merihari.toml may be what decides. */
  isOn(document: TextDocument | undefined): boolean {
    const answered = document && this.switchedOn.get(document);
    return answered ?? workspace.getConfiguration(SECTION, document).get("emphasis.enabled") !== false;
  }

  dispose(): void {
    clearTimeout(this.pause);
    this.subscriptions.dispose();
  }

  /** One question at a time for each editor, so that they cannot pile up behind a busy server. */
  private askSoon(): void {
    clearTimeout(this.pause);
    this.pause = setTimeout(() => {
      for (const editor of [...this.stale].filter((each) => !this.asking.has(each))) {
        this.stale.delete(editor);
        this.asking.add(editor);
        // It fails when the text changes meanwhile, and then another question follows.
        void Promise.allSettled([this.paint(editor)]).then(() => {
          this.asking.delete(editor);
          this.askSoon();
        });
      }
    }, PAUSE_MS);
  }

  private async paint(editor: TextEditor): Promise<void> {
    const { document } = editor;
    const { version } = document;
    if (!this.server.isRunning || !isServed(document)) {
      editor.setDecorations(this.pen, []);
      return;
    }
    const textDocument = { uri: document.uri.toString() };
    const answers = await Promise.all(
      screenOf(editor).map(({ start, end }) =>
        this.server.requestInBackground(SemanticTokensRangeRequest.type, { textDocument, range: { start, end } }),
      ),
    );
    // After an edit the answer's ranges are wrong, while those already drawn have moved with the text.
    if (version === document.version && !document.isClosed && answers.length > 0) {
      editor.setDecorations(
        this.pen,
        answers.flatMap((tokens) => rangesOf(tokens?.data ?? [])),
      );
      this.switchedOn.set(document, !answers.includes(null));
      this.changed.fire();
    }
  }
}

/** The visible lines with their margins. Folding splits them, and a folded chapter is left out. */
function screenOf({ document, visibleRanges }: TextEditor): Range[] {
  const ranges: Range[] = [];
  for (const { start, end } of visibleRanges) {
    const range = document.validateRange(new Range(Math.max(0, start.line - MARGIN_LINES), 0, end.line + MARGIN_LINES, 0));
    const overlapped = ranges.at(-1)?.intersection(range) && ranges.pop();
    ranges.push(overlapped?.union(range) ?? range);
  }
  return ranges;
}

function rangesOf(data: number[]): Range[] {
  const ranges = [];
  let line = 0;
  let start = 0;
  for (let index = 0; index < data.length; index += 5) {
    const [lineStep = 0, startStep = 0, length = 0] = data.slice(index, index + 3);
    line += lineStep;
    start = lineStep === 0 ? start + startStep : startStep;
    ranges.push(new Range(line, start, line, start + length));
  }
  return ranges;
}
