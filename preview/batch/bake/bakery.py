"""One bake: what is wanted, what of that is out of date, and having it made."""

import os
import sys
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from builder_api.core import limits
from builder_api.core.errors import BuildError
from builder_api.core.keys import bytes_key
from builder_api.core.text import counted, plain
from builder_api.library.files import FileName, MediaFiles, absolute
from builder_api.library.presets import Stored, read_presets
from preview.batch.bake import shelf
from preview.batch.bake.names import Subject, stems
from preview.batch.bake.orders import PACK, PARTS_OF, Order, Product, make, maker_key
from preview.batch.bake.shelf import Record, Shelf
from preview.batch.jobs import Runner, Site
from preview.model.catalogue import find_entries, scripts_folder

_ATTEMPTS = 3  # at something whose files keep changing


class Settings(NamedTuple):
    suffixes: Collection[str] = (PACK,)
    force: bool = False
    timeout: float = limits.BUILD_SECONDS
    scheduler: str | None = None
    threads: int | None = None


@dataclass
class Tally:
    """Files, by their paths in the output folder."""

    baked: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    failed: list[str] = field(default_factory=list)
    """Also the files of presets and the folders that could not be read."""


class _Wish(NamedTuple):
    subject: Subject
    stem: str
    order: Order
    recipe: str


def bake(root: Path, output: Path, settings: Settings) -> Tally:
    """Notes and failures go to standard error. Raises OSError for trouble that concerns the whole bake."""
    bakery = _Bakery(absolute(root), absolute(output), settings)
    with shelf.opened(output, bakery.say) as bakery.shelf:
        bakery.run()
    return bakery.tally


