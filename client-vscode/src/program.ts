// Finding the `merihari` program.

import { existsSync } from "node:fs";
import * as path from "node:path";
import { l10n } from "vscode";
import which from "which";

import { pathSetting } from "./settings";

/** By setting, then the bundled copy, then PATH. If there is none, the error says what to do. */
export async function findProgram(extensionPath: string): Promise<string> {
  const configured = pathSetting("server.path");
  const bundle = path.join(extensionPath, "server");
  const wanted = configured ?? (existsSync(bundle) ? path.join(bundle, "merihari") : "merihari");
  const program = await which(wanted, { nothrow: true });
  if (program) {
    return path.resolve(program);
  }
  throw new Error(
    configured
      ? l10n.t("{0} is not a program. Correct or clear the setting merihari.server.path.", configured)
      : l10n.t(
          "No server was found. Install the standalone package of this extension, which includes one, or set merihari.server.path to your merihari command.",
        ),
  );
}
