"""Find the exercises in a course's exercises/ folder. Any error there names its file and line."""

import dataclasses
import functools
import importlib.util
import io
import re
import sys
import threading
import traceback
import warnings
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

from autograde.course.stock import STOCK, read_origin
from autograde.course.version_1 import as_in_version_1
from autograde.declare import Exercise, FunctionExercise, Varied
from autograde.errors import UserError
from autograde.files import digest_of, files_in
from autograde.repair.code import inspect_code
from coursekit.checks.frozen import Check
from coursekit.checks.function_check import FunctionCheck
from coursekit.checks.records import Loan

FOLDER = "exercises"


@dataclass(frozen=True)
class Declarations:
    folder: Path
    exercises: dict[str, Exercise]
    modules: dict[str, Path]  # where in the folder each is declared
    _frozen: dict[tuple[str, str | None], Check] = field(default_factory=dict)

    def freeze(self, name: str, secret: str | None = None) -> Check:
        """An exercise's check: the visible cases and, given a secret, the hidden ones too."""
        if name not in self.exercises:
            raise UserError(
                f"No exercise has the id {name!r}; declare it in {FOLDER}/, or mend its check."
            )
        if (name, secret) not in self._frozen:
            with self.explaining(name):
                check = self.exercises[name].freeze(secret)
                if isinstance(check, FunctionCheck):
                    check = dataclasses.replace(check, loans=tuple(self._loans(name)))
            self._frozen[name, secret] = check
        return self._frozen[name, secret]

    def varied(self, name: str) -> Varied | None:
        """The exercise, if it gives each student numbers of their own."""
        exercise = self.exercises.get(name)
        return exercise if isinstance(exercise, Varied) and exercise.givens else None

    def require_varied(self, name: str) -> Varied:
        exercise = self.varied(name)
        assert exercise
        return exercise

    def explaining(self, name: str) -> AbstractContextManager[None]:
        return _explaining(self.folder, self.where(name), f"the exercise {name!r} fails with")

    def call(self, name: str, arguments: tuple[Any, ...]) -> Any:
        """What an exercise's reference gives, for an answer to which it is lent."""
        return self.exercises[name].reference(*arguments)  # type: ignore[union-attr]

    def where(self, name: str) -> str:
        if (path := self.modules.get(name)) is None:
            return "The stock course"
        lines = enumerate(path.read_bytes().splitlines(), start=1)
        declares = re.compile(rb"""\bid\s*=\s*["']%b["']""" % re.escape(name).encode())
        number = next((number for number, line in lines if declares.search(line)), 1)
        return f"{FOLDER}/{path.name}, line {number}"

    def files_behind(self, names: Collection[str]) -> set[Path]:
        """Every file of the folder that could change these exercises' checks."""
        lent = [other for name in names for other in getattr(self.exercises.get(name), "lends", ())]
        found = {self.modules[name] for name in [*names, *lent] if name in self.modules}
        everything = set(files_in(self.folder))
        modules = {path for path in everything if path.match("*.py") and path.parent == self.folder}
        waiting = list(found)
        while waiting:
            imports = _imports_of(waiting.pop())
            waiting += (new := {path for path in modules - found if path.stem in imports})
            found |= new
        return found | (everything - modules if found else set())  # any data may have been read

    def _loans(self, name: str) -> Iterator[Loan]:
        for other in getattr(self.exercises[name], "lends", ()):
            if not isinstance(lent := self.exercises.get(other), FunctionExercise):
                raise ValueError(f"it lends {other!r}, which is no function exercise")
            yield Loan(other, lent.parameters, lent.stand_in)


def declarations(root: Path) -> Declarations:
    """Those of the course at `root`, as its files are now."""
    folder = root / FOLDER
    return _declarations(folder, digest_of(folder), read_origin(root).made_by_version_1)


def stock_declarations() -> Declarations:
    return _declarations(STOCK / FOLDER, digest_of(STOCK / FOLDER), False)


@functools.lru_cache(maxsize=8)
def _declarations(folder: Path, digest: str, made_by_version_1: bool) -> Declarations:
    exercises: dict[str, Exercise] = {}
    modules: dict[str, Path] = {}
    for path, module in _import_all(folder, digest):
        for exercise in _declared_in(module):
            if exercises.setdefault(exercise.id, exercise) is not exercise:
                first = Declarations(folder, exercises, modules).where(exercise.id)
                raise UserError(
                    f"{first} and {FOLDER}/{path.name} both declare {exercise.id!r}; remove or "
                    "rename one."
                )
            # A module that only imports an exercise is not where it is declared.
            if exercise.id not in modules or exercise.id not in _imports_of(path):
                modules[exercise.id] = path
    if made_by_version_1:
        stock = stock_declarations().exercises
        exercises = {name: as_in_version_1(one) for name, one in stock.items()} | exercises
    return Declarations(folder, exercises, modules)


def _imports_of(path: Path) -> frozenset[str]:
    return inspect_code(path.read_text("utf-8-sig", "replace")).imports


def _declared_in(module: ModuleType) -> Iterator[Exercise]:
    """At the top level, alone or in a list."""
    for value in vars(module).values():
        items = value if isinstance(value, list | tuple) else [value]
        yield from (item for item in items if isinstance(item, Exercise))


def _import_all(folder: Path, digest: str) -> Iterator[tuple[Path, ModuleType]]:
    """As one package, so that `from .helpers import ...` works. A change gives it a new name."""
    package = ModuleSpec(f"exercises_{digest[:12]}_{abs(hash(folder))}", None)
    package.submodule_search_locations = [str(folder)]
    sys.modules[package.name] = importlib.util.module_from_spec(package)
    importlib.invalidate_caches()
    for path in sorted(folder.glob("[!.]*.py")):
        name = f"{package.name}.{path.stem.replace('.', '_')}"
        if name not in sys.modules:
            spec = importlib.util.spec_from_file_location(name, path)
            assert spec and spec.loader
            sys.modules[name] = importlib.util.module_from_spec(spec)
            try:
                with _explaining(folder, f"{FOLDER}/{path.name}", "it stops with"):
                    spec.loader.exec_module(sys.modules[name])
            except UserError:
                del sys.modules[name]
                raise
        yield path, sys.modules[name]


@contextmanager
def _explaining(folder: Path, place: str, what: str) -> Iterator[None]:
    """Run the instructor's code so that it leaves no trace but, at worst, one sentence.

    What it printed would spoil a CSV on standard output, and score 0 under `nbgrader autograde`.
    """
    try:
        with _quietly():
            yield
    except (Exception, SystemExit) as error:
        lines = [(f.filename, f.lineno) for f in traceback.extract_tb(error.__traceback__)]
        text = str(error)
        if isinstance(error, SyntaxError):
            lines, text = [*lines, (error.filename or "", error.lineno)], error.msg
        for file, number in lines:
            if Path(file).is_relative_to(folder):
                place = f"{Path(file).relative_to(folder.parent).as_posix()}, line {number}"
        cause = f"{type(error).__name__}: {' '.join(text.split())[:300]}"
        raise UserError(f"{place}: {what} {cause.rstrip('.: ')}; correct it.") from None


@contextmanager
def _quietly() -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield  # these settings are the whole process's, so only one thread may change them
        return
    wrote_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    sink = io.StringIO()
    try:
        with redirect_stdout(sink), redirect_stderr(sink), warnings.catch_warnings(action="ignore"):
            yield
    finally:
        sys.dont_write_bytecode = wrote_bytecode
