"""Random appearances."""

from msgspec import Struct

ROLL = "roll"  # asked of a worker like a part, but never cached


class RollOrder(Struct, frozen=True):
    seeds: tuple[int, ...]
    locked: tuple[str, ...] = ()
    amount: float = 1.0
    """1 rolls anew. Less stays near the values given."""
