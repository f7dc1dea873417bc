// Running one of the program's commands, with progress that can be cancelled.

import { once } from "node:events";
import { text } from "node:stream/consumers";
import { l10n, type LogOutputChannel, ProgressLocation, window } from "vscode";

import { withoutLinks } from "./notices";
import { endingOf, launch, terminate } from "./program";
import type { Server } from "./server";

// It starts the program's errors and warnings.
const PREFIX = "merihari: ";

interface Printed {
  output: string;
  warnings: string[];
}

/** What it printed, or undefined if it was cancelled. A failure throws its last line, and the rest is in the log. */
export async function runTask(
  server: Server,
  log: LogOutputChannel,
  title: string,
  parameters: string[],
): Promise<Printed | undefined> {
  const options = { location: ProgressLocation.Notification, title: withoutLinks(title), cancellable: true };
  return window.withProgress(options, async (_, stop) => {
    const child = await launch(await server.program(), parameters);
    stop.onCancellationRequested(() => {
      terminate(child);
    });
    const [output, errors] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
    log.info(`merihari ${parameters.join(" ")} ended with ${endingOf(child)}\n${output}${errors}`);
    if (stop.isCancellationRequested) {
      return undefined;
    }
    const lines = errors.trim().split(/\r?\n/);
    if (child.exitCode !== 0) {
      throw new Error(withoutPrefix(lines.at(-1) ?? "") || l10n.t("The command failed. The log says why."));
    }
    return { output, warnings: lines.filter((line) => line.startsWith(PREFIX)).map(withoutPrefix) };
  });
}

function withoutPrefix(line: string): string {
  return line.startsWith(PREFIX) ? line.slice(PREFIX.length) : line;
}
