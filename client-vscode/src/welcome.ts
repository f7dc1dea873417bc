// The first run.

import { readFile } from "node:fs/promises";
import { commands, type ExtensionContext, l10n, window, workspace } from "vscode";

import { inform } from "./notices";

const WELCOMED = "welcomed";

/** Offers the walkthrough once, rather than opening it over the writer's document. */
export async function welcome(context: ExtensionContext): Promise<void> {
  if (context.globalState.get(WELCOMED)) {
    return;
  }
  await context.globalState.update(WELCOMED, true);
  const walkthrough = `${context.extension.id}#start`;
  // VS Code loads walkthroughs on first use, and until then opens its own in their place. This is that first use.
  await Promise.allSettled([commands.executeCommand("welcome.markStepIncomplete", `${walkthrough}#sample`)]);
  inform(l10n.t("Merihari is installed. See what it does on a short sample."), {
    title: l10n.t("Get Started"),
    command: "workbench.action.openWalkthrough",
    arguments: [walkthrough],
  });
}

/** An unsaved copy, so that the sample is as new each time. It opens beside the walkthrough. */
export async function openSample(context: ExtensionContext): Promise<void> {
  await context.globalState.update(WELCOMED, true);
  const content = await readFile(context.asAbsolutePath("media/sample.md"), "utf8");
  const untouched = workspace.textDocuments.find((open) => open.isUntitled && open.getText() === content);
  if (untouched) {
    await window.showTextDocument(untouched, window.visibleTextEditors.find((each) => each.document === untouched)?.viewColumn);
    return;
  }
  // VS Code itself shows a new unsaved document in the active group, so showing it in another would make two.
  if (window.tabGroups.activeTabGroup.activeTab && !window.activeTextEditor) {
    await commands.executeCommand("workbench.action.newGroupRight");
  }
  await window.showTextDocument(await workspace.openTextDocument({ language: "markdown", content }));
}
