"""The settings of what learns: back ends, features, and their parameters."""

from contextlib import suppress
from typing import Any, NamedTuple

from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from phototagger import BadInput, Library, Problem, Settings, Unavailable
from phototagger.gui.dialogs.parameters import ParameterForm
from phototagger.gui.widgets.basics import STRETCH, column, label, row
from phototagger.registry import Parameter, Provided

BACK_ENDS = {"suggester": "Suggesting keywords", "similarity": "Finding similar photos"}


class Installed(NamedTuple):
    provided: list[Provided]
    parameters: dict[str, list[Parameter]]
    failures: list[Problem]
    settings: Settings


def installed(library: Library) -> Installed:
    parameters = {}
    for each in library.plugins:
        with suppress(Unavailable):  # it is then among the failures
            parameters[each.name] = library.plugins.parameters(each.name)
    return Installed(list(library.plugins), parameters, library.plugins.failures(), library.settings)


class LearningSettings(QWidget):
    def __init__(self, found: Installed) -> None:
        super().__init__()
        self._found = found
        self.forms = {
            each.name: ParameterForm(
                found.parameters.get(each.name, ()), found.settings.parameters.get(each.name, {})
            )
            for each in found.provided
        }
        self.choosers: dict[str, QComboBox] = {}
        self.features: dict[str, QCheckBox] = {}
        self._layout = column(margins=(0, 12, 12, 8))
        self.setLayout(self._layout)
        for kind, title in BACK_ENDS.items():
            self._add_back_end(kind, title)
        self._add_features()
        self._layout.addStretch()

    def values(self) -> dict[str, Any]:
        features = [name for name, box in self.features.items() if box.isChecked()]
        if not features:
            raise BadInput("Tick at least one kind of features.")
        parameters = {name: values for name, form in self.forms.items() if (values := form.values())}
        return {kind: chooser.currentText() for kind, chooser in self.choosers.items()} | {
            "features": [] if len(features) == len(self.features) else features,
            "parameters": parameters,
        }

    def _add_back_end(self, kind: str, title: str) -> None:
        offered = {each.name: each.description for each in self._found.provided if each.kind == kind}
        chooser, about = QComboBox(), label("", "small", wrap=True)
        chooser.setAccessibleName(title)
        chooser.setMinimumWidth(170)
        chooser.addItems(list(offered))
        self.choosers[kind] = chooser
        self._layout.addLayout(
            column(row(label(title, "strong"), STRETCH, chooser), about, *map(self.forms.get, offered), 14)
        )

        def show(chosen: str) -> None:
            about.setText(offered.get(chosen, ""))
            for name in offered:
                self.forms[name].setVisible(name == chosen)

        chooser.setCurrentText(getattr(self._found.settings, kind))
        chooser.currentTextChanged.connect(show)
        show(chooser.currentText())

    def _add_features(self) -> None:
        self._layout.addWidget(label("Features", "strong"))
        chosen = self._found.settings.features
        for each in self._found.provided:
            if each.kind == "extractor":
                self.features[each.name] = box = QCheckBox(each.name)
                box.setChecked(not chosen or each.name in chosen)
                self._layout.addLayout(
                    column(box, label(each.description, "small", wrap=True), self.forms[each.name], gap=4)
                )
