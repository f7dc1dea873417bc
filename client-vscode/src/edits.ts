// Commands that change the draft. The server works out each edit and applies it.

import { l10n, Range, Selection, type TextEditor, TextEditorRevealType, window } from "vscode";
import type * as lsp from "vscode-languageclient/node";

import { activeDocument } from "./documents";
import { inform, withoutIcons } from "./notices";
import { ACT, type Action, MOVE, type Outcome, PLACES } from "./protocol";
import type { Server } from "./server";

let turn: Promise<unknown> = Promise.resolve();

/** One edit at a time, so that a repeated key finds the paragraph and the cursor where the last press left them. */
export function edit(request: (editor: TextEditor) => Promise<Outcome | undefined>): Promise<void> {
  const editor = servedEditor();
  const done = turn.then(async () => {
    const outcome = await request(editor);
    if (outcome?.selection) {
      goTo(editor, rangeOf(outcome.selection));
    }
    const said = outcome?.refused ?? outcome?.message;
    if (said) {
      inform(said);
    }
  });
  turn = done;
  // Those that wait behind a failure fail with it, or keys pressed during a hang would all act after the restart.
  return done.finally(() => {
    if (turn === done) {
      turn = Promise.resolve();
    }
  });
}

export function act(server: Server, action: Action): Promise<void> {
  return edit(({ document, selection: { start, end } }) =>
    server.request(ACT, { uri: document.uri.toString(), range: { start, end }, action }),
  );
}

export async function findPlace(server: Server): Promise<void> {
  const { document, selection } = servedEditor();
  const uri = document.uri.toString();
  const { refused, message, stamp, span, places } = await server.request(PLACES, { uri, position: selection.start });
  if (refused) {
    inform(refused);
    return;
  }
  const choices = places.map((place) => ({
    place,
    label: `${place.isPresent ? "$(check)" : "$(arrow-right)"} ${withoutIcons(place.label)}`,
    detail: withoutIcons(place.detail),
  }));
  const chosen = await window.showQuickPick(choices, {
    title: l10n.t("Where does this paragraph belong?"),
    placeHolder: message ?? l10n.t("Choose a place to move it there. The likeliest comes first."),
  });
  if (chosen && !chosen.place.isPresent) {
    const { target, side } = chosen.place;
    await edit(() => server.request(MOVE, { uri, stamp, spans: [span], target, side }));
  }
}

export function goTo(editor: TextEditor, range: Range): void {
  editor.selection = new Selection(range.start, range.end);
  editor.revealRange(range, TextEditorRevealType.InCenterIfOutsideViewport);
}

export function rangeOf({ start, end }: lsp.Range): Range {
  return new Range(start.line, start.character, end.line, end.character);
}

export function servedEditor(): TextEditor {
  if (!window.activeTextEditor || !activeDocument()) {
    throw new Error(l10n.t("Open a draft first."));
  }
  return window.activeTextEditor;
}
