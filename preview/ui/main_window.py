"""The window: it holds the panels, and passes the library's news on to them."""

import threading
from pathlib import Path

from PySide6.QtCore import QEvent, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QWidget

from builder_api.formats import MODEL_SUFFIXES, PACK_SUFFIX
from builder_api.render.renderer import FALLBACK_NOTE
from builder_api.values.mesh import EMPTY_MESH
from preview.model.document import Document
from preview.model.editor import NoEditorError, open_editor
from preview.model.messages import current_errors
from preview.model.scenario import SUFFIX
from preview.model.settings import Opening, Settings
from preview.model.summaries import measures
from preview.ui.commands import Commands
from preview.ui.console import Console
from preview.ui.docks import Docks
from preview.ui.exporting import Exporter, Writing
from preview.ui.header import Header
from preview.ui.parameter_panel import ParameterPanel
from preview.ui.parts_panel import PartsPanel
from preview.ui.playback import Playback
from preview.ui.scenario_files import ScenarioFiles
from preview.ui.side_panels import ENTRIES, SidePanel, rail
from preview.ui.signal_panel import SignalPanel
from preview.ui.texture_panel import TexturePanel
from preview.ui.viewport import Viewport
from preview.ui.widgets import Label, line_up, one_line, tooltip

_FIRST_SIZE, _WITH_A_SIDE_PANEL = QSize(1280, 800), QSize(830, 400)  # opening one must not push it off the screen
_OPENABLE = (".py", SUFFIX, PACK_SUFFIX, *MODEL_SUFFIXES)
_PANEL_DELAY_MS = 70  # the picture goes first, and a quick build never flickers through "building"


