"""The list of keys."""

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QGridLayout, QWidget

from phototagger.gui.dialogs.dialog import Dialog
from phototagger.gui.widgets.basics import STRETCH, column, label, row

LOOKING = {
    "Going places": [
        (["G"], "Photos"),
        (["R"], "Review"),
        (["Shift+R"], "Review a keyword by name"),
        (["A"], "Audit"),
        (["Shift+A"], "Report card"),
        (["Esc"], "Back"),
        (["F6"], "Next part of the window"),
    ],
    "Looking": [
        (["E", "Space"], "Loupe"),
        (["Z"], "Zoom to 100%; Shift and arrows pan"),
        (["+", "-"], "Thumbnail size"),
        (["F"], "Find similar"),
        (["M", "N"], "More like this, not this"),
        (["Ctrl+F"], "Search"),
        (["Ctrl+Shift+F"], "Search by description"),
        (["Ctrl+A", "Ctrl+D"], "Select all, none"),
    ],
}
DECIDING = {
    "Keywords": [
        (["T", "Ctrl+K"], "Type keywords"),
        (["Alt+1"], "Accept suggestion 1, and so on to 9"),
        (["Alt+Shift+1"], "Reject it"),
        (["Ctrl+Shift+Return"], "Accept all above a confidence"),
        (["Ctrl+C", "Ctrl+V"], "Copy and paste keywords"),
        (["Ctrl+Z", "Ctrl+Shift+Z"], "Undo, redo"),
        (["Ctrl+S"], "Write keywords to files"),
    ],
    "Review and audit": [
        (["Space"], "Tick, or knock out"),
        (["Del", "U"], "Knock out, leave undecided"),
        (["Ctrl+A"], "Tick all that are undecided"),
        (["Shift+Del"], "Knock out all that are undecided"),
        (["[", "]"], "Tick more, tick fewer"),
        (["W"], "Why is it suggested?"),
        (["Return"], "Commit the page"),
        (["S"], "Skip the page"),
    ],
}


class KeysDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Keys", 760)
        self.arrange(
            row(column(_listed(LOOKING), STRETCH), 24, column(_listed(DECIDING), STRETCH)), closer="Close"
        )


def _listed(groups: dict[str, list[tuple[list[str], str]]]) -> QGridLayout:
    grid = QGridLayout()
    grid.setHorizontalSpacing(16)
    grid.setVerticalSpacing(6)
    for title, entries in groups.items():
        heading = label(title.upper(), "heading")
        heading.setContentsMargins(0, 8, 0, 0)
        grid.addWidget(heading, grid.rowCount(), 0, 1, 2)
        for keys, meaning in entries:
            native = (QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText) for key in keys)
            grid.addWidget(label(" / ".join(native), "strong"), line := grid.rowCount(), 0)
            grid.addWidget(label(meaning, "dim"), line, 1)
    return grid
