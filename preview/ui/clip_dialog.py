"""What File > Save Clip asks."""

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QWidget

from builder_api.core.parameters import Parameter
from preview.model.document import Document
from preview.model.scenario_jobs import ClipOptions
from preview.ui.fields import FIELDS

_SIZES = ("320x240", "480x360", "640x480", "800x600", "1280x720")


def ask_for_options(parent: QWidget, document: Document) -> ClipOptions | None:
    """At first it offers what followed the last signal, or a turntable if there was none."""
    transport, sent = document.transport, document.media.timeline.sent
    start = next((it.time for it in reversed(sent) if it.time <= transport.now and it.kind == "send"), 0.0)
    parameters = (
        Parameter("start", "slider", round(start, 3), "From (s)", high=max(round(transport.end, 3), 1.0)),
        Parameter("seconds", "slider", 3.0, "Length (s)", low=0.1, high=20.0),
        Parameter("fps", "choice", 25, "Frames a second", options=(10, 20, 25, 50)),
        Parameter("size", "choice", _SIZES[1], options=_SIZES),
        Parameter("turntable", "toggle", not sent),
    )
    dialog = QDialog(parent)
    dialog.setWindowTitle("Save Clip")
    dialog.setMinimumWidth(380)
    form, fields = QFormLayout(dialog), [FIELDS[parameter.type](parameter) for parameter in parameters]
    for field in fields:
        field.display(field.parameter.default)
        field.edited.connect(field.display)
        form.addRow(field.parameter.title, field)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Save | QDialogButtonBox.StandardButton.Cancel)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    form.addRow(buttons)
    is_accepted = dialog.exec()
    begin, seconds, fps, size, turns = (field.value for field in fields)
    dialog.deleteLater()
    return ClipOptions(float(begin), float(seconds), int(fps), str(size), bool(turns)) if is_accepted else None
