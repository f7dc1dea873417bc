// Finding, starting and ending the `merihari` program.

import { type ChildProcessWithoutNullStreams, spawnSync } from "node:child_process";
import { once } from "node:events";
import { constants, homedir } from "node:os";
import * as path from "node:path";
import { spawn } from "cross-spawn";
import { env, l10n } from "vscode";
import which from "which";

import { pathSetting } from "./settings";

/** The one in the setting, or else the bundled copy and then the one on PATH. With none, the error says what to do. */
export async function findPrograms(extensionPath: string): Promise<[string, ...string[]]> {
  const configured = pathSetting("server.path");
  const wanted = configured ? [configured] : [path.join(extensionPath, "server", "merihari"), "merihari"];
  const found = await Promise.all(wanted.map((name) => which(name, { nothrow: true })));
  const [first, ...rest] = found.flatMap((program) => (program ? path.resolve(program) : []));
  if (first) {
    return [first, ...rest];
  }
  throw new Error(
    configured
      ? l10n.t("{0} is not a program. Correct or clear the setting merihari.server.path.", configured)
      : l10n.t(
          "No server was found. Install the standalone package of this extension, which includes one, or set merihari.server.path to your merihari command.",
        ),
  );
}

/** Node itself refuses to run a `.cmd` shim, which is how pyenv-win and others put a program on PATH. */
export async function launch(program: string, parameters: string[], cwd = homedir()): Promise<ChildProcessWithoutNullStreams> {
  const child = spawn(program, parameters, {
    cwd,
    env: environment(),
    windowsHide: true,
    // In a process group of its own, for `terminate`.
    detached: process.platform !== "win32",
  });
  await once(child, "spawn");
  return child;
}

/** The program speaks VS Code's language. LC_ALL would outrank that, so it keeps only its say in the encoding. */
function environment(): NodeJS.ProcessEnv {
  const { LC_ALL, ...inherited } = process.env;
  return { ...inherited, ...(LC_ALL && { LC_CTYPE: LC_ALL }), LC_MESSAGES: env.language, PYTHONIOENCODING: "utf-8" };
}

/** For the log. A signal gets the code that a shell would give. */
export function endingOf({ exitCode, signalCode }: ChildProcessWithoutNullStreams): string {
  return `exit code ${signalCode ? `${String(128 + constants.signals[signalCode])} (${signalCode})` : String(exitCode)}`;
}

/** With its children, since behind a shim the program is one of those. */
export function terminate({ pid, exitCode, signalCode }: ChildProcessWithoutNullStreams): void {
  if (pid === undefined || exitCode !== null || signalCode !== null) {
    return;
  }
  if (process.platform === "win32") {
    spawnSync("taskkill", ["/T", "/F", "/PID", String(pid)], { windowsHide: true });
    return;
  }
  try {
    process.kill(-pid, "SIGKILL");
  } catch {
    // It ended a moment ago.
  }
}
