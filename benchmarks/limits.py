"""The limits at their true sizes, through the library: just within each a build succeeds, and just past it fails.

It needs about 8 GB of memory and 1 GB of disk. Arguments pick the rows whose names hold them.
"""

import struct
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from builder_api.core import limits
from builder_api.library import BuildError, MediaLibrary

_QUICK = 1.0  # seconds, for a refusal
_AFTER_READING = 3.0  # for one that needs hundreds of megabytes to be read first
_RATE = 48_000
_BATCH = 100_000
_HALVES = np.array([[(0, 0, 1), (0, 1, 0)], [(1, 0, 1), (0, 1, 1)]])  # of a square: x, then z


class _Case(NamedTuple):
    name: str
    part: str
    body: str
    """Of the part's function, with N for the amount."""
    within: int
    past: int
    wording: str
    measure: Callable[[Any], float] = int
    """Of the built part. It must give `within`."""
    write: Callable[[Path, int], None] = lambda _root, _amount: None
    due: float = _QUICK


def _wave(root: Path, frames: int, size: int = 0) -> None:
    """Stereo silence, with padding up to `size` bytes."""
    size = size or 44 + 4 * frames
    with (root / "long.wav").open("wb") as file:
        file.write(struct.pack("<4sI4s", b"RIFF", size - 8, b"WAVE"))
        file.write(struct.pack("<4sIHHIIHH4sI", b"fmt ", 16, 1, 2, _RATE, 4 * _RATE, 4, 16, b"data", 4 * frames))
        file.truncate(size)


def _picture(root: Path, side: int) -> None:
    Image.new("RGBA", (side, side), "peru").save(root / "large.png", compress_level=1)


