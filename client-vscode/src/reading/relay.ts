// Putting the server's question to one of VS Code's models. The server writes the question and checks the answer.

import { type CancellationToken, l10n, type LanguageModelChat, LanguageModelChatMessage, LanguageModelError } from "vscode";

import { messageOf } from "../notices";
import type { Answer } from "../protocol";

export async function relay(chat: LanguageModelChat, question: string, stop: CancellationToken): Promise<Answer> {
  try {
    const justification = l10n.t("Merihari sends your draft to the model when you run Close Reading.");
    const response = await chat.sendRequest([LanguageModelChatMessage.User(question)], { justification }, stop);
    let answer = "";
    for await (const part of response.text) {
      answer += part;
    }
    // A cancelled answer may just end, and half of one must not be cached.
    return stop.isCancellationRequested ? refusal() : { answer, failure: null };
  } catch (error) {
    return { answer: null, failure: failureOf(error, chat.name) };
  }
}

export function refusal(): Answer {
  return { answer: null, failure: l10n.t("No close reading of this draft is running.") };
}

function failureOf(error: unknown, model: string): string {
  switch (error instanceof LanguageModelError && error.code) {
    case "NoPermissions":
      return l10n.t("VS Code has not allowed Merihari to use {0}.", model);
    case "Blocked":
      return l10n.t("{0} is blocked, or its quota is used up. Try again later.", model);
    case "NotFound":
      return l10n.t("{0} is no longer available. Choose another model.", model);
    default:
      return l10n.t("{0} gave no answer: {1}", model, messageOf(error).replace(/\s+/g, " ").trim());
  }
}
