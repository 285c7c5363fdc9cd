"""The Dask side of running jobs."""

import logging
import time
from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import Any

from builder_api.library import MediaLibrary
from preview.batch.jobs import Job, Libraries, Site

CONNECT_SECONDS = 10.0
NO_WORKER_SECONDS = 120.0

_libraries = Libraries()  # of this Dask worker, kept warm for as long as it lives


class Cluster:
    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
            from distributed.comm import get_address_host_port
        except ImportError:
            raise ConnectionError(
                '--scheduler needs Dask. Install it with: pip install "mobs-preview[cluster]"'
            ) from None
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # its tracebacks say what our errors do
        try:
            get_address_host_port(address)  # given no address, a client would start a cluster of its own
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except OSError:
            raise ConnectionError(f'No Dask scheduler answers at "{address}".') from None
        except (ValueError, TypeError) as error:
            message = f'"{address}" is not the address of a Dask scheduler, such as tcp://HOST:8786 ({error}).'
            raise ConnectionError(message) from None
        self._address = address
        self._last_sign = self._last_look = time.monotonic()
        self.executor: Executor = self._client.get_executor(pure=False)

    @staticmethod
    def call(site: Site, function: Callable[[MediaLibrary, Job], Any], job: Job) -> Any:
        """This runs on a worker."""
        if not site.root.is_dir():
            raise OSError(f'A worker has no folder "{site.root}". Every machine needs the media root at that path.')
        return _libraries.call(site, function, job)

    def check(self, finished: Future[Any] | None) -> None:
        """Raise if the jobs that are left can never finish."""
        now = time.monotonic()
        if self._client.status != "running" or (finished and finished.cancelled()):
            raise ConnectionError(f'The Dask scheduler at "{self._address}" has gone away.')
        if finished:
            self._last_sign = now
        elif now - self._last_look > 1:
            self._last_look = now
            if self._client.nthreads():
                self._last_sign = now
            elif now - self._last_sign > NO_WORKER_SECONDS:
                message = f'The Dask scheduler at "{self._address}" has had no worker for {NO_WORKER_SECONDS:g} s.'
                raise ConnectionError(message)

    def close(self) -> None:
        """The scheduler drops the jobs of a client that has left."""
        self._client.close()
