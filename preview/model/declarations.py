"""Finding where a script's text declares a parameter, without running it."""

import ast
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from builder_api.core.parameters import Parameter

_API = "builder_api"
_ELSEWHERE = "It is declared in another file, or not by a line of its own."


class UnclearError(Exception):
    """The text does not show it for certain. The message says why."""


class Declarations:
    def __init__(self, tree: ast.Module) -> None:
        self._bindings = Counter(_bound_in(tree))
        self._imports: dict[str, str] = {}
        classes: dict[str, type] = {}
        self._bodies: dict[type, ast.ClassDef] = {}
        for node in tree.body:
            if isinstance(node, ast.Import):
                self._imports |= {it.asname or it.name: it.name for it in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                self._imports |= {it.asname or it.name: f"{node.module}.{it.name}" for it in node.names}
            elif isinstance(node, ast.ClassDef) and self._bindings[node.name] == 1:
                # Empty stand-ins, so that Python itself orders the bases.
                bases = (ast.unparse(it) for it in node.bases if self._meaning(it) != f"{_API}.Params")
                with suppress(TypeError):
                    made = type(node.name, tuple(classes.setdefault(it, type("Other", (), {})) for it in bases), {})
                    classes[node.name], self._bodies[made] = made, node
        self._order = classes.get("Params", object).__mro__

    def call_for(self, parameter: Parameter) -> ast.Call:
        """Such as the `b.slider(0.5, 0, 1)` of `age`. Raises UnclearError."""
        if "." in parameter.name:
            raise UnclearError("It is a morph slider, which always starts at 0.")
        for kind in self._order:
            if (body := self._bodies.get(kind)) is None:
                break
            if count := list(_bound_in(body)).count(parameter.name):
                if count > 1:
                    raise UnclearError("It is declared more than once.")
                return self._call_in(body, parameter)
        raise UnclearError(_ELSEWHERE)

    def _call_in(self, body: ast.ClassDef, parameter: Parameter) -> ast.Call:
        for line in body.body:
            if isinstance(line, ast.Assign | ast.AnnAssign):
                targets = line.targets if isinstance(line, ast.Assign) else [line.target]
                if parameter.name not in map(ast.unparse, targets):
                    continue
                if len(targets) > 1:
                    raise UnclearError("It shares its declaration with another parameter.")
                if isinstance(call := line.value, ast.Call) and self._meaning(call.func) == f"{_API}.{parameter.type}":
                    return call
                raise UnclearError(f"It is not declared by calling b.{parameter.type} directly.")
        raise UnclearError(_ELSEWHERE)

    def _meaning(self, node: ast.expr) -> str:
        """The full name of something imported: "builder_api.slider" for `b.slider`."""
        first, dot, rest = ast.unparse(node).partition(".")
        return self._imports.get(first, "") + dot + rest if self._bindings[first] == 1 else ""


def _bound_in(scope: ast.AST) -> Iterator[str]:
    """Each name that is given a value in a module's or a class's own body, as often as it is."""
    waiting = list(ast.iter_child_nodes(scope))
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
            yield node.name
        elif isinstance(node, ast.alias):
            yield node.asname or node.name
        elif isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            yield node.id
        elif not isinstance(node, ast.comprehension | ast.Lambda):
            waiting += ast.iter_child_nodes(node)
