// VS Code's settings, as the server and the client need them.

import { homedir } from "node:os";
import * as path from "node:path";
import { ConfigurationTarget, type TextDocument, type Uri, workspace, type WorkspaceConfiguration } from "vscode";

export const SECTION = "merihari";

// Where a value can be set, the one that wins first.
const PLACES = [
  { field: "workspaceFolderLanguageValue", target: ConfigurationTarget.WorkspaceFolder, inLanguage: true },
  { field: "workspaceLanguageValue", target: ConfigurationTarget.Workspace, inLanguage: true },
  { field: "globalLanguageValue", target: ConfigurationTarget.Global, inLanguage: true },
  { field: "workspaceFolderValue", target: ConfigurationTarget.WorkspaceFolder, inLanguage: false },
  { field: "workspaceValue", target: ConfigurationTarget.Workspace, inLanguage: false },
  { field: "globalValue", target: ConfigurationTarget.Global, inLanguage: false },
] as const;

/**
 * Only what the user has set, so that merihari.toml decides the rest. JSON leaves out what is undefined.
 * The manifest's defaults are null because the Settings editor deletes a choice that equals the default.
 */
export function serverSettings(uri: Uri | undefined) {
  const document = workspace.textDocuments.find((open) => open.uri.toString() === uri?.toString());
  const settings = workspace.getConfiguration(SECTION, document ?? uri);
  const explicit = (key: string) => (placeOf(settings, key) ? (settings.get<unknown>(key) ?? undefined) : undefined);
  const section = (name: string) =>
    Object.fromEntries(Object.keys(settings.get<object>(name, {})).map((key) => [key, explicit(`${name}.${key}`)]));
  return {
    order: section("order"),
    emphasis: section("emphasis"),
    rules: section("rules"),
    exclude: explicit("exclude"),
    // An empty path selects the shipped models, whatever merihari.toml names.
    models: pathSetting("models", uri) ?? (explicit("models") === "" || !workspace.isTrusted ? "" : undefined),
  };
}

/** The setting as an absolute path. A relative one starts at the folder that holds `uri`, or else the first. */
export function pathSetting(key: "models" | "server.path", uri?: Uri): string | undefined {
  const folder = ((uri && workspace.getWorkspaceFolder(uri)) ?? workspace.workspaceFolders?.[0])?.uri;
  const value: unknown = workspace.getConfiguration(SECTION, folder).get(key);
  if (typeof value !== "string" || !value) {
    return undefined;
  }
  const written = value.replace(/^~(?=$|[/\\])/, homedir);
  const needsFolder = written.includes("${workspaceFolder}") || !path.isAbsolute(written);
  if (!needsFolder) {
    return written;
  }
  // VS Code hides an untrusted workspace's own values, but the user's could still lead into its files.
  if (!folder || !workspace.isTrusted) {
    return undefined;
  }
  return path.resolve(folder.fsPath, written.split("${workspaceFolder}").join(folder.fsPath));
}

/** Writes where the value in force was set, since a change anywhere else would have no effect. */
export async function setHighlights(document: TextDocument | undefined, enabled: boolean): Promise<void> {
  const key = "emphasis.enabled";
  const settings = workspace.getConfiguration(SECTION, document);
  const place = placeOf(settings, key);
  const inLanguage = place?.inLanguage ?? hasLanguageDefault(settings, key);
  await settings.update(key, enabled, place?.target ?? ConfigurationTarget.Global, inLanguage);
}

function placeOf(settings: WorkspaceConfiguration, key: string): (typeof PLACES)[number] | undefined {
  const values = settings.inspect(key);
  // A language's default, such as no highlights in a novel, outranks values that name no language.
  const places = hasLanguageDefault(settings, key) ? PLACES.filter((place) => place.inLanguage) : PLACES;
  return places.find(({ field }) => values?.[field] !== undefined);
}

function hasLanguageDefault(settings: WorkspaceConfiguration, key: string): boolean {
  return settings.inspect(key)?.defaultLanguageValue !== undefined;
}
