// How a row of the flow view looks.

import { l10n, ThemeColor, ThemeIcon, TreeItem, TreeItemCollapsibleState } from "vscode";

import type { Row } from "./rows";

interface Mark {
  icon: ThemeIcon;
  /** In the tooltip. A side bar has room for about 15 characters, and the label gets them all. */
  note?: string;
}

const FINDING = new ThemeIcon("info", new ThemeColor("problemsInfoIcon.foreground"));
const WEAK_JOIN = new ThemeIcon("debug-disconnect", new ThemeColor("problemsWarningIcon.foreground"));
const UNCHECKED = new ThemeIcon("circle-slash", new ThemeColor("disabledForeground"));
const HEADING = new ThemeIcon("symbol-numeric");
const HEADING_OVER_FINDINGS = new ThemeIcon(HEADING.id, FINDING.color);
const UNIT = new ThemeIcon("whitespace");

export function treeItemOf(row: Row): TreeItem {
  const { label, kind, phrases } = row.item;
  const { icon, note } = markOf(row);
  const highlights = phrases.length > 0 && l10n.t("Highlighted: {0}", phrases.join(" / "));
  const state = row.children.length > 0 ? TreeItemCollapsibleState.Expanded : TreeItemCollapsibleState.None;
  return Object.assign(new TreeItem(label, state), {
    id: row.id,
    iconPath: icon,
    tooltip: [label, note, highlights].filter(Boolean).join("\n\n"),
    accessibilityInformation: { label: [label, note].filter(Boolean).join(", ") },
    contextValue: kind,
    command: { title: "", command: "merihari.client.goToRow", arguments: [row] },
  } satisfies Partial<TreeItem>);
}

/** It counts what was not checked, so that no findings does not read as approval. */
export function summaryOf(rows: Row[], findings: number): string {
  const units = rows.filter(({ item }) => item.kind === "unit");
  const unchecked = units.filter(({ item }) => item.isUnchecked).length;
  return l10n.t("Findings: {0}. Not checked: {1} of {2}.", findings, unchecked, units.length);
}

function markOf({ item, findings }: Row): Mark {
  if (item.finding) {
    return { icon: FINDING, note: item.finding };
  }
  if (item.kind === "heading") {
    return findings > 0 ? { icon: HEADING_OVER_FINDINGS, note: l10n.t("Findings: {0}.", findings) } : { icon: HEADING };
  }
  if (item.isWeakJoin) {
    const note = l10n.t("Its join with the paragraph before is among the weakest in this draft.");
    return { icon: WEAK_JOIN, note };
  }
  if (item.isUnchecked) {
    return { icon: UNCHECKED, note: l10n.t("Its order was not checked.") };
  }
  return { icon: UNIT };
}
