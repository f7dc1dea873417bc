// The log as the library's tracing sees it. At its most verbose it prints the parameters of every request.

import type { LogOutputChannel } from "vscode";

// A close reading's key, and its address, which can hold a password.
const SECRETS = /("(?:key|url)":\s*)"(?:[^"\\]|\\.)*"/g;

export function withoutSecrets(log: LogOutputChannel): LogOutputChannel {
  const trace = (message: string): void => {
    log.trace(message.replace(SECRETS, '$1"…"'));
  };
  return Object.create(log, { trace: { value: trace } }) as LogOutputChannel;
}
