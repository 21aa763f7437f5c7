"""The exercises, one module a topic. A declaration at the top level of any module here is found."""

import functools
import importlib
import pkgutil

from autograde.declare import Exercise


@functools.cache
def all_exercises() -> dict[str, Exercise]:
    found: dict[str, Exercise] = {}
    for module in pkgutil.iter_modules(__path__, prefix=f"{__name__}."):
        for value in vars(importlib.import_module(module.name)).values():
            if isinstance(value, Exercise) and found.setdefault(value.id, value) is not value:
                raise ValueError(f"Two exercises have the id {value.id!r}.")
    return found
