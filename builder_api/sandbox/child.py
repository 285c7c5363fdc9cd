"""What every child process does first."""

import os
import signal
import sys
import threading
import time
from typing import IO

from builder_api.core.child_setup import die_with_parent, private_pipes


def connect() -> tuple[IO[bytes], IO[bytes]]:
    """The pipes from and to the host. From here on this process ends with the host, whatever it is doing."""
    host = int(sys.argv[1])
    if sys.platform == "linux":
        die_with_parent()
        if os.getppid() != host:
            os._exit(0)
    else:
        threading.Thread(target=_end_with, args=(host,), daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the host to handle
    return private_pipes()


def _end_with(host: int) -> None:
    if sys.platform == "win32":
        import _winapi

        _winapi.WaitForSingleObject(_winapi.OpenProcess(_winapi.SYNCHRONIZE, False, host), _winapi.INFINITE)
    else:
        while os.getppid() == host:
            time.sleep(0.5)
    os._exit(0)
