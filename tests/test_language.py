"""Ordinary Python gives the same answer in a script as outside."""

import sys
import textwrap
import types

import pytest

PROGRAMS = {
    "annotations": """
        from typing import Optional, Literal, TypeVar, Generic
        from collections.abc import Sequence
        import numpy as np
        import numpy.typing as npt
        T = TypeVar("T")
        class Box(Generic[T]):
            item: T
        def f(a: np.ndarray, b: npt.NDArray[np.float32] | None = None, *c: Sequence[int]) -> Optional[Literal[1]]:
            size: float = 2.5
            return size
        result = f(1), isinstance(np.zeros(1), np.ndarray), isinstance(Box[int](), Box)
    """,
    "classes": """
        class Animal:
            count = 0
            def __init__(self, name):
                self.name, self._legs, self.__secret = name, 2, 7
                Animal.count += 1
            @property
            def legs(self):
                return self._legs
            @legs.setter
            def legs(self, n):
                self._legs = n
            def secret(self):
                return self.__secret
            def __add__(self, other):
                return self.__class__(self.name + other.name)
            def __repr__(self):
                return f"{type(self).__name__}({self.name!r})"
        class Wolf(Animal):
            def __init__(self, name):
                super().__init__(name.title())
                self.legs += 2
            @classmethod
            def pup(cls):
                return cls("pup")
        w = Wolf.pup() + Wolf("a")
        setattr(w, "age", 3)
        del w.age
        result = w, w.legs, w.secret(), Animal.count, hasattr(w, "age"), getattr(w, "age", 9), type(w) is Wolf
    """,
    "dataclasses": """
        from dataclasses import dataclass, field, replace, asdict, fields
        from typing import ClassVar
        @dataclass(frozen=True, slots=True, order=True)
        class P:
            unit: ClassVar[str] = "m"
            x: float = 0
            tags: tuple = field(default_factory=tuple)
        @dataclass
        class Q:
            p: P
            def __post_init__(self):
                self.twice = self.p.x * 2
        result = replace(P(1), x=2).x, asdict(Q(P(3))), Q(P(4)).twice, P(1) < P(2), [f.name for f in fields(P)]
    """,
    "records": """
        import collections, enum
        from typing import NamedTuple, TypedDict
        class Side(enum.Enum):
            LEFT = enum.auto()
            RIGHT = enum.auto()
        class V(NamedTuple):
            x: float
            y: float = 1
        class D(TypedDict):
            a: int
        W = collections.namedtuple("W", "a b")
        counts = collections.defaultdict(list)
        counts[1].append(2)
        result = Side.RIGHT.value, [s.name for s in Side], V(2)._replace(y=3).y, W(1, 2).b, D(a=1), dict(counts)
    """,
    "idioms": """
        import abc, copy, dataclasses, enum, typing as t, numpy as np
        @dataclasses.dataclass(frozen=True)
        class A:
            n: t.ClassVar[int] = 0
            x: int = 1
            def __post_init__(self):
                object.__setattr__(self, "x", self.x * 2)
        class Shape(abc.ABC):
            @abc.abstractmethod
            def area(self): ...
        class Bag(dict, Shape):
            def __init__(self):
                dict.__init__(self, a=2, b=1)
            def area(self): return 1
        class Side(enum.Flag):
            L = 1
            R = 2
        bag, ones = copy.deepcopy(Bag()), np.ones(2)
        result = (A(5).x, max(bag, key=bag.__getitem__), hasattr([], "__len__"), hasattr(1, "__len__"), bag.area(),
                  (Side.L | Side.R).value, "{[0]} {.real!r:>3}".format([1], 2), ones.clip(max=0.5), np.clip(5, 0, 1),
                  np.divide(ones, 4, out=np.full(2, 9.0), where=[True, False]), np.multiply.outer(ones, ones))
    """,
    "long chain": "n = 299\nif n < 0: result = 0\n" + "".join(f"elif n == {i}: result = {i}\n" for i in range(300)),
    "assignment": """
        calls = []
        def f():
            calls.append(1)
            return 1, 2
        t = (a, b) = f()
        first, *rest = items = [1, 2, 3]
        items[0] += 10
        items[1:] *= 2
        def counter():
            n = 0
            def step():
                nonlocal n
                n += 1
                return n
            return step
        _step = counter()
        result = t, len(calls), rest, items, _step() + _step(), (printed := 4), printed
    """,
    "match": """
        from dataclasses import dataclass
        import math
        @dataclass
        class P:
            x: int
            y: int
        def kind(v):
            match v:
                case P(0, y=0): return "origin"
                case P(x, y) if x == y: return "diagonal"
                case [int(n), *more]: return n, more
                case {"a": str() | None as a, **others}: return a, others
                case math.pi: return "pi"
                case complex(imag=i): return i
                case _: return "other"
        result = [kind(v) for v in (P(0, 0), P(2, 2), P(1, 2), [1, 2], {"a": "x", "b": 1}, math.pi, 2j)]
    """,
    "text": """
        class A:
            size = 1.5
        result = (f"{3.14159:.2f} {'a'!r:>5}", "{} {x:03d} {{}}".format(1, x=2),
                  "{0.size:{w}} {1[k]}".format(A(), {"k": 1}, w=5),
                  "{a}".format_map({"a": 1}), "%s-%d" % ("a", 2), list(map("<{}>".format, "ab")), str.format("{}", 5),
                  ", ".join(sorted("b a".split(), key=str.lower)), "Größe 狼".encode().decode())
    """,
    "builtins": """
        result = (min(3, 1), sum(range(5)), list(zip("ab", reversed([1, 2]))), divmod(7, 2), round(2.567, 1), any([]),
                  dict(enumerate("ab")), dict.fromkeys("a"), type(1) is int, type("") == str,
                  isinstance(int, type), callable(len))
    """,
    "flow": """
        class Oops(ValueError):
            def __init__(self, n):
                super().__init__(f"n={n}")
                self.n = n
        class Scope:
            def __enter__(self): return 1, 2
            def __exit__(self, *error): return True
        def numbers():
            yield from range(2)
        try:
            raise Oops(3)
        except ValueError as error:
            seen = error.n, error.args, type(error).__name__
        with Scope() as (a, b):
            1 / 0
        result = seen, a, list(numbers()), {n: [m for m in range(n)] for n in range(3)}
    """,
    "modules": """
        import itertools, functools, colorsys, random
        from math import *
        def logged(f):
            @functools.wraps(f)
            def g(*a, **k):
                return f(*a, **k)
            return g
        @logged
        def twice(x): return 2 * x
        @functools.lru_cache(maxsize=None)
        def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)
        random.seed(4)
        result = (sqrt(tau), list(itertools.chain.from_iterable([[1], [2]])), functools.reduce(max,
                  [1, 5]), fib(30), twice.__name__,
                  functools.partial(twice, 2)(), colorsys.hsv_to_rgb(0.5, 1, 1), random.random(),
                  random.Random(1).sample(range(9), 3))
    """,
    "numpy": """
        import numpy as np
        from numpy.linalg import norm
        a = np.arange(12, dtype=np.float32).reshape(4, 3)
        a[a > 9] += 1
        totals = np.zeros(2)
        np.add.at(totals, [0, 0, 1], 1)
        with np.errstate(divide="ignore"):
            endless = np.ones(1) / 0
        result = (a.sum(), a.T.mean(axis=0), norm(a, axis=1), np.cross(a[0], a[1]), a.dtype.name,
                  a[1, 1].item(), totals, endless,
                  np.linalg.svd(a).S.round(2), np.fft.rfft([1, 0]), np.maximum.reduce(a),
                  np.random.default_rng(1).normal(size=2),
                  np.mgrid[:2, :2].shape, np.einsum("ij->j", a), np.pad(totals, 1), np.median(a),
                  np.unique([2, 1, 2]), str(a))
    """,
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_it_runs_as_in_plain_python(shared, name, monkeypatch):
    media, library = shared
    source = textwrap.dedent(PROGRAMS[name]) + "\ndef description():\n    return repr(result)\n"
    plain = types.ModuleType("plain")
    monkeypatch.setitem(sys.modules, "plain", plain)
    exec(source, vars(plain))
    media.write(source)
    assert library.build("thing.py", "description") == plain.description()


@pytest.mark.parametrize(
    "statement",
    [
        "from lib import shapes; size = shapes.SIZE",
        "import lib.shapes; size = lib.shapes.SIZE",
        "import lib.shapes as s; size = s.SIZE",
        "from lib.shapes import SIZE as size",
        "from lib.shapes import *; size = SIZE",
        "from ..lib.shapes import SIZE as size",
        "from . import beside; size = beside.SIZE",
        "from kit import SIZE as size",
    ],
)
def test_script_modules_import_in_every_usual_way(shared, statement):
    media, library = shared
    media.write("from .units import INCH\nSIZE = 2 * INCH", "lib/shapes.py")
    media.write("INCH = 21", "lib/units.py")
    media.write("SIZE = 42", "items/beside.py")
    media.write("from kit.inner import SIZE", "kit/__init__.py")
    media.write("SIZE = 42", "kit/inner.py")
    media.write(f"{statement}\ndef description(): return str(size)", "items/thing.py")
    assert library.build("items/thing.py", "description") == "42"


@pytest.mark.parametrize(
    "encode",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("    ", "\t").encode(),
        lambda text: ("# coding: cp1252\n" + text).encode("cp1252"),
    ],
    ids=["byte-order mark", "CRLF", "tabs", "declared encoding"],
)
def test_scripts_as_people_save_them(shared, encode):
    media, library = shared
    media.write(encode('def description():\n    return """Größe\n2"""\n'), "Größe/волк 狼.py")
    assert library.build("Größe/волк 狼.py", "description") == "Größe\n2"
