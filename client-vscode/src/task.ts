// Running one of the program's commands, with progress that can be cancelled.

import { once } from "node:events";
import { text } from "node:stream/consumers";
import { l10n, type LogOutputChannel, ProgressLocation, window } from "vscode";

import { withoutLinks } from "./notices";
import { launch, terminate } from "./program";
import type { Server } from "./server";

/** What it printed, or undefined if it was cancelled. A failure throws its last line, and the rest is in the log. */
export async function runTask(
  server: Server,
  log: LogOutputChannel,
  title: string,
  parameters: string[],
): Promise<string | undefined> {
  const options = { location: ProgressLocation.Notification, title: withoutLinks(title), cancellable: true };
  return window.withProgress(options, async (_, stop) => {
    const child = await launch(await server.program(), parameters);
    stop.onCancellationRequested(() => {
      terminate(child);
    });
    const [output, errors] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
    log.info(`merihari ${parameters.join(" ")}\n${output}${errors}`);
    if (stop.isCancellationRequested) {
      return undefined;
    }
    if (child.exitCode !== 0) {
      throw new Error(lastLine(errors).replace(/^merihari: /, "") || l10n.t("The command failed. The log says why."));
    }
    return output;
  });
}

function lastLine(output: string): string {
  return output.trim().split(/\r?\n/).at(-1) ?? "";
}
