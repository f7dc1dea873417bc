// The language server's life: one for each window.

import { EventEmitter, l10n, type LogOutputChannel, Uri } from "vscode";
import {
  CloseAction,
  DidChangeConfigurationNotification,
  type ErrorHandler,
  LanguageClient,
  NotificationType,
  RevealOutputChannelOn,
} from "vscode-languageclient/node";

import { SELECTOR } from "./documents";
import type { Marker } from "./marker";
import { complain, messageOf, OPEN_SETTINGS, RESTART, SHOW_LOG } from "./notices";
import { findProgram } from "./program";
import { serverSettings } from "./settings";

export interface Status {
  state: "loading" | "ready" | "error";
  message?: string;
}

const STATUS = new NotificationType<Status>("merihari/status");

/** The library would announce each failed attempt itself, and bury the one notice that says what to do. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

export class Server {
  status: Status = { state: "loading" };
  private readonly changed = new EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  private client: LanguageClient | undefined;
  // Starts and stops take turns, or two quick restarts would leave two servers.
  private turn = Promise.resolve();

  constructor(
    private readonly extensionPath: string,
    private readonly log: LogOutputChannel,
    private readonly marker: Marker,
  ) {}

  restart(): Promise<void> {
    return (this.turn = this.stop().then(() => this.start()));
  }

  stop(): Promise<void> {
    return (this.turn = this.turn.then(async () => {
      // The client ends a process that fails to shut down, so there is nothing more to do about it.
      await this.client?.dispose().catch((error: unknown) => {
        this.log.warn(messageOf(error));
      });
      this.client = undefined;
      this.marker.clear();
    }));
  }

  async announceSettings(): Promise<void> {
    await this.turn;
    if (this.client?.isRunning()) {
      await this.client.sendNotification(DidChangeConfigurationNotification.type, { settings: null });
    }
  }

  private async start(): Promise<void> {
    this.report({ state: "loading" });
    try {
      const program = await findProgram(this.extensionPath);
      this.log.info(`Starting ${program}`);
      this.client = this.connect(program);
    } catch (error) {
      this.report({ state: "error", message: messageOf(error) });
      complain(messageOf(error), OPEN_SETTINGS, RESTART);
      return;
    }
    await this.client.start().catch(() => {
      this.giveUp();
    });
  }

  private connect(command: string): LanguageClient {
    const client: LanguageClient = new QuietClient(
      "merihari",
      "Merihari",
      { command, args: ["serve"] },
      {
        documentSelector: SELECTOR,
        outputChannel: this.log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        initializationOptions: { status: true },
        initializationFailedHandler: () => false,
        errorHandler: {
          error: (...details) => crashes.error(...details),
          closed: async () => {
            const { action } = await crashes.closed();
            this.marker.clear();
            if (action === CloseAction.DoNotRestart) {
              this.giveUp();
            }
            return { action, handled: true };
          },
        },
        middleware: {
          ...this.marker.middleware,
          workspace: {
            configuration: ({ items }) =>
              items.map(({ scopeUri }) => serverSettings(scopeUri ? Uri.parse(scopeUri) : undefined)),
          },
        },
      },
    );
    const crashes: ErrorHandler = client.createDefaultErrorHandler();
    client.onNotification(STATUS, (status) => {
      this.report(status);
    });
    return client;
  }

  private giveUp(): void {
    const message = l10n.t("The server stopped. The log says why.");
    if (this.status.message !== message) {
      this.report({ state: "error", message });
      complain(message, SHOW_LOG, RESTART);
    }
  }

  private report(status: Status): void {
    if (status.state === "error" && status.message) {
      this.log.error(status.message);
    }
    this.status = status;
    this.changed.fire();
  }
}
