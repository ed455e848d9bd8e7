import runpy
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import average_precision_score, ndcg_score

from tests.helpers import make_sidecar

methods = runpy.run_path(str(Path(__file__).parent.parent / "benchmarks" / "methods.py"))


def test_the_measures_agree_with_scikit_learn():
    shared, falling = np.random.default_rng(0).integers(3, size=40).astype(float), -np.arange(40)
    assert methods["ndcg"](shared, 10) == pytest.approx(ndcg_score([2**shared - 1], [falling], k=10))
    assert methods["average_precision"](shared > 0) == pytest.approx(
        average_precision_score(shared > 0, falling)
    )


def test_every_method_gets_a_row_of_figures(folder, photos, capsys):
    for colour, paths in photos.items():
        for path in paths:
            make_sidecar(path, [colour, f"all {colour}", f"very {colour}"])
    methods["main"]([str(folder), "--kept", "2"])
    first, *lines = capsys.readouterr().out.splitlines()
    assert first.startswith("36 photos and 9 keywords; 36 photos have more than 2")
    figures = [float(cell) for line in lines if "classic" in line for cell in line.split("|")[3:-1]]
    assert len(figures) == 6 * 5 + 5 * 3
    assert all(0 < figure <= 1 for figure in figures)


def test_a_folder_without_keywords_is_refused(folder, photos, capsys):
    with pytest.raises(SystemExit):
        methods["main"]([str(folder)])
    assert "needs 20 photos with keywords" in capsys.readouterr().err
