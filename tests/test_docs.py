import re
from pathlib import Path

import pytest

from phototagger import Library
from phototagger.cli import program

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def text_of(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def test_the_python_example_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.*?)```", text_of("python.md"), re.DOTALL)[1], {})
    assert "added=('Animals|Cat',)" in capsys.readouterr().out


def test_every_call_and_verb_is_documented():
    calls = [name for name in dir(Library) if not name.startswith("_")]
    assert [name for name in calls if not re.search(rf"[`. ]{name}\b", text_of("python.md"))] == []
    assert [
        verb for verb in program.commands if not re.search(rf"`{verb}\b", text_of("command-line.md"))
    ] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
