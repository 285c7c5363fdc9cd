"""The files that ship with Mobs."""

import shutil
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
_IS_INSTALLED = (_PACKAGE / "bundled").is_dir()
_HOME = _PACKAGE / "bundled" if _IS_INSTALLED else _PACKAGE.parent

RESOURCES = _HOME / "resources"
FIRST_SAMPLE = "creatures/iceWolf.py"


def samples() -> Path:
    """The folder of sample scripts. An installed Mobs gives a copy, and never writes over a file in it."""
    if not _IS_INSTALLED:
        return _HOME / "media/media_objects"
    import platformdirs

    copy = platformdirs.user_data_path("mobs", appauthor=False) / "media"
    for original in (_HOME / "media").rglob("*"):
        target = copy / original.relative_to(_HOME / "media")
        if original.is_file() and "__pycache__" not in original.parts and not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(original, target)
    return copy / "media_objects"


def write_starter(path: Path) -> Path:
    """Returns the path, ending in .py. Raises FileExistsError rather than overwrite."""
    path = path if path.suffix.lower() == ".py" else Path(f"{path}.py")
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("xb") as file:
        file.write((RESOURCES / "starter.py").read_bytes())
    return path
