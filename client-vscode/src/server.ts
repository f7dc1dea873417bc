// The language server's life: one for each window, from when it is first needed.

import { EventEmitter, type ExtensionContext, l10n, type LogOutputChannel, type Uri } from "vscode";
import {
  DidChangeConfigurationNotification,
  ErrorCodes,
  type RequestParam,
  type RequestType,
  ResponseError,
} from "vscode-languageclient/node";

import { Connection } from "./connection";
import { complain, messageOf, OPEN_SERVER_SETTING, RESTART, SHOW_LOG } from "./notices";
import { findPrograms } from "./program";
import type { Status } from "./protocol";

const PATIENCE_SECONDS = 20;

export class Server {
  status: Status = { state: "loading" };
  private readonly changed = new EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly settled = new EventEmitter<Uri | undefined>();
  readonly onDidSettle = this.settled.event;

  private connection: Connection | undefined;
  private deadline: NodeJS.Timeout | undefined;
  // Starts and stops take turns, or two quick restarts would leave two servers.
  private turn: Promise<void> | undefined;

  constructor(
    private readonly context: ExtensionContext,
    private readonly log: LogOutputChannel,
  ) {}

  get isWanted(): boolean {
    return this.turn !== undefined;
  }

  get isRunning(): boolean {
    return this.connection?.client.isRunning() ?? false;
  }

  wake(): Promise<void> {
    return this.turn ?? this.restart();
  }

  restart(): Promise<void> {
    return (this.turn = this.stop().then(async () => {
      this.report({ state: "loading" });
      try {
        this.connect(await findPrograms(this.context.extensionPath));
      } catch (error) {
        this.giveUp(messageOf(error));
      }
    }));
  }

  stop(): Promise<void> {
    return (this.turn = Promise.resolve(this.turn).then(async () => {
      const { connection } = this;
      this.connection = undefined;
      clearTimeout(this.deadline);
      await connection?.close();
    }));
  }

  /** The program that proved to work, for its other commands. */
  async program(): Promise<string> {
    return (await this.running()).program;
  }

  async request<P, R>(type: RequestType<P, R, void>, parameters: RequestParam<P>): Promise<R> {
    const { client, program } = await this.running();
    return client.sendRequest(type, parameters).catch((error: unknown) => {
      throw error instanceof ResponseError && error.code === ErrorCodes.MethodNotFound
        ? new Error(l10n.t("{0} is older than this extension. Update it to use this.", program))
        : error;
    });
  }

  async announceSettings(): Promise<void> {
    if (this.isRunning) {
      await this.connection?.client.sendNotification(DidChangeConfigurationNotification.type, { settings: null });
    }
  }

  private async running(): Promise<Connection> {
    await this.wake();
    while (this.status.state === "loading") {
      await new Promise<void>((resolve) => {
        const listening = this.onDidChange(() => {
          listening.dispose();
          resolve();
        });
      });
    }
    if (!this.connection?.client.isRunning()) {
      throw new Error(this.status.message ?? l10n.t("The server stopped. The log says why."));
    }
    return this.connection;
  }

  private connect([program, next]: [string, ...string[]]): void {
    const connection = new Connection(program, this.context.globalStorageUri.fsPath, this.log, {
      status: (status) => {
        if (status.state !== "loading") {
          clearTimeout(this.deadline);
        }
        this.report(status);
      },
      settled: (uri) => {
        this.settled.fire(uri);
      },
      ended: () => {
        clearTimeout(this.deadline);
        void connection.close();
        if (next && this.status.state === "loading") {
          this.connect([next]);
        } else {
          this.giveUp(l10n.t("The server stopped. The log says why."));
        }
      },
    });
    this.connection = connection;
    this.deadline = setTimeout(() => {
      if (next) {
        void connection.close();
        this.connect([next]);
      } else {
        // It is left running: a first start under a virus scanner can be this slow, and its answer still counts.
        this.giveUp(l10n.t("{0} has not answered. Check the setting merihari.server.path, or restart it.", program));
      }
    }, PATIENCE_SECONDS * 1000);
  }

  private giveUp(message: string): void {
    this.report({ state: "error", message });
    complain(message, SHOW_LOG, OPEN_SERVER_SETTING, RESTART);
  }

  private report(status: Status): void {
    if (status.state === "error" && status.message) {
      this.log.error(status.message);
    }
    this.status = status;
    this.changed.fire();
  }
}
