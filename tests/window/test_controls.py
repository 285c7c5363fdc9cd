"""The parameter, signal and parts panels."""

import numpy as np
import pytest
from PySide6.QtCore import QLocale, Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QApplication, QLabel

from tests.support import SAMPLES, script, width_of
from tests.window.driver import pump

EVERY_KIND = script("""
    class Params(b.Params):
        width = b.slider(1, 0, 4, group="Shape", help="Across")
        reach = b.slider(1, 0, 2, soft=True, group="Shape")
        legs = b.integer(4, 2, 8, group="Shape")
        isUndead = b.toggle(False)
        fur = b.color("red")
        breed = b.choice("timber", "ice")
        motto = b.text("hi")
        seed = b.seed(1)
    def mesh(p):
        return b.box(p.width, 1, 1)
    def texture(p):
        return b.Material(color=p.fur, unlit=True)
    def description(p):
        return f"{p.reach} {p.legs} {p.isUndead} {p.breed} {p.motto}"
""")


def test_each_kind_of_control_sets_its_value_and_resets_alone(open_window):
    ui = open_window(EVERY_KIND)
    ui.type_into(ui.row("reach").field.entry, "-7")
    ui.click(ui.row("legs").field.slider, right=1)
    ui.click(ui.row("isUndead").field.box)
    ui.click(ui.row("breed").field.choices)
    ui.send("key", "Down", "Return")
    ui.type_into(ui.row("motto").field.entry, "fine 1")
    ui.click(ui.row("seed").field.dice)
    ui.type_into(ui.row("fur").field.entry, "blue")
    ui.settle()
    assert ui.media.description == "-7.0 8 True ice fine 1"
    assert ui.area("blue")
    assert ui.media.report.values["seed"] == int(ui.row("seed").field.entry.text()) != 1
    assert "Across" in ui.row("width").toolTip()
    assert (ui.row("width").reset.isVisible(), ui.row("legs").label.property("changed")) == (False, True)
    ui.click(ui.row("legs").reset)
    ui.settle()
    assert (ui.media.description, ui.row("legs").field.entry.text()) == ("-7.0 4 True ice fine 1", "4")


def test_the_picture_follows_the_colour_picker(open_window):
    ui = open_window(EVERY_KIND)
    ui.click(ui.row("fur").field.swatch)
    picker = ui.until(QApplication.activePopupWidget)
    ui.point_at(picker, right=(10 + 210 * 2 / 3) / 229, down=0.92)
    ui.send("mousedown", 1)
    assert ui.sees("blue")
    ui.send("mouseup", 1, "key", "Escape")
    assert ui.row("fur").field.entry.text() == "#0000ff"


def test_the_picture_follows_a_drag_and_all_agree_on_the_last_value(open_window):
    ui = open_window(EVERY_KIND)
    field, areas = ui.row("width").field, []
    ui.point_at(field.slider, right=0.1)
    ui.send("mousedown", 1)
    for right in (0.15, 0.3, 0.45):
        ui.point_at(field.slider, right)
        ui.settle()
        areas.append(ui.area("red"))
    ui.send(*["mousemove_relative", 1, 0] * 30, "mouseup", 1)
    ui.settle()
    assert areas[0] < areas[1] < areas[2] < ui.area("red")
    assert width_of(ui.media.mesh) == float(field.entry.text()) == field.slider.value() / 100
    states = {part: (row.text(1), row.text(4)) for part, row in ui.window.parts.rows.items() if not row.isHidden()}
    assert states == {
        "mesh": ("built", "width"),
        "texture": ("cached", "fur"),
        "description": ("cached", "breed, isUndead, legs, motto, reach"),
    }


@pytest.mark.parametrize("locale", ["de_DE", "en_US"])
def test_numbers_take_a_comma_or_a_dot_in_any_locale(open_window, locale, request):
    request.addfinalizer(lambda: QLocale.setDefault(QLocale.c()))
    QLocale.setDefault(QLocale(locale))
    ui = open_window(EVERY_KIND)
    entry = ui.row("width").field.entry
    for typed, shown, said in (
        ("0,5", "0.5", ""),
        ("1.125", "1.125", ""),
        ("9", "4", "0 to 4"),
        ("x", "4", "not a number"),
    ):
        ui.type_into(entry, typed)
        ui.settle()
        assert (entry.text(), width_of(ui.media.mesh)) == (shown, float(shown))
        assert said in ui.window.statusBar().currentMessage()


