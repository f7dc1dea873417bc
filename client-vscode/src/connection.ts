// One program, spoken to as a language server.

import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { type LogOutputChannel, Uri, workspace } from "vscode";
import {
  CloseAction,
  type ErrorHandler,
  LanguageClient,
  RevealOutputChannelOn,
  SemanticTokensRefreshRequest,
  State,
} from "vscode-languageclient/node";

import { SELECTOR } from "./documents";
import { messageOf } from "./notices";
import { launch, terminate } from "./program";
import { STATUS, type Status } from "./protocol";
import { serverSettings } from "./settings";

export interface Listener {
  status(status: Status): void;
  /** The findings of a document's latest text and settings have arrived. With no `uri`, any highlight may have changed. */
  settled(uri?: Uri): void;
  /** It could not start, or has crashed too often. */
  ended(): void;
}

/** The library would announce each failed attempt itself, and bury the one notice that says what to do. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

export class Connection {
  readonly client: LanguageClient;
  private process: ChildProcessWithoutNullStreams | undefined;
  private hasStarted = false;

  /** Once it has ended or been closed, `listener` hears no more. */
  constructor(
    readonly program: string,
    storage: string,
    private readonly log: LogOutputChannel,
    private listener: Listener | undefined,
  ) {
    this.client = new QuietClient("merihari", "Merihari", () => this.launch(), {
      documentSelector: SELECTOR,
      outputChannel: log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      initializationOptions: { status: true, storage },
      initializationFailedHandler: () => false,
      errorHandler: {
        error: (...details) => crashes.error(...details),
        closed: async () => {
          if (this.listener && this.hasStarted && (await crashes.closed()).action === CloseAction.Restart) {
            this.listener.status({ state: "loading" });
            return { action: CloseAction.Restart, handled: true };
          }
          this.end();
          return { action: CloseAction.DoNotRestart, handled: true };
        },
      },
      middleware: {
        // The marker asks for tokens itself. Given them, VS Code would recolour the text and drop other extensions'.
        provideDocumentSemanticTokens: () => null,
        provideDocumentRangeSemanticTokens: () => null,
        handleDiagnostics: (uri, diagnostics, next) => {
          next(uri, diagnostics);
          this.listener?.settled(uri);
        },
        workspace: {
          configuration: ({ items }) =>
            items.map(({ scopeUri }) => serverSettings(scopeUri ? Uri.parse(scopeUri) : undefined)),
        },
      },
    });
    const crashes: ErrorHandler = this.client.createDefaultErrorHandler();
    this.client.onNotification(STATUS, (status) => this.listener?.status(status));
    // As a feature, since the library's own would replace a handler that was set before the handshake.
    this.client.registerFeature({
      initialize: () => this.client.onRequest(SemanticTokensRefreshRequest.type, () => this.listener?.settled()),
      getState: () => ({ kind: "static" }),
      fillClientCapabilities: () => undefined,
      clear: () => undefined,
    });
    this.client.onDidChangeState(({ newState }) => {
      this.hasStarted ||= newState === State.Running;
      if (newState === State.StartFailed) {
        this.end();
      }
    });
    this.client.start().catch(() => {
      this.end();
    });
  }

  /** Within two seconds, even if the program has never answered. */
  async close(): Promise<void> {
    this.listener = undefined;
    if (this.client.isRunning()) {
      await this.client.dispose().catch((error: unknown) => {
        this.log.warn(messageOf(error));
      });
    }
    if (this.process) {
      terminate(this.process);
    }
  }

  private async launch(): Promise<ChildProcessWithoutNullStreams> {
    this.log.info(`Starting ${this.program}`);
    // A version manager's shim chooses by the folder that it runs in.
    const folder = workspace.isTrusted ? workspace.workspaceFolders?.[0]?.uri.fsPath : undefined;
    this.process = await launch(this.program, ["serve"], folder);
    if (!this.listener) {
      terminate(this.process);
    }
    return this.process;
  }

  private end(): void {
    const { listener } = this;
    this.listener = undefined;
    listener?.ended();
  }
}
