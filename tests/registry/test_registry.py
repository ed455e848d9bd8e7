import subprocess
import sys

import pytest

from phototagger.errors import BadInput, Cancelled, Unavailable
from phototagger.plugin_api import PluginError
from phototagger.registry import Registry
from tests.registry.dropping import drop

PARAMETERS = """
    share: float = field(default=0.5, metadata={"help": "A share", "min": 0, "max": 1})
    quick: bool = False
    mode: Literal["a", "b"] = "a"
"""


@pytest.fixture
def registry(tmp_path):
    return Registry(tmp_path)


def names(registry, kind=None):
    return [provided.name for provided in registry.provided(kind)]


def test_ours_arrive_by_entry_point(registry):
    assert names(registry) == ["classic", "siglip2", "euclidean", "lrml", "neighbours", "pmf-svn"]
    assert registry.failures() == []


def test_discovery_imports_no_plugin(home):
    drop(home / "plugins")
    script = (
        "import sys; from phototagger.registry import Registry; print(len(Registry().provided()), "
        "[name for name in sys.modules if name.startswith(('phototagger_plugins', 'dropped'))])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "7 []"


def test_a_manifest_saved_by_notepad_is_read(registry, tmp_path):
    drop(tmp_path, manifest=lambda text: "\ufeff" + text.replace("\n", "\r\n"))
    assert type(registry.create("similarity", "thing")).__name__ == "Thing"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("api = 1", "api = 2", "says api = 2"),
        ("api = 1", "", "has no “api”"),
        ("api = 1", "api = = 1", "can't be read"),
        ("[[provides]]", "[provides]", "no [[provides]]"),
        ('"similarity"', '"painter"', "“painter” isn't one of"),
        ('"thing"', '"../thing"', "small letters"),
        ('"thing"', '"profile"', "reserved"),
        (":Thing", "", "module:Class"),
        ('"thing"', '"lrml"', "“lrml” has that name"),
        ('"thing"', '"classic"', "“classic” has that name"),
    ],
)
def test_a_bad_manifest_is_listed_and_the_rest_carry_on(registry, tmp_path, old, new, cause):
    package = drop(tmp_path, manifest=lambda text: text.replace(old, new))
    drop(tmp_path, name="sound")
    [problem] = registry.failures()
    assert problem.path == tmp_path / package
    assert cause in problem.reason
    assert names(registry, "similarity") == ["euclidean", "lrml", "sound"]
    assert type(registry.create("similarity", "lrml")).__name__ == "Lrml"


def test_an_entry_point_without_its_package_is_listed(registry, tmp_path, monkeypatch):
    (info := tmp_path / "gone-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: gone\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[phototagger.plugins]\ngone = gone.plugin\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert "gone.plugin isn't installed" in registry.failures()[0].reason


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("import not_installed", "No module named 'not_installed'"),
        ("raise SystemExit(3)", "SystemExit"),
        ("del Thing", "has no attribute 'Thing'"),
        ("Thing = dict", "subclasses Similarity"),
        ("    sizes: tuple = ()", "“sizes” must be a bool"),
        ("    def __post_init__(self): raise PluginError('Plug it in.')", "failed. Plug it in."),
    ],
)
def test_code_that_fails_to_load_is_named(registry, tmp_path, code, cause):
    drop(tmp_path, code)
    assert registry.failures() == []
    with pytest.raises(Unavailable, match="“thing” failed") as caught:
        registry.create("similarity", "thing")
    assert cause in str(caught.value)
    assert [problem.reason for problem in registry.failures()] == [str(caught.value)]


@pytest.mark.parametrize("package", ["json", "my plugin"])
def test_a_folder_that_cannot_be_imported_asks_for_another_name(registry, tmp_path, package):
    drop(tmp_path, package=package, manifest=lambda text: text.replace("my plugin", "mine"))
    with pytest.raises(Unavailable, match="Rename its folder"):
        registry.create("similarity", "thing")


@pytest.mark.parametrize("name", ["nope", "classic"])
def test_an_unknown_name_lists_the_known(registry, name):
    with pytest.raises(Unavailable, match="There are: euclidean, lrml"):
        registry.create("similarity", name)


def test_a_failure_stands_until_a_call_succeeds(registry):
    with pytest.raises(Unavailable, match="It broke"), registry.guard("similarity", "lrml"):
        raise PluginError("It broke.")
    registry.create("similarity", "lrml")
    assert [provided.name for provided in registry.provided() if provided.failure] == ["lrml"]
    with registry.guard("similarity", "lrml"):
        pass
    assert registry.failures() == []


def test_cancelling_is_no_failure(registry):
    with pytest.raises(Cancelled), registry.guard("similarity", "lrml"):
        raise Cancelled
    assert registry.failures() == []


def test_parameters_are_described_and_set(registry, tmp_path):
    drop(tmp_path, PARAMETERS)
    _, share, quick, mode = registry.parameters("similarity", "thing")
    assert (share.help, share.maximum, quick.type, mode.choices) == ("A share", 1, bool, ("a", "b"))
    thing = registry.create("similarity", "thing", {"share": 1, "mode": "b"})
    assert (repr(thing.share), thing.quick, thing.mode) == ("1.0", False, "b")


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("shore", 1, "Its parameters are: dimensions, share, quick, mode"),
        ("share", 2, "a number, at least 0, at most 1"),
        ("share", float("nan"), "a number"),
        ("share", "half", "a number"),
        ("dimensions", 2.5, "a whole number"),
        ("dimensions", True, "a whole number"),
        ("quick", 1, "true or false"),
        ("mode", "c", "one of a, b"),
    ],
)
def test_a_bad_parameter_is_the_users_mistake_not_the_plugins(registry, tmp_path, name, value, cause):
    drop(tmp_path, PARAMETERS)
    with pytest.raises(BadInput, match=cause):
        registry.create("similarity", "thing", {name: value})
    assert registry.failures() == []
