"""The command line: a verb for each call of the library."""

from phototagger.cli import editing, files, finding, keywords, setup
from phototagger.cli.program import program

for module in (finding, editing, files, keywords, setup):
    for command in module.COMMANDS:
        program.add_command(command)


def main() -> None:
    program(prog_name="phototagger")
