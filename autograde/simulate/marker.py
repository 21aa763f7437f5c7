"""A simulated marker, who ticks the rubric at random and does not read the answers."""

import csv
import json
import random
from pathlib import Path

from bs4 import BeautifulSoup

HEADER = "student_id,exercise,points,comment,out_of,rubric,marker,revision,answer_digest"
COMMENT = "A simulated marker ticked these items at random."


def write_marks(page: Path) -> Path:
    """Write, beside a marking page, the CSV that it would save once every answer was marked."""
    script = BeautifulSoup(page.read_bytes(), "html.parser").find(id="data")
    assert script
    data = json.loads(script.get_text())
    with page.with_suffix(".csv").open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(HEADER.split(","))
        for answer in data["answers"]:
            who, name = answer["student"], answer["exercise"]
            most, items = data["questions"][name]["most"], data["questions"][name]["items"]
            rng = random.Random(f"{who} {name}")
            missed = [item for item in items if rng.random() < 0.2]
            points = min(max(most - sum(item["points"] for item in missed), 0), most)
            rubric = "\n".join(
                f"[{' ' if item in missed else 'x'}] {item['points']:g}: {item['text']}"
                for item in items
            )
            given = [f"{points:g}", COMMENT if missed else "", f"{most:g}", rubric]
            writer.writerow([who, name, *given, data["marker"], 1, answer["digest"]])
    return page.with_suffix(".csv")
