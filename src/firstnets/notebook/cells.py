"""What each cell of an assignment is for. Cells are plain dictionaries in the notebook format."""

import re
from typing import Any

Cell = dict[str, Any]


def role(cell: Cell) -> dict[str, Any]:
    """The cell's nbgrader metadata."""
    found = cell["metadata"].get("nbgrader")
    return found if isinstance(found, dict) else {}


def grade_id(cell: Cell) -> str:
    return str(role(cell).get("grade_id") or "")


def exercise_of(cell: Cell) -> str:
    """The exercise that a cell belongs to: `sigmoid` for the grade id `sigmoid-hidden-2`."""
    return re.sub(r"-(check|hidden(-\d+)?|hints|task|scheme)$", "", grade_id(cell))


def points_of(cell: Cell) -> float:
    about = role(cell)
    return float(about.get("points", 0)) if about.get("grade") or about.get("task") else 0


def is_code(cell: Cell) -> bool:
    return bool(cell["cell_type"] == "code")


def is_answer(cell: Cell) -> bool:
    return bool(role(cell).get("solution"))


def is_marked_by_hand(cell: Cell) -> bool:
    return is_answer(cell) and bool(role(cell).get("grade"))


def is_test(cell: Cell) -> bool:
    return is_code(cell) and bool(role(cell).get("grade")) and not is_answer(cell)


def is_demo(cell: Cell) -> bool:
    return "demo" in cell["metadata"].get("tags", []) and not (is_test(cell) or is_answer(cell))


def is_theirs(cell: Cell) -> bool:
    """In a repaired notebook: whether the student wrote it."""
    return bool(cell["metadata"].get("firstnets", {}).get("student"))


def as_typed(cell: Cell) -> str:
    """The text, from before `markup.make_safe` changed it."""
    return str(cell["metadata"].get("firstnets", {}).get("typed", cell["source"]))


def redefines(cell: Cell) -> set[str]:
    """In a repaired notebook: the helpers that a student's version of a given cell changes."""
    return set(cell["metadata"].get("firstnets", {}).get("redefines", ()))
