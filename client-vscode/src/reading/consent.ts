// Asking before text first goes to a model.

import { createHash } from "node:crypto";
import { l10n, type Memento, window } from "vscode";

import { identityOf, placeOf, type Reader } from "./reader";

const CONSENT = "closeReading.consent";

/** Only the latest consent is remembered, so any change of model or address asks again. */
export async function hasConsent(state: Memento, reader: Reader): Promise<boolean> {
  // A digest, since an address can hold a password.
  const digest = createHash("sha256").update(JSON.stringify(identityOf(reader))).digest("hex");
  if (state.get(CONSENT) === digest) {
    return true;
  }
  const question = l10n.t("Send your text to {0}?", reader.model);
  const detail = [
    l10n.t("It goes to {0}.", placeOf(reader)),
    l10n.t(
      "Each time you run Close Reading, the draft is sent, or only the selection if there is one. Comments, front matter and silenced passages are not sent.",
    ),
    l10n.t("Even a server on this computer may forward what it receives."),
    l10n.t("You will be asked again if the model or the address changes."),
  ].join("\n\n");
  if (!(await window.showWarningMessage(question, { modal: true, detail }, l10n.t("Send")))) {
    return false;
  }
  await state.update(CONSENT, digest);
  return true;
}
