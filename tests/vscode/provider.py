"""An extension that offers VS Code one language model, and passes its questions to a chat server on loopback."""

import json
from zipfile import ZipFile

MANIFEST = {
    "name": "provider",
    "publisher": "tests",
    "version": "1.0.0",
    "engines": {"vscode": "^1.104.0"},
    "main": "extension.js",
    "contributes": {"languageModelChatProviders": [{"vendor": "tests", "displayName": "Tests"}]},
}
CODE = """
const { readFileSync } = require("node:fs");
const { LanguageModelError, LanguageModelTextPart, lm } = require("vscode");

const limits = { maxInputTokens: 100000, maxOutputTokens: 4000 };
const model = { id: "one", name: "Provided", family: "tests", version: "1", capabilities: {}, ...limits };

exports.activate = () => lm.registerLanguageModelChatProvider("tests", {
  provideLanguageModelChatInformation: () => [model],
  provideTokenCount: async () => 1,
  async provideLanguageModelChatResponse(_model, messages, _options, progress) {
    const { url, error } = JSON.parse(readFileSync(`${process.env.HOME}/provider.json`, "utf8"));
    if (error) {
      throw LanguageModelError[error]();
    }
    const sent = messages.map(({ content }) => ({ role: "user", content: content.map(({ value }) => value).join("") }));
    const body = JSON.stringify({ model: model.id, messages: sent });
    const reply = await fetch(`${url}/chat/completions`, { method: "POST", body });
    const answer = (await reply.json()).choices[0].message.content;
    progress.report(new LanguageModelTextPart(answer.slice(0, 5)));
    progress.report(new LanguageModelTextPart(answer.slice(5)));
  },
});
"""


def provider_package(folder):
    with ZipFile(path := folder / "provider.vsix", "w") as package:
        package.writestr("extension/package.json", json.dumps(MANIFEST))
        package.writestr("extension/extension.js", CODE)
    return path


def script_provider(host, **behaviour):
    """`url` is the server to ask, or `error` names the `LanguageModelError` to fail with."""
    (host.home / "provider.json").write_text(json.dumps(behaviour), "utf-8")
