"""A form for one plugin's parameters, made from their descriptions."""

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QWidget

from phototagger import BadInput
from phototagger.gui import words
from phototagger.gui.widgets.basics import grow, label, row
from phototagger.registry import Parameter


class ParameterForm(QWidget):
    def __init__(self, parameters: Sequence[Parameter], values: Mapping[str, Any]) -> None:
        super().__init__()
        self._parameters = parameters
        self.editors = {each.name: _editor(each, values.get(each.name, each.default)) for each in parameters}
        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        for each in parameters:
            name, editor = label(_title(each)), self.editors[each.name]
            name.setMinimumWidth(130)
            form.addRow(name, row(editor, grow(label(each.help, "small", wrap=True)), gap=10))

    def values(self) -> dict[str, Any]:
        """Those that differ from their defaults."""
        read = ((each, _value(each, self.editors[each.name])) for each in self._parameters)
        return {each.name: value for each, value in read if value != each.default}


def _title(parameter: Parameter) -> str:
    return parameter.name.replace("_", " ").capitalize()


def _editor(parameter: Parameter, value: Any) -> QCheckBox | QComboBox | QLineEdit:
    editor: QCheckBox | QComboBox | QLineEdit
    if parameter.choices:
        editor = QComboBox()
        editor.addItems([str(choice) for choice in parameter.choices])
        editor.setCurrentText(str(value))
    elif parameter.type is bool:
        editor = QCheckBox()
        editor.setChecked(bool(value))
    else:
        editor = QLineEdit(str(value), placeholderText=str(parameter.default))
    editor.setFixedWidth(100)
    editor.setAccessibleName(_title(parameter))
    editor.setToolTip(words.tooltip(f"Takes {parameter.wanted}. The default is {parameter.default}."))
    return editor


def _value(parameter: Parameter, editor: QCheckBox | QComboBox | QLineEdit) -> Any:
    if isinstance(editor, QComboBox):
        return parameter.choices[editor.currentIndex()]
    if isinstance(editor, QCheckBox):
        return editor.isChecked()
    try:
        return parameter.type(editor.text()) if editor.text().strip() else parameter.default
    except ValueError:
        raise BadInput(f"“{_title(parameter)}” takes {parameter.wanted}, not “{editor.text()}”.") from None
