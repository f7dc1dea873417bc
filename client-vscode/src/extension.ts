// Wires the parts to VS Code's commands and events.

import { commands, type ExtensionContext, window, workspace } from "vscode";

import { learn } from "./learn";
import { Marker } from "./marker";
import { Server } from "./server";
import { SECTION, setHighlights } from "./settings";
import { showStatus } from "./statusBar";
import { openSample, welcome } from "./welcome";

let running: Server | undefined;

export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel("Merihari", { log: true });
  const marker = new Marker();
  const server = new Server(context.extensionPath, log, marker);
  running = server;

  const handlers: Record<string, () => unknown> = {
    swapWithPrevious: () => applyAction("refactor.move.previous"),
    swapWithNext: () => applyAction("refactor.move.next"),
    reorder: () => applyAction("refactor.move.passage"),
    emphasize: () => applyAction("refactor.rewrite.emphasize.phrase"),
    emphasizeAll: () => applyAction("refactor.rewrite.emphasize.all"),
    toggleHighlights: () => {
      const document = window.activeTextEditor?.document;
      return setHighlights(document, !marker.isOn(document));
    },
    learn: () => learn(context.extensionPath, log),
    openSample: () => openSample(context),
    restart: () => server.restart(),
    showLog: () => {
      log.show(true);
    },
  };

  context.subscriptions.push(
    log,
    marker,
    showStatus(server, marker),
    ...Object.entries(handlers).map(([name, handler]) => commands.registerCommand(`merihari.client.${name}`, handler)),
    server.onDidChange(() => server.status.state === "ready" && welcome(context)),
    workspace.onDidGrantWorkspaceTrust(() => server.restart()),
    workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration(`${SECTION}.server.path`)) {
        await server.restart();
      } else if (change.affectsConfiguration(SECTION)) {
        await server.announceSettings();
      }
    }),
  );
  // Not awaited: commands such as Show Log must work while the server is still starting.
  void server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

function applyAction(kind: string): Thenable<unknown> {
  return commands.executeCommand("editor.action.codeAction", { kind, apply: "ifSingle" });
}
