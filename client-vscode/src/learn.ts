// Running `merihari learn` on a workspace folder, and selecting the result.

import { execFile } from "node:child_process";
import * as path from "node:path";
import { promisify } from "node:util";
import {
  type CancellationToken,
  ConfigurationTarget,
  l10n,
  type LogOutputChannel,
  ProgressLocation,
  window,
  workspace,
  type WorkspaceFolder,
} from "vscode";

import { complain, inform, messageOf, SHOW_LOG } from "./notices";
import { findProgram } from "./program";
import { SECTION } from "./settings";

const MODELS = ".merihari-models";

export async function learn(extensionPath: string, log: LogOutputChannel): Promise<void> {
  const folders = workspace.workspaceFolders ?? [];
  if (folders.length === 0 || !workspace.isTrusted) {
    inform(l10n.t("Open the folder that holds your posts, and trust it, before learning."));
    return;
  }
  const folder = folders.length === 1 ? folders[0] : await window.showWorkspaceFolderPick();
  if (!folder) {
    return;
  }
  const title = l10n.t("Merihari is learning what you make bold…");
  await window.withProgress({ location: ProgressLocation.Notification, title, cancellable: true }, async (_, stop) => {
    try {
      log.info(await runLearn(await findProgram(extensionPath), folder, stop));
      await workspace
        .getConfiguration(SECTION, folder)
        .update("models", `\${workspaceFolder}/${MODELS}`, ConfigurationTarget.WorkspaceFolder);
      inform(l10n.t("Highlights in this folder now follow your style. The log compares before and after."), SHOW_LOG);
    } catch (error) {
      if (!stop.isCancellationRequested) {
        log.error(messageOf(error));
        // A failed command's message ends with its standard error, whose last line names the cause.
        complain(messageOf(error).trim().split("\n").at(-1) ?? "", SHOW_LOG);
      }
    }
  });
}

async function runLearn(program: string, folder: WorkspaceFolder, stop: CancellationToken): Promise<string> {
  const abort = new AbortController();
  stop.onCancellationRequested(() => {
    abort.abort();
  });
  const posts = folder.uri.fsPath;
  const { stdout } = await promisify(execFile)(program, ["learn", posts, "--out", path.join(posts, MODELS)], {
    signal: abort.signal,
    env: { ...process.env, PYTHONIOENCODING: "utf-8" },
    windowsHide: true,
  });
  return stdout;
}
