// Running `merihari annotate` on a Word document.

import { existsSync } from "node:fs";
import * as path from "node:path";
import { commands, env, l10n, type LogOutputChannel, Uri, window, workspace } from "vscode";

import { inform } from "./notices";
import type { Server } from "./server";
import { serverSettings } from "./settings";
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
  const parameters = ["annotate", draft.fsPath, "--out", copy.fsPath, ...flagsFor(draft), ...(replaces ? ["--force"] : [])];
  if ((await runTask(server, log, l10n.t("Merihari is reading {0}…", base), parameters)) === undefined) {
    return;
  }
  if (workspace.getWorkspaceFolder(copy)) {
    await commands.executeCommand("revealInExplorer", copy);
  }
  const reveal = { title: l10n.t("Show in Folder"), command: "revealFileInOS", arguments: [copy] };
  inform(l10n.t("The copy with comments and highlights is {0}.", copy.fsPath), ...(env.remoteName ? [] : [reveal]));
}

/** The settings that the command line can be told. It reads merihari.toml itself. */
function flagsFor(draft: Uri): string[] {
  const { order, emphasis, models } = serverSettings(draft);
  const values = { sensitivity: order.sensitivity, amount: emphasis.amount, models };
  return Object.entries(values).flatMap(([flag, value]) => (typeof value === "string" ? `--${flag}=${value}` : []));
}
