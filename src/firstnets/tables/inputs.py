"""Which columns are inputs."""

import re

import numpy as np
import pandas as pd

from firstnets.errors import CourseError
from firstnets.tables.cells import folded
from firstnets.tables.layout import Sheet
from firstnets.tables.numbers import Column, as_numbers, survey, usual_mark
from firstnets.wording import listing, quoted

ID_NAME = re.compile(r"id\b.*|.*\b(id|identifier)|unnamed: 0|#|index|idx|row ?(names?|number)?")
# These can also name a measurement, so the values have to agree.
LIKELY_ID_NAME = re.compile(
    r".*\b(no|nr|num|number|code|key)\.?"
    r"|(sample|subject|patient|participant|student|customer|user|passenger|record|case|obs)(id)?"
)


def read_inputs(
    sheet: Sheet,
    candidates: list[int],
    keep: list[int],
    separator: str,
    decimal: str | None,
    notes: list[str],
) -> pd.DataFrame:
    """The columns that can serve as inputs, by position, with NaN for gaps."""
    columns = [survey(sheet.cells[i], i) for i in candidates]
    usual = usual_mark(columns, separator)
    if "," in (decimal or usual or ""):
        notes.append("Read commas in numbers as decimal marks.")
    inputs: dict[int, pd.Series] = {}
    left_out: dict[str, list[int]] = {}
    for column in columns:
        i = column.position
        reason = None if i in keep else _unfit(column, sheet)
        if not reason:
            values = as_numbers(column, sheet, decimal, usual, notes)
            reason = None if i in keep else _uninformative(values, i, sheet, notes)
        if reason:
            left_out.setdefault(reason, []).append(i)
        else:
            inputs[i] = values
    said = [f"{listing(map(sheet.name, which))}: {why}" for why, which in left_out.items()]
    if not inputs:
        raise CourseError(
            f"no column is left to use as an input ({listing(said, 3) or 'it has no others'}). "
            "The table needs at least one column of measurements besides the outcome."
        )
    notes.extend(f"Left out {sentence}." for sentence in said)
    return pd.DataFrame(inputs, index=sheet.cells.index)


def _unfit(column: Column, sheet: Sheet) -> str | None:
    """Why a column is not one of numbers."""
    words = column.words
    if column.cells.empty:
        return "no values"
    if 2 * len(words) >= len(column.cells) or (len(words) and _called_id(sheet, column.position)):
        return f"text, such as {quoted(words.iloc[0])}"
    if 2 * len(column.cells) < len(sheet.cells):
        return f"missing in most rows (keep={sheet.argument(column.position)} uses it anyway)"
    return None


def _spaced_name(sheet: Sheet, i: int) -> str:
    return folded(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", sheet.header[i]))


def _called_id(sheet: Sheet, i: int) -> bool:
    return ID_NAME.fullmatch(_spaced_name(sheet, i)) is not None


def _uninformative(column: pd.Series, i: int, sheet: Sheet, notes: list[str]) -> str | None:
    """Why a column of numbers says nothing about the examples."""
    values, argument = column.to_numpy(), sheet.argument(i)
    if (values == values[0]).all():
        return "the same value in every row"
    if (values != values.round()).any() or values.min() < 0:
        return None  # IDs and dates are whole numbers.
    signs = _Signs(column, _spaced_name(sheet, i), first=i == 0)
    if _called_id(sheet, i) or signs.show_an_id(others_named=any(sheet.header)):
        return f"it looks like an ID, not a measurement (keep={argument} uses it anyway)"
    if signs.long and signs.first and not signs.name:
        raise CourseError(
            f"column 0 holds long whole numbers, such as {values[0]:.0f}, which could be IDs or "
            "measurements. Add leave_out=0 if they are IDs, or keep=0 if they are measurements."
        )
    if re.search(r"\b(year|date)\b", signs.name):
        notes.append(f"Kept {sheet.name(i)}. If it is just a date, add leave_out={argument}.")
    elif signs.counting or signs.long or signs.named_like_one or (signs.distinct and signs.first):
        notes.append(f"Kept {sheet.name(i)}. If it is an ID, add leave_out={argument}.")
    return None


class _Signs:
    """The ways in which a column of whole numbers can look like IDs. None is proof by itself."""

    def __init__(self, column: pd.Series, name: str, first: bool) -> None:
        self.column, self.name, self.first = column, name, first
        self.distinct = len(column) >= 5 and column.nunique() >= 0.8 * len(column)
        self.counting = self.distinct and column.iloc[0] <= 1 and (np.diff(column) == 1).all()
        self.long = self.distinct and column.median() >= 10_000
        self.named_like_one = self.distinct and bool(LIKELY_ID_NAME.fullmatch(name))

    def show_an_id(self, others_named: bool) -> bool:
        if self.name:
            return self.named_like_one and (self.counting or self.first)
        # An index saved by pandas or R has no name, though the other columns have.
        saved_index = self.column.is_unique and others_named
        issued = self.long and _issued_in_order(self.column.to_numpy())
        return self.counting or (self.first and (saved_index or issued))


def _issued_in_order(values: np.ndarray) -> bool:
    """IDs mostly rise, as numbers or as text. A column that always rises was merely sorted."""
    rises = [np.mean(order[1:] >= order[:-1]) for order in (values, values.astype(str))]
    return bool(len(values) >= 20 and rises[0] < 1 and max(rises) >= 0.8)
