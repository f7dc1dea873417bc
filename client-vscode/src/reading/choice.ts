// Asking the writer which model gives close readings.

import { type InputBoxOptions, l10n, type QuickPickItem, window } from "vscode";

import { inform, withoutIcons } from "../notices";
import type { KeyStore } from "./key";
import { editorReaders, parsedAddress, placeOf, type Reader, savedServer, saveReader, shownAddress } from "./reader";

interface Choice extends QuickPickItem {
  take: () => Reader | Promise<Reader | undefined>;
}

const EXAMPLE_ADDRESS = "http://127.0.0.1:11434/v1";

/** Saves the choice, and sends nothing. */
export async function chooseReader(keys: KeyStore): Promise<Reader | undefined> {
  const chosen = await window.showQuickPick(choices(keys), {
    title: l10n.t("Model for Close Reading"),
    placeHolder: l10n.t("Choose the language model that will read your drafts."),
  });
  const reader = await chosen?.take();
  if (reader) {
    await saveReader(reader);
  }
  return reader;
}

async function choices(keys: KeyStore): Promise<Choice[]> {
  const [readers, keyAddress] = await Promise.all([editorReaders(), keys.address()]);
  const all: Choice[] = readers.map((reader) => ({
    label: withoutIcons(reader.model),
    detail: withoutIcons(placeOf(reader)),
    take: () => reader,
  }));
  all.push({
    label: l10n.t("A server of your own…"),
    detail: l10n.t("Ollama, llama.cpp, LM Studio or a hosted chat-completions service"),
    take: () => askForServer(keys),
  });
  if (keyAddress) {
    const detail = withoutIcons(shownAddress(keyAddress));
    all.push({ label: l10n.t("Remove the saved key"), detail, take: () => removeKey(keys) });
  }
  return all;
}

async function askForServer(keys: KeyStore): Promise<Reader | undefined> {
  const saved = savedServer();
  const url = await askForAddress(saved?.url);
  if (!url) {
    return undefined;
  }
  const model = await askAtStep(2, {
    prompt: l10n.t("The model's name, as the server knows it."),
    value: saved?.model,
    validateInput: (typed) => (typed.trim() ? undefined : l10n.t("Enter the model's name.")),
  });
  if (!model) {
    return undefined;
  }
  const key = await askAtStep(3, {
    prompt: (await keys.keyFor(url))
      ? l10n.t("A new key. Leave it empty to keep the saved one.")
      : l10n.t("The key, if the server needs one. It is kept in VS Code's secret storage, for this address only."),
    password: true,
    // Nothing else can go in an HTTP header.
    validateInput: (typed) =>
      /^[!-~]*$/.test(typed.trim()) ? undefined : l10n.t("A key has only ASCII letters, digits and signs."),
  });
  if (key) {
    await keys.save(url, key);
  }
  return key === undefined ? undefined : { model, url };
}

async function askForAddress(saved: string | undefined): Promise<string | undefined> {
  const shown = saved && shownAddress(saved);
  const typed = await askAtStep(1, {
    prompt: l10n.t("The server's base address. Ollama's is {0}", EXAMPLE_ADDRESS),
    value: shown ?? EXAMPLE_ADDRESS,
    validateInput: (text) => (parsedAddress(text) ? undefined : l10n.t("Enter an address that starts with http:// or https://.")),
  });
  // Left as it is, it keeps the parts that are not shown.
  return typed && (typed === shown ? saved : parsedAddress(typed));
}

async function askAtStep(step: number, options: InputBoxOptions): Promise<string | undefined> {
  const title = `${l10n.t("Model for Close Reading")} (${String(step)}/3)`;
  // The writer may have to fetch the answer from another window.
  return (await window.showInputBox({ ...options, title, ignoreFocusOut: true }))?.trim();
}

async function removeKey(keys: KeyStore): Promise<undefined> {
  await keys.remove();
  inform(l10n.t("The saved key has been removed."));
}
