import json
import pickle
import shutil
import zipfile

import numpy as np
import pytest

from command_line import WRONG, merihari, write
from merihari.workspace import model_files


@pytest.fixture
def models(tmp_path):
    return shutil.copytree(model_files.SHIPPED, tmp_path / "models")


def refusal(models):
    result = merihari("score", "--models", models, write(models.parent / "draft.md", WRONG))
    assert (result.exit_code, result.stdout, len(result.stderr.splitlines())) == (2, "", 1)
    return result.stderr


def test_the_shipped_models_are_within_the_size_limit():
    assert sum(path.stat().st_size for path in model_files.SHIPPED.iterdir()) <= 25_000_000


def test_a_folder_may_hold_one_model_and_borrow_the_other(tmp_path):
    model_files.save("emphasis", tmp_path, {"weights": np.ones(2)})
    assert json.loads((tmp_path / "manifest.json").read_text()) == {"format": 1, "models": ["emphasis"]}
    assert model_files.locate("emphasis", tmp_path) == tmp_path / "emphasis.npz"
    assert model_files.locate("order", tmp_path) == model_files.SHIPPED / "order.npz"


def test_a_newer_format_is_named(models):
    write(models / "manifest.json", '{"format": 2}')
    assert "format 2 is newer than 1" in refusal(models)


@pytest.mark.parametrize("manifest", ["", "[]", '{"format": "1"}', '{"format": 1, "models": 3}', "\0"])
def test_a_damaged_manifest_is_named(models, manifest):
    write(models / "manifest.json", manifest)
    assert "manifest is damaged" in refusal(models)


def test_a_folder_without_a_manifest_is_named(models):
    (models / "manifest.json").unlink()
    assert "not a model folder" in refusal(models)


@pytest.mark.parametrize("name", ["order", "emphasis"])
@pytest.mark.parametrize("damage", ["empty", "cut short", "flipped bits", "other arrays", "one array", "missing"])
def test_a_damaged_model_is_named(models, name, damage):
    path = models / f"{name}.npz"
    data = path.read_bytes()
    middle = len(data) // 2
    if damage == "missing":
        path.unlink()
    elif damage == "other arrays":
        np.savez(path, weights=np.ones(3))
    elif damage == "one array":
        with path.open("wb") as file:
            np.save(file, np.ones(3))
    else:
        spoilt = {
            "empty": b"",
            "cut short": data[:middle],
            "flipped bits": data[:middle] + b"x" * 9 + data[middle + 9 :],
        }
        path.write_bytes(spoilt[damage])
    assert f"{name}.npz" in refusal(models)


def test_a_model_is_never_unpickled(models):
    class Trap:
        def __reduce__(self):
            return (models / "ran").touch, ()

    (models / "order.npz").write_bytes(pickle.dumps(Trap()))
    assert "damaged" in refusal(models)
    with zipfile.ZipFile(models / "order.npz", "w") as archive, archive.open("svm.npy", "w") as member:
        np.save(member, np.array([Trap()], object))
    assert "damaged" in refusal(models)
    assert not (models / "ran").exists()
