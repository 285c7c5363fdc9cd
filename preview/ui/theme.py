"""Colours, icons and the style sheet."""

from functools import cache
from string import Template

from PySide6.QtCore import QDir
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from preview.model.bundled import RESOURCES

COLORS = {
    "frame": "#17181b",
    "panel": "#222428",
    "field": "#1a1b1f",
    "raised": "#31343a",
    "hover": "#3c4048",
    "text": "#d9dce1",
    "muted": "#8f959f",
    "faint": "#5c616a",
    "accent": "#e9b25f",
    "good": "#8fc9a0",
    "warning": "#e6c36a",
    "error": "#f0908a",
    "alarm": "#3f2528",
    "caution": "#3d3524",
    "clip": "#7fb0ea",
    "sound": "#6fcfc0",
    "particles": "#e79a6b",
    "change": "#c7a2ee",
}


def color(name: str) -> QColor:
    return QColor(COLORS[name])


@cache
def icon(name: str) -> QIcon:
    return QIcon(f"icons:{name}.svg")


def apply_theme(application: QApplication) -> None:
    QDir.addSearchPath("icons", str(RESOURCES / "icons"))
    application.setStyle("Fusion")
    palette, role = QPalette(color("raised"), color("panel")), QPalette.ColorRole
    for name, roles in {
        "text": (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
        "field": (role.Base, role.HighlightedText),
        "accent": (role.Highlight, role.Link, role.Accent),
        "faint": (role.PlaceholderText,),
    }.items():
        for each in roles:
            palette.setColor(each, color(name))
    application.setPalette(palette)
    sheets = (path.read_text(encoding="utf-8") for path in sorted((RESOURCES / "style").glob("*.qss")))
    application.setStyleSheet(Template("".join(sheets)).substitute(COLORS))
    application.setWindowIcon(icon("mobs"))
