// The first run.

import { readFile } from "node:fs/promises";
import { type ExtensionContext, l10n, ViewColumn, window, workspace } from "vscode";

import { inform } from "./notices";

const WELCOMED = "welcomed";

/** Offers the walkthrough once, rather than opening it over the writer's document. */
export async function welcome(context: ExtensionContext): Promise<void> {
  if (!context.globalState.get(WELCOMED)) {
    inform(l10n.t("Merihari is installed. See what it does on a short sample."), {
      title: l10n.t("Get Started"),
      command: "workbench.action.openWalkthrough",
      arguments: [`${context.extension.id}#start`],
    });
    await context.globalState.update(WELCOMED, true);
  }
}

/** An unsaved copy, so that the sample is as new each time. It opens beside the walkthrough. */
export async function openSample(context: ExtensionContext): Promise<void> {
  await context.globalState.update(WELCOMED, true);
  const content = await readFile(context.asAbsolutePath("media/sample.md"), "utf8");
  const document = await workspace.openTextDocument({ language: "markdown", content });
  await window.showTextDocument(document, window.activeTextEditor ? ViewColumn.Active : ViewColumn.Beside);
}