class _Bakery:
    shelf: Shelf

    def __init__(self, root: Path, output: Path, settings: Settings) -> None:
        self._root, self._settings = root, settings
        self._files = MediaFiles(root, scripts_folder(root))
        self._first_key = cache(self._key_of)
        self._runner: Runner | None = None
        self._unread: set[str] = set()  # the labels of scripts and folders whose outputs must not be taken for stale
        self._said: set[str] = set()
        self.tally = Tally()
        try:
            self._origin = plain(Path(os.path.relpath(root.resolve(), output.resolve())).as_posix())
        except ValueError:  # on another drive
            self._origin = plain(root.as_posix())

    def run(self) -> None:
        wishes = list(self._wishes())
        # First, since on some systems a new name may be an old one in another letter case.
        self._remove_all_but({wish.stem + suffix for wish in wishes for suffix in PARTS_OF})
        if outdated := [wish for wish in map(self._narrowed, wishes) if wish.order.suffixes]:
            with Runner(self._settings.scheduler, unit="objects", threads=self._settings.threads) as self._runner:
                self._make(outdated, self._runner)
            self._runner = None
            for file in self.tally.baked:  # which saves the next bake from reading them
                self.shelf.is_intact(file)
        unasked = ((wish, wish.stem + suffix) for suffix in {*PARTS_OF} - {*self._settings.suffixes} for wish in wishes)
        if old := [file for wish, file in unasked if file in self.shelf.records and not self._is_current(wish, file)]:
            self.say(f"note: Out of date, but not asked for: {counted(len(old), 'file')}, such as {min(old)}.")

    def say(self, text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            self._runner.say(plain(text)) if self._runner else print(plain(text), file=sys.stderr)

    def _wishes(self) -> Iterator[_Wish]:
        orders: dict[Subject, Order] = {}
        for entry in find_entries(self._root, on_error=self._note_unlisted):
            presets: dict[str, Stored] = {}
            try:
                presets = read_presets(entry.path)
            except BuildError as error:
                self._unread.add(plain(entry.label))
                self._fail(error.file, str(error))
            for name, values in [(None, {}), *presets.items()]:
                orders[Subject(entry.label, name)] = Order(entry.name, values, (), maker_key())
        for subject, stem in stems(list(orders)).items():
            order = orders[subject]
            recipe = ascii((order.script, sorted(order.preset.items()), order.maker))
            yield _Wish(subject, stem, order, bytes_key(recipe.encode()))

    def _note_unlisted(self, error: OSError) -> None:
        folder = Path(error.filename).relative_to(self._files.scripts)
        self._unread.add(plain("".join(f"{step}/" for step in folder.parts)))
        self._fail(error.filename, f'"{error.filename}" cannot be listed: {error.strerror}.')

    def _remove_all_but(self, wanted: set[str]) -> None:
        """What was baked from another media root is not ours to judge."""
        for file, record in list(self.shelf.records.items()):
            if file in wanted or record.root != self._origin or record.source.startswith(tuple(self._unread)):
                continue
            try:
                if self.shelf.remove(file):
                    self.tally.removed.append(file)
            except OSError as error:
                self._fail(file, f"{file} is no longer wanted, but could not be removed. {error}")

    def _narrowed(self, wish: _Wish) -> _Wish:
        """With an order for those of its files that have to be made."""
        needed = []
        for suffix in self._settings.suffixes:
            if self._settings.force or not self._is_current(wish, file := wish.stem + suffix):
                needed.append(suffix)
                continue
            if (record := self.shelf.records[file]).root != self._origin:  # one of the two folders has moved
                self.shelf.keep(structs.replace(record, root=self._origin))
            if record.key:
                self.tally.unchanged.append(file)
        return wish._replace(order=wish.order._replace(suffixes=tuple(needed)))

    def _is_current(self, wish: _Wish, file: str) -> bool:
        if (record := self.shelf.records.get(file)) is None or record.recipe != wish.recipe:
            return False
        return all(self._first_key(name) == key for name, key in record.inputs) and self.shelf.is_intact(file)

    def _key_of(self, file: FileName) -> str:
        if file[0] == "media" and (path := self._files.path_of(file)):
            return self.shelf.keys.key("input", path, lambda: self._files.read(file).key)
        return self._files.read(file).key

    def _make(self, wishes: list[_Wish], runner: Runner) -> None:
        site = Site(self._root, timeout=self._settings.timeout, cache=not self._settings.force)
        by_order = {id(wish.order): wish for wish in wishes}
        attempts = Counter[str]()
        for wish in wishes:
            runner.submit(site, make, wish.order)
        for order, products, error in runner.outcomes():
            wish = by_order[id(order)]
            made = dict.fromkeys(order.suffixes, error) if error else products
            read = {item for it in made.values() if isinstance(it, Product) for item in it.inputs}
            if changed := sorted(name for name, key in read if self._key_of(name) != key):
                attempts[wish.stem] += 1
                if attempts[wish.stem] < _ATTEMPTS:
                    runner.submit(site, make, order)
                    continue
                cause = "keeps changing" + ", or a worker has another copy of it" * bool(self._settings.scheduler)
                made = dict.fromkeys(made, BuildError(f'"{changed[0][1]}" {cause}.', order.script))
            for suffix, product in made.items():
                self._take(wish, wish.stem + suffix, product)

    def _take(self, wish: _Wish, file: str, product: Product | BaseException) -> None:
        if isinstance(product, BuildError):
            is_plain = wish.subject.preset is None and product.file == wish.order.script
            self._fail(file, str(product) if is_plain else f"{product}\n  in {wish.subject}")
            return
        if isinstance(product, BaseException):
            cause = str(product) if isinstance(product, OSError) else f"{type(product).__name__}: {product}"
            self._fail(file, f"{wish.subject}: {cause}")
            return
        source, before = plain(wish.subject.label), self.shelf.records.get(file)
        record = Record(
            file=file, key=None, root=self._origin, source=source, recipe=wish.recipe, inputs=product.inputs
        )
        try:
            self.shelf.put(record, product.data)
        except OSError as error:
            self._fail(file, f"{wish.subject}: {error}")
            return
        if before and before.root != self._origin:
            self.say(f'note: Files that were baked from another media root, "{before.root}", are replaced.')
        for note in product.notes:
            self.say(f"{wish.subject}: note: {note}")
        if product.data is not None:
            self.tally.baked.append(file)

    def _fail(self, file: str, message: str) -> None:
        self.tally.failed.append(file)
        self.say(message)
