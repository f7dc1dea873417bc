import os

import pytest


def pytest_xdist_auto_num_workers(config):
    """Only a plain `pytest` is shared among the cores. Chosen tests start sooner alone, and real editors need calm."""
    if config.option.file_or_dir or config.option.markexpr != "not slow":
        return 0
    for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(variable, "1")  # each worker has one core
    return None


@pytest.hookimpl(tryfirst=True)  # before `-m` chooses
def pytest_collection_modifyitems(items):
    """Whatever drives a real editor or a browser is slow."""
    for item in items:
        in_an_editor = item.path.parent.name in ("editors", "vscode") and item.path.name != "test_manifest.py"
        if in_an_editor or "browser" in item.fixturenames:
            item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True)
def with_an_empty_cache(tmp_path_factory, monkeypatch):
    """No test reads or leaves a language model's answers among the user's."""
    folder = str(tmp_path_factory.getbasetemp() / f"cache-{os.urandom(6).hex()}")
    for variable in ("XDG_CACHE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(variable, folder)
