"""Object > Make These the Defaults: shows what would be written, and writes it if the user agrees."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QCheckBox

from builder_api.core.errors import BuildError, ScriptError
from builder_api.core.parameters import accepted, spell
from builder_api.core.text import counted
from preview.model.new_defaults import Rewrite, plan_rewrite
from preview.model.preset_shelf import PresetShelf
from preview.ui.errands import Errand
from preview.ui.exporting import tell
from preview.ui.questions import confirm

if TYPE_CHECKING:
    from preview.ui.main_window import MainWindow

_TITLE = "Make These the Defaults"


def ask_to_make_defaults(window: "MainWindow", shelf: PresetShelf) -> None:
    document = shelf.document
    parameters = document.parameters
    values = document.resolved(parameters)
    if all(repr(values[it.name]) == repr(it.default) for it in parameters):
        window.say("These are the defaults already.")
    else:
        planning = partial(plan_rewrite, document.library, document.name, parameters, values)
        _do(window, shelf, planning, partial(_ask, window, shelf))


def _ask(window: "MainWindow", shelf: PresetShelf, plan: Rewrite) -> None:
    lines = [
        f"Write these into {plan.path.name}?" if plan.written else f"Nothing can be written into {plan.path.name}."
    ]
    lines += [f"    {it.name}:  {spell(it.default)}  \N{RIGHTWARDS ARROW}  {spell(new)}" for it, new in plan.written]
    if plan.skipped:
        lines += ["", "These stay as they are:", *(f"    {it.name}:  {reason}" for it, reason in plan.skipped)]
    old = {it.name: it.default for it, _ in plan.written}
    parameters = shelf.document.parameters
    followers = [name for name, stored in shelf.presets.items() if old.keys() - accepted(parameters, stored).keys()]
    keep = QCheckBox("Write the old defaults into them, so that they look as they do now")
    keep.setChecked(True)
    if followers:
        lines += ["", f"These presets rely on the old defaults: {', '.join(followers)}."]

    def agreed() -> None:
        pin = shelf.pinning(old) if followers and keep.isChecked() else lambda: lambda: None

        def write() -> Callable[[], None]:
            plan.check()
            pinned = pin()  # first, since by itself it changes no look
            plan.write()
            return pinned

        _do(window, shelf, write, written)

    def written(pinned: Callable[[], None]) -> None:
        pinned()
        shelf.document.coming_defaults = {it.name: new for it, new in plan.written}
        window.say(f"Wrote {counted(len(plan.written), 'default')} into {plan.path.name}.")
        window.refresh_soon()

    box = confirm(window, _TITLE, lines, "Write" if plan.written else None, agreed)
    if followers:
        box.setCheckBox(keep)
    box.open()


def _do(window: "MainWindow", shelf: PresetShelf, work: Callable[[], object], then: Callable[[Any], None]) -> None:
    def finish(outcome: "Future[Any]") -> None:
        errand.deleteLater()
        if window.document is shelf.document and window.isVisible():
            try:
                then(outcome.result())
            except (BuildError, OSError, ScriptError) as error:
                cause = f"{error.strerror}." if isinstance(error, OSError) else str(error)
                tell(window, _TITLE, f"{shelf.document.path.name} was not changed.", [cause], is_failure=True)

    errand = Errand(window)
    errand.finished.connect(finish)
    errand.start(work)
