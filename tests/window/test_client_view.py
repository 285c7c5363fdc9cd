from tests.support import children, cube, script

BALL = script("""
    class Params(b.Params):
        hangs = b.toggle(False)
        color = b.color("lime")
    def mesh(p):
        while p.hangs: pass
        return b.sphere(0.5, 64, 32)
    def texture(p):
        return b.Material(color=p.color, unlit=True)
""")


def test_placeholders_come_first_then_the_parts_and_distance_takes_detail_away(open_window, media):
    media.write(cube(0.6, "blue"), "genericObject.py")
    ui = open_window(BALL)
    document, view = ui.window.document, ui.window.commands.client_view
    document.apply({"color": "#ff0000"}, "Paint")
    ui.sees("red")
    assert ui.media.stand_in is None  # the usual view pays for no placeholders

    media.write("while True: pass")
    ui.until(lambda: ui.media.report.is_building)
    ui.send("key", "ctrl+l")
    ui.sees("blue")
    assert view.strip.summary.text() == "Placeholder · 12 triangles"

    document.apply({"color": "#ff0000", "hangs": True}, "Hang")
    ui.window.refresh_panels()
    media.write(BALL)
    ui.sees("lime")
    assert view.strip.summary.text() == "Default object · 3,968 triangles"
    assert view.strip.chips["mesh"].property("state") == "building"

    document.apply({"color": "#ff0000"}, "Paint")
    ui.window.refresh_panels()
    ui.sees("red")
    ui.until(lambda: {chip.property("state") for chip in view.strip.chips.values()} == {"arrived"})
    ui.click(view.strip.distance.slider, right=1)
    ui.until(lambda: view.strip.summary.text().startswith("Level 3 · 25"))
    assert len(ui.media.mesh.triangles) == 3968

    workers = len(children())
    ui.send("key", "ctrl+l")
    ui.until(lambda: len(children()) < workers and ui.window.viewport.is_at_rest)
    assert not view.isVisible()
    assert ui.window.viewport._media is ui.media
