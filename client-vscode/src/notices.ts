// Notifications, with buttons that run commands.

import { type Command, commands, l10n, window } from "vscode";

import { SECTION } from "./settings";

export const SHOW_LOG: Command = { title: l10n.t("Show Log"), command: "merihari.client.showLog" };
export const RESTART: Command = { title: l10n.t("Restart"), command: "merihari.client.restart" };
export const OPEN_SETTINGS: Command = {
  title: l10n.t("Open Settings"),
  command: "workbench.action.openSettings",
  arguments: [SECTION],
};

export function inform(message: string, ...buttons: Command[]): void {
  void window.showInformationMessage(withoutLinks(message), ...buttons).then(run);
}

export function complain(message: string, ...buttons: Command[]): void {
  void window.showErrorMessage(`Merihari: ${withoutLinks(message)}`, ...buttons).then(run);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

// A notification would turn `[a](command:b)` in a file's name into a link that runs the command.
function withoutLinks(message: string): string {
  return message.replaceAll("](", "] (");
}

async function run(button: Command | undefined): Promise<void> {
  if (button) {
    await commands.executeCommand(button.command, ...((button.arguments ?? []) as unknown[]));
  }
}
