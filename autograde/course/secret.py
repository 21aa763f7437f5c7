"""A course's secret, from which its hidden cases are drawn."""

import json
import secrets
from pathlib import Path

from autograde.errors import UserError

FILE = "secret.json"
FORMAT = 1


def ensure_secret(root: Path) -> None:
    """Draw the secret of the course at `root`, unless it has one."""
    path = root / FILE
    if not path.exists():
        path.touch(mode=0o600)
        path.write_text(json.dumps({"format": FORMAT, "secret": secrets.token_hex(16)}) + "\n")


def read_secret(root: Path) -> str:
    path = root / FILE
    try:
        contents = json.loads(path.read_bytes())
        if contents["format"] == FORMAT and isinstance(contents["secret"], str):
            return contents["secret"]
    except (FileNotFoundError, ValueError, LookupError, TypeError):
        pass
    raise UserError(
        f"{path} is missing, damaged or from a newer mlcourse; restore it from a backup, or "
        "delete it and run `mlcourse release` to draw new hidden cases."
    )
