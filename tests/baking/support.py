import json

from builder_api.formats.pack.read import Pack
from tests.support import script

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)


def swatch(color='"red"', before=""):
    """A script whose sprite needs no drawing."""
    return script(f"{before}\ndef sprite(p):\n    return b.solid(4, {color})\n")


def slow_swatch(steps):
    return script(f"def sprite():\n    sum(step for step in range({steps}))\n    return b.solid(4, 'red')\n")


def color_of(path):
    return tuple(Pack.open(path).view(0, 0).albedo[0, 0, :3].tolist())


def write_presets(media, name, **presets):
    media.write(json.dumps({"format": 1, "presets": presets}), f"{name}.presets.json")


def files_in(folder):
    found = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    return sorted(name for name in found if not name.startswith(".mobs-bake/"))
