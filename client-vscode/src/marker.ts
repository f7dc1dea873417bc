// The marker pen. A token's theme rule cannot set a background, so the server's tokens are drawn as decorations.

import {
  DecorationRangeBehavior,
  Disposable,
  EventEmitter,
  Range,
  type TextDocument,
  ThemeColor,
  window,
  workspace,
} from "vscode";
import type { SemanticTokensMiddleware } from "vscode-languageclient/node";

import { SECTION } from "./settings";

interface Answer {
  version: number;
  /** Undefined when highlights are off for the document. */
  ranges: Range[] | undefined;
}

export class Marker implements Disposable {
  private readonly answers = new Map<TextDocument, Answer>();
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

  private readonly subscriptions = Disposable.from(
    this.pen,
    this.changed,
    window.onDidChangeVisibleTextEditors(() => {
      this.paint();
    }),
    workspace.onDidCloseTextDocument((document) => {
      // A change of language also closes the document, while its editor stays.
      this.answers.delete(document);
      this.paint();
    }),
  );

  /** VS Code is given no tokens: it would recolour the text, and drop those of other extensions. */
  readonly middleware: SemanticTokensMiddleware = {
    provideDocumentSemanticTokens: async (document, cancellation, next) => {
      const { version } = document;
      const tokens = await next(document, cancellation);
      if (!cancellation.isCancellationRequested && !document.isClosed) {
        this.answers.set(document, { version, ranges: tokens ? rangesOf(tokens.data) : undefined });
        this.paint();
      }
      return null;
    },
    provideDocumentRangeSemanticTokens: () => null,
  };

  /** As the server last answered, since merihari.toml may be what decides. */
  isOn(document: TextDocument | undefined): boolean {
    const answer = document && this.answers.get(document);
    return answer
      ? answer.ranges !== undefined
      : workspace.getConfiguration(SECTION, document).get("emphasis.enabled", true);
  }

  clear(): void {
    this.answers.clear();
    this.paint();
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private paint(): void {
    for (const editor of window.visibleTextEditors) {
      const answer = this.answers.get(editor.document);
      // After an edit the old ranges are wrong, while those already drawn have moved with the text.
      if (!answer || answer.version === editor.document.version) {
        editor.setDecorations(this.pen, answer?.ranges ?? []);
      }
    }
    this.changed.fire();
  }
}

function rangesOf(data: Uint32Array): Range[] {
  const ranges = [];
  let line = 0;
  let start = 0;
  for (let index = 0; index < data.length; index += 5) {
    const [lineStep = 0, startStep = 0, length = 0] = data.subarray(index, index + 3);
    line += lineStep;
    start = lineStep === 0 ? start + startStep : startStep;
    ranges.push(new Range(line, start, line, start + length));
  }
  return ranges;
}
