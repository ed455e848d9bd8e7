"""The failures that users meet. Each message names the cause and, where there is one, the cure."""

from pathlib import Path


class PhototaggerError(Exception):
    """The base of every expected failure; its message is fit to show."""


class BadInput(PhototaggerError, ValueError):
    """A keyword, query, setting or imported file that makes no sense."""


class NotFound(PhototaggerError, LookupError):
    """A photo, folder or keyword that the library doesn't have."""


class Unavailable(PhototaggerError):
    """A plugin or model that is missing or has failed."""


class UnreadableFile(PhototaggerError):
    """A photo or sidecar whose contents can't be understood."""


class StorageError(PhototaggerError):
    """The library's own files can't be read or written."""


class DamagedLibrary(StorageError):
    """The catalogue is damaged. It is left as it is."""

    def __init__(self, message: str, directory: Path) -> None:
        super().__init__(message)
        self.directory = directory


class NewerLibrary(StorageError):
    """The catalogue was written by a later version."""


class Cancelled(PhototaggerError):
    """The caller cancelled. What was finished is kept."""

    def __init__(self) -> None:
        super().__init__("Cancelled.")
