"""A waveform over a spectrogram. Importing this loads pyqtgraph, which takes a third of a second."""

import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QWidget

from preview.model.sound_views import SoundView
from preview.ui.theme import color
from preview.ui.widgets import line_up

_PITCHES = {100: "100 Hz", 1000: "1 kHz", 10_000: "10 kHz"}
_AXIS_WIDTH = 58
_CLOSEST = 0.002  # seconds across


class SoundCanvas(QWidget):
    """The wheel zooms in time, and a drag pans."""

    zoomed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._seconds = -1.0
        self._view = pg.GraphicsLayoutWidget()
        self._view.setBackground(color("panel"))
        self._view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._view.ci.setContentsMargins(0, 4, 0, 0)
        self.wave, self.spectrum = (self._plot(row) for row in range(2))
        self._view.ci.layout.setRowStretchFactor(0, 2)
        self._view.ci.layout.setRowStretchFactor(1, 5)
        self.wave.hideAxis("bottom")
        self.wave.getViewBox().sigXRangeChanged.connect(lambda _, span: self.spectrum.setXRange(*span, padding=0))
        self.spectrum.getViewBox().sigXRangeChanged.connect(self._follow)
        self.spectrum.getAxis("bottom").tickStrings = lambda values, *_: [f"{round(it, 6):g} s" for it in values]
        between = [(math.log10(step * 10**power), "") for power in range(1, 5) for step in range(2, 10)]
        self.spectrum.getAxis("left").setTicks([[(math.log10(it), text) for it, text in _PITCHES.items()], between])
        self._curve, self._image = pg.PlotCurveItem(pen=color("accent")), pg.ImageItem(axisOrder="row-major")
        self.wave.addItem(self._curve)
        self.spectrum.addItem(self._image)
        line_up(self).addWidget(self._view)
        # A widget of its own, since moving an item of the scene costs a repaint of both plots.
        self.head = QWidget(self)
        self.head.setPalette(QPalette(color("text")))
        self.head.setAutoFillBackground(True)
        self.head.hide()

    @property
    def stretch(self) -> tuple[float, float]:
        """The seconds in view."""
        start, stop = self.spectrum.viewRange()[0]
        return start, stop

    def show_view(self, view: SoundView, seconds: float) -> None:
        """Of a sound that lasts so many seconds."""
        times = np.linspace(view.start, view.stop, len(view.extremes), endpoint=False)
        self._curve.setData(times.repeat(2), view.extremes.ravel())
        reach = max(float(np.abs(view.extremes).max()), 1.0)
        self.wave.setYRange(-reach, reach, padding=0.15)
        self.wave.getAxis("left").setTicks([[(level, f"{level:.2g}") for level in (-reach, 0, reach)]])
        low, high = math.log10(view.lowest), math.log10(view.highest)
        self._image.setImage(view.colors, autoLevels=False, levels=None)
        self._image.setRect(QRectF(view.start, low, view.stop - view.start, high - low))
        self.spectrum.setYRange(low, high, padding=0)
        if seconds != self._seconds:
            self._seconds = seconds
            for plot in (self.wave, self.spectrum):
                plot.setLimits(xMin=0, xMax=max(seconds, _CLOSEST), minXRange=_CLOSEST)
            self.fit()

    def show_head(self, time: float | None) -> None:
        start, stop = self.stretch
        self.head.setVisible(time is not None and start <= time <= stop)
        if time is not None and not self.head.isHidden():
            top, bottom = (plot.getViewBox().sceneBoundingRect() for plot in (self.wave, self.spectrum))
            x = bottom.left() + bottom.width() * (time - start) / (stop - start)
            self.head.setGeometry(round(x), round(top.top()), 1, round(bottom.bottom() - top.top()))

    def fit(self) -> None:
        self.spectrum.setXRange(0, max(self._seconds, _CLOSEST), padding=0)

    def _plot(self, row: int) -> pg.PlotItem:
        plot = self._view.addPlot(row=row, col=0, enableMenu=False)
        plot.hideButtons()
        plot.disableAutoRange()
        plot.setMouseEnabled(x=True, y=False)
        plot.getViewBox().setBackgroundColor(color("field"))
        plot.getAxis("left").setWidth(_AXIS_WIDTH)
        for side in ("left", "bottom"):
            plot.getAxis(side).setPen(color("faint"))
            plot.getAxis(side).setTextPen(color("muted"))
            plot.getAxis(side).setStyle(tickLength=4, maxTextLevel=0)
        return plot

    def _follow(self) -> None:
        self.wave.setXRange(*self.stretch, padding=0)
        self.zoomed.emit()
