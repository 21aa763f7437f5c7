"""Work out what student code may read: Python and its libraries, less anything of the course's."""

import contextlib
import importlib.metadata
import importlib.util
import json
import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import unquote

PRIVATE_PACKAGES = ("autograde", "mlcore")
SYSTEM = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/usr/share/fonts"),
    *("/usr/share/zoneinfo", "/etc/ld.so.cache", "/etc/localtime", "/etc/mime.types"),
    *("/dev/urandom", "/proc/cpuinfo", "/proc/meminfo", "/sys/devices/system/cpu"),
)


def readable_paths(course_paths: Iterable[Path]) -> tuple[list[str], list[str]]:
    """What may be read, and the folders that may only be listed."""
    libraries, hidden = _libraries_and_hidden(course_paths)
    # Where one library holds another, the inner one is allowed afresh, whatever lies between.
    readable = _pieces(libraries, without=hidden)
    return _outermost(readable), sorted(str(path) for path in libraries - readable)


def private_paths(course_paths: Iterable[Path]) -> list[str]:
    """What file permissions must keep other users out of."""
    libraries, hidden = _libraries_and_hidden([*course_paths, *_installed_from()])
    in_use = libraries - hidden | _existing(sys.prefix)
    return _outermost(_pieces(_existing(*hidden), without=in_use))


def needed_paths() -> list[str]:
    """The folders that no notebook can do without."""
    folders = (sysconfig.get_path("stdlib"), _package("numpy").parent, _package("coursekit"))
    return sorted(map(str, _existing(*folders)))


def _libraries_and_hidden(course_paths: Iterable[Path]) -> tuple[set[Path], set[Path]]:
    hidden = {path.resolve() for path in course_paths} | set(map(_package, PRIVATE_PACKAGES))
    beside = _package("autograde").parent
    if (beside / "solutions" / "mlcore").is_dir():  # a checkout, with masters, tests and history
        hidden.add(beside)
    libraries = _existing(
        *SYSTEM,
        *site.getsitepackages(),
        site.getusersitepackages(),
        *(sysconfig.get_path(name) for name in ("stdlib", "platstdlib")),
        *(Path(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix)),
        _package("coursekit"),
    )
    # A library that is installed in editable mode is elsewhere on the path. The first entry is
    # only where the program was started.
    libraries |= {
        path
        for path in _existing(*filter(None, sys.path[1:]))
        if not any(path.is_relative_to(other) or other.is_relative_to(path) for other in hidden)
    }
    for library in libraries:  # another Python may have its own copy of the course
        for name in PRIVATE_PACKAGES:
            copies = [*library.glob(name), *library.glob(f"python3*/*-packages/{name}")]
            hidden |= _existing(*copies)
    return libraries, hidden


def _installed_from() -> set[Path]:
    """The clone or the wheel, whose place pip leaves on record for anyone to read."""
    with contextlib.suppress(importlib.metadata.PackageNotFoundError):
        record = importlib.metadata.distribution("mlcourse").read_text("direct_url.json")
        if record and (url := json.loads(record)["url"]).startswith("file://"):
            return _existing(unquote(url.removeprefix("file://")))
    return set()


def _package(name: str) -> Path:
    spec = importlib.util.find_spec(name)
    assert spec and spec.origin
    return Path(spec.origin).parent.resolve()


def _existing(*paths: str | Path) -> set[Path]:
    return {Path(path).resolve() for path in paths if Path(path).exists()}


def _outermost(paths: set[Path]) -> list[str]:
    return sorted(str(path) for path in paths if paths.isdisjoint(path.parents))


def _pieces(paths: set[Path], without: set[Path]) -> set[Path]:
    """No rule can make an exception, so a folder that holds one is taken child by child."""
    holding = {parent for path in without for parent in path.parents}

    def around(path: Path) -> Iterator[Path]:
        if path in without:
            return
        if path not in holding:
            yield path
            return
        for child in path.iterdir():
            if not child.is_symlink():  # a link is judged by where it leads
                yield from around(child)

    return {piece for path in paths for piece in around(path)}