def _script(root: Path, size: int) -> None:
    """Real code, since a comment would cost nothing to compile."""
    text = "".join(f"def step{n:06}(it):\n    return abs(it).real + {n:6}\n" for n in range(size // 53 - 1))
    (root / "media_objects/large.py").write_bytes(f"SIZE = {size}\n{text}".encode().ljust(size, b"#"))


def _scan(root: Path, count: int) -> None:
    """A bumpy sheet as binary STL, where no two triangles share a vertex."""
    with (root / "scan.stl").open("wb") as file:
        file.write(bytes(80) + struct.pack("<I", count))
        for first in range(0, count, _BATCH):
            cell, half = np.divmod(np.arange(first, min(first + _BATCH, count)), 2)
            x, z = np.stack(np.divmod(cell, 2000))[:, :, None] + _HALVES[half].transpose(1, 0, 2)
            rows = np.zeros(len(cell), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("extra", "<u2")])
            rows["corners"] = np.stack([x, np.sin(x / 9) * np.cos(z / 7), z], axis=2)
            file.write(rows.tobytes())


def _triangles(mesh: Any) -> int:
    return len(mesh.triangles)


def _frames(sounds: Any) -> int:
    return len(sounds["it"].samples)


def _side(materials: Any) -> int:
    return int(materials["*"].color.width)


def _at(limit: limits.Limit, scale: int = 1) -> tuple[int, int, str]:
    return limit.most * scale, limit.most * scale + 1, limit.wording


_CASES = (
    _Case("Script", "description", "import large; return str(large.SIZE)", *_at(limits.SCRIPT), write=_script),
    _Case(
        "Mesh, repeated",
        "mesh",
        "return b.plane(1, 1, 10).row(N // 200 + N % 200, (1, 0, 0))",
        *_at(limits.TRIANGLES),
        _triangles,
    ),
    _Case(
        "Mesh, a sphere",
        "mesh",
        "return b.sphere(1, 2500, 2001 + N % 2)",
        *_at(limits.TRIANGLES),
        _triangles,
    ),
    _Case("Mesh, loaded", "mesh", "return 'scan.stl'", *_at(limits.TRIANGLES), _triangles, _scan, _AFTER_READING),
    _Case("Texture, made", "texture", "return b.noise(N).tint('peru')", *_at(limits.TEXTURE_SIDE), _side),
    _Case("Texture, loaded", "texture", "return 'large.png'", *_at(limits.TEXTURE_SIDE), _side, _picture),
    _Case(
        "Sound, made",
        "sounds",
        "return {'it': b.tone(N / 44100).resampled(44100).pan(0.3)}",
        *_at(limits.SOUND_SECONDS, 44_100),
        _frames,
    ),
    _Case(
        "Sound, loaded",
        "sounds",
        "return {'it': b.load_sound('long.wav')}",
        *_at(limits.SOUND_SECONDS, _RATE),
        _frames,
        _wave,
        _AFTER_READING,
    ),
    _Case(
        "Media file",
        "description",
        "return str(N * b.load_sound('long.wav').seconds).removesuffix('.0')",
        *_at(limits.MEDIA_FILE),
        write=lambda root, size: _wave(root, _RATE, size),
    ),
    _Case(
        "Live particles",
        "particles",
        "return {'it': b.emitter(count=N)}",
        *_at(limits.PARTICLES),
        lambda emitters: emitters["it"].most_alive,
    ),
    _Case(
        "Worker memory, less the worker's own",
        "description",
        "import numpy as np; return str(len(np.ones(N, np.uint8)))",
        limits.WORKER_MEMORY * 9 // 10,
        limits.WORKER_MEMORY + 1,
        "4 GB",
    ),
)


def _timed(library: MediaLibrary, part: str, body: str) -> tuple[Any, float]:
    (library.scripts / "it.py").write_text(f"import builder_api as b\ndef {part}():\n    {body}\n")
    began = time.perf_counter()
    try:
        return library.build("it.py", part), time.perf_counter() - began
    except BuildError as error:
        return error, time.perf_counter() - began


def _row(library: MediaLibrary, case: _Case) -> tuple[str, str]:
    """The figures, and what is wrong."""
    outcomes = []
    for amount in (case.past, case.within):
        case.write(library.root, amount)
        outcomes.append(_timed(library, case.part, f"N = {amount}; {case.body}"))
    (refusal, refused_in), (built, built_in) = outcomes
    if isinstance(built, BuildError) or case.measure(built) != case.within:
        fault = f"within it: {built if isinstance(built, BuildError) else case.measure(built)}"
    elif not (isinstance(refusal, BuildError) and case.wording in refusal.message):
        fault = f"past it: {refusal if isinstance(refusal, BuildError) else 'no refusal'}"
    else:
        fault = "a slow refusal" * (refused_in > case.due)
    return f"{built_in:.2f} s | {refused_in * 1000:.0f} ms", fault


def _time_row(library: MediaLibrary) -> tuple[str, str]:
    refusal, seconds = _timed(library, "description", "while True: pass")
    is_on_time = "limit of 30 s" in str(refusal) and 0 <= seconds - limits.BUILD_SECONDS <= _QUICK
    # A script has no clock, so its loop is measured first. The margin is for the machine's drift.
    loop = "return str(len([sum(range(10**6)) for _ in range({})]))"
    turns = round(0.85 * limits.BUILD_SECONDS * 400 / _timed(library, "description", loop.format(400))[1])
    built, built_in = _timed(library, "description", loop.format(turns))
    fault = str(refusal) * (not is_on_time) or f"within it: {built}" * (built != str(turns))
    return f"{built_in:.2f} s | {seconds:.2f} s", fault


def main() -> int:
    print("| Limit | Built just within | Refused just past | |\n| --- | --- | --- | --- |")
    faults = []
    for case in (*_CASES, None):
        name = case.name if case else "One build"
        if sys.argv[1:] and not any(word in name for word in sys.argv[1:]):
            continue
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "media_objects").mkdir()
            with MediaLibrary(folder, cache=False) as library:
                _timed(library, "description", "return 'warm'")
                figures, fault = _row(library, case) if case else _time_row(library)
        print(f"| {name} | {figures} | {fault} |", flush=True)
        faults.append(fault)
    return int(any(faults))


if __name__ == "__main__":
    raise SystemExit(main())