class MainWindow(QMainWindow):
    _parts_replaced = Signal()
    _reported = Signal()

    document: Document

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.settings = settings
        self.writing = Writing()
        self.is_closing = False
        """Once all that is being written is done."""
        # Before the viewport is made: setting a flag later makes the native window anew, without it.
        self.setWindowFlag(Qt.WindowType.WindowStaysOnTopHint, settings.always_on_top)
        self.viewport = Viewport()
        self.parameters, self.signals = ParameterPanel(), SignalPanel(self)
        self.parts, self.console = PartsPanel(), Console()
        self.textures, self.exporter = TexturePanel(), Exporter(self)
        self.playback, self.scenarios = Playback(self), ScenarioFiles(self)
        self.side = {title: SidePanel(self, entry) for title, entry in ENTRIES.items()}
        panels = {
            "Parameters": self.parameters,
            "Signals": self.signals,
            "Timeline": self.playback.timeline,
            "Trace": self.playback.trace,
            "Sound": self.playback.sound.holder,
            "Parts": self.parts,
            "Console": self.console,
            "Textures": self.textures,
            **self.side,
        }
        self.docks = Docks(self, settings, panels)
        self.commands = Commands(self)
        self.header = Header(self.commands.button_groups)
        self.look_note, self.measures = Label(role="notice"), Label(role="muted")
        for note in (self.writing, self.playback.bar.counts, self.playback.sound.note, self.look_note, self.measures):
            self.statusBar().addPermanentWidget(note)
        self.playback.sound.note.hide()
        self.statusBar().setSizeGripEnabled(False)
        self.setAcceptDrops(True)
        self._lay_out()

        self._panel_timer = QTimer(self, singleShot=True, interval=_PANEL_DELAY_MS)
        self._panel_timer.timeout.connect(self.refresh_panels)
        self._parts_replaced.connect(self.viewport.parts_changed, Qt.ConnectionType.QueuedConnection)
        self._reported.connect(self.refresh_soon, Qt.ConnectionType.QueuedConnection)
        self.parameters.edited.connect(self.refresh_soon)
        self.parameters.refused.connect(self.say)
        self.signals.refused.connect(self.say)
        for title in ("Timeline", "Trace", "Sound", *self.side):  # they are not kept up to date while out of view
            self.docks[title].visibilityChanged.connect(lambda _: self.refresh_soon())
        self.header.place_chosen.connect(self.edit)
        self.console.place_chosen.connect(self.edit)
        self.viewport.dragged_over.connect(self._take_drop)
        self.viewport.failed.connect(self.say)
        self.viewport.fell_back.connect(self._note_fallback)
        self.viewport.look_changed.connect(self._note_look)
        self.commands.view.restore(settings.look)
        for wake in (self.textures.wake, self.playback.sound.begin, self.refresh_soon):
            self.viewport.first_drawn.connect(wake, Qt.ConnectionType.QueuedConnection)

    def appear(self) -> None:
        self.show()
        for dock in self.docks.values():
            if dock.isFloating() and dock.isVisible():  # shown before the window, it would stay behind it
                dock.hide()
                QTimer.singleShot(0, dock, dock.show)
        if self.document.pack:
            self.open(self.document.pack)

    def open(self, path: Path, media_root: Path | None = None) -> None:
        """A script, a model, a scenario or a sprite pack."""
        if path.suffix.lower() == SUFFIX:
            self.scenarios.open(path)
        elif path.suffix.lower() == PACK_SUFFIX:
            self.docks.reveal("Sprite")
            self.side["Sprite"].content.open_pack(path)
        else:
            self._remember()
            self.replace_document(self.settings.reopen(path, media_root))

    def replace_document(self, document: Document) -> None:
        old = self.document
        self._remember()
        self.show_document(document)
        threading.Thread(target=old.close, name="closing").start()

    def show_document(self, document: Document) -> None:
        self.document = document
        document.media.on_change(lambda _: self._parts_replaced.emit())
        document.media.on_report(self._reported.emit)
        self.setWindowTitle(f"{one_line(document.name)} - Mobs")
        camera = document.scenario.camera if document.scenario else None
        self.viewport.show_media(document.media, self.playback.frame, camera)
        self.refresh_panels()
        self._remember()

    def refresh_panels(self) -> None:
        for panel in (self.header, self.parameters, self.signals, self.parts, self.console, self.textures):
            panel.refresh(self.document)
        media = self.document.media
        self.measures.setText(measures(media.parts.get("mesh", EMPTY_MESH)))
        if "triggers" in media.parts:  # until then the layout stays as it is
            self.docks.offer([*["Timeline", "Trace"] * bool(media.triggers), *["Sound"] * bool(media.sounds)])
        self.docks.note_errors(bool(current_errors(media.report)))
        self.scenarios.refresh(self.document)
        self.playback.refresh()
        for follower in self.commands.followers:
            follower.refresh(self.document)
        if self.viewport.frames_drawn:  # the picture goes first
            for side_panel in self.side.values():
                side_panel.refresh()

    def say(self, text: str) -> None:
        self.statusBar().showMessage(one_line(text), 8000)

    def edit(self, script: str, line: int) -> None:
        try:
            if path := self.document.library.path_of(script):
                open_editor(self.settings.editor, path, line)
        except NoEditorError as error:
            self.say(str(error))

    def set_always_on_top(self, on: bool) -> None:
        self.settings.always_on_top = on
        if handle := self.windowHandle():  # the widget's own setter would hide the window and make it anew
            handle.setFlag(Qt.WindowType.WindowStaysOnTopHint, on)
            self.overrideWindowFlags(handle.flags())

    def changeEvent(self, event: QEvent) -> None:
        # On coming back to a window with no focus, Qt gives it to the first field, which would take the signals' keys.
        is_left = event.type() == QEvent.Type.ActivationChange and not self.isActiveWindow()
        if is_left and not self.focusWidget() and (middle := self.centralWidget()):
            middle.setFocus()
        super().changeEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.writing.files and not self.is_closing:
            self.is_closing = True
            self.statusBar().showMessage("Mobs will close when the file is written.")
            event.ignore()
            return
        self.is_closing = False
        self.settings.geometry = bytes(self.saveGeometry().data())
        self.settings.look = self.commands.view.choices
        self.docks.save()
        self.hide()  # what follows may wait for work in progress
        self._panel_timer.blockSignals(True)  # nothing may open the speaker again
        self.playback.close()
        for side_panel in self.side.values():
            side_panel.end()
        for follower in self.commands.followers:
            follower.end()
        self._remember()
        self.document.close()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        self._take_drop(event)

    def dropEvent(self, event: QDropEvent) -> None:
        self._take_drop(event)

    def _take_drop(self, event: QDropEvent) -> None:
        paths = (Path(url.toLocalFile()) for url in event.mimeData().urls())
        script = next((path for path in paths if path.suffix.lower() in _OPENABLE and path.is_file()), None)
        event.setDropAction(Qt.DropAction.CopyAction)  # after a move, the file manager would delete it
        event.setAccepted(script is not None)
        if script and event.type() == QEvent.Type.Drop:
            self.open(script)

    def _note_look(self) -> None:
        self.look_note.setText("  \N{MIDDLE DOT}  ".join(self.commands.view.unusual()))

    def _note_fallback(self, cause: str) -> None:
        self.commands.view.basic.setChecked(True)
        self.commands.view.basic.setEnabled(False)
        self.look_note.setToolTip(tooltip(f"{FALLBACK_NOTE}\n\n{cause}"))
        self.say(FALLBACK_NOTE)

    def _lay_out(self) -> None:
        middle, picture = QWidget(), QWidget.createWindowContainer(self.viewport)
        picture.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        picture.setMinimumSize(200, 120)
        column = line_up(middle, down=True, gap=0)
        column.addWidget(self.header)
        for strip in (self.scenarios.banner, self.commands.client_view):
            column.addWidget(strip)
        column.addWidget(picture, 1)
        column.addWidget(self.playback.bar)
        self.statusBar().addWidget(self.commands.comparison, 1)
        self.setCentralWidget(middle)
        self.addToolBar(Qt.ToolBarArea.LeftToolBarArea, rail(self.commands.rail))
        middle.setFocus()
        self.viewport.pressed.connect(middle.setFocus)
        room = self.screen().availableSize()
        self.resize((room * 0.92).expandedTo(_WITH_A_SIDE_PANEL).boundedTo(room).boundedTo(_FIRST_SIZE))
        self.restoreGeometry(self.settings.geometry)
        self.docks.restore()

    def refresh_soon(self) -> None:
        if not self._panel_timer.isActive():
            self._panel_timer.start()

    def _remember(self) -> None:
        self.settings.remember(Opening.of(self.document))
        self.settings.save()
