"""One operation timed beside a peer that does the same job."""

from collections.abc import Callable
from typing import NamedTuple


class Contest(NamedTuple):
    name: str
    peer_name: str
    target: float
    """How many times faster Mobs must be."""
    ours: Callable[[], object]
    theirs: Callable[[], object] | float
    """The peer's work, or the seconds that stand for it."""
    shortfall: Callable[[], str] = lambda: ""
    """What else is wrong with our result, if anything."""
