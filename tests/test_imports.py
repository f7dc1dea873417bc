"""Imports run one way. One inside a function, or under `TYPE_CHECKING`, counts too."""

import ast
import subprocess
import sys
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

import merihari
from command_line import WRONG, write

ROOT = Path(merihari.__file__).parent
# Each may import only those before it. The small modules at the package's top may be imported from anywhere.
LAYERS = (
    *("document", "syntaxes", "discourse", "order", "emphasis", "llm", "rules", "workspace"),
    *("analysis", "lsp", "training", "cli"),
)


@cache
def imports():
    """For each module, those of Merihari that it imports. The package itself only opens doors to the rest."""
    paths = {".".join(path.relative_to(ROOT).with_suffix("").parts): path for path in ROOT.rglob("*.py")}
    paths = {name.removesuffix(".__init__"): path for name, path in paths.items() if not name.startswith("__")}
    return {name: set(imported_by(path, paths)) for name, path in paths.items()}


def imported_by(path, modules):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        else:
            continue
        for name in (name.removeprefix("merihari.") for name in names if name.startswith("merihari.")):
            module = name if name in modules else name.rpartition(".")[0]
            if module in modules:
                yield module


def layer_of(module):
    top = module.partition(".")[0]
    return LAYERS.index(top) if top in LAYERS else -1


def test_every_package_is_in_a_layer():
    assert {path.parent.name for path in ROOT.glob("*/__init__.py")} <= set(LAYERS)


def test_no_module_imports_from_a_later_layer():
    pairs = [(module, other) for module, others in imports().items() for other in others]
    assert ("syntaxes", "document.blocks") in pairs
    assert [(module, other) for module, other in pairs if layer_of(other) > layer_of(module)] == []


def test_no_modules_import_each_other_in_a_circle():
    in_order = TopologicalSorter(imports()).static_order()  # raises CycleError, which names the circle
    assert set(in_order) == set(imports())


def test_a_check_of_markdown_imports_no_library_that_it_does_not_use(tmp_path):
    draft = write(tmp_path / "tea.md", WRONG)
    command = [sys.executable, "-X", "importtime", "-m", "merihari", "check", "--emphasis", draft]
    log = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "numpy" in imported
    assert imported.isdisjoint(
        {"charset_normalizer", "docx", "openai", "pathspec", "pygls", "pygments", "rich", "scipy"}
    )
