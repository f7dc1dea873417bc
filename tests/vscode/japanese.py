"""VS Code with Japanese as its display language."""

from vscode.code_server import code_server, plain_package, write_json


def japanese_code_server(home):
    """Its language pack translates none of VS Code's own words. Extensions are told the language all the same."""
    write_json(words := home / "main.i18n.json", {"version": "1.0.0", "contents": {}})
    # Installing a pack from the command line would not register it here.
    provider = {"extensionIdentifier": {"id": "tests.japanese"}, "version": "1.0.0"}
    pack = {"hash": "tests", "label": "日本語", "extensions": [provider], "translations": {"vscode": str(words)}}
    write_json(home / "data/languagepacks.json", {"ja": pack})
    return code_server(home, plain_package(), "--disable-workspace-trust", "--locale", "ja")
