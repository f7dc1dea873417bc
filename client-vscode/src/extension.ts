// Wires the parts to VS Code's commands and events.

import { commands, type ExtensionContext, type Uri, window, workspace, type WorkspaceFolder } from "vscode";

import { restoreDismissal } from "./dismissals";
import { announceActiveDocument, isServed, watchActiveDocument } from "./documents";
import { act, findPlace } from "./edits";
import { FlowMoves } from "./flow/moves";
import { rowIn } from "./flow/rows";
import { learn, useShippedModel } from "./learn";
import { Marker } from "./marker";
import { reportingErrors } from "./notices";
import { Outlines } from "./outline/panel";
import { ACTIONS } from "./protocol";
import { Readings } from "./reading/readings";
import { Server } from "./server";
import { SECTION, setHighlights } from "./settings";
import { showStatus } from "./statusBar";
import { openSample, welcome } from "./welcome";
import { reviewWord } from "./word";

let running: Server | undefined;

export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel("Merihari", { log: true });
  const server = new Server(context, log);
  const marker = new Marker(server);
  const flow = new FlowMoves(server);
  const outlines = new Outlines(server, context.extensionUri);
  const readings = new Readings(context, server);
  running = server;

  const handlers: Record<string, (argument: never) => unknown> = {
    ...Object.fromEntries(ACTIONS.map((action) => [action, () => act(server, action)])),
    findPlace: async (row: unknown) => {
      await flow.view.goTo(rowIn(row));
      await findPlace(server);
    },
    showOutline: () => {
      outlines.show();
    },
    showFlow: () => commands.executeCommand("merihari.flow.focus"),
    goToRow: (row: unknown) => flow.view.goTo(rowIn(row)),
    moveUp: (row: unknown) => flow.step(-1, rowIn(row)),
    moveDown: (row: unknown) => flow.step(1, rowIn(row)),
    moveTo: (row: unknown) => flow.moveTo(rowIn(row)),
    closeReading: () => readings.start(),
    chooseReadingModel: () => readings.chooseModel(),
    restoreDismissal: () => restoreDismissal(server),
    toggleHighlights: () => {
      const document = window.activeTextEditor?.document;
      return setHighlights(document, !marker.isOn(document));
    },
    learn: () => learn(server, log),
    useShippedModel: (folder?: WorkspaceFolder) => useShippedModel(folder),
    reviewWord: (draft?: Uri) => reviewWord(server, log, draft),
    openSample: () => openSample(context),
    restart: () => server.restart(),
    showLog: () => {
      log.show(true);
    },
  };

  context.subscriptions.push(
    log,
    marker,
    flow.view,
    outlines,
    readings,
    showStatus(server, marker),
    announceActiveDocument(),
    ...Object.entries(handlers).map(([name, handler]) =>
      commands.registerCommand(`merihari.client.${name}`, reportingErrors(handler)),
    ),
    // Any language activates the extension, since it cannot know what others call a .tex or .rst file.
    watchActiveDocument(() => !server.isWanted && workspace.textDocuments.some(isServed) && server.wake()),
    server.onDidChange(() => server.status.state === "ready" && welcome(context)),
    workspace.onDidCloseTextDocument(({ uri }) => {
      server.forget(uri);
    }),
    workspace.onDidGrantWorkspaceTrust(() => server.isWanted && server.restart()),
    workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration(`${SECTION}.server.path`) && server.isWanted) {
        await server.restart();
      } else if (change.affectsConfiguration(SECTION)) {
        await server.announceSettings();
      }
    }),
  );
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
