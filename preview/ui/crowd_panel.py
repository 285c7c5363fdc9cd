"""The side panel with many variations of the open script: a rolled crowd, or a grid of two parameters."""

import random
import threading
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QButtonGroup, QPushButton, QToolButton, QWidget

from builder_api.core.atomic import write_atomically
from builder_api.core.parameters import LARGEST_SEED, Parameter, Value, spell
from builder_api.core.text import counted
from builder_api.formats.images import write_png
from builder_api.library import BuildError
from builder_api.render.camera import Camera
from builder_api.script.dice import LARGEST_ROLLED_SEED
from preview.model.document import Document
from preview.model.lineup import Crowd, Grid, Plan, can_vary
from preview.model.live_muster import LiveMuster
from preview.model.muster import Order, Progress
from preview.model.portraits import USUAL_VIEW, extent_of
from preview.model.scenario import script_hash
from preview.ui.crowd_canvas import CrowdCanvas
from preview.ui.docks import is_in_view
from preview.ui.exporting import Writer
from preview.ui.fields import SeedField
from preview.ui.theme import icon
from preview.ui.widgets import Choices, Label, icon_button, line_up, one_line, restyle, tooltip

if TYPE_CHECKING:
    from preview.ui.main_window import MainWindow

_RESIZING_MS = 250
_UNSEEN_MS = 120_000  # after which its processes are let go
_MOST_DESCRIBED = 24


