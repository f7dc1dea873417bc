// Taking back a kept order, a dismissed finding or a muted phrase.

import { l10n, window } from "vscode";

import { activeDocument } from "./documents";
import { inform, withoutIcons } from "./notices";
import { DISMISSALS, RESTORE } from "./protocol";
import type { Server } from "./server";

export async function restoreDismissal(server: Server): Promise<void> {
  const dismissals = await server.request(DISMISSALS, { uri: activeDocument()?.uri.toString() ?? null });
  if (dismissals.length === 0) {
    inform(l10n.t("Nothing has been dismissed here."));
    return;
  }
  const chosen = await window.showQuickPick(
    dismissals.map(({ label, detail, entry }) => ({ label: withoutIcons(label), detail: withoutIcons(detail), entry })),
    { placeHolder: l10n.t("Choose what Merihari may suggest again."), matchOnDetail: true },
  );
  if (chosen) {
    await server.request(RESTORE, { entry: chosen.entry });
  }
}
