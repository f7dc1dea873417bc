// Which documents Merihari serves.

import { commands, Disposable, languages, type TextDocument, window, workspace } from "vscode";

// The package claims no suffix that is in dispute, such as .re or .typ. With no extension to give it a language,
// such a file is plain text to VS Code, and the server goes by its suffix.
const LANGUAGES = [
  "markdown",
  "mdx",
  "quarto",
  "rmd",
  "myst",
  "latex",
  "review",
  "restructuredtext",
  "asciidoc",
  "typst",
  "plaintext",
  "novel",
];
// These mean one thing, whatever an extension calls their language.
const PATTERN = "**/*.{tex,ltx,rst,adoc,asciidoc}";
// Not `git:` or the like: nobody can mend an old revision.
const SCHEMES = ["file", "untitled", "vscode-notebook-cell"];

export const SELECTOR = [
  ...LANGUAGES.flatMap((language) => SCHEMES.map((scheme) => ({ language, scheme }))),
  { pattern: PATTERN, scheme: "file" },
];

export function isServed(document: TextDocument): boolean {
  return languages.match(SELECTOR, document) > 0;
}

export function activeDocument(): TextDocument | undefined {
  const document = window.activeTextEditor?.document;
  return document && isServed(document) ? document : undefined;
}

/** Calls `listener` now, and whenever `activeDocument` may have changed. A change of language opens a document anew. */
export function watchActiveDocument(listener: () => unknown): Disposable {
  listener();
  return Disposable.from(window.onDidChangeActiveTextEditor(listener), workspace.onDidOpenTextDocument(listener));
}

/** For the `when` clauses of menus and keys. */
export function announceActiveDocument(): Disposable {
  return watchActiveDocument(() => commands.executeCommand("setContext", "merihari.served", !!activeDocument()));
}
