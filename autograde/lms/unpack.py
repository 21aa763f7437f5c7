"""Lay out the files of one attempt as they lay when the student ran the notebook."""

import os
import re
from collections.abc import Sequence

from autograde.files import is_notebook
from autograde.lms.archive import LARGEST_FILE, MB, Entry, Refused, inner_entries
from autograde.lms.identity import letters

Files = dict[tuple[str, ...], bytes]
ORIGINALS = ".originals"  # hidden, so that it is neither graded nor copied to submitted/
MOST_FILES = 5000
COPY_NUMBER = r"(?:-\d{1,2}| ?\(\d+\))+(?=\.\w+$)"  # Canvas adds -1, and a browser (1)
# A quoted path, as it is in Python or in a notebook's JSON; and a module that is imported.
QUOTED = re.compile(rb"""["'](?:\./)?([\w\x80-\xff][\w\x80-\xff ()+,./-]{0,99}\.\w{1,8})\\?["']""")
IMPORTED = re.compile(rb"(?:import|from|%run) +([\w.]+(?:, *\w+)*)")


def add(files: Files, path: tuple[str, ...], entry: Entry, notebooks: Sequence[str]) -> None:
    """A refused file leaves a note, lest its owner seem not to have submitted."""
    try:
        data = entry.read()
        inner = _unzipped(data, notebooks) if path[-1].lower().endswith(".zip") else {}
    except Refused as reason:
        put(files, (f"{path[-1]}.refused",), f"{path[-1]} {reason}.\n".encode())
        raise
    for inner_path, contents in inner.items():
        put(files, inner_path, contents)
    put(files, (ORIGINALS, *path) if inner else path, data)


def put(files: Files, path: tuple[str, ...], data: bytes) -> None:
    """Under another name, if this one is taken by a file or a folder."""
    path = tuple(re.sub(r'[\x00-\x1f:*?"<>|]|^\.\.$', "_", part)[-60:] for part in path)
    while _is_taken(files, path):
        path = ("_" + "_".join(path),)
    files[path] = data


def _is_taken(files: Files, path: tuple[str, ...]) -> bool:
    return any(other[: len(path)] == path[: len(other)] for other in files)


def _unzipped(data: bytes, notebooks: Sequence[str]) -> Files:
    """The folder that holds the notebook, as the zip may be of the whole hand-out.

    Nothing, if there is no notebook: such a zip may be data.
    """
    entries = inner_entries(data)
    if any(entry.fault for entry in entries):
        raise Refused("is refused, as a file in it points outside")
    found = [entry.parts for entry in entries if is_notebook(entry.parts[-1])]
    if not (found := [path for path in found if path[-1] in notebooks] or found):
        return {}
    folder = tuple(os.path.commonprefix([path[:-1] for path in found]))
    taken = [entry for entry in entries if entry.parts[: len(folder)] == folder]
    if sum(entry.size for entry in taken) > LARGEST_FILE or len(taken) > MOST_FILES:
        raise Refused(
            f"is refused, as it unpacks to over {LARGEST_FILE // MB} MB or {MOST_FILES} files"
        )
    return {entry.parts[len(folder) :]: entry.read() for entry in taken}


def name_notebooks(files: Files, notebooks: Sequence[str]) -> None:
    """Where there can be no doubt, use the names that `nbgrader autograde` insists on."""
    found = [path for path in files if is_notebook(path[-1]) and path[0] != ORIGINALS]
    for name in notebooks:
        renamed = [path for path in found if not path[1:] and _stem(path[0]) == _stem(name)]
        alike = found if len(found) == len(notebooks) == 1 else renamed
        if len(alike) == 1 and alike[0] in files and (name,) not in files:
            put(files, (name,), files.pop(alike[0]))


def restore_names(files: Files, elsewhere: Sequence[str]) -> list[str]:
    """Copy each renamed file to where the code looks for it. Returns what stays in doubt.

    `elsewhere` names the files of the student's other attempts.
    """
    sent = [path for path in files if not is_notebook(path[-1]) and path[0] != ORIGINALS]
    if not (sent or elsewhere):
        return []
    wanted = _wanted(files)
    doubts = []
    for path in sorted(wanted):
        name = "/".join(path)
        alike = [p for p in sent if p not in wanted and _stem(p[-1]) == _stem(path[-1])]
        if _is_taken(files, path):
            alike = [p for p in alike if p[:-1] == path[:-1] and files[p] != files.get(path)]
            doubts += [f"{name} was used, but {p[-1]} may be a later copy of it." for p in alike]
        elif alike:
            latest = max(alike, key=lambda other: (len(other[-1]), other))
            put(files, path, files[latest])
            if len({files[other] for other in alike}) > 1:
                doubts.append(f"Of several files that could be {name}, {latest[-1]} was used.")
        elif _stem(path[-1]) in map(_stem, elsewhere):
            doubts.append(f"The code needs {name}, which came only with another attempt.")
    return doubts


def _wanted(files: Files) -> set[tuple[str, ...]]:
    """Whatever the code names that could be a file beside it."""
    names = set()
    for path, data in files.items():
        if is_notebook(path[-1]) or path[-1].endswith(".py"):
            names |= {name.decode(errors="replace") for name in QUOTED.findall(data)}
            modules = {m.strip().decode() for ms in IMPORTED.findall(data) for m in ms.split(b",")}
            names |= {m.removesuffix(".py").replace(".", "/") + ".py" for m in modules}
    paths = {tuple(name.split("/")) for name in names if not is_notebook(name)}
    return {path for path in paths if all(part and part[0] != "." for part in path)}


def _stem(name: str) -> str:
    return letters(re.sub(COPY_NUMBER, "", name))
