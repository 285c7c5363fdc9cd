"""What the processes that Mobs starts have in common."""

import ctypes
import os
import signal
import sys
from contextlib import suppress
from typing import IO


def private_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Standard input and output, moved to where no library finds them.

    A stray print would damage a message. And on Windows, a library that looks at standard input as it loads would
    hang for as long as another thread waits to read that.
    """
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, 0)
    os.close(nothing)
    os.dup2(2, 1)
    return incoming, outgoing


def die_with_parent() -> None:
    """On Linux, be killed when the thread that started this process ends, even while stopped."""
    if sys.platform == "linux":
        set_parent_death_signal = 1
        ctypes.CDLL(None).prctl(set_parent_death_signal, ctypes.c_long(signal.SIGKILL))


def make_polite(pid: int, niceness: int, *, idle: bool) -> None:
    """An `idle` process gets only the time that nothing else wants. On Windows, a process has to be started so."""
    with suppress(OSError):  # some containers allow neither
        if sys.platform != "win32":
            os.setpriority(os.PRIO_PROCESS, pid, os.getpriority(os.PRIO_PROCESS, 0) + niceness)
        if sys.platform == "linux" and idle:
            os.sched_setscheduler(pid, os.SCHED_IDLE, os.sched_param(0))
