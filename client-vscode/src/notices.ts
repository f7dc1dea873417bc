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
export const OPEN_SERVER_SETTING: Command = { ...OPEN_SETTINGS, arguments: [`${SECTION}.server.path`] };

export function inform(message: string, ...buttons: Command[]): void {
  void window.showInformationMessage(withoutLinks(message), ...buttons).then(run);
}

export function complain(message: string, ...buttons: Command[]): void {
  void window.showErrorMessage(`Merihari: ${withoutLinks(message)}`, ...buttons).then(run);
}

/** VS Code's own notice of a failed command would name the command's id, and keep the message's links. */
export function reportingErrors<A extends unknown[]>(work: (...values: A) => unknown): (...values: A) => Promise<void> {
  return async (...values) => {
    try {
      await work(...values);
    } catch (error) {
      complain(messageOf(error), SHOW_LOG);
    }
  };
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A list or a tree would turn `$(name)` in the writer's text into an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll("$(", "$\u200b(");
}

/** A notification would turn `[a](command:b)` in a file's name into a link that runs the command. */
export function withoutLinks(message: string): string {
  return message.replaceAll("](", "] (");
}

async function run(button: Command | undefined): Promise<void> {
  if (button) {
    await commands.executeCommand(button.command, ...((button.arguments ?? []) as unknown[]));
  }
}
