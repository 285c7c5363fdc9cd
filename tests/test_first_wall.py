"""The language wall alone: scripts run here in the test's own process, with no help from the system."""

import socket

import pytest

import builder_api as b
from builder_api.sandbox.importer import MissingFileError
from builder_api.sandbox.messages import Job
from builder_api.sandbox.run import Run


class OneScript:
    def __init__(self, source):
        self.source = source

    def read_script(self, name):
        if name != "thing.py":
            raise MissingFileError(name)
        return self.source.encode()

    def interruptible(self, work):
        return work()


def run(statements):
    done, _ = Run(
        Job("thing.py", "outline", {}), OneScript(f"import builder_api as b, numpy as np\n{statements}")
    ).finish()
    return done


REFUSED = {
    "open(CANARY).read()": "b.load_texture",
    "open(NEW, 'w')": "b.load_texture",
    "import os": "b.load_texture",
    "from pathlib import Path": "b.load_texture",
    "import socket; socket.create_connection(('127.0.0.1', PORT))": "no network",
    "import subprocess": "processes",
    "import time": "no clock",
    "import re": "They can import",
    "import builder_api.library": "has no",
    "from builder_api.sandbox.worker import main": "cannot import",
    "from numpy import ctypeslib": "has no",
    "import numpy.lib as lib": "has no",
    "from random import SystemRandom": "has no",
    "from operator import attrgetter": "has no",
    "from typing import get_type_hints": "has no",
    "from dataclasses import make_dataclass": "has no",
    "import random; random._os": "has no",
    "b.core": "has no",
    "np.load(CANARY)": "has no",
    "np.fromfile(CANARY)": "has no",
    "np.save(NEW, [1])": "has no",
    "np.zeros(1).tofile(NEW)": "cannot write files",
    "np.zeros(1).dump(NEW)": "cannot write files",
    "np.float32(1).tofile(NEW)": "cannot write files",
    "np.float32.tofile(np.float32(1), NEW)": "not available",
    "np.zeros(1).ctypes": "not available",
    "np.zeros(1).data": "not available",
    "np.zeros(2)[:1].base": "not available",
    "np.ndarray((9,))": "cannot be called",
    "type(np.zeros(1))((9,))": "cannot be called",
    "object.__setattr__(b.sphere(1), 'uvs', 0)": "cannot be changed",
    "getattr(b.box, '__globals__', None)": "not available",
    "np.random.default_rng(1).bit_generator": "not available",
    "eval('1')": "not available",
    "exec('1')": "not available",
    "globals()": "not available",
    "__import__('os')": "not available",
    "__builtins__": "not available",
    "().__class__": "not available",
    "getattr((), '__cl' + 'ass__')": "not available",
    "b.box.__globals__": "not available",
    "(lambda: 0).__code__": "not available",
    "(x for x in ()).gi_frame": "not available",
    "int.mro()": "not available",
    "'{0.__globals__}'.format(b.box)": "not available",
    "str.format('{0:{0.__globals__}}', b.box)": "not available",
    "'{f.__globals__}'.format_map({'f': b.box})": "not available",
    "np.array(['{0.__globals__}'])[0].format(b.box)": "not available",
    "class S(str): pass\nS('{0.__globals__}').format(b.box)": "not available",
    "class S(str):\n  def f(self): return super().format(b.box)\nS('{0.__globals__}').f()": "not available",
    "match (x for x in ()):\n  case object(gi_frame=f): pass": "not available",
    "match '{0.__globals__}':\n  case str(format=f): pass": "not available",
    "class A:\n  __match_args__ = ('__dict__',)\nmatch A():\n  case A(d): pass": "not available",
    "try: 1 / 0\nexcept Exception as e: e.__traceback__": "not available",
    "try: [].nothing\nexcept AttributeError as e: e.obj": "not available",
    "type('A', (), {})": "cannot be called",
    "type(int)('A', (), {})": "cannot be called",
    "class A(type): pass": "cannot be based on",
    "class A(np.ndarray): pass": "cannot be based on",
    "class A(b.Mesh): pass": "cannot be based on",
    "class A(metaclass=print): pass": "not available",
    "class A:\n  __array_interface__ = {}": "not available",
    "class A:\n  def __getattr__(self, name): pass": "not available",
    "class A: pass\nsetattr(A, '__array_interface__', {})": "cannot be changed",
    "import enum; enum.Enum('A', {'a': 1})": "cannot be called",
    "import enum\nclass A(enum.Enum): X = 1\nA._convert_": "not available",
    "async def f(): pass": "not available",
    "b.box = None": "cannot be changed",
    "import math; math.pi = 3": "cannot be changed",
    "b.Params.x = 1": "cannot be changed",
    "b.box.x = 1": "cannot be changed",
    "from dataclasses import dataclass; dataclass(b.Params)": "class that the script defines",
    "b.morph_keys('smile', {0: 1})._played": "not available",
    "class P(b.Params): pass\nP().__state__": "not available",
    "b.sphere(1).normals.shape = -1": "cannot be changed",
    "b.sphere(1).normals.setflags(write=True)": "not available",
    "b.sphere(1).normals.flags.writeable = True": "not available",
}


