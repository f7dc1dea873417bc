// Which documents Merihari serves.

import { languages, type TextDocument } from "vscode";

const LANGUAGES = ["markdown", "mdx", "plaintext", "novel"];
// Not `git:` or the like: nobody can mend an old revision.
const SCHEMES = ["file", "untitled", "vscode-notebook-cell"];

export const SELECTOR = LANGUAGES.flatMap((language) => SCHEMES.map((scheme) => ({ language, scheme })));

export function isServed(document: TextDocument): boolean {
  return languages.match(SELECTOR, document) > 0;
}
