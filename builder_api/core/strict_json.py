"""JSON that people edit: in the encodings that editors save, and with the line of whatever is wrong."""

import json
import math
import re
from typing import Any

from builder_api.core.errors import describe

_TOKENS = re.compile(r'("(?:[^"\\]|\\.)*+")(\s*:)?|[{}]|(NaN|Infinity|\d[\d.eE+-]*)')


class DamagedJsonError(ValueError):
    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(f"line {line}: {cause}" if line else cause)
        self.cause, self.line = cause, line


def parse_json(written: str | bytes) -> Any:
    """Refuses what could not be written back: a key that is there twice, or a number that is not finite."""
    try:
        text = written if isinstance(written, str) else written.decode(json.detect_encoding(written))
        content = json.loads(text)
        _check_tokens(text)
    except json.JSONDecodeError as error:
        raise DamagedJsonError(f"{error.msg.removesuffix(' at')} at column {error.colno}", error.lineno) from None
    except UnicodeDecodeError as error:
        raise DamagedJsonError("this line is not UTF-8", error.object.count(b"\n", 0, error.start) + 1) from None
    except (ValueError, RecursionError):
        raise DamagedJsonError("it is nested too deeply, or has a number that is too long") from None
    return content


def _check_tokens(text: str) -> None:
    open_objects: list[set[str]] = []
    for token in _TOKENS.finditer(text):
        string, colon, number = token.groups()
        if token[0] == "{":
            open_objects.append(set())
        elif token[0] == "}":
            open_objects.pop()
        elif colon:
            if (key := json.loads(string) if "\\" in string else string[1:-1]) in open_objects[-1]:
                raise json.JSONDecodeError(f"{describe(key)} comes a second time", text, token.start())
            open_objects[-1].add(key)
        elif number and not math.isfinite(float(number)):
            raise json.JSONDecodeError("A number is not finite", text, token.start())
