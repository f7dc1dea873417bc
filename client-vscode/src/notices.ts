// Notifications, with buttons that run commands.

import { type Command, commands, Disposable, l10n, ProgressLocation, window } from "vscode";

import { SECTION } from "./settings";

export const SHOW_LOG: Command = { title: l10n.t("Show Log"), command: "merihari.client.showLog" };
export const RESTART: Command = { title: l10n.t("Restart"), command: "merihari.client.restart" };
export const OPEN_SETTINGS: Command = {
  title: l10n.t("Open Settings"),
  command: "workbench.action.openSettings",
  arguments: [SECTION],
};
export const OPEN_SERVER_SETTING: Command = { ...OPEN_SETTINGS, arguments: [`${SECTION}.server.path`] };

/** One that lasts until it is mended, and so has a notice of its own that goes then. */
export class LastingError extends Error {
  constructor(
    message: string,
    readonly show: () => void,
  ) {
    super(message);
  }
}

export function inform(message: string, ...buttons: Command[]): void {
  void window.showInformationMessage(withoutLinks(message), ...buttons).then(run);
}

export function warn(message: string, ...buttons: Command[]): void {
  void window.showWarningMessage(`Merihari: ${withoutLinks(message)}`, ...buttons).then(run);
}

export function complain(message: string, ...buttons: Command[]): void {
  void window.showErrorMessage(`Merihari: ${withoutLinks(message)}`, ...buttons).then(run);
}

/** For a state that may end. Only a notice of progress can be taken back, and that has links in place of buttons. */
export function showUntilDisposed(message: string, links: Command[], { cancellable = false } = {}): Disposable {
  const title = `Merihari: ${withoutLinks(message)} ${linksTo(links)}`;
  let close: () => void;
  const closed = new Promise<void>((resolve) => (close = resolve));
  void window.withProgress({ location: ProgressLocation.Notification, title, cancellable }, (progress) => {
    // A full bar stands still.
    progress.report({ increment: 100 });
    return closed;
  });
  return new Disposable(() => {
    close();
  });
}

export function linksTo(targets: Command[]): string {
  return targets.map(linkTo).join(" · ");
}

function linkTo({ title, command, arguments: values = [] }: Command): string {
  return `[${title}](command:${command}?${encodeURIComponent(JSON.stringify(values))})`;
}

/** VS Code's own notice of a failed command would name the command's id, and keep the message's links. */
export function reportingErrors<A extends unknown[]>(work: (...values: A) => unknown): (...values: A) => Promise<void> {
  return async (...values) => {
    try {
      await work(...values);
    } catch (error) {
      if (error instanceof LastingError) {
        error.show();
      } else {
        complain(messageOf(error), SHOW_LOG);
      }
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
