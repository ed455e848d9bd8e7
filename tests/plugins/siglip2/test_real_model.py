import numpy as np
import pytest
from PIL import Image

from phototagger.testing import check
from phototagger_plugins.siglip2 import store
from phototagger_plugins.siglip2.extractor import Siglip2
from tests.plugins.siglip2 import reference

pytestmark = pytest.mark.model


def test_the_reference_is_of_the_pinned_model():
    assert (reference.MODEL, reference.REVISION) == (store.REPOSITORY, store.REVISION)


def test_pictures_match_transformers(pictures):
    cosines = np.vecdot(Siglip2().extract(pictures), np.load(reference.FILE)["images"])
    assert cosines.min() > 0.95
    assert cosines.mean() > 0.975


def test_texts_match_transformers():
    assert np.vecdot(Siglip2().extract_text(reference.TEXTS), np.load(reference.FILE)["texts"]).min() > 0.99


def test_each_description_finds_its_picture(pictures):
    rows = Siglip2().extract(pictures)
    for number, texts in enumerate(reference.DESCRIPTIONS.values()):
        assert (Siglip2().extract_text(texts) @ rows.T).argmax(axis=1).tolist() == [number] * len(texts)


def test_any_picture_gives_a_unit_row_whatever_its_batch(pictures):
    batch = [Image.new("RGB", (1, 1), fill) for fill in ("black", "white", "grey")] + pictures[:2]
    rows = Siglip2().extract(batch)
    assert rows.shape == (len(batch), Siglip2.dimensions)
    np.testing.assert_allclose(np.linalg.norm(rows, axis=1), 1, atol=1e-5)
    np.testing.assert_allclose(rows, [Siglip2().extract([picture])[0] for picture in batch], atol=1e-5)


def test_conforms():
    assert [result for result in check(Siglip2()) if result.failure] == []
