"""Marking a script's own function as worth remembering."""

from collections.abc import Callable
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])


def remembered(function: F) -> F:
    """Put `@b.remembered` over a costly function, and it runs again only for new arguments or after an edit.

    It takes and returns data: numbers, text, arrays, the API's values, and tuples, NamedTuples, lists and dicts of
    those. Like a part, it runs in fresh globals. Outside Mobs it is the plain function.
    """
    return function
