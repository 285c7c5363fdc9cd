"""Whatever a file holds, its reader gives a sound value or a clear error, quickly and in little memory.

MOBS_FUZZ_CASES=20000 runs more cases of each kind.
"""

import os
import subprocess
import sys
from collections import Counter

import pytest

from tests.support import CHECKOUT

CASES = int(os.environ.get("MOBS_FUZZ_CASES", "150"))


@pytest.mark.skipif(sys.platform != "linux", reason="The caps are Linux's.")
def test_damaged_files_give_a_value_or_a_clear_error():
    command = [sys.executable, "-m", "tests.files.fuzzing", "0", str(CASES)]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(command, capture_output=True, text=True, cwd=CHECKOUT, env=environment, timeout=300 + CASES)
    lines = done.stdout.splitlines()
    assert done.returncode == 0, (lines[-1:], done.stderr[-2000:])
    assert [line for line in lines if "FAULT" in line] == []
    # Damage that was always or never noticed would show nothing.
    counts = Counter((kind, verdict) for kind, _, verdict in map(str.split, lines))
    for kind in ("obj", "ply", "stl", "asc", "target", "gltf", "wire"):
        assert min(counts[kind, "read"], counts[kind, "refused"]) > CASES / 20, counts
    assert counts["mtl", "read"] > CASES / 2
