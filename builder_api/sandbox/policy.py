"""The first wall at compile time: which Python a script may hold, and where the guards go."""

import __future__

import ast
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from types import CodeType
from typing import Any, NoReturn, cast

from RestrictedPython.transformer import RestrictingNodeTransformer

from builder_api.sandbox.allowed import SPECIAL_METHODS, is_special
from builder_api.script.parts import PARTS

# The guards are builtins under names that no script can spell.
READ, WRITE, MATCH, RETURN, HANDLING = "<read>", "<write>", "<match>", "<return>", "<handling>"
FILE_PREFIX = "script:"

_SPECIAL_READS = {"__name__", "__doc__", "__all__", "__slots__", "__match_args__"}
_SPECIAL_WRITES = {"__all__", "__slots__", "__match_args__", "__author__", "__version__"} | SPECIAL_METHODS


def compile_script(source: bytes, name: str) -> CodeType:
    """Raises SyntaxError, with the line, for what Python or the policy refuses."""
    filename = FILE_PREFIX + name
    with warnings.catch_warnings(action="ignore"), _deep_recursion():
        tree: ast.Module = Policy(filename).visit(ast.parse(source, filename))
        # Annotations are kept as text and never run, so they need no guards.
        code: CodeType = compile(tree, filename, "exec", __future__.annotations.compiler_flag, dont_inherit=True)
    return code


@contextmanager
def _deep_recursion() -> Iterator[None]:
    """A long chain of `elif` or `+` is a deep tree."""
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(10 * usual)
    try:
        yield
    finally:
        sys.setrecursionlimit(usual)


def _call(guard: str, at: ast.AST, *arguments: ast.expr) -> ast.Call:
    """Each new node gets its place here, since a pass over the whole tree for that takes as long as the policy."""
    call = ast.Call(ast.Name(guard, ast.Load()), list(arguments), [])
    for node in (call, call.func, *arguments):
        if not hasattr(node, "lineno"):
            ast.copy_location(node, at)
    return call


def _note_handling(block: list[ast.stmt]) -> None:
    block.insert(0, ast.copy_location(ast.Expr(_call(HANDLING, block[0])), block[0]))


@contextmanager
def _set_aside(node: ast.AST, field: str) -> Iterator[None]:
    kept = getattr(node, field)
    setattr(node, field, None)
    yield
    setattr(node, field, kept)


class Policy(RestrictingNodeTransformer):
    """RestrictedPython refuses every kind of node that is not named. Only attribute access is rewritten."""

    def __init__(self, filename: str) -> None:
        super().__init__()
        self._filename = filename
        self._in_part = False
        self._patterns = 0

    def error(self, node: ast.AST, info: str) -> NoReturn:
        raise SyntaxError(info, (self._filename, getattr(node, "lineno", None), None, None))

    def not_allowed(self, node: ast.AST) -> NoReturn:
        waits = isinstance(node, ast.AsyncFunctionDef | ast.Await | ast.AsyncFor | ast.AsyncWith)
        self.error(node, f"{'async code' if waits else type(node).__name__} is not available in scripts.")

    def check_name(self, node: Any, name: str | None, allow_magic_methods: bool = False) -> None:
        if name and is_special(name) and not (allow_magic_methods and name in _SPECIAL_WRITES):
            self.error(node, f'"{name}" is not available in scripts.')

    def _unchanged(self, node: Any) -> Any:
        return self.node_contents_visit(node)

    visit_Assign = visit_AugAssign = visit_Subscript = visit_Call = visit_Module = _unchanged
    visit_For = visit_comprehension = visit_With = visit_Nonlocal = _unchanged
    visit_match_case = visit_MatchValue = visit_MatchSingleton = visit_MatchSequence = visit_MatchOr = _unchanged
    visit_TypeAlias = visit_TypeVar = visit_ParamSpec = visit_TypeVarTuple = _unchanged

    def _binding(self, node: Any) -> Any:
        self.check_name(node, node.rest if isinstance(node, ast.MatchMapping) else node.name)
        return self.node_contents_visit(node)

    visit_MatchAs = visit_MatchStar = visit_MatchMapping = visit_ClassDef = _binding

    def _annotated(self, node: Any) -> Any:
        with _set_aside(node, "annotation"):
            return self.node_contents_visit(node)

    visit_AnnAssign = visit_arg = _annotated

    def visit_Name(self, node: ast.Name) -> ast.Name:
        if not isinstance(node.ctx, ast.Load):
            self.check_name(node, node.id, allow_magic_methods=True)
        elif node.id not in _SPECIAL_READS:
            self.check_name(node, node.id, allow_magic_methods=node.id in SPECIAL_METHODS)
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.Attribute:
        """`a.b` becomes `guard(a, "b").b`, which keeps Python's own lookup, name mangling and line numbers."""
        guard = READ if isinstance(node.ctx, ast.Load) else WRITE
        node.value = call = _call(guard, node, self.visit(node.value), ast.Constant(node.attr))
        call.lineno, call.col_offset = cast(int, node.end_lineno), 0  # in a chain of methods, this one's line
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.FunctionDef:
        self.check_name(node, node.name, allow_magic_methods=True)
        self.check_function_argument_names(node)
        outer, self._in_part = self._in_part, node.col_offset == 0 and node.name in PARTS
        with _set_aside(node, "returns"):
            self.node_contents_visit(node)
        self._in_part = outer
        if node.name == "__exit__":
            _note_handling(node.body)
        return node

    def visit_Try(self, node: Any) -> Any:
        self.node_contents_visit(node)
        for block in filter(None, [*(handler.body for handler in node.handlers), node.finalbody]):
            _note_handling(block)
        return node

    visit_TryStar = visit_Try

    def visit_Return(self, node: ast.Return) -> ast.Return:
        """A part notes the line that it returns from, to report a bad value there."""
        self.node_contents_visit(node)
        if self._in_part and node.value:
            node.value = _call(RETURN, node, node.value, ast.Constant(node.lineno))
        return node

    def check_import_names(self, node: ast.Import | ast.ImportFrom) -> ast.AST:
        for alias in node.names:
            for name in (*alias.name.split("."), alias.asname):
                self.check_name(node, name)
        return node

    def visit_MatchClass(self, node: ast.MatchClass) -> ast.MatchClass:
        with _set_aside(node, "cls"):  # visit_Match guards it
            return self.node_contents_visit(node)

    def visit_Match(self, node: ast.Match) -> ast.Match:
        """A class pattern reads attributes by itself, and can hold no call.

        So a case that never matches goes before it, and puts a guarded class in a variable for the pattern to name.
        """
        self.node_contents_visit(node)
        cases = []
        for case in node.cases:
            for pattern in [found for found in ast.walk(case.pattern) if isinstance(found, ast.MatchClass)]:
                self._patterns += 1
                variable = f"<pattern {self._patterns}>"
                asked = ast.Constant(cast(Any, tuple(pattern.kwd_attrs))), ast.Constant(len(pattern.patterns))
                guarded = _call(MATCH, pattern, self.visit(pattern.cls), *asked)
                never = ast.UnaryOp(ast.Not(), ast.NamedExpr(ast.Name(variable, ast.Store()), guarded))
                cases.append(ast.match_case(ast.MatchAs(), never, [ast.Pass()]))
                pattern.cls = ast.Name(variable, ast.Load())
            cases.append(case)
        node.cases = cases
        return ast.fix_missing_locations(node)
