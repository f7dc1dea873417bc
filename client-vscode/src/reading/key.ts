// The key to the writer's server, in VS Code's secret storage with the address that it was entered for.

import type { SecretStorage } from "vscode";

const SECRET = "closeReading.key";

interface Stored {
  url: string;
  key: string;
}

export class KeyStore {
  constructor(private readonly secrets: SecretStorage) {}

  /** No other address gets it, however the setting came to change. */
  async keyFor(url: string): Promise<string | undefined> {
    const stored = await this.read();
    return stored?.url === url ? stored.key : undefined;
  }

  /** The one that there is a key for. */
  async address(): Promise<string | undefined> {
    return (await this.read())?.url;
  }

  async save(url: string, key: string): Promise<void> {
    await this.secrets.store(SECRET, JSON.stringify({ url, key } satisfies Stored));
  }

  async remove(): Promise<void> {
    await this.secrets.delete(SECRET);
  }

  private async read(): Promise<Stored | undefined> {
    const stored = await this.secrets.get(SECRET);
    return stored ? (JSON.parse(stored) as Stored) : undefined;
  }
}
