"""Sparing numba the work that no kernel needs. It changes numba for the whole process, so only the compiler does it."""

import gc
from typing import Any


def take_shortcuts() -> None:
    """numba makes each helper callable from C, with machine code of its own, though a kernel has a copy of them all."""
    from numba.core.codegen import JITCodeLibrary
    from numba.core.cpu import CPUContext
    from numba.core.registry import cpu_target
    from numba.core.runtime import rtsys

    rtsys.initialize(cpu_target.target_context)  # its own code is needed as it is
    make_machine_code, make_callable = JITCodeLibrary._finalize_final_module, CPUContext.get_executable

    def is_kernel(library: Any) -> bool:
        return any(function.name.startswith("_ZN7cpython") for function in library._final_module.functions)

    def finish(library: Any) -> None:
        if is_kernel(library):
            make_machine_code(library)
        library._finalized = True

    def get_executable(context: Any, library: Any, *details: Any) -> object:
        # A helper is only ever looked up by this, which has to be a builtin of its own.
        return make_callable(context, library, *details) if is_kernel(library) else object().__sizeof__

    JITCodeLibrary._finalize_final_module, CPUContext.get_executable = finish, get_executable
    CPUContext.create_cfunc_wrapper = lambda *_: None
    gc.disable()  # the process is short-lived, and makes millions of small objects that all stay
