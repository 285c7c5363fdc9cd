"""The second wall, on Linux: Landlock and seccomp, so that a hole in the first reaches no file, socket or process."""

import ctypes
import errno
import os
import platform
import struct
import sys
from collections.abc import Iterable
from pathlib import Path

_PR_SET_NO_NEW_PRIVS, _PR_SET_SECCOMP, _SECCOMP_MODE_FILTER = 38, 22, 2
_LANDLOCK_CREATE, _LANDLOCK_ADD_RULE, _LANDLOCK_RESTRICT = 444, 445, 446
_READ_FILE, _READ_DIR = 1 << 2, 1 << 3
_O_PATH = getattr(os, "O_PATH", 0)
_FILE_RIGHTS_BY_ABI = {1: 13, 2: 14, 3: 15, 4: 15}  # how many there are; 16 from ABI 5 on

_AUDIT_ARCH = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}
# name: (x86-64, arm64)
_ALLOWED: dict[str, tuple[int, int | None]] = {
    "read": (0, 63), "write": (1, 64), "readv": (19, 65), "writev": (20, 66), "pread64": (17, 67), "close": (3, 57),
    "lseek": (8, 62), "getdents64": (217, 61), "getcwd": (79, 17),
    "stat": (4, None), "lstat": (6, None), "fstat": (5, 80), "newfstatat": (262, 79), "statx": (332, 291),
    "mmap": (9, 222), "mprotect": (10, 226), "munmap": (11, 215), "mremap": (25, 216), "madvise": (28, 233),
    "brk": (12, 214), "futex": (202, 98), "set_robust_list": (273, 99), "rseq": (334, 293),
    "sched_yield": (24, 124), "sched_getaffinity": (204, 123), "restart_syscall": (219, 128),
    "rt_sigaction": (13, 134), "rt_sigprocmask": (14, 135), "rt_sigreturn": (15, 139), "sigaltstack": (131, 132),
    "getpid": (39, 172), "gettid": (186, 178), "getrandom": (318, 278), "exit": (60, 93), "exit_group": (231, 94),
    "clock_gettime": (228, 113), "clock_nanosleep": (230, 115), "gettimeofday": (96, 169),
}  # fmt: skip
_CONDITIONAL = {"openat": (257, 56), "clone": (56, 220), "clone3": (435, 435), "fcntl": (72, 25), "tgkill": (234, 131)}

_LOAD, _IF_EQUAL, _IF_ABOVE, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x25, 0x45, 0x06
_ALLOW, _KILL, _ERRNO = 0x7FFF0000, 0x80000000, 0x00050000
_CLONE_THREAD, _F_SETFL = 0x10000, 4


def raise_wall(readable: Iterable[Path]) -> list[str]:
    """Confine this process for good, leaving it `readable` to read. Returns what this system could not do."""
    if sys.platform != "linux":
        return ["This system has neither Landlock nor seccomp."]
    if len(list(Path("/proc/self/task").glob("*"))) > 1:
        raise RuntimeError("A thread started before the wall, and would stay outside it.")
    machine = platform.machine() if sys.maxsize > 2**32 else "32-bit"
    gaps = []
    _call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    try:
        _landlock(readable)
    except OSError as error:
        gaps.append(f"Landlock is not available ({error.strerror}).")
    try:
        _seccomp(machine)
    except OSError as error:
        gaps.append(f"seccomp is not available ({error.strerror}).")
    return gaps


if sys.platform == "win32":

    def limit_windows_memory(most: int) -> None:
        """With a job object, which is all that Windows has in place of resource limits."""
        kernel, handle = ctypes.WinDLL("kernel32"), ctypes.c_void_p
        kernel.CreateJobObjectW.restype = kernel.GetCurrentProcess.restype = handle
        job, extended_limits, process_memory = handle(kernel.CreateJobObjectW(None, None)), 9, 0x100
        settings = struct.pack("qqINNINII6Q4N", 0, 0, process_memory, *[0] * 12, most, 0, 0, 0)
        kernel.SetInformationJobObject(job, extended_limits, settings, len(settings))
        kernel.AssignProcessToJobObject(job, handle(kernel.GetCurrentProcess()))


def _call(function: str, *arguments: int | bytes | None) -> int:
    wide = [ctypes.c_long(argument) if isinstance(argument, int) else argument for argument in arguments]
    result: int = getattr(ctypes.CDLL(None, use_errno=True), function)(*wide)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def _landlock(readable: Iterable[Path]) -> None:
    abi = _call("syscall", _LANDLOCK_CREATE, None, 0, 1)
    every_right = (1 << _FILE_RIGHTS_BY_ABI.get(abi, 16)) - 1
    ruleset = _call("syscall", _LANDLOCK_CREATE, struct.pack("=Q", every_right), 8, 0)
    for path in readable:
        try:
            handle = os.open(path, _O_PATH)
        except OSError:  # what is missing or closed to us needs no rule, and must not cost the whole wall
            continue
        rule = struct.pack("=Qi", _READ_FILE | _READ_DIR * path.is_dir(), handle)
        _call("syscall", _LANDLOCK_ADD_RULE, ruleset, 1, rule, 0)
        os.close(handle)
    _call("syscall", _LANDLOCK_RESTRICT, ruleset, 0)
    os.close(ruleset)


def _seccomp(machine: str) -> None:
    """Every system call that is not listed fails with EPERM."""
    if machine not in _AUDIT_ARCH:
        raise OSError(errno.ENOSYS, f"Mobs has no filter for {machine}")
    column = list(_AUDIT_ARCH).index(machine)
    allow, deny = (_RETURN, 0, 0, _ALLOW), (_RETURN, 0, 0, _ERRNO | errno.EPERM)

    def when(call: str, argument: int, test: int, value: int, *outcomes: tuple[int, ...]) -> list[tuple[int, ...]]:
        called = (_IF_EQUAL, 0, 4, _CONDITIONAL[call][column])
        return [called, (_LOAD, 0, 0, 16 + 8 * argument), (test, 0, 1, value), *outcomes]

    program: list[tuple[int, ...]] = [(_LOAD, 0, 0, 4), (_IF_EQUAL, 1, 0, _AUDIT_ARCH[machine])]
    program += [(_RETURN, 0, 0, _KILL), (_LOAD, 0, 0, 0)]
    for numbers in _ALLOWED.values():
        if (number := numbers[column]) is not None:
            program += [(_IF_EQUAL, 0, 1, number), allow]
    program += when("openat", 2, _IF_ANY_BIT, os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC, deny, allow)
    program += when("clone", 0, _IF_ANY_BIT, _CLONE_THREAD, allow, deny)
    program += when("fcntl", 1, _IF_ABOVE, _F_SETFL, deny, allow)  # F_SETOWN could signal another process
    program += when("tgkill", 0, _IF_EQUAL, os.getpid(), allow, deny)
    # clone3 hides its flags from a filter. Told that it is missing, the C library uses clone.
    program += [(_IF_EQUAL, 0, 1, _CONDITIONAL["clone3"][column]), (_RETURN, 0, 0, _ERRNO | errno.ENOSYS), deny]
    code = ctypes.create_string_buffer(b"".join(struct.pack("=HBBI", *step) for step in program))
    _call("prctl", _PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, struct.pack("HP", len(program), ctypes.addressof(code)), 0, 0)
