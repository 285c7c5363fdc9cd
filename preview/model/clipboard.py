"""An appearance as the JSON that a server holds."""

import json
from collections.abc import Sequence

from builder_api.core.errors import ScriptError, describe
from builder_api.core.parameters import Parameter, Value, accepted, by_any_name, resolve
from builder_api.core.strict_json import DamagedJsonError, parse_json
from builder_api.library.presets import FILE
from preview.model.document import Document

_EXAMPLE = '{"age": 0.8}'


def copied(document: Document) -> str:
    """Every value, so that it means the same after a default has changed."""
    return json.dumps(document.resolved(document.parameters), indent=2, ensure_ascii=False)


def pasted(text: str, parameters: Sequence[Parameter]) -> tuple[dict[str, Value], list[str]]:
    """The values, and a sentence for each that was not taken as it stood. Raises ScriptError if it is no appearance."""
    FILE.check(len(text), "The clipboard")
    if not (text := text.removeprefix("\ufeff").rstrip()).lstrip().startswith("{"):
        raise ScriptError(f"The clipboard holds {describe(text) if text else 'no text'}, not JSON such as {_EXAMPLE}.")
    try:
        given = parse_json(text)
    except DamagedJsonError as error:
        raise ScriptError(f"The clipboard's JSON is damaged: {error}.") from None
    known = by_any_name(parameters)
    if isinstance(given.get("appearance"), dict):  # a whole game object
        given = given["appearance"]
    complaints = resolve(parameters, given, "The script")[1]
    if given and not given.keys() & known.keys():
        raise ScriptError(f"None of it is for this script. {complaints[0].cause}")
    return accepted(parameters, given), [str(complaint) for complaint in complaints]
