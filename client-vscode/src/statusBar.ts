// The status bar item: loading, the number of findings or why there is none to give, and the switch for highlights.

import { Disposable, l10n, languages, MarkdownString, StatusBarAlignment, ThemeColor, window } from "vscode";

import { activeDocument, watchActiveDocument } from "./documents";
import type { Marker } from "./marker";
import { linksTo, OPEN_SETTINGS, RESTART, SHOW_LOG } from "./notices";
import type { Status } from "./protocol";
import type { Server } from "./server";

interface Look {
  text: string;
  lines: string[];
  command: string;
}

const LINKS = [OPEN_SETTINGS, RESTART, SHOW_LOG];

export function showStatus(server: Server, marker: Marker): Disposable {
  const item = window.createStatusBarItem("status", StatusBarAlignment.Right);
  item.name = "Merihari";

  function update(): void {
    const document = activeDocument();
    if (!document) {
      item.hide();
      return;
    }
    const findings = languages.getDiagnostics(document.uri).filter(({ source }) => source === "merihari").length;
    const { text, lines, command } = lookOf(server.status, server.whyNotChecked(document.uri), findings, marker.isOn(document));
    item.text = text;
    item.command = command;
    item.tooltip = tooltipOf(lines);
    item.accessibilityInformation = { label: `Merihari: ${lines.join(" ")}` };
    item.backgroundColor = server.status.state === "error" ? new ThemeColor("statusBarItem.errorBackground") : undefined;
    item.show();
  }

  return Disposable.from(
    item,
    server.onDidChange(update),
    server.onDidCheck(update),
    marker.onDidChange(update),
    languages.onDidChangeDiagnostics(update),
    watchActiveDocument(update),
  );
}

function lookOf({ state, message }: Status, whyNot: string | null | undefined, findings: number, highlighting: boolean): Look {
  if (state === "error") {
    return { text: `$(error) Merihari: ${l10n.t("error")}`, lines: [message ?? ""], command: SHOW_LOG.command };
  }
  if (state === "loading" || whyNot === undefined) {
    return { text: "$(loading~spin) Merihari", lines: [l10n.t("Loading…")], command: SHOW_LOG.command };
  }
  if (whyNot !== null) {
    const verdict = findings > 0 ? l10n.t("{0}, mostly not checked", findings) : l10n.t("not checked");
    return { text: `$(circle-slash) Merihari: ${verdict}`, lines: [whyNot], command: "merihari.client.showFlow" };
  }
  return {
    text: `${highlighting ? "$(eye)" : "$(eye-closed)"} Merihari: ${String(findings)}`,
    lines: [
      l10n.t("Findings: {0}.", findings),
      highlighting ? l10n.t("Click to hide highlights.") : l10n.t("Click to show highlights."),
    ],
    command: "merihari.client.toggleHighlights",
  };
}

function tooltipOf(lines: string[]): MarkdownString {
  const tooltip = new MarkdownString();
  tooltip.isTrusted = { enabledCommands: LINKS.map(({ command }) => command) };
  return tooltip.appendText(lines.join("\n")).appendMarkdown(`\n\n${linksTo(LINKS)}`);
}
