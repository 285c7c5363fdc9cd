"""Sprite packs: their size against raw bytes and against PNG, and how fast they are written and read.

"Raw" is every channel of every view and plan at full size, a byte each. "Raw, pack's bits" is the same at the pack's
bit depths. The PNG sheets are those of `mobs export`, trimmed and lossless, without the lit one, which a pack does not
hold. Decoding a whole PNG is the only way to one of its frames. Names of scripts may be given as arguments.
"""

import io
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PIL import Image

from builder_api.core.text import byte_size, duration
from builder_api.formats.outgoing import Written
from builder_api.formats.pack.read import Pack
from builder_api.formats.pack.structure import PLAN_PLANES, VIEW_PLANES
from builder_api.formats.pack.write import write_pack
from builder_api.formats.write_sheets import write_sheets
from builder_api.library import MediaLibrary
from builder_api.values.sprite import PLAN_BYTES, VIEW_BYTES, Sprite

_SAMPLES = ("items/table.py", "items/chest.py", "plants/tree.py", "humanoids/orc.py", "creatures/iceWolf.py")
_COLUMNS = (
    *("Sample", "Views", "Pack", "Raw", "Raw, pack's bits", "PNG sheets"),
    *("Write pack", "Write PNGs", "Open pack", "Read a view", "Read the PNGs"),
)


def _seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def _row(name: str, sprite: Sprite) -> list[str]:
    layout, written = sprite.layout, Written("sheet")
    views = layout.frames * layout.directions
    pixels, plan_pixels = views * layout.width * layout.height, layout.frames * layout.plan_side**2
    bits = pixels * sum(it.bits for it in VIEW_PLANES) + plan_pixels * sum(it.bits for it in PLAN_PLANES)
    pack = Pack(data := write_pack(sprite))
    writing_sheets = _seconds(lambda: write_sheets(written, sprite, lambda _, view, __: view.albedo * 0))
    sheets = [png for file, png in written.companions.items() if file.endswith(".png")]
    others = pixels * VIEW_BYTES + plan_pixels * PLAN_BYTES, bits // 8, sum(map(len, sheets))
    some = (divmod(number, layout.directions) for number in range(0, views, max(views // 50, 1)))
    times = (
        statistics.median(_seconds(partial(write_pack, sprite)) for _ in range(3)),
        writing_sheets,
        statistics.median(_seconds(partial(Pack, data)) for _ in range(5)),
        statistics.median(_seconds(partial(pack.view, *place)) for place in some),
        _seconds(lambda: [Image.open(io.BytesIO(png)).load() for png in sheets]),
    )
    sizes = (f"{byte_size(size)} ({size / pack.size:.2f}x)" for size in others)
    return [name, f"{views:,}", byte_size(pack.size), *sizes, *map(duration, times)]


def main() -> int:
    print(f"| {' | '.join(_COLUMNS)} |\n|{' --- |' * len(_COLUMNS)}")
    with MediaLibrary(Path(__file__).parents[1] / "media") as library:
        for name in [word for word in sys.argv[1:] if word.endswith(".py")] or _SAMPLES:
            print(f"| {' | '.join(_row(Path(name).stem, library.build(name, 'sprite')))} |", flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
