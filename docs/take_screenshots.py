"""Take the manual's screenshots from the real window: `python -m docs.take_screenshots`, in the test set-up."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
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

        with desktop(folder, DISPLAY, environment, maximise=True) as screen:
            with running([*mobs, str(samples / "creatures/iceWolf.py"), "--set", "age=0.8"], env=environment):
                send("sleep 8 mousemove 470 460 key 3 sleep 1.5 key space mousemove 700 790 sleep 1")
                screen.save_png(DOCS / "window.png")
            table = samples / "items/table.py"
            with running([*mobs, str(table), "--set", "width=1.5", "--set", "stretchers=on"], env=environment):
                time.sleep(4)
                edit = "    print(p.legs, p.legStyle, 'legs')\n    length = p.hieght -"
                table.write_text(table.read_text().replace("    length = p.height -", edit))
                time.sleep(2)
                screen.save_png(DOCS / "error.png")


if __name__ == "__main__":
    main()
