"""From an exception in a script to a message and the script's own traceback lines."""

import traceback
from collections.abc import Iterable
from types import CodeType, FrameType

from builder_api.core import arguments, limits
from builder_api.core.errors import ScriptError, TraceLine, did_you_mean
from builder_api.sandbox.guards import Guards, RefusedAttributeError
from builder_api.sandbox.guards import Interrupted as Interrupted
from builder_api.sandbox.messages import Failure
from builder_api.sandbox.policy import FILE_PREFIX

_LONGEST_MESSAGE = 2000
_LONGEST_TRACE = 12


class PartFailedError(Exception):
    """A part that this one called has failed."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.message)
        self.failure = failure


def line_in(code: CodeType, line: int | None = None) -> TraceLine:
    """A line of a script's function: by default its first."""
    return TraceLine(_name(code.co_filename), line or code.co_firstlineno, code.co_name)


def script_lines(stack: Iterable[tuple[FrameType, int]]) -> list[TraceLine]:
    return [line_in(frame.f_code, line) for frame, line in stack if _is_script(frame.f_code.co_filename)]


def failure_from(error: BaseException, guards: Guards, fallback: Iterable[TraceLine]) -> Failure:
    """`fallback` is the place to blame if the error arose outside the script's code."""
    frames = [step for step in traceback.walk_tb(error.__traceback__) if _is_script(step[0].f_code.co_filename)]
    trace = script_lines(frames)
    if isinstance(error, SyntaxError) and _is_script(error.filename) and isinstance(error.lineno, int):
        trace.append(TraceLine(_name(str(error.filename)), max(error.lineno, 1)))
    if isinstance(error, PartFailedError):
        trace += error.failure.trace
    names = [name for frame, _ in frames[-1:] for name in (*frame.f_locals, *frame.f_globals, *frame.f_builtins)]
    try:
        message = _message(error, guards, [name for name in names if name[0] not in "_<"])
    except BaseException:  # a script's own __str__ may fail too
        message = type(error).__name__
    # Recursion and comprehensions repeat a line.
    distinct = list({(step.file, step.line): step for step in reversed(trace)}.values())[:_LONGEST_TRACE][::-1]
    return Failure(arguments.text(message[:_LONGEST_MESSAGE], ""), tuple(distinct or fallback))


def _message(error: BaseException, guards: Guards, names: list[str]) -> str:
    match error:
        case ScriptError() | ImportError() | RefusedAttributeError() | PartFailedError():
            return str(error)
        case SyntaxError():
            return error.msg if error.msg.endswith("in scripts.") else f"{type(error).__name__}: {error.msg}"
        case MemoryError():
            return f"Out of memory: the limit is {limits.WORKER_MEMORY // limits.GB} GB for a script. {error}".strip()
        case RecursionError():
            return "RecursionError: calls are nested too deeply. Does a function call itself without end?"
        case NameError(name=str(name)):
            return f"{type(error).__name__}: {error}.{did_you_mean(name, set(names) - {name})}"
        case AttributeError() if explanation := guards.explain(error):
            return explanation
        case ValueError() if "read-only" in str(error):
            return "This array is read-only, like all of a value's arrays. Use .copy() to get one that you can change."
    return f"{type(error).__name__}: {error}".removesuffix(": ")


def _is_script(filename: object) -> bool:
    return isinstance(filename, str) and filename.startswith(FILE_PREFIX)


def _name(filename: str) -> str:
    return filename.removeprefix(FILE_PREFIX)
