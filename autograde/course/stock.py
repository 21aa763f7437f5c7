"""The stock course, and the record of which of its files a course directory was given."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from autograde.errors import UserError
from autograde.files import files_in, write_whole

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the course inside this package; a checkout has it in course/.
STOCK = _PACKAGE / "material" if (_PACKAGE / "material").is_dir() else _PACKAGE.parent / "course"
PINS = (STOCK if STOCK.parent == _PACKAGE else STOCK.parent) / "requirements.txt"
CONFIG_FILE = "nbgrader_config.py"
VARIANTS_FOLDER = "variants"
ORIGIN_FILE = "stock.json"
FORMAT = 1


@dataclass(frozen=True)
class Origin:
    """What lets `upgrade` tell an instructor's changes from the stock course's."""

    version: str
    files: dict[str, str]  # each stock file's `content_digest` when it was last copied here
    made_by_version_1: bool = False  # whose courses had no exercises/ of their own


def stock_files() -> dict[str, Path]:
    """By their paths in a course directory."""
    paths = [p for name in ("exercises", "lessons", "source") for p in files_in(STOCK / name)]
    return {path.relative_to(STOCK).as_posix(): path for path in [*paths, STOCK / CONFIG_FILE]}


def read_origin(root: Path) -> Origin:
    path = root / ORIGIN_FILE
    if not path.exists():  # release 1.0 kept none, so the package has it
        path = Path(__file__).with_name("version_1.json")
    try:
        contents = json.loads(path.read_bytes())
        if contents.pop("format") == FORMAT and isinstance(contents["files"], dict):
            return Origin(**contents)
    except (ValueError, LookupError, TypeError, AttributeError):
        pass
    raise UserError(f"{path} is damaged or from a newer mlcourse; restore it, or upgrade mlcourse.")


def write_origin(root: Path, origin: Origin) -> None:
    contents = {"format": FORMAT} | asdict(origin)
    write_whole(root / ORIGIN_FILE, json.dumps(contents, indent=1).encode() + b"\n")
