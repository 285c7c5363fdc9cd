"""A designer at the parameter panel: conditions, undo, presets, rolls and the clipboard."""

import json

from PySide6.QtWidgets import QApplication

from builder_api.library.presets import presets_path, read_presets, save_preset
from tests.support import script
from tests.window.driver import pump

ORC = script("""
    class Params(b.Params):
        age = b.slider(0.5, 0, 1)
        wounds = b.slider(0, 0, 1, group="Health")
        isUndead = b.toggle(group="Health")
        rot = b.slider(0.4, 0, 1, group="Health", when=isUndead)
        skin = b.color("green")
    print("grr")
    def texture(p):
        return p.skin
    def description(p):
        return f"{p.age} {p.wounds} {p.isUndead and p.rot} {p.skin}"
""")


def drag(ui, name, *stops):
    slider = ui.row(name).field.slider
    ui.point_at(slider, stops[0])
    ui.send("mousedown", 1)
    for stop in stops[1:]:
        ui.point_at(slider, stop)
    ui.send("mouseup", 1)


def dialog(ui):
    return ui.until(lambda: (it := QApplication.activeModalWidget()) and it.isActiveWindow() and it)


def agree(ui, verb):
    ui.click(next(it for it in dialog(ui).buttons() if it.text() == verb))
    ui.until(ui.window.isActiveWindow)


def test_conditions_undo_rolls_the_filter_and_the_clipboard(open_window):
    ui = open_window(ORC)
    document, panel, clipboard = ui.window.document, ui.window.parameters, QApplication.clipboard()
    assert (ui.row("skin").parts, ui.row("rot").parts) == (["texture", "description"], [])
    drag(ui, "rot", 0.9)
    assert document.overrides == {}
    ui.click(ui.row("isUndead").field.box)
    ui.until(lambda: ui.row("rot").field.isEnabled() and ui.row("rot").parts == ["description"])

    states = []
    for name, stops in (("age", (0.1, 0.2, 0.3)), ("age", (0.8, 0.9)), ("rot", (0.7, 0.9))):
        states.append(document.overrides)
        drag(ui, name, *stops)
    for state in reversed(states):
        ui.send("key", "ctrl+z")
        assert document.overrides == state
    entry = ui.row("wounds").field.entry
    ui.click(entry)
    ui.send("key", "7", "ctrl+z")
    assert (entry.text(), document.overrides) == ("0", {"isUndead": True})
    ui.send("key", "ctrl+z")
    assert document.overrides == {}
    ui.send("key", "ctrl+shift+z", "ctrl+a", "ctrl+c", "Escape")
    assert (clipboard.text(), document.overrides) == ("0", {"isUndead": True})

    ui.send("key", "ctrl+c")
    expected = {"age": 0.5, "wounds": 0, "isUndead": True, "rot": 0.4, "skin": "#008000"}
    assert json.loads(clipboard.text()) == expected
    ui.click(ui.window.console)
    ui.send("key", "ctrl+a", "ctrl+c")
    assert clipboard.text().endswith("grr")
    ui.window.docks.reveal("Trace")
    ui.click(ui.playback.trace)
    ui.send("key", "ctrl+c")
    assert clipboard.text() == ui.playback.log.text()
    clipboard.setText('{"wounds": "0,35", "skin": "Red", "tusks": 1}')
    ui.send("key", "ctrl+v")
    pasted = {"skin": "#ff0000", "wounds": 0.35}
    assert document.overrides == pasted
    assert panel.notice.isVisible() and '"tusks"' in panel.notice.label.text()

    ui.click(ui.row("skin").lock)
    ui.send("key", "ctrl+d")
    ui.until(lambda: document.overrides != pasted)
    rolled, seed = document.overrides, panel.rolling.seed.entry.text()
    assert rolled["skin"] == "#ff0000"
    ui.send("key", "ctrl+z")
    assert document.overrides == pasted
    ui.type_into(panel.rolling.seed.entry, seed)
    ui.until(lambda: document.overrides == rolled)
    ui.click(panel.rolling.mutate)
    ui.until(lambda: document.recording.history.to_undo == "Mutate")
    ui.type_into(panel.rolling.seed.entry, "5")
    start = expected | {"isUndead": False} | rolled
    mutated = document.library.roll(document.name, [5], start, locked=["skin"], amount=0.2)[0]
    ui.until(lambda: document.resolved(document.parameters) == mutated)

    for typed, shown in (("health", ["wounds", "isUndead", "rot"]), ("locked", ["skin"])):
        ui.send("key", "ctrl+f", "type", typed)
        assert [name for name, row in panel.rows.items() if row.isVisible()] == shown
    ui.send("key", "Escape")
    assert all(row.isVisible() for row in panel.rows.values())


def test_presets_are_saved_chosen_followed_and_outlast_new_defaults(open_window, media):
    ui = open_window(ORC)
    document, panel, commands = ui.window.document, ui.window.parameters, ui.window.commands.appearance
    path = document.path
    ui.type_into(ui.row("wounds").field.entry, "0,35")
    ui.send("key", "ctrl+shift+p")
    dialog(ui)
    ui.send("type", "Grunt")
    ui.send("key", "Return")
    ui.until(lambda: panel.preset.name.text() == "Grunt" and ui.window.isActiveWindow())
    save_preset(path, "Shaman", {"age": 0.9})
    ui.until(lambda: "Shaman" in commands.presets.shelf.presets)
    ui.click(panel.preset)
    ui.send("key", "Down", "Down", "Down", "Return")
    assert (panel.preset.name.text(), document.overrides) == ("Shaman", {"age": 0.9})
    ui.click(ui.row("isUndead").field.box)
    ui.until(panel.preset.mark.isVisible)
    assert read_presets(path)["Shaman"] == {"age": 0.9}
    ui.click(commands.buttons[commands.presets.save])
    ui.until(panel.preset.mark.isHidden)
    assert read_presets(path) == {"Grunt": {"wounds": 0.35}, "Shaman": {"age": 0.9, "isUndead": True}}

    commands.make_defaults()
    agree(ui, "Write")
    ui.until(lambda: document.overrides == {})
    assert path.read_text() == ORC.replace("0.5, 0", "0.9, 0").replace("toggle(", "toggle(True, ")
    assert read_presets(path)["Grunt"] == {"wounds": 0.35, "age": 0.5, "isUndead": False}

    before = presets_path(path).read_bytes()
    media.write(ORC.replace("wounds", "cuts").replace("0.5, 0, 1", "0.5, 0, 0.8"))
    ui.until(panel.preset_notice.isVisible)
    pump(0.05)
    ui.click(panel.preset_notice.details)
    assert all(words in dialog(ui).text() for words in ("Grunt", '"wounds"', "Shaman", "Using 0.8"))
    ui.send("key", "Return")
    assert presets_path(path).read_bytes() == before
    presets_path(path).write_text('{"format": 1,\n"presets": oops}')
    ui.until(lambda: "thing.presets.json, line 2" in panel.preset_notice.label.text())
    presets_path(path).unlink()
    ui.until(lambda: panel.preset_notice.isHidden() and not commands.presets.shelf.presets)
