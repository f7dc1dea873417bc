// One program, spoken to as a language server.

import type { ChildProcessWithoutNullStreams } from "node:child_process";
import { type CancellationToken, l10n, type LogOutputChannel, Uri, workspace } from "vscode";
import {
  CloseAction,
  ErrorCodes,
  type ErrorHandler,
  type ExecuteCommandParams,
  LanguageClient,
  type RequestParam,
  type RequestType,
  ResponseError,
  RevealOutputChannelOn,
  SemanticTokensRefreshRequest,
  State,
} from "vscode-languageclient/node";

import { SELECTOR } from "./documents";
import { messageOf } from "./notices";
import { endingOf, launch, terminate } from "./program";
import {
  type Answer,
  ASK,
  CHECKED,
  type Checked,
  type Question,
  READING_PROGRESS,
  type ReadingProgress,
  STATUS,
  type Status,
} from "./protocol";
import { refusal } from "./reading/relay";
import { serverSettings } from "./settings";
import { withoutSecrets } from "./trace";

export interface Listener {
  status(status: Status): void;
  checked(checked: Checked): void;
  read(progress: ReadingProgress): void;
  /** A close reading has a question for one of VS Code's models. */
  ask(question: Question, stop: CancellationToken): Promise<Answer> | undefined;
  /** The writer chose a code action. */
  command(parameters: ExecuteCommandParams): Promise<void>;
  /** The findings of a document's latest text and settings have arrived. With no `uri`, any highlight may have changed. */
  settled(uri?: Uri): void;
  /** It could not start, or has crashed too often. */
  ended(): void;
}

// The library's ways of saying that the program has gone.
const GONE: number[] = [ErrorCodes.MessageWriteError, ErrorCodes.PendingResponseRejected, ErrorCodes.ConnectionInactive];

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
  /** A way to fail each request that has no answer yet. The library leaves those to a hung program open for ever. */
  private readonly unanswered = new Set<() => void>();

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
      traceOutputChannel: withoutSecrets(log),
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      initializationOptions: { status: true, storage },
      initializationFailedHandler: () => false,
      errorHandler: {
        error: (...details) => crashes.error(...details),
        closed: async () => {
          this.abandonRequests();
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
        executeCommand: (command, values) => this.listener?.command({ command, arguments: values }),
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
    this.client.onNotification(CHECKED, (checked) => this.listener?.checked(checked));
    this.client.onNotification(READING_PROGRESS, (progress) => this.listener?.read(progress));
    this.client.onRequest(ASK, (question, stop) => this.listener?.ask(question, stop) ?? refusal());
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

  /** It fails in plain words, at the latest when the program ends. */
  async request<P, R>(type: RequestType<P, R, void>, parameters: RequestParam<P>, stop?: CancellationToken): Promise<R> {
    return new Promise((resolve, reject) => {
      const abandon = (): void => {
        reject(new Error(l10n.t("The server stopped before it had answered. Try again.")));
      };
      this.unanswered.add(abandon);
      this.client
        .sendRequest(type, parameters, stop)
        .then(resolve, (error: unknown) => {
          if (!(error instanceof ResponseError) || GONE.includes(error.code)) {
            this.log.warn(`${type.method}: ${messageOf(error)}`);
            abandon();
          } else if (error.code === ErrorCodes.MethodNotFound) {
            reject(new Error(l10n.t("{0} is older than this extension. Update it to use this.", this.program)));
          } else {
            reject(error);
          }
        })
        .finally(() => this.unanswered.delete(abandon));
    });
  }

  /** Within two seconds, even if the program has never answered. */
  async close(): Promise<void> {
    this.listener = undefined;
    if (this.client.isRunning()) {
      this.log.info(`Stopping ${this.program}`);
      await this.client.dispose().catch((error: unknown) => {
        this.log.warn(messageOf(error));
      });
    }
    if (this.process) {
      terminate(this.process);
    }
    this.abandonRequests();
  }

  private abandonRequests(): void {
    for (const abandon of this.unanswered) {
      abandon();
    }
    this.unanswered.clear();
  }

  private async launch(): Promise<ChildProcessWithoutNullStreams> {
    this.log.info(`Starting ${this.program}`);
    // A version manager's shim chooses by the folder that it runs in.
    const folder = workspace.isTrusted ? workspace.workspaceFolders?.[0]?.uri.fsPath : undefined;
    const child = await launch(this.program, ["serve"], folder);
    this.process = child.once("exit", () => {
      this.log.info(`${this.program} ended with ${endingOf(child)}`);
    });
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
