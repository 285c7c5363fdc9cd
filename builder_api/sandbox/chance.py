"""Randomness that repeats."""

import random
from collections.abc import Callable
from typing import Any


class Chance:
    """Seeds for one run. The top level draws the same in every part; then each part gets a sequence of its own."""

    def __init__(self, script: str) -> None:
        self._script = script
        self._stage = ""
        self._source: random.Random | None = None
        self._following: list[Callable[[Any], object]] = []

    def seed_or_fresh(self, seed: Any = None) -> Any:
        if seed is not None:
            return seed
        self._source = self._source or random.Random(f"{self._script} {self._stage}")
        return self._source.getrandbits(32)

    def follow(self, reseed: Callable[[Any], object]) -> Callable[..., None]:
        """Seed a module's shared generator, now and for the part. Returns its `seed`, which takes that over."""

        def seed(value: Any = None) -> None:
            self._following = [other for other in self._following if other is not reseed]
            reseed(self.seed_or_fresh(value))

        self._following.append(reseed)
        reseed(self.seed_or_fresh())
        return seed

    def start_part(self, part: str) -> None:
        self._stage, self._source = part, None
        for reseed in self._following:
            reseed(self.seed_or_fresh())
