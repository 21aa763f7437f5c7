"""The course's real data. Neither set needs a network; README.md beside this file credits both."""

import csv
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Penguins:
    """One array a column, one entry a penguin.

    As with a table, a mask or a slice picks birds, a name picks a column, and a list of names
    gives those columns side by side, as one array.
    """

    species: np.ndarray  # "Adelie", "Chinstrap" or "Gentoo"
    sex: np.ndarray  # "female" or "male"
    bill_length_mm: np.ndarray
    bill_depth_mm: np.ndarray
    flipper_length_mm: np.ndarray
    body_mass_kg: np.ndarray

    def __len__(self) -> int:
        return len(self.species)

    def __getitem__(self, key: Any) -> Any:
        columns = vars(self)
        if isinstance(key, str):
            if key not in columns:
                raise KeyError(f"there is no column {key}; choose from {', '.join(columns)}")
            return columns[key]
        if isinstance(key, list) and key and all(isinstance(name, str) for name in key):
            return np.column_stack([self[name] for name in key])
        return Penguins(**{name: column[key] for name, column in columns.items()})


def load_penguins() -> Penguins:
    """The 333 Palmer penguins whose record is complete."""
    with Path(__file__).with_name("penguins.csv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if "NA" not in row.values()]

    def column(name: str, kind: type = float) -> np.ndarray:
        return np.array([kind(row[name]) for row in rows])

    return Penguins(
        species=column("species", str),
        sex=column("sex", str),
        bill_length_mm=column("bill_length_mm"),
        bill_depth_mm=column("bill_depth_mm"),
        flipper_length_mm=column("flipper_length_mm"),
        body_mass_kg=column("body_mass_g") / 1000,
    )


def load_digits() -> tuple[np.ndarray, np.ndarray]:
    """1,797 handwritten digits: 8 × 8 images as rows of 64 values in [0, 1], and their labels."""
    from sklearn import datasets  # slow to import, and most notebooks do without it

    pixels, labels = datasets.load_digits(return_X_y=True)
    return pixels / 16, labels