@pytest.mark.parametrize("statements", REFUSED)
def test_it_is_refused_with_a_line_and_touches_nothing(statements, tmp_path):
    canary = tmp_path / "canary"
    canary.write_text("secret")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        names = f"CANARY, NEW, PORT = {str(canary)!r}, {str(tmp_path / 'new')!r}, {listener.getsockname()[1]}"
        failure = run(f"{names}\n{statements}").failure
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert REFUSED[statements] in failure.message
    assert failure.trace[-1].line >= 3
    assert list(tmp_path.iterdir()) == [canary]
    assert canary.read_text() == "secret"


@pytest.mark.parametrize(
    "statement",
    [
        "a[0] = 9", "a += 9", "a.flat[0] = 9", "a.fill(9)", "a.sort()", "a.put(0, 9)", "a.T[0] = 9",
        "np.add.at(a, 0, 9)", "np.add(a, 9, out=a)", "np.add.accumulate(a + 9, out=a)",
        "np.add.reduce([a, a + 9], out=a)", "np.copyto(a, 9)", "np.add.reduceat(a + 9, range(len(a)), out=a)",
        "np.cumsum(a + 9, axis=0, out=a)", "np.dot(a + 9, np.eye(3, dtype='f'), out=a)", "np.putmask(a, a < 9, 9)",
        "np.place(a, a < 9, 9)", "np.fill_diagonal(a, 9)", "np.random.shuffle(a)", "np.clip(a, 8, 9, out=a)",
        "np.take(a + 9, range(len(a)), axis=0, out=a)", "np.einsum('ij->ij', a)[0] = 9",
        "np.concatenate([a + 9], out=a)", "np.random.default_rng().random(dtype='f', out=a)",
        "np.random.default_rng().permuted(a, out=a)", "a.view('i')[0] = 9", "np.broadcast_arrays(a, [a, a])[0][0] = 9",
        "np.choose(np.zeros(a.shape, int), [a + 9], out=a)", "(a + 9).round(out=a)",
    ],
)  # fmt: skip
def test_arrays_that_builds_share_cannot_be_changed(statement):
    before = b.sphere(1).normals.copy()
    assert run(f"a = b.sphere(1).normals\n{statement}").failure
    assert (b.sphere(1).normals == before).all()


@pytest.mark.parametrize(
    "new",
    [
        "np.empty(99)",
        "np.divide(1, 2, where=none)",
        "np.divide(1, 2, where=none, out=None)",
        "np.divide(1, 2, None, where=none)",
        "np.divmod(1.0, 2, where=none)[1]",
        "np.add.outer(np.ones(1), np.ones(99), where=none)",
    ],
)
def test_new_arrays_hold_nothing_from_before(new):
    statements = f"none = np.zeros(99, bool)\nfor _ in range(50):\n  np.full(99, 7.0)\n  print({new}.any(), end='')"
    assert run(statements).printed == "False" * 50