def test_changed_values_are_kept_by_name_and_untouched_ones_follow_new_defaults(open_window, media):
    ui = open_window(EVERY_KIND)
    for name, text in (("width", "3"), ("reach", "2"), ("motto", "mine")):
        ui.type_into(ui.row(name).field.entry, text)
    media.write("def mesh(:")
    ui.until(ui.console)
    assert ui.row("width").field.entry.text() == "3"
    edited = EVERY_KIND.replace("slider(1, 0, 4", "slider(1, 0, 2").replace("integer(4", "integer(6")
    media.write(
        edited.replace("reach", "span")
        .replace('motto = b.text("hi"', 'saying = b.text("", was="motto"')
        .replace("p.motto", "p.saying")
    )
    ui.row("span")
    ui.settle()
    assert (ui.media.description, width_of(ui.media.mesh)) == ("1.0 6 False timber mine", 2)
    assert "width: 3.0 is outside its range, 0 to 2. Using 2." in ui.console()
    assert 'Params has no "reach"' in ui.console()
    media.write(EVERY_KIND)
    ui.row("reach")
    ui.settle()
    assert (ui.media.description, width_of(ui.media.mesh), ui.console()) == ("2.0 4 False timber mine", 3, "")


def test_reset_wins_over_typing_and_a_press_on_the_handle_changes_nothing(open_window):
    ui = open_window(EVERY_KIND)
    row = ui.row("width")
    ui.type_into(row.field.entry, "3")
    ui.click(row.field.entry)
    ui.send("type", "2")
    ui.click(row.reset)
    slider = row.field.slider
    ui.click(slider, right=((slider.width() - 12) / 4 + 10) / slider.width())
    assert (slider.hasFocus(), row.field.entry.text(), ui.window.document.overrides) == (True, "1", {})


def test_long_numbers_and_names_stay_in_view_and_tab_follows_the_rows(open_window, media):
    source = script("""
        class Params(b.Params):
            count = b.integer(1500000, 0, 2000000, group="A heading that is far too long for any panel " * 3)
            third = b.slider(1 / 3, 0, 1, label="The thickness of the outer wall near the base")
            last = b.slider(-1234.5, -2000, 0)
    """)
    ui = open_window(source)
    media.write(source.replace("    last =", "    added = b.toggle()\n    last ="))
    added = ui.row("added")
    ui.click(ui.row("third").field.entry)
    ui.send("key", "Tab")
    assert added.field.box.hasFocus()
    assert ui.window.parameters.scroller.widget().width() <= ui.window.parameters.scroller.viewport().width()
    for name, text in (("count", "1500000"), ("third", "0.3333333"), ("last", "-1234.5")):
        entry = ui.row(name).field.entry
        assert entry.text() == text
        assert entry.fontMetrics().horizontalAdvance(text) + 12 < entry.width()


def test_a_reload_does_not_interrupt_typing(open_window, media):
    ui = open_window(EVERY_KIND)
    ui.click(ui.row("width").field.entry)
    ui.send("type", "2.")
    media.write(EVERY_KIND.replace('"red"', '"blue"'))
    ui.sees("blue")
    ui.settle()
    ui.send("key", "5", "Return")
    ui.settle()
    assert width_of(ui.media.mesh) == 2.5


def test_the_wheel_scrolls_the_panel_unless_the_field_has_the_focus(open_window):
    more = "".join(f"    extra{i} = b.slider(0, 0, 1, group='More')\n" for i in range(60))
    ui = open_window(EVERY_KIND.replace("def mesh", more + "def mesh"))
    bar, width = ui.window.parameters.scroller.verticalScrollBar(), ui.row("width").field
    for control in (width.slider, width.entry, ui.row("breed").field.choices, ui.row("seed").field.entry):
        ui.point_at(control)
        ui.send("click", 5)
        assert bar.value() > 0
        bar.setValue(0)
    assert ui.window.document.overrides == {}
    ui.click(width.entry)
    ui.send("click", 4)
    assert (ui.window.document.overrides, bar.value()) == ({"width": 1.01}, 0)


def test_signals_have_buttons_and_keys_and_states_show(open_window):
    ui = open_window(SAMPLES / "items/chest.py")
    buttons, shut = ui.window.signals.buttons, ui.picture()

    def states():
        return {name: button.isChecked() for name, button in buttons.items()}

    assert states() == {"open": False, "close": True}
    ui.click(buttons["open"])
    assert states() == {"open": True, "close": False}
    ui.until(lambda: np.abs(ui.picture() - shut).mean() > 5)
    ui.send("key", "2")
    assert states() == {"open": False, "close": True}
    ui.settle()
    assert np.array_equal(ui.picture(), shut)


def test_a_scripts_text_is_never_markup(open_window):
    text = "<b>R&D</b><img src=x>"
    ui = open_window(
        script(f"""
            T = "{text}"
            class Params(b.Params):
                a = b.choice(T, "b", label=T, help=T, group=T)
            print(T + "\\x1b[2J")
            def triggers(): return {{T: b.action()}}
            def description(): return T
            def particles(): raise ValueError(T)
        """)
    )
    pump(0.1)
    assert ui.console().count(text) == 2
    assert "\\x1b[2J" in ui.console()
    showing = [label for label in ui.window.findChildren(QLabel) if text in label.text()]
    assert len(showing) == 3
    assert {label.textFormat() for label in showing} == {Qt.TextFormat.PlainText}
    for widget in (ui.row("a"), ui.window.header.note, ui.window.signals.buttons[text]):
        tip = QTextDocument()
        tip.setHtml(widget.toolTip())
        assert text in tip.toPlainText()
