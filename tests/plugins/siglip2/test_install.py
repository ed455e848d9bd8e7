import errno
import shutil
from pathlib import Path

import numpy as np
import pytest

from phototagger.plugin_api import PluginError
from phototagger_plugins.siglip2 import int8, store
from phototagger_plugins.siglip2.extractor import Siglip2
from phototagger_plugins.siglip2.store import BUILT, MANIFEST, model_folder

CURE = "phototagger model download"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_without_a_model_the_message_says_how_to_get_it(pictures):
    assert not Siglip2().ready()
    with pytest.raises(PluginError, match=CURE):
        Siglip2().extract(pictures)
    assert not model_folder().exists()


def test_installing_from_a_folder_only_reads_it(originals):
    before, version, shares = contents(originals), Siglip2().version, []
    Siglip2().download(originals, shares.append)
    assert Siglip2().ready()
    assert Siglip2().version == version
    assert contents(originals) == before
    assert set(contents(model_folder())) == {*BUILT, MANIFEST}
    assert np.diff(shares).min() > -1e-9
    assert shares[-1] == 1


def test_a_sound_model_needs_no_originals_again(installed, tmp_path):
    before = contents(model_folder())
    installed.download(tmp_path)
    assert contents(model_folder()) == before


@pytest.mark.parametrize("share", [0, 0.3, 0.6, 0.8])
def test_an_interrupted_build_leaves_nothing_and_can_be_repeated(originals, share):
    def cancel(done):
        if done >= share:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Siglip2().download(originals, cancel)
    assert not Siglip2().ready()
    assert not contents(model_folder())
    Siglip2().download(originals)
    assert Siglip2().ready()


def flip_a_bit(path):
    body = bytearray(path.read_bytes())
    body[len(body) // 2] ^= 1
    path.write_bytes(body)


@pytest.mark.parametrize("name", BUILT)
@pytest.mark.parametrize("damage", [flip_a_bit, Path.unlink])
def test_damage_is_named_and_repaired(installed, originals, pictures, name, damage):
    def use():
        return installed.extract(pictures[:1]) @ installed.extract_text(["cat"]).T

    damage(model_folder() / name)
    with pytest.raises(PluginError, match=f"{name} is damaged.*{CURE}"):
        use()
    installed.download(originals)
    assert np.isfinite(use())


@pytest.mark.parametrize("text", ["", "[]", '{"recipe": 1}', "\0\0\0"])
def test_a_damaged_manifest_means_no_model(installed, text):
    (model_folder() / MANIFEST).write_text(text)
    assert not installed.ready()


def test_a_model_from_another_recipe_is_not_used(installed, monkeypatch):
    monkeypatch.setattr(store, "RECIPE", store.RECIPE + 1)
    assert not installed.ready()


@pytest.mark.parametrize(("damage", "cause"), [(flip_a_bit, "damaged"), (Path.unlink, "missing")])
def test_a_bad_folder_is_refused(originals, tmp_path, damage, cause):
    copy = shutil.copytree(originals, tmp_path / "copy")
    damage(copy / store.CHECKPOINT)
    with pytest.raises(PluginError, match=f"model.safetensors is {cause}"):
        Siglip2().download(copy)
    assert not Siglip2().ready()


def test_a_full_disk_is_named_and_the_space_given_back(originals, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(shutil, "copyfile", full)
    with pytest.raises(PluginError, match=f"is full.*{CURE}"):
        Siglip2().download(originals)
    assert not contents(model_folder())


def test_two_installs_never_run_at_once(originals):
    refusals = []

    def start_another(share):
        if 0.3 < share < 0.4:
            with pytest.raises(PluginError, match="already") as refusal:
                Siglip2().download(originals)
            refusals.append(refusal)

    Siglip2().download(originals, start_another)
    assert refusals
    assert Siglip2().ready()


def test_faulty_int8_steps_back_to_float32_under_another_version(installed, originals, pictures, monkeypatch):
    version, rows, quantise = installed.version, installed.extract(pictures), int8.quantise
    shutil.rmtree(model_folder())
    monkeypatch.setattr(
        int8, "quantise", lambda weight: (quantise(weight)[0].clip(-40, 40), quantise(weight)[1])
    )
    installed.download(originals)
    assert installed.version != version
    assert np.vecdot(installed.extract(pictures), rows).min() > 0.99
