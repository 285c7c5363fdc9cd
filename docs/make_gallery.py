"""Draw the README's gallery with `mobs render`: `python -m docs.make_gallery`."""

import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

DOCS = Path(__file__).parent
SAMPLES = DOCS.parent / "media/media_objects"
# A script, and its options.
PICTURES = [
    "creatures/iceWolf.py",
    "creatures/iceWolf.py --set isUndead=on --set woundAmount=0.5",
    "creatures/iceWolf.py --set age=0",
    "creatures/critter.py",
    "humanoids/orc.py",
    "humanoids/orc.py --set isUndead=on --set age=1",
    "humanoids/avatar.py --set hasSkateboard=on",
    "spirits/plantSpirit.py",
    "plants/tree.py",
    "plants/tree.py --set species=cherry --set season=0",
    "plants/dandelion.py",
    "terrain/island.py",
    "terrain/ground.py",
    "items/chest.py --signal open@0 --time 1.2",
    "items/table.py",
    "items/sword.py",
    "items/torch.py --time 2",
    "items/rock.py",
]
_COLUMNS, _SIDE, _ROW = 6, 340, 376


def main() -> None:
    sheet = Image.new("RGB", (_COLUMNS * _SIDE, -(-len(PICTURES) // _COLUMNS) * _ROW), "#33363d")
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(20)
    with tempfile.TemporaryDirectory() as folder:
        target = Path(folder) / "picture.png"
        for number, line in enumerate(PICTURES):
            script, *options = line.split()
            command = ["render", str(SAMPLES / script), *options, "--size", f"{2 * _SIDE}x{2 * _SIDE}"]
            subprocess.run([sys.executable, "-m", "preview", *command, "-o", str(target)], check=True)
            picture = Image.open(target).reduce(2)
            left, top = number % _COLUMNS * _SIDE, number // _COLUMNS * _ROW
            sheet.paste(picture, (left, top), picture)
            pen.text((left + _SIDE / 2, top + _SIDE + 2), script, "#c8ccd4", font, "ma")
    sheet.save(DOCS / "gallery.webp", quality=90)


if __name__ == "__main__":
    main()
