// The language server's life: one for each window, from when it is first needed.

import {
  type CancellationToken,
  type Disposable,
  EventEmitter,
  type ExtensionContext,
  l10n,
  type LogOutputChannel,
  type Uri,
} from "vscode";
import {
  DidChangeConfigurationNotification,
  type ExecuteCommandParams,
  ExecuteCommandRequest,
  type RequestParam,
  type RequestType,
} from "vscode-languageclient/node";

import { Connection, type Listener } from "./connection";
import { LastingError, messageOf, OPEN_SERVER_SETTING, reportingErrors, RESTART, SHOW_LOG, showUntilDisposed } from "./notices";
import { findPrograms } from "./program";
import type { ReadingProgress, Status } from "./protocol";

const START_SECONDS = 20;
const ANSWER_SECONDS = 5;

export class Server {
  status: Status = { state: "loading" };
  private readonly changed = new EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly settled = new EventEmitter<Uri | undefined>();
  readonly onDidSettle = this.settled.event;
  private readonly checked = new Map<string, string | null>();
  private readonly checkedChanged = new EventEmitter<string>();
  readonly onDidCheck = this.checkedChanged.event;
  private readonly read = new EventEmitter<ReadingProgress>();
  readonly onDidRead = this.read.event;
  /** Who answers the server's questions. */
  answer: Listener["ask"] | undefined;

  private connection: Connection | undefined;
  private deadline: NodeJS.Timeout | undefined;
  private failureNotice: Disposable | undefined;
  private readonly overdue = new Set<NodeJS.Timeout>();
  private overdueNotice: Disposable | undefined;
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
      this.checked.clear();
      clearTimeout(this.deadline);
      await connection?.close();
    }));
  }

  /** The program that proved to work, for its other commands. */
  async program(): Promise<string> {
    return (await this.running()).program;
  }

  /** Why little or nothing of it was checked. Null if it was checked, and undefined until the server says. */
  whyNotChecked(uri: Uri): string | null | undefined {
    return this.checked.get(uri.toString());
  }

  forget(uri: Uri): void {
    this.checked.delete(uri.toString());
  }

  /** For what the writer asked for, and so waits for: a notice shows while the answer is overdue. */
  async request<P, R>(type: RequestType<P, R, void>, parameters: RequestParam<P>): Promise<R> {
    const wait = setTimeout(() => {
      this.overdue.add(wait);
      this.overdueNotice ??= showUntilDisposed(l10n.t("The server has not answered yet."), [RESTART, SHOW_LOG]);
    }, ANSWER_SECONDS * 1000);
    try {
      return await this.requestInBackground(type, parameters);
    } finally {
      clearTimeout(wait);
      this.overdue.delete(wait);
      if (this.overdue.size === 0) {
        this.overdueNotice?.dispose();
        this.overdueNotice = undefined;
      }
    }
  }

  async requestInBackground<P, R>(
    type: RequestType<P, R, void>,
    parameters: RequestParam<P>,
    stop?: CancellationToken,
  ): Promise<R> {
    return (await this.running()).request(type, parameters, stop);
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
      const message = this.status.message ?? l10n.t("The server stopped. The log says why.");
      throw new LastingError(message, () => {
        this.showFailure(message);
      });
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
      checked: ({ uri, whyNot }) => {
        if (this.checked.get(uri) !== whyNot) {
          this.checked.set(uri, whyNot);
          this.checkedChanged.fire(uri);
        }
      },
      read: (progress) => {
        this.read.fire(progress);
      },
      ask: (question, stop) => this.answer?.(question, stop),
      command: reportingErrors((parameters: ExecuteCommandParams) => this.request(ExecuteCommandRequest.type, parameters)),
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
    }, START_SECONDS * 1000);
  }

  private giveUp(message: string): void {
    this.report({ state: "error", message });
    this.showFailure(message);
  }

  private showFailure(message: string): void {
    this.failureNotice?.dispose();
    this.failureNotice = showUntilDisposed(message, [SHOW_LOG, OPEN_SERVER_SETTING, RESTART], { cancellable: true });
  }

  private report(status: Status): void {
    if (status.state === "error" && status.message) {
      this.log.error(status.message);
    }
    this.failureNotice?.dispose();
    this.status = status;
    this.changed.fire();
  }
}
