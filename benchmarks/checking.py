"""How long `mobs check` takes on the samples, with its default options."""

import json
import subprocess
import sys
import time
from pathlib import Path

MEDIA = Path(__file__).parents[1] / "media"
TARGET_SECONDS = 60


def main() -> int:
    began = time.perf_counter()
    done = subprocess.run([sys.executable, "-m", "preview", "check", MEDIA, "--json"], stdout=subprocess.PIPE)
    seconds, report = time.perf_counter() - began, json.loads(done.stdout)
    print("| Script | Pairs | Builds | Skipped | Seconds |\n| --- | ---: | ---: | ---: | ---: |")
    whole = {"script": f"All (target {TARGET_SECONDS} s)", "coverage": report["coverage"], "seconds": seconds}
    for row in (*report["scripts"], whole):
        counts = " | ".join(f"{row['coverage'][name]:,}" for name in ("pairs", "builds", "skipped"))
        print(f"| {row['script']} | {counts} | {row['seconds']:.1f} |")
    return int(done.returncode != 0 or seconds > TARGET_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
