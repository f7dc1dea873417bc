// Running `merihari learn` on a workspace folder and selecting the result, and going back.

import * as path from "node:path";
import { ConfigurationTarget, env, l10n, type LogOutputChannel, window, workspace, type WorkspaceFolder } from "vscode";

import { inform, SHOW_LOG } from "./notices";
import type { Server } from "./server";
import { SECTION } from "./settings";
import { runTask } from "./task";

const MODELS = ".merihari-models";

export async function learn(server: Server, log: LogOutputChannel): Promise<void> {
  if (!workspace.workspaceFolders?.length || !workspace.isTrusted) {
    inform(l10n.t("Open the folder that holds your posts, and trust it, before learning."));
    return;
  }
  const folder = await chooseFolder();
  if (!folder) {
    return;
  }
  const posts = folder.uri.fsPath;
  const models = path.join(posts, MODELS);
  const title = l10n.t("Merihari is learning what you make bold…");
  const printed = await runTask(server, log, title, ["learn", posts, "--out", models, "--format", "json"]);
  if (!printed) {
    return;
  }
  const { message, details } = JSON.parse(printed.output) as Record<"message" | "details", Record<"ja" | "en", string>>;
  const language = env.language.startsWith("ja") ? "ja" : "en";
  log.info(details[language]);
  await selectModels(folder, `\${workspaceFolder}/${MODELS}`);
  const goBack = { title: l10n.t("Use the Shipped Model"), command: "merihari.client.useShippedModel", arguments: [folder] };
  inform(message[language], SHOW_LOG, goBack);
}

/** What was learnt stays on disk. An empty path outranks the user's setting and merihari.toml too. */
export async function useShippedModel(known?: WorkspaceFolder): Promise<void> {
  const hasFolders = !!workspace.workspaceFolders?.length;
  const folder = known ?? (hasFolders ? await chooseFolder() : undefined);
  if (folder || !hasFolders) {
    await selectModels(folder, folder && "");
    inform(l10n.t("Highlights now come from the shipped model."));
  }
}

async function chooseFolder(): Promise<WorkspaceFolder | undefined> {
  const folders = workspace.workspaceFolders ?? [];
  return folders.length === 1 ? folders[0] : window.showWorkspaceFolderPick();
}

async function selectModels(folder: WorkspaceFolder | undefined, value: string | undefined): Promise<void> {
  const target = folder ? ConfigurationTarget.WorkspaceFolder : ConfigurationTarget.Global;
  await workspace.getConfiguration(SECTION, folder).update("models", value, target);
}
