// Running `merihari annotate` on a Word document.

import { existsSync } from "node:fs";
import * as path from "node:path";
import { commands, env, l10n, type LogOutputChannel, Uri, window, workspace } from "vscode";

import { inform, SHOW_LOG, warn } from "./notices";
import type { Server } from "./server";
import { SECTION, serverSettings } from "./settings";
import { runTask } from "./task";

export async function reviewWord(server: Server, log: LogOutputChannel, clicked?: Uri): Promise<void> {
  const draft = clicked ?? (await window.showOpenDialog({ filters: { Word: ["docx"] } }))?.[0];
  if (!draft) {
    return;
  }
  const { dir, name, base } = path.parse(draft.fsPath);
  const copy = Uri.file(path.join(dir, l10n.t("{0}-reviewed.docx", name)));
  const replaces = existsSync(copy.fsPath);
  const question = l10n.t("{0} already exists. Replace it?", path.basename(copy.fsPath));
  if (replaces && !(await window.showWarningMessage(question, { modal: true }, l10n.t("Replace")))) {
    return;
  }
  const tracks = workspace.getConfiguration(SECTION, draft).get<boolean>("word.trackChanges", true);
  const flags = [...flagsFor(draft), ...(tracks ? ["--track-changes"] : []), ...(replaces ? ["--force"] : [])];
  const parameters = ["annotate", draft.fsPath, "--out", copy.fsPath, ...flags];
  const printed = await runTask(server, log, l10n.t("Merihari is reading {0}…", base), parameters);
  if (!printed) {
    return;
  }
  if (workspace.getWorkspaceFolder(copy)) {
    await commands.executeCommand("revealInExplorer", copy);
  }
  const reveal = { title: l10n.t("Show in Folder"), command: "revealFileInOS", arguments: [copy] };
  // Without a button, a notice is cut to one line.
  inform(printed.output.trim(), env.remoteName ? SHOW_LOG : reveal);
  for (const warning of printed.warnings) {
    warn(warning, SHOW_LOG);
  }
}

/** What the user has set, as the server gets it. merihari.toml decides the rest, and a chosen file is never excluded. */
function flagsFor(draft: Uri): string[] {
  const { order, emphasis, rules, models } = serverSettings(draft);
  const dotted = Object.entries({ order, emphasis, rules }).flatMap(([section, values]) =>
    Object.entries(values).map(([key, value]) => [`${section}.${key}`, value] as const),
  );
  return [...dotted, ["models", models] as const].flatMap(([key, value]) =>
    typeof value === "string" || typeof value === "boolean" ? `--set=${key}=${String(value)}` : [],
  );
}
