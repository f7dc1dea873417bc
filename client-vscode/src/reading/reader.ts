// The language model that gives a close reading, and where it is.

import { ConfigurationTarget, l10n, type LanguageModelChat, lm, workspace } from "vscode";

import { SECTION } from "../settings";

export interface OwnServer {
  model: string;
  url: string;
}

/** A model on a server of the writer's, or one that VS Code offers. */
export type Reader = OwnServer | { model: string; chat: LanguageModelChat };

type Setting = "closeReading.model" | "closeReading.url";

/** Undefined if none has been chosen, or if the settings name one that cannot be used. */
export async function savedReader(): Promise<Reader | undefined> {
  const model = userSetting("closeReading.model");
  if (!model) {
    return undefined;
  }
  if (userSetting("closeReading.url")) {
    return savedServer();
  }
  return (await editorReaders()).find((reader) => identityOf(reader).model === model);
}

export function savedServer(): OwnServer | undefined {
  const url = parsedAddress(userSetting("closeReading.url"));
  return url ? { model: userSetting("closeReading.model"), url } : undefined;
}

export async function saveReader(reader: Reader): Promise<void> {
  const { model, url } = identityOf(reader);
  const settings = workspace.getConfiguration(SECTION);
  await settings.update("closeReading.url", url, ConfigurationTarget.Global);
  await settings.update("closeReading.model", model, ConfigurationTarget.Global);
}

export async function editorReaders(): Promise<Reader[]> {
  try {
    return (await lm.selectChatModels()).map((chat) => ({ model: `${chat.name} (${chat.vendor})`, chat }));
  } catch {
    // An editor built on VS Code may lack the API. A server of the writer's still works there.
    return [];
  }
}

/** What the settings hold for it, and what the writer consents to. */
export function identityOf(reader: Reader): { model: string; url?: string } {
  return "url" in reader ? { model: reader.model, url: reader.url } : { model: `${reader.chat.vendor}/${reader.chat.id}` };
}

export function placeOf(reader: Reader): string {
  return "url" in reader ? shownAddress(reader.url) : l10n.t("VS Code's model provider “{0}”", reader.chat.vendor);
}

/** In its standard form, so that the server cannot read another host in it than the one that the writer is shown. */
export function parsedAddress(written: string): string | undefined {
  return /^\s*https?:\/\//i.test(written) && URL.canParse(written) ? new URL(written).href : undefined;
}

/** A password or a query can hold a secret. */
export function shownAddress(url: string): string {
  const { origin, pathname } = new URL(url);
  return origin + pathname;
}

/**
 * The scope "application" is not enough: VS Code lets `"merihari.closeReading": { "url": … }` through from anywhere.
 * `globalValue` takes in a dev container's settings, so the local half alone is read where VS Code gives it.
 */
function userSetting(key: Setting): string {
  const values: { globalValue?: unknown; globalLocalValue?: unknown } = workspace.getConfiguration(SECTION).inspect(key) ?? {};
  const value = "globalLocalValue" in values ? values.globalLocalValue : values.globalValue;
  return typeof value === "string" ? value.trim() : "";
}
