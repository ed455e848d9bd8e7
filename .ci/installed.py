"""Run outside the checkout by an installed copy's Python: the command must index, find and suggest."""

import json
import subprocess
import sys
from pathlib import Path

import phototagger
import phototagger_resources


def run(*arguments: str) -> str:
    command = [Path(sys.executable).with_name("phototagger"), *arguments]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


assert Path(phototagger.__file__).is_relative_to(sys.prefix), "this is not the installed copy"
assert {".svg", ".qss", ".txt"} <= {file.suffix for file in phototagger_resources.FOLDER.rglob("*")}

run("sample", "photos")
run("train")
example = json.loads(run("photos", "tag:Animals|Cat", "--json"))[0]["path"]
(match,) = json.loads(run("similar", example, "--query", "untagged", "--top", "1", "--json"))
(suggestion,) = json.loads(run("suggest", match["photo"]["path"], "--top", "1", "--json"))
assert suggestion["tag"] == "Animals|Cat", suggestion
print("The installed copy indexes, finds similar photos and suggests keywords.")
