"""The top of the command line: global options, the window, the log file and exit codes."""

import logging
import os
import sys
from contextlib import suppress
from functools import partial
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import Any

import click

from phototagger import BadInput, Library, NotFound, PhototaggerError, StorageError, Unavailable
from phototagger.cli.output import Exit, warn
from phototagger.plugin_api import data_folder

LOG_BYTES = 2**20

log = logging.getLogger(__name__)

_CODES = {
    BadInput: Exit.USAGE,
    NotFound: Exit.USAGE,
    StorageError: Exit.STORAGE,
    Unavailable: Exit.UNAVAILABLE,
}


class Program(click.Group):
    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """`phototagger FOLDER` is short for `phototagger window FOLDER`."""
        if args[0] not in self.commands and (os.path.isdir(args[0]) or os.sep in args[0]):
            args = ["window", *args]
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except PhototaggerError as error:
            warn(str(error))
            ctx.exit(next((code for kind, code in _CODES.items() if isinstance(error, kind)), Exit.FAILED))
        except KeyboardInterrupt:
            warn("Interrupted. What was finished is kept.")
            ctx.exit(Exit.INTERRUPTED)
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise
        except Exception:
            log.exception("Unexpected error in %s", ctx.invoked_subcommand)
            raise


@click.group(
    cls=Program, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.option(
    "--library", "directory", type=Path, metavar="DIR", help="Use this library, not the default one."
)
@click.option(
    "--features", metavar="NAMES", help="Use these extractors for this run, such as classic,siglip2."
)
@click.option("--similarity", metavar="NAME", help="Use this similarity back end for this run.")
@click.option("--suggester", metavar="NAME", help="Use this suggester for this run.")
@click.version_option(package_name="phototagger", message="phototagger %(version)s")
@click.pass_context
def program(
    ctx: click.Context, /, directory: Path | None, features: str | None, **back_ends: str | None
) -> None:
    """Learn your keywords and suggest them. With no command, or just a folder, open the window."""
    _start_log(ctx)
    chosen = features.replace(",", " ").split() if features else None
    ctx.obj = partial(Library.open, directory, features=chosen, **back_ends)
    if ctx.invoked_subcommand is None:
        ctx.invoke(window)


@program.command()
@click.argument("folder", required=False, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.pass_context
def window(ctx: click.Context, folder: Path | None) -> None:
    """Open the window, adding FOLDER if given."""
    from phototagger.gui.launch import run

    sys.exit(run(ctx.obj, folder))


def _start_log(ctx: click.Context) -> None:
    with suppress(OSError):  # a read-only home mustn't stop work on a library elsewhere
        data_folder().mkdir(parents=True, exist_ok=True)
        path = data_folder() / "phototagger.log"
        handler = RotatingFileHandler(path, "a", LOG_BYTES, 2, "utf-8", delay=True, errors="backslashreplace")
        handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
        logging.getLogger().addHandler(handler)
        logging.captureWarnings(True)
        ctx.call_on_close(handler.close)
        ctx.call_on_close(partial(logging.getLogger().removeHandler, handler))
