"""Take the manual's screenshots from the real window: `python -m docs.take_screenshots`, in the test set-up.

The machine must be quiet, since the browser's icons are drawn at idle priority.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import AbstractContextManager
from pathlib import Path

from benchmarks.save_to_pixels import desktop, running

DOCS = Path(__file__).parent
DISPLAY = 62


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        samples = shutil.copytree(DOCS.parent / "media", folder / "media") / "media_objects"
        environment = {"PATH": os.environ["PATH"], "DISPLAY": f":{DISPLAY}", "HOME": name, "LANG": "C.UTF-8"}
        environment |= {key: value for key, value in os.environ.items() if key == "MOBS_KERNEL_CACHE"}
        mobs = [sys.executable, "-m", "preview"]

        def send(words: str) -> None:
            subprocess.run(["xdotool", *words.split()], env=environment, check=True)

        def opened(script: Path, *options: str) -> AbstractContextManager[object]:
            """With nothing remembered from the last picture."""
            (folder / ".config/mobs/settings.json").unlink(missing_ok=True)
            return running([*mobs, str(script), *options], env=environment)

        wolf = samples / "creatures/iceWolf.py"
        with desktop(folder, DISPLAY, environment, maximise=True) as screen:
            with opened(wolf, "--set", "age=0.8"):
                send("sleep 8 mousemove 470 460 key 3 sleep 1.5 key space mousemove 700 790 sleep 1")
                screen.save_png(DOCS / "window.png")
            with opened(samples / "humanoids/orc.py"):
                send("sleep 6 key space ctrl+g sleep 2 mousemove 150 100 click 1 key ctrl+a type 7")
                send("key Return sleep 15 mousemove 90 340 click 1 mousemove 700 790 sleep 3")
                screen.save_png(DOCS / "crowd.png")
            with opened(wolf):
                send("sleep 5 key space ctrl+p sleep 25 key Escape mousemove 600 300 click --repeat 4 4")
                wolf.write_text(wolf.read_text().replace("snout_length=0.122", "snout_length=0.17"))
                send("sleep 4 key d mousemove 700 20 sleep 2")
                screen.save_png(DOCS / "browser.png")
            table = samples / "items/table.py"
            with opened(table, "--set", "width=1.5", "--set", "stretchers=on"):
                time.sleep(8)
                edit = "    print(p.legs, p.legStyle, 'legs')\n    length = p.hieght -"
                table.write_text(table.read_text().replace("    length = p.height -", edit))
                time.sleep(4)
                screen.save_png(DOCS / "error.png")


if __name__ == "__main__":
    main()
