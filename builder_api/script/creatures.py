"""Creatures from files."""

from builder_api.core import arguments
from builder_api.formats.creatures import read_creature
from builder_api.generators.creatures.creature import Creature
from builder_api.script.files import current_files


def load_creature(path: str) -> Creature:
    """A creature's JSON file under the media root: `b.load_creature("creatures/crab.json").mesh()`."""
    path = arguments.text(path, "path")
    return read_creature(current_files().read(path), path)
