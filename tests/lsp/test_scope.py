from pathlib import Path, PureWindowsPath

import pytest

from merihari.lsp.scope import folder_at, folder_of, path_of, syntax_for
from merihari.syntaxes import SYNTAXES


@pytest.mark.parametrize(
    ("uri", "language", "syntax"),
    [
        ("file:///report.docx", "markdown", None),
        ("file:///a/post.md", "markdown", "markdown"),
        ("file:///a/post.mdx", "mdx", "markdown"),
        ("file:///a/POST.MD", "plaintext", "markdown"),
        ("file:///a/story.txt", "novel", "plain"),
        ("file:///a/letter.txt", "text", "plain"),
        ("untitled:Untitled-1", "plaintext", "plain"),
        ("untitled:Untitled-1", "markdown", "markdown"),
        ("vscode-notebook-cell:/a/book.ipynb#W1sZmlsZQ%3D%3D", "markdown", "markdown"),
        ("vscode-notebook-cell:/a/book.ipynb#W2sZmlsZQ%3D%3D", "python", None),
        ("git:/a/post.md?%7B%22ref%22%3A%22HEAD%22%7D", "markdown", None),
        ("file:///a/film.srt", "plaintext", None),
        ("file:///a/notes.org", "text", None),
        ("file:///a/CMakeLists.txt", "cmake", None),
    ],
)
def test_what_counts_as_prose(uri, language, syntax):
    assert syntax_for(uri, language) is SYNTAXES.get(syntax)


def test_paths_are_decoded(tmp_path):
    path = tmp_path / "原稿 100%;#1.md"
    assert path_of(path.as_uri()) == path
    assert path_of(path.as_uri().replace("%3B", ";")) == path
    assert path_of(path.as_uri().replace("file://", "vscode-notebook-cell://wsl") + "#W1") == path


@pytest.mark.parametrize(
    ("root", "folder"),
    [
        ("file:///d%3A/", "d:/"),
        ("file:///D:", "d:/"),
        ("file://server/share", "//server/share/"),
        ("file://server/share/", "//server/share/"),
    ],
)
def test_a_workspace_may_be_the_root_of_a_drive_or_a_share(root, folder, monkeypatch):
    monkeypatch.setattr("merihari.lsp.scope.Path", PureWindowsPath)
    path = path_of(f"{root.rstrip('/')}/drafts/1.md")
    assert folder_of(path, [folder_at(root)]) == PureWindowsPath(folder)


def test_an_unsaved_document_has_no_path():
    assert path_of("untitled:Untitled-1") is None
    assert path_of("file://") is None  # Neovim's name for a new buffer


def test_the_innermost_folder_holds_a_document():
    folders = [Path("/book"), Path("/book/drafts"), Path("/blog")]
    assert folder_of(Path("/book/drafts/1.md"), folders) == Path("/book/drafts")
    assert folder_of(Path("/bookshelf/1.md"), folders) is None
