// Running close readings: at most one for each document, with progress that can be cancelled.

import * as path from "node:path";
import {
  type CancellationToken,
  CancellationTokenSource,
  type Command,
  Disposable,
  type ExtensionContext,
  l10n,
  ProgressLocation,
  type Range,
  type TextDocument,
  window,
  workspace,
} from "vscode";

import { servedEditor } from "../edits";
import { complain, inform, withoutLinks } from "../notices";
import { type Answer, CLOSE_READING, type Question, type ReadingOutcome } from "../protocol";
import type { Server } from "../server";
import { chooseReader } from "./choice";
import { hasConsent } from "./consent";
import { KeyStore } from "./key";
import { placeOf, type Reader, savedReader } from "./reader";
import { refusal, relay } from "./relay";

interface Reading {
  reader: Reader;
  stop: CancellationTokenSource;
  show(message: string, percentage: number): void;
}

const CANCELLED: ReadingOutcome = { failure: null, message: null };
const CHOOSE_MODEL: Command = { title: l10n.t("Choose Model"), command: "merihari.client.chooseReadingModel" };

export class Readings implements Disposable {
  private readonly running = new Map<string, Reading>();
  private readonly keys: KeyStore;
  private readonly subscriptions: Disposable;

  constructor(
    private readonly context: ExtensionContext,
    private readonly server: Server,
  ) {
    this.keys = new KeyStore(context.secrets);
    server.answer = (question, stop) => this.answer(question, stop);
    this.subscriptions = Disposable.from(
      server.onDidRead(({ uri, message, percentage }) => this.running.get(uri)?.show(message, percentage)),
      workspace.onDidCloseTextDocument(({ uri }) => this.running.get(uri.toString())?.stop.cancel()),
    );
  }

  async chooseModel(): Promise<void> {
    const reader = await chooseReader(this.keys);
    if (reader) {
      inform(l10n.t("Close Reading will use {0}.", reader.model));
    }
  }

  async start(): Promise<void> {
    const { document, selection } = servedEditor();
    const { version } = document;
    const reader = (await savedReader()) ?? (await chooseReader(this.keys));
    if (!reader || !(await hasConsent(this.context.globalState, reader))) {
      return;
    }
    const key = "url" in reader ? await this.keys.keyFor(reader.url) : undefined;
    // The range would now hold other text than the writer chose to send.
    if (!selection.isEmpty && document.version !== version) {
      throw new Error(l10n.t("The draft has changed since you selected the text. Try again."));
    }
    const { failure, message } = await this.read(document, selection.isEmpty ? undefined : selection, reader, key);
    if (failure) {
      complain(failure, CHOOSE_MODEL);
    } else if (message) {
      inform(message);
    }
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async read(document: TextDocument, range: Range | undefined, reader: Reader, key?: string): Promise<ReadingOutcome> {
    const uri = document.uri.toString();
    const name = path.basename(document.fileName);
    const title = range
      ? l10n.t("Close reading of the selection in {0} by {1}, through {2}", name, reader.model, placeOf(reader))
      : l10n.t("Close reading of {0} by {1}, through {2}", name, reader.model, placeOf(reader));
    const parameters = {
      uri,
      range: range ? { start: range.start, end: range.end } : null,
      model: reader.model,
      url: "url" in reader ? reader.url : null,
      key: key ?? null,
      maxInputTokens: "chat" in reader ? reader.chat.maxInputTokens : null,
    };
    const options = { location: ProgressLocation.Notification, title: withoutLinks(title), cancellable: true };
    return window.withProgress(options, async (progress, cancelled) => {
      const stop = new CancellationTokenSource();
      cancelled.onCancellationRequested(() => {
        stop.cancel();
      });
      let shown = 0;
      const show = (message: string, percentage: number): void => {
        progress.report({ message: withoutLinks(message), increment: Math.max(0, percentage - shown) });
        shown = Math.max(shown, percentage);
      };
      this.running.get(uri)?.stop.cancel();
      this.running.set(uri, { reader, stop, show });
      try {
        // In the background, since minutes without an answer are no hang.
        const outcome = await this.server.requestInBackground(CLOSE_READING, parameters, stop.token);
        return stop.token.isCancellationRequested ? CANCELLED : outcome;
      } catch (error) {
        if (stop.token.isCancellationRequested) {
          return CANCELLED;
        }
        throw error;
      } finally {
        // A question may still be with the model if the server has stopped.
        stop.cancel();
        if (this.running.get(uri)?.stop === stop) {
          this.running.delete(uri);
        }
      }
    });
  }

  /** The server reaches a model of VS Code's only while the writer is waiting for that model's reading. */
  private async answer({ uri, question }: Question, withdrawn: CancellationToken): Promise<Answer> {
    const reading = this.running.get(uri);
    if (!reading || !("chat" in reading.reader) || reading.stop.token.isCancellationRequested) {
      return refusal();
    }
    const stop = new CancellationTokenSource();
    const listening = [withdrawn, reading.stop.token].map((token) =>
      token.onCancellationRequested(() => {
        stop.cancel();
      }),
    );
    try {
      return await relay(reading.reader.chat, question, stop.token);
    } finally {
      Disposable.from(stop, ...listening).dispose();
    }
  }
}
