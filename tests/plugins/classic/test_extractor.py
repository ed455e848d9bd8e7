import numpy as np
import pytest
import pywt
from PIL import Image, ImageEnhance
from skimage import data
from skimage.color import rgb2lab

from phototagger.testing import check
from phototagger_plugins.classic import colour, structure
from phototagger_plugins.classic.extractor import SIDE, Classic


def sections(pixels):
    row = Classic().extract([Image.fromarray(np.uint8(pixels)).convert("RGB")])[0]
    names = ("histogram", "correlogram", "edges", "texture", "moments")
    return dict(zip(names, np.split(row, np.cumsum(Classic.sections)[:-1]), strict=True))


@pytest.mark.parametrize("size", [(1, 1), (1, 900), (900, 2), (384, 256)])
@pytest.mark.parametrize("fill", ["black", "white", "red"])
def test_any_picture_gives_a_finite_row(size, fill):
    rows = Classic().extract([Image.new("RGB", size, fill)])
    assert (rows.shape, rows.dtype) == ((1, 634), np.float32)
    assert np.isfinite(rows).all()


def test_a_row_does_not_depend_on_its_batch():
    cat, cup = Image.fromarray(data.chelsea()), Image.fromarray(data.coffee())
    np.testing.assert_array_equal(Classic().extract([cup, cat])[1], Classic().extract([cat])[0])


def test_an_export_is_nearest_to_its_original():
    photos = [Image.fromarray(load()) for load in (data.chelsea, data.coffee, data.astronaut, data.rocket)]
    crops = [photo.crop((15, 10, photo.width - 15, photo.height - 10)) for photo in photos]
    exports = [ImageEnhance.Brightness(crop).enhance(1.06) for crop in crops]
    distances = np.linalg.norm(Classic().extract(exports)[:, None] - Classic().extract(photos), axis=2)
    assert distances.argmin(axis=1).tolist() == [0, 1, 2, 3]


def test_the_table_is_close_to_true_lab():
    rgb = data.astronaut()
    lab, _, _ = colour.convert(rgb)
    assert np.linalg.norm(100 * lab.transpose(1, 2, 0) - rgb2lab(rgb), axis=2).mean() < 1.5


def test_greys_of_one_lightness_share_their_bins():
    noisy = np.random.default_rng(0).integers(149, 152, (SIDE, SIDE, 3))
    found = sections(noisy)
    assert np.count_nonzero(found["histogram"]) == 1
    assert np.count_nonzero(found["correlogram"]) == len(colour.DISTANCES)


def test_the_correlogram_tells_patches_from_speckle():
    halves = np.zeros((SIDE, SIDE, 3))
    halves[:, SIDE // 2 :] = (255, 0, 0)
    speckle = np.random.default_rng(0).permutation(halves.reshape(-1, 3)).reshape(halves.shape)
    patchy, speckled = sections(halves), sections(speckle)
    np.testing.assert_array_equal(patchy["histogram"], speckled["histogram"])
    assert patchy["correlogram"][patchy["correlogram"] > 0].min() > 0.9
    assert speckled["correlogram"].max() == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize("degrees", [0, 45, 90, 180, 270])
def test_an_edge_lands_in_the_bin_of_its_direction(degrees):
    down, right = np.mgrid[:SIDE, :SIDE] - SIDE / 2 + 0.2
    across = right * np.cos(np.radians(degrees)) + down * np.sin(np.radians(degrees))
    edges = sections(np.clip(128 + 90 * across, 0, 255))["edges"]
    assert edges[:-1].argmax() == degrees // 5


def test_texture_matches_pywavelets_own_packet():
    lightness = np.random.default_rng(0).random((SIDE, SIDE), np.float32)
    bands = pywt.WaveletPacket2D(lightness, "db2", mode="periodization").get_level(3)
    deviations = structure.wavelet_texture(lightness)[64:]
    np.testing.assert_allclose(
        sorted(deviations), sorted(np.abs(band.data).std() for band in bands), rtol=1e-4
    )


def test_moments_say_where_the_light_is():
    pixels = np.zeros((SIDE, SIDE))
    pixels[:6, -24:] = 255  # a quarter of the top right cell
    mean, deviation, skew = sections(pixels)["moments"].reshape(3, 3, 5, 5)[:, 0]
    assert np.count_nonzero(mean) == 1
    expected = 1 / 4, np.sqrt(3 / 16), np.cbrt(3 / 32)
    assert (mean[0, 4], deviation[0, 4], skew[0, 4]) == pytest.approx(expected, abs=1e-3)


def test_conforms():
    assert [result for result in check(Classic()) if result.failure] == []