class Panel(QWidget):
    _progressed = Signal()

    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self._window = window
        self._live: LiveMuster | None = None
        self._ordered: tuple[object, ...] | None = None
        self._plan: Plan | None = None
        self._view = USUAL_VIEW
        self._knows_shape = False
        self._offered: list[tuple[str, str]] = []
        self.writer = Writer(window, "Save as Picture", "saved")
        self.canvas, self.status = CrowdCanvas(self._describe), Label(role="muted")
        self.crowd_button, self.grid_button = (
            _segment("Crowd", "Random variations"),
            _segment("Grid", "One parameter against another"),
        )
        self.one_scale = icon_button("one-scale", "Draw all at one scale, to compare their sizes", self._set_scale)
        self.turn = icon_button("perspective", "Look at them as you now look at the object", self._turn)
        self.save = icon_button("export", "Save as a picture", self._ask_to_save)
        self.seed = SeedField(Parameter("seed", "seed", random.randint(1, LARGEST_ROLLED_SEED), high=LARGEST_SEED))
        self.roll = QPushButton(icon("dice"), "Roll")
        self.across, self.down = Choices("Across"), Choices("Down")
        self._rows = QWidget(), QWidget()
        self._lay_out()

        modes = QButtonGroup(self)
        for button in (self.crowd_button, self.grid_button):
            modes.addButton(button)
        self.crowd_button.setChecked(True)
        self._resizing = QTimer(self, singleShot=True)
        for changed in (modes.buttonClicked, self.across.activated, self.down.activated):
            changed.connect(lambda _: self._ask())
        self._resizing.timeout.connect(self._ask)
        self._unseen = QTimer(self, singleShot=True, interval=_UNSEEN_MS)
        self._unseen.timeout.connect(self._let_go)
        window.docks["Crowd"].visibilityChanged.connect(self._note_visibility)
        self.canvas.resized.connect(lambda: self._resizing.start(_RESIZING_MS if self._ordered else 0))
        self.canvas.chosen.connect(self._adopt)
        self.seed.edited.connect(self._set_seed)
        self.seed.refused.connect(window.say)
        self.roll.clicked.connect(self.seed.dice.click)
        self._progressed.connect(self._show_progress, Qt.ConnectionType.QueuedConnection)

    @property
    def is_resizing(self) -> bool:
        return self._resizing.isActive()

    def refresh(self, document: Document) -> None:
        if not (self._live and self._live.document is document):
            self._let_go()
            self._live = LiveMuster(document, self._progressed.emit)
            self._ordered, self._offered = None, []
            self._view, self._knows_shape = USUAL_VIEW, False
            self.canvas.show_progress(Progress())
        self._unseen.stop()
        self._live.follow_reloads()
        self._offer([it for it in document.parameters if can_vary(it)])
        self.canvas.mark(document.resolved(document.parameters))
        self._ask()
        if not self._offered:
            self._show_progress()

    def end(self) -> None:
        if live := self._live:
            self._live = None
            live.close()

    def save_to(self, target: Path) -> None:
        from preview.batch.sheet import make_sheet

        if not (self._live and self._plan):
            return
        live, plan, view, one_scale = self._live, self._plan, self._view, self.canvas.one_scale
        appearance = live.document.overrides

        def work() -> list[str]:
            with live.kept_open:
                drawn_from = None
                # After a save meanwhile, some cells would be of the old script and some of the new.
                while drawn_from != (drawn_from := script_hash(live.library, live.script)):
                    picture, _, failures = make_sheet(
                        live.library, live.script, plan, appearance, view, one_scale=one_scale
                    )
            write_atomically(target, write_png(picture, compact=True))
            return [f"Cell {number + 1} failed: {error}" for number, error in failures]

        self.writer.write(target, work)

    def _note_visibility(self, is_visible: bool) -> None:
        if self._live and not is_visible:
            self._ordered = None
            self._live.muster.order(None)
            self._unseen.start()

    def _let_go(self) -> None:
        if live := self._live:
            self._live = None
            threading.Thread(target=live.close, name="closing").start()

    def _lay_out(self) -> None:
        column, top = line_up(self, down=True, margins=(10, 2, 10, 6)), QWidget()
        row = line_up(top, gap=2)
        for button in (self.crowd_button, self.grid_button, self.one_scale, self.turn, self.save):
            row.addWidget(button)
        row.insertStretch(2, 1)
        self.one_scale.setCheckable(True)
        self.one_scale.setChecked(True)
        self.seed.dice.hide()
        self.seed.display(self.seed.value)
        self.seed.setFixedWidth(self.fontMetrics().horizontalAdvance(str(LARGEST_SEED)) + 16)
        self.seed.setToolTip(tooltip("The same seed gives the same crowd"))
        self.roll.setObjectName("rollCrowd")
        self.roll.setToolTip(tooltip("A new crowd. Locked parameters keep their values."))
        self.roll.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        seeds, axes = (line_up(it) for it in self._rows)
        for widget in (Label("Seed", "muted"), self.seed, self.roll):
            seeds.addWidget(widget)
        seeds.addStretch(1)
        for title, choices in (("Across", self.across), ("Down", self.down)):
            axes.addWidget(Label(title, "muted"))
            axes.addWidget(choices, 1)
        for section in (top, *self._rows, self.canvas, self.status):
            column.addWidget(section, int(section is self.canvas))
        self._rows[1].hide()

    def _offer(self, parameters: list[Parameter]) -> None:
        """A choice lasts through edits, and through a rename."""
        if self._offered == (offered := [(it.name, one_line(it.title)) for it in parameters]):
            return
        names = {old: it.name for it in parameters for old in it.was} | {it.name: it.name for it in parameters}
        first_choices = [it.name for it in sorted(parameters, key=lambda it: it.type != "slider")]
        for choices in (self.across, self.down):
            before: Any = choices.currentData() if self._offered else None
            choices.clear()
            for name, title in [("", "Nothing")] * (choices is self.down) + offered:
                choices.addItem(title, name)
            others = (name for name in first_choices if choices is self.across or name != self.across.currentData())
            choices.setCurrentIndex(choices.findData(before if before == "" else names.get(before) or next(others, "")))
        self._offered = offered

    def _ask(self) -> None:
        """Order what the controls say, unless that has been done."""
        if not (self._live and is_in_view(self)):
            return
        document, is_grid = self._live.document, self.grid_button.isChecked()
        for row, is_wanted in zip(self._rows, (not is_grid, is_grid), strict=True):
            row.setVisible(is_wanted)
        plan: Plan | None = Crowd(int(self.seed.value), locked=tuple(document.locked))
        if is_grid:
            across, down = self.across.currentData(), self.down.currentData()
            plan = Grid(across, down if down and down != across else None)
        if not self._offered:
            plan = None
        if not self._knows_shape and (mesh := document.media.parts.get("mesh")) and len(mesh.triangles):
            _, _, width, height = extent_of(mesh.positions[:: len(mesh.positions) // 20_000 + 1], self._view)
            self._knows_shape, self.canvas.aspect = True, min(max(width / (height or 1), 0.25), 4)
            self.canvas.arrange()
        if plan != self._plan:
            self._plan = plan
            self.canvas.clear()
        wanted = (plan, document.overrides, self._view, self.canvas.size(), self.canvas.aspect, self.devicePixelRatio())
        if wanted != self._ordered:
            self._ordered = wanted
            self._live.muster.order(plan and Order(plan, document.overrides, self._view, self.canvas.room_finder()))

    def _show_progress(self) -> None:
        if not self._live:
            return
        progress = self._live.muster.progress if self._plan else Progress()
        self.canvas.show_progress(progress)
        is_working = bool(self._plan and self._ordered) and not progress.is_complete
        self._window.viewport.is_sparing = is_working and any(it is None for it in progress.outcomes or [None])
        words, is_alarm = self._summary(progress)
        self.status.setText(words)
        self.status.setToolTip(tooltip(words))
        restyle(self.status, "alarm", is_alarm)
        self.save.setEnabled(self._plan is not None)

    def _summary(self, progress: Progress) -> tuple[str, bool]:
        if self._plan is None:
            is_read = self._window.document.media.report.outline is not None
            return "This script has no parameters to vary." if is_read else "The script has not been read yet.", False
        lineup, outcomes, error, _ = progress
        failures = [it for it in outcomes if isinstance(it, BuildError)]
        arrived = sum(it is not None for it in outcomes)
        if error:
            return str(error), True
        if failures:
            return f"{counted(len(failures), 'cell')} failed: {failures[0]}", True
        if arrived < len(outcomes) or not outcomes:
            return f"Building… {arrived} of {len(outcomes)}" if arrived else "Building…", False
        locked = [
            it.title for it in self._parameters() if isinstance(self._plan, Crowd) and it.name in self._plan.locked
        ]
        return lineup.warning or "Click one to adopt it." + f" Locked: {', '.join(locked)}" * bool(locked), False

    def _describe(self, number: int) -> str:
        lineup, outcomes, _, _ = self.canvas.progress
        values, is_grid = lineup.cells[number], lineup.across is not None
        lines = [
            f"{one_line(it.title)}: {one_line(spell(values[it.name]))}"
            for it in self._parameters()
            if it.name in lineup.varied and (is_grid or values[it.name] != it.default)
        ]
        lines[_MOST_DESCRIBED:] = ["…"] * (len(lines) > _MOST_DESCRIBED)
        return "\n".join([f"{outcomes[number]}\n"] * isinstance(outcomes[number], BuildError) + lines)

    def _parameters(self) -> tuple[Parameter, ...]:
        return self._live.document.parameters if self._live else ()

    def _adopt(self, number: int) -> None:
        document, lineup = self._window.document, self.canvas.progress.lineup
        chosen = {name: lineup.cells[number][name] for name in lineup.varied}
        document.apply(document.accepted(document.overrides) | chosen, "Adopt Variation")
        self._window.refresh_panels()

    def _set_seed(self, seed: Value) -> None:
        self.seed.display(seed)
        self._ask()

    def _set_scale(self) -> None:
        self.canvas.one_scale = self.one_scale.isChecked()
        self.canvas.arrange()

    def _turn(self) -> None:
        camera = self._window.viewport.camera
        self._view, self._knows_shape = Camera(yaw=camera.yaw, pitch=camera.pitch, orthographic=True), False
        self._ask()

    def _ask_to_save(self) -> None:
        source = self._window.document.path
        ending = f"crowd-{self._plan.seed}" if isinstance(self._plan, Crowd) else "grid"
        if target := self.writer.choose(source.with_name(f"{source.stem}-{ending}.png"), {".png": "Picture"}):
            self.save_to(target)


def _segment(title: str, tip: str) -> QToolButton:
    button = QToolButton()
    button.setText(title)
    button.setCheckable(True)
    button.setToolTip(tooltip(tip))
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    button.setProperty("role", "mode")
    return button
