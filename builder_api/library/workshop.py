"""What a build works with, and whom it works for."""

import math
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from builder_api.core.parameters import Value
from builder_api.library.kernel_supply import KernelSupply
from builder_api.library.part_cache import PartCache
from builder_api.library.pool import Pool
from builder_api.library.result import Result
from builder_api.library.sharing import Flight

_TICK = 0.02


class CancelledError(Exception):
    """Newer input has made this build pointless."""


@dataclass(frozen=True)
class Workshop:
    """What all of a library's builds share."""

    workers: Pool
    renderers: Pool
    kernels: KernelSupply
    cache: PartCache
    is_caching: bool
    timeout: float


class Patron:
    """Who wants the parts. This one is a caller that blocks until it has them."""

    blocks = True
    waits = True
    """Whether it waits for somebody else's build of the same part."""

    def __init__(self, is_unwanted: Callable[[str, float], bool] = lambda *_: False) -> None:
        """`is_unwanted` is asked with a build's part and age."""
        self._is_unwanted = is_unwanted
        self.fresh_since = -math.inf
        """Nothing that was made before this moment is taken."""
        self.retry_since = time.monotonic()
        """Nor is a failure from before this one, which may have been bad luck."""

    def takes(self, result: Result) -> bool:
        return result.made_at >= (max(self.fresh_since, self.retry_since) if result.error else self.fresh_since)

    def starting(self, part: str) -> None:
        """No cache has this part."""

    def preparing(self, is_on: bool) -> None:
        """A build begins or ceases to wait for a kernel."""

    def admit(self, flight: Flight) -> None:
        """A child process is about to be given the part. Raises CancelledError to put that off."""

    def should_stop(self, flight: Flight) -> bool:
        """Asked many times a second, on another thread."""
        return self._is_unwanted(flight.part, flight.seconds)

    def wait_for(self, flight: Flight, values: Mapping[str, Value]) -> None:
        """Another is building the part. Returns when it is time to look again, or raises CancelledError."""
        woken = threading.Event()
        flight.call_back(self, values, woken.set)
        while not woken.wait(_TICK):
            if self.should_stop(flight):
                raise CancelledError
