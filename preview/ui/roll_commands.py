"""Roll and Mutate, and the seed that gives the same result again."""

import random
from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtWidgets import QMenu

from builder_api.core.errors import BuildError
from builder_api.core.parameters import Value
from builder_api.script.dice import LARGEST_ROLLED_SEED
from preview.model.document import Document
from preview.ui.actions import add_action
from preview.ui.errands import Errand

if TYPE_CHECKING:
    from preview.ui.main_window import MainWindow

_MUTATION = 0.2


class _Order(NamedTuple):
    document: Document
    seed: int
    is_mutation: bool
    start: dict[str, Value]


class RollCommands:
    """A roll takes a moment, since `randomize` runs in a worker. Of those asked for meanwhile, the last wins."""

    def __init__(self, window: "MainWindow", menu: QMenu) -> None:
        self._window, self._strip = window, window.parameters.rolling
        self.roll = add_action(menu, "R&oll", "Ctrl+D", "dice", lambda: self._start(is_mutation=False))
        add_action(menu, "&Mutate", "Ctrl+Shift+D", "", lambda: self._start(is_mutation=True))
        add_action(menu, "Roll from a S&eed", "", "", self._ask_for_seed)
        self.roll.setToolTip(f"{self.roll.toolTip()}: new values for all that is not locked")
        self._strip.roll.clicked.connect(lambda: self._start(is_mutation=False))
        self._strip.mutate.clicked.connect(lambda: self._start(is_mutation=True))
        self._strip.seed.edited.connect(lambda seed: self._start(self._strip.mutate.isChecked(), seed))
        self._strip.seed.refused.connect(window.say)
        self._strip.closed.connect(self.hide)
        self.errand = Errand(window)
        self.errand.finished.connect(self._finish)
        self._running: _Order | None = None
        self._wanted: _Order | None = None
        self._last_mutation: tuple[dict[str, Value], dict[str, Value]] | None = None  # from what, to what

    def hide(self) -> None:
        self._strip.seed.entry.clearFocus()
        self._strip.hide()
        self._window.refresh_soon()

    def _ask_for_seed(self) -> None:
        self._window.docks.reveal("Parameters")
        self._show(is_mutation=False)
        self._strip.seed.entry.setFocus()
        self._strip.seed.entry.selectAll()

    def _show(self, is_mutation: bool) -> None:
        (self._strip.mutate if is_mutation else self._strip.roll).setChecked(True)
        self._strip.show()
        self._window.refresh_soon()

    def _start(self, is_mutation: bool, seed: int | None = None) -> None:
        if seed is None and self._strip.seed.entry.isModified():  # a typed seed, and then a click in place of Enter
            self._show(is_mutation)
            self._strip.seed.entry.clearFocus()
            return
        self._window.parameters.finish_typing()
        document = self._window.document
        if len(document.locked) == len(document.parameters):
            self._window.say("Every parameter is locked." if document.locked else "There are no parameters to roll.")
            return
        start = document.resolved(document.parameters)
        if is_mutation and seed is not None and self._last_mutation and self._last_mutation[1] == start:
            start = self._last_mutation[0]  # a typed seed takes the place of the last one, and does not add to it
        self._wanted = _Order(
            document, random.randint(1, LARGEST_ROLLED_SEED) if seed is None else seed, is_mutation, start
        )
        self._strip.seed.discard_typing()
        self._strip.seed.display(self._wanted.seed)
        self._show(is_mutation)
        if not self.errand.is_running:
            self._run(self._wanted)

    def _run(self, order: _Order) -> None:
        self._running, document, amount = order, order.document, _MUTATION if order.is_mutation else 1.0
        roll = partial(document.library.roll, document.name, locked=document.locked, amount=amount)
        self.errand.start(partial(roll, [order.seed], order.start))

    def _finish(self, outcome: "Future[list[dict[str, Value]]]") -> None:
        order, window = self._running, self._window
        assert order and self._wanted
        if order is not self._wanted:
            self._run(self._wanted)
        elif order.document is window.document and window.isVisible():
            title = "Mutate" if order.is_mutation else "Roll"
            try:
                values = outcome.result()[0]
            except BuildError as error:
                window.parameters.notice.say(f"{title} failed. {error}", about=order)
                return
            now = order.document.resolved(order.document.parameters)
            values |= {name: now[name] for name in order.document.locked}
            order.document.apply(values, title)
            self._last_mutation = (order.start, values) if order.is_mutation else None
            window.parameters.notice.say("")
            window.say(f"{title}: seed {order.seed}")
            window.refresh_panels()
