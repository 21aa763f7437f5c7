"""Carry out an update: back up first, write each file whole, and record it last."""

import itertools
import shutil
import time
from collections.abc import Iterable, Mapping
from pathlib import Path

from . import Refusal, manifest
from .manifest import Manifest
from .plan import BACKUPS, CHECKS, PROGRAMS, Plan, make_plan


def is_handout(folder: Path) -> bool:
    has_kit = (folder / "coursekit").is_dir() and (folder / "pyproject.toml").is_file()
    return (
        has_kit or (folder / manifest.FILE).exists() or any(folder.glob(f"assignments/*/*{CHECKS}"))
    )


def update(folder: Path, contents: Mapping[str, bytes], force: bool = False) -> list[str]:
    """Given each file of the newer hand-out by its path. Returns what to tell the student."""
    files = dict(contents)
    before, now = manifest.read(folder), manifest.load(files.pop(manifest.FILE)).listing(files)
    if not force:
        _require_successor(folder, before, now)
    plan = make_plan(folder, before, files)
    replaced = [name for name in plan.writes if (folder / name).exists()]
    backups = _back_up(folder, [*replaced, *plan.removals], plan.blanks)
    for name in plan.removals:
        (folder / name).unlink()
    for name, data in plan.writes.items():
        _write(folder / name, data)
    if now.after(before) != before:  # last, so that an update which broke off is done again
        _write(folder / manifest.FILE, now.after(before).dump())
    return _report(plan, replaced, backups)


def _require_successor(folder: Path, before: Manifest, now: Manifest) -> None:
    if before.course and now.course != before.course:
        raise Refusal(
            f"{folder} is for the course {before.course!r}, and this hand-out for {now.course!r}; "
            "name the right folder, or add --force."
        )
    if now.issued < before.issued:
        raise Refusal(
            f"{folder} is newer than this hand-out, so nothing was changed; run the newest "
            "hand-out's update.py."
        )


def _back_up(folder: Path, names: list[str], extras: Mapping[str, bytes]) -> Path | None:
    if not names:
        return None
    today = time.strftime("%Y-%m-%d")
    places = (folder / BACKUPS / f"{today}-{number}" for number in itertools.count(1))
    backups = next(place for place in places if not place.exists())
    for name in names:
        (backups / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(folder / name, backups / name)
    for name, data in extras.items():
        _write(backups / name, data)
    return backups


def _write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    draft.write_bytes(data)
    draft.replace(path)


def _report(plan: Plan, replaced: list[str], backups: Path | None) -> list[str]:
    changes = [*plan.writes, *plan.removals]
    programs = {prefix for prefix in PROGRAMS for name in changes if name.startswith(prefix)}
    groups = {
        "Added": _shown(name for name in plan.writes if name not in replaced),
        "Updated": [*_shown(replaced), *sorted(programs)],
        "Removed": _shown(plan.removals),
    }
    lines = [f"{label}: {', '.join(names)}" for label, names in groups.items() if names]
    lines += plan.remarks
    astray = set(map(manifest.assignment_of, plan.strays.values()))
    if set(map(manifest.assignment_of, replaced)) - {*astray, ""}:
        lines.append(
            "Your answers are kept. Run their checks again, as a question may have changed."
        )
    lines += (
        f"Your {name} was NOT corrected, as it has been moved or renamed. Copy your work from it "
        f"into {original}, which is up to date."
        for name, original in plan.strays.items()
    )
    if backups:
        lines.append(f"Each file as it was is in {backups}.")
    return lines


def _shown(names: Iterable[str]) -> list[str]:
    return sorted(name for name in names if not name.startswith(PROGRAMS))
