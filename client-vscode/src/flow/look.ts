// How a row of the flow view looks.

import { l10n, ThemeColor, ThemeIcon, TreeItem, TreeItemCollapsibleState } from "vscode";

import type { Row } from "./rows";

interface Mark {
  icon: ThemeIcon;
  /** Beside the opening words. */
  tag?: string;
  /** In the tooltip. */
  note?: string;
}

const FINDING = new ThemeIcon("info", new ThemeColor("problemsInfoIcon.foreground"));
const WEAK_JOIN = new ThemeIcon("debug-disconnect", new ThemeColor("problemsWarningIcon.foreground"));
const UNCHECKED = new ThemeIcon("circle-slash", new ThemeColor("disabledForeground"));
const HEADING = new ThemeIcon("symbol-numeric");
const UNIT = new ThemeIcon("whitespace");
// A side bar of the usual width holds about 15 characters, and VS Code cuts the tag before the label.
const CHARACTERS_BESIDE_A_TAG = 8;

export function treeItemOf(row: Row): TreeItem {
  const { label, kind, phrases } = row.item;
  const { icon, tag, note } = markOf(row);
  const highlights = phrases.length > 0 && l10n.t("Highlighted: {0}", phrases.join(" / "));
  const state = row.children.length > 0 ? TreeItemCollapsibleState.Expanded : TreeItemCollapsibleState.None;
  return Object.assign(new TreeItem(tag && kind === "unit" ? shortened(label) : label, state), {
    id: row.id,
    iconPath: icon,
    description: tag,
    tooltip: [label, note, highlights].filter(Boolean).join("\n\n"),
    accessibilityInformation: { label: [label, note ?? tag].filter(Boolean).join(", ") },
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

function shortened(label: string): string {
  const characters = Array.from(label);
  return characters.length > CHARACTERS_BESIDE_A_TAG + 1 ? `${characters.slice(0, CHARACTERS_BESIDE_A_TAG).join("")}…` : label;
}

function markOf({ item, findings }: Row): Mark {
  if (item.finding) {
    return { icon: FINDING, tag: item.finding.split("\n")[0], note: item.finding };
  }
  if (item.kind === "heading") {
    return { icon: HEADING, tag: findings > 0 ? l10n.t("Findings: {0}.", findings) : undefined };
  }
  if (item.isWeakJoin) {
    const note = l10n.t("Its join with the paragraph before is among the weakest in this draft.");
    return { icon: WEAK_JOIN, tag: l10n.t("weak join"), note };
  }
  if (item.isUnchecked) {
    return { icon: UNCHECKED, tag: l10n.t("not checked"), note: l10n.t("Its order was not checked.") };
  }
  return { icon: UNIT };
}
