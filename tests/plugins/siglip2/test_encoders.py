import subprocess
import sys
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from PIL import Image
from safetensors.numpy import load_file
from sentencepiece import SentencePieceProcessor

from phototagger_plugins.siglip2.extractor import Siglip2
from tests.plugins.siglip2.tiny import LENGTH, WIDTH, Plain


def test_pictures_match_the_plain_model(installed, originals, pictures):
    plain = Plain(load_file(originals / "model.safetensors"), "vision_model")
    cosines = installed.extract(pictures) @ np.transpose([plain.image(picture) for picture in pictures])
    assert cosines.argmax(axis=1).tolist() == list(range(len(pictures)))
    assert cosines.diagonal().mean() > 0.995


def test_text_matches_the_plain_model(installed, originals):
    ids = SentencePieceProcessor(str(originals / "tokenizer.model")).encode("this is a photo of red kayak.")
    padded = [*ids, 1] + [0] * (LENGTH - len(ids) - 1)
    expected = Plain(load_file(originals / "model.safetensors"), "text_model").text(padded)
    kayak, dusk = installed.extract_text(["red kayak", "dusk"]) @ expected
    assert kayak > 0.999 > dusk


def test_rows_depend_on_neither_batch_nor_thread(installed, pictures):
    with ThreadPoolExecutor(4) as pool:
        alone = np.concatenate(list(pool.map(installed.extract, [[picture] for picture in pictures])))
    np.testing.assert_allclose(installed.extract(pictures), alone, atol=1e-5)
    words = ["tern", "a red kayak at dusk"]
    np.testing.assert_allclose(
        installed.extract_text(words)[:1], installed.extract_text(words[:1]), atol=1e-5
    )


def test_blank_and_tiny_pictures_give_unit_rows(installed):
    sizes, fills = [(1, 1), (900, 2)], ["black", "white", "grey"]
    rows = installed.extract([Image.new("RGB", size, fill) for size in sizes for fill in fills])
    assert rows.dtype == np.float32
    np.testing.assert_allclose(np.linalg.norm(rows, axis=1), 1, atol=1e-5)


def test_nothing_in_gives_no_rows(installed):
    assert installed.extract([]).shape == installed.extract_text([]).shape == (0, WIDTH)


def test_case_spacing_and_composition_make_no_difference(installed):
    texts = ["café rouge", " CAFÉ \t Rouge\n", unicodedata.normalize("NFD", "café rouge"), "café rouge."]
    rows = installed.extract_text(texts)
    np.testing.assert_allclose(rows, rows[[0] * len(texts)], atol=1e-5)


@settings(max_examples=25)
@given(text=st.text())
@example(text="{} <eos> \0 \udce9")
@example(text="kayak " * 5000)
def test_any_text_gives_a_unit_row(installed, text):
    assert np.linalg.norm(installed.extract_text([text])) == pytest.approx(1, abs=1e-5)


def test_asking_about_the_extractors_imports_nothing_heavy():
    script = """
import sys
from phototagger_plugins.classic.extractor import Classic
from phototagger_plugins.siglip2.extractor import Siglip2
for extractor in Classic(), Siglip2():
    extractor.ready(), extractor.version
print(*sys.modules)
"""
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert Siglip2.__module__ in loaded
    assert not {"scipy", "skimage", "onnx", "onnxruntime", "huggingface_hub", "sentencepiece"} & set(loaded)
