"""Work out what student code may read: Python and its libraries, less anything of the course's."""

import importlib.util
import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from pathlib import Path

PRIVATE_PACKAGES = ("autograde", "mlcore")
SYSTEM = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/usr/share/fonts"),
    *("/usr/share/zoneinfo", "/etc/ld.so.cache", "/etc/localtime", "/etc/mime.types"),
    *("/dev/urandom", "/proc/cpuinfo", "/proc/meminfo", "/sys/devices/system/cpu"),
)


def readable_paths(course_paths: Iterable[Path]) -> tuple[list[str], list[str]]:
    """What may be read, and the folders that may only be listed."""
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
    # Where one library holds another, the inner one is allowed afresh, whatever lies between.
    hiding = {parent for path in hidden for parent in path.parents}
    readable = {path for library in libraries for path in _around(library, hidden, hiding)}
    outermost = [path for path in readable if readable.isdisjoint(path.parents)]
    return sorted(map(str, outermost)), sorted(str(path) for path in libraries - readable)


def _package(name: str) -> Path:
    spec = importlib.util.find_spec(name)
    assert spec and spec.origin
    return Path(spec.origin).parent.resolve()


def _existing(*paths: str | Path) -> set[Path]:
    return {Path(path).resolve() for path in paths if Path(path).exists()}


def _around(path: Path, hidden: set[Path], hiding: set[Path]) -> Iterator[Path]:
    """Landlock cannot make an exception, so a folder that hides something goes in by pieces."""
    if path in hidden:
        return
    if path not in hiding:
        yield path
        return
    for child in path.iterdir():
        if not child.is_symlink():  # a link is judged by where it leads
            yield from _around(child, hidden, hiding)
