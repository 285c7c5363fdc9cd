"""The sound inspector, in a window of its own."""

import pytest

from preview.model.document import Document
from preview.ui.sound_panel import SoundPanel
from tests.support import script, until
from tests.window.driver import pump


def test_it_follows_the_playing_sound_with_a_head_and_sharpens_on_zooming(qapp, media):
    document = Document(media.write(script("def sounds(): return {'<b>a</b>': b.tone(1), 'long': b.tone(60, 90)}")))
    panel = SoundPanel()
    try:
        assert document.media.wait(60)
        panel.refresh(document)
        pump(0.05)
        assert panel.canvas is None
        panel.resize(600, 300)
        panel.show()
        until(lambda: panel.shown, pause=pump)
        assert (panel.choices.currentText(), panel.format_label.text()) == ("<b>a</b>", "1.00 s, mono, 44.1 kHz")

        document.media.clock.paused = True
        document.media.signal("long")
        document.media.clock.now += 15
        panel.show_time(document.media.frame())
        until(lambda: panel.shown.name == "long" and panel.canvas.head.isVisible(), pause=pump)
        under_head = panel.canvas.spectrum.getViewBox().mapSceneToView(panel.canvas.head.pos().toPointF())
        assert under_head.x() == pytest.approx(15, abs=0.3)

        panel.canvas.wave.setXRange(30, 30.1, padding=0)
        until(lambda: panel.shown.stretch == pytest.approx((30, 30.1)), pause=pump)
        assert not panel.canvas.head.isVisible()
    finally:
        panel.close()
        document.close()
